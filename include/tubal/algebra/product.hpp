#pragma once

#include <tubal/algebra/spectrum.hpp>
#include <tubal/kernel/multiply.hpp>

#include <utility>

namespace tubal {
namespace detail {

inline void require_conforming(const Shape& left, const Shape& right) {
    if (left.cols != right.rows || left.depth != right.depth) {
        refuse("operator*", "the shapes are ", left, " and ", right,
               ", but the right one must have ", left.cols, " rows and depth ", left.depth);
    }
    checked_size("operator*", {left.rows, right.cols, left.depth});
}

/// The product of each pair of slices. It may overflow.
template <class Scalar>
Slices<Scalar> multiply_slices(const Slices<Scalar>& a, const Slices<Scalar>& b) {
    Slices<Scalar> c(a.layout(), a.rows(), b.cols());
    parallel_for(c.count(), Work::product(a.rows(), b.cols(), a.cols() + 16),
                 [&](Index f) { multiply(a[f], b[f], c[f]); });
    return c;
}

} // namespace detail

/// The c-product under Dct, the t-product under Fft.
template <class Scalar, class Transform>
Tensor<Scalar, Transform> operator*(const Tensor<Scalar, Transform>& a,
                                    const Tensor<Scalar, Transform>& b) {
    detail::require_conforming(a.shape(), b.shape());
    detail::require_same_transform("operator*", a.transform(), b.transform());
    const auto left = detail::to_slices(a, "operator*", "the left tensor");
    const auto right = detail::to_slices(b, "operator*", "the right tensor");
    return detail::to_tensor(detail::multiply_slices(left, right), a.transform(), "operator*");
}

template <class Scalar, class Transform>
Spectrum<Scalar, Transform> operator*(const Spectrum<Scalar, Transform>& a,
                                      const Spectrum<Scalar, Transform>& b) {
    detail::require_conforming(a.storage().shape(), b.storage().shape());
    detail::require_same_transform("operator*", a.transform(), b.transform());
    auto c = detail::multiply_slices(a.storage(), b.storage());
    if (!detail::all_finite(c.tubes())) {
        detail::overflow<Scalar>("operator*");
    }
    return {std::move(c), a.transform()};
}

} // namespace tubal
