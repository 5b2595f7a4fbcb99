#pragma once

// The way between a tensor and the functions that restore pictures, which are compiled for double
// alone.

#include <tubal/algebra/tensor_like.hpp>

#include <functional>

namespace tubal::inline TUBAL_BUILD::detail {

/// Takes a picture, and writes one of its shape in the order of a Tensor.
using PictureJob = std::function<void(const View<double>& picture, double* out)>;

/// Of values in the order of a Tensor.
inline View<double> tensor_view(const double* values, const Shape& shape) {
    return {values, shape.rows, shape.cols, shape.depth, {1, shape.rows, shape.rows * shape.cols}};
}

template <RealTensorLike A>
TensorOf<A> picture_from(const A& a, std::string_view caller, const PictureJob& job) {
    using Scalar = ScalarOf<A>;
    const double* values = nullptr;
    if constexpr (std::same_as<Scalar, double>) {
        values = tubes_of(a).flat();
    }
    Tensor<> wide;
    if (values == nullptr) {
        wide = Tensor<>(a, Dct());
        values = wide.data();
    }
    TensorOf<A> result = unfilled_like(a, a.shape());
    Dense<double> room;
    const MatrixView<Scalar> out{result.data(), result.size(), 1};
    write_in_double(out, room, [&](const MatrixView<double>& to) {
        job(tensor_view(values, a.shape()), to.data);
    });
    if (!all_finite(out)) {
        overflow<Scalar>(caller);
    }
    return result;
}

} // namespace tubal::inline TUBAL_BUILD::detail
