#pragma once

// The way between a tensor and the functions that restore pictures, which are compiled for double
// alone.

#include <tubal/algebra/tensor.hpp>

#include <functional>

namespace tubal::inline TUBAL_BUILD::detail {

/// Takes a picture, and writes one of its shape in the order of a Tensor.
using PictureJob = std::function<void(const View<double>& picture, double* out)>;

/// Of values in the order of a Tensor.
inline View<double> tensor_view(const double* values, const Shape& shape) {
    return {values, shape.rows, shape.cols, shape.depth, {1, shape.rows, shape.rows * shape.cols}};
}

template <class Scalar, class Transform>
Tensor<Scalar, Transform> picture_from(const Tensor<Scalar, Transform>& a, std::string_view caller,
                                       const PictureJob& job) {
    Buffer<Scalar> result(a.size());
    Dense<double> wide;
    Dense<double> room;
    const MatrixView<Scalar> out{result.data(), a.size(), 1};
    write_in_double(out, room, [&](const MatrixView<double>& to) {
        job(tensor_view(in_double(MatrixView<const Scalar>{a.data(), a.size(), 1}, wide).data,
                        a.shape()),
            to.data);
    });
    if (!all_finite(out)) {
        overflow<Scalar>(caller);
    }
    return Access::make<Tensor<Scalar, Transform>>(a.shape(), std::move(result), a.transform());
}

} // namespace tubal::inline TUBAL_BUILD::detail
