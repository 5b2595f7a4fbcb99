#pragma once

#include <tubal/algebra/spectrum.hpp>

#include <atomic>
#include <functional>
#include <utility>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

template <class Scalar>
Slices<Scalar> adjoint_slices(const Slices<Scalar>& a);

/// Transposes frontal slice k of a tensor's `values` into place target(k). Returns whether all are
/// finite.
template <Real Scalar>
bool transpose_values(const Scalar* values, const Shape& shape,
                      const std::function<Index(Index)>& target, Scalar* out);

template <class Scalar, class Transform, class Target>
Tensor<Scalar, Transform> transpose_frontals(const Tensor<Scalar, Transform>& a, Target target) {
    Buffer<Scalar> values(a.size());
    if (!transpose_values(a.data(), a.shape(), target, values.data())) {
        require_finite("transpose", "the tensor", a.view());
    }
    return Access::make<Tensor<Scalar, Transform>>(Shape{a.cols(), a.rows(), a.depth()},
                                                   std::move(values), a.transform());
}

} // namespace detail

/// The conjugate transpose of every slice.
template <class Scalar, class Transform>
Spectrum<Scalar, Transform> transpose(const Spectrum<Scalar, Transform>& a) {
    return detail::Access::make<Spectrum<Scalar, Transform>>(
        detail::adjoint_slices(detail::Access::state(a)), a.transform());
}

/// The tensor whose spectrum is the conjugate transpose of a's. It is exact, and needs no
/// transform, where the spectrum is real or the policy has `reflected(k, depth)`.
template <class Scalar, class Transform>
Tensor<Scalar, Transform> transpose(const Tensor<Scalar, Transform>& a) {
    if constexpr (requires(Index k) { a.transform().reflected(k, k); }) {
        if constexpr (!detail::is_own_policy<Transform>) {
            const detail::Layout checked(a.transform(), a.depth());
        }
        return detail::transpose_frontals(
            a, [&](Index k) { return a.transform().reflected(k, a.depth()); });
    } else {
        if (detail::Layout(a.transform(), a.depth()).is_real()) {
            return detail::transpose_frontals(a, [](Index k) { return k; });
        }
        return detail::to_tensor(detail::adjoint_slices(detail::to_slices(a, "transpose")),
                                 a.transform(), "transpose");
    }
}

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

namespace tubal::inline TUBAL_BUILD::detail {

template <class Scalar>
Slices<Scalar> adjoint_slices(const Slices<Scalar>& a) {
    Slices<Scalar> result(a.layout(), a.cols(), a.rows());
    parallel_for(a.count(), Work::pass(a.rows() * a.cols()),
                 [&](Index f) { copy(a[f].adjoint(), result[f]); });
    return result;
}
TUBAL_INSTANTIATE(adjoint_slices);

template <Real Scalar>
bool transpose_values(const Scalar* values, const Shape& shape,
                      const std::function<Index(Index)>& target, Scalar* out) {
    const Index face = shape.rows * shape.cols;
    std::atomic<bool> is_finite = true;
    parallel_for(shape.depth, Work::pass(face), [&](Index k) {
        const MatrixView<const Scalar> from{values + (k * face), shape.rows, shape.cols};
        copy(from.transposed(),
             MatrixView<Scalar>{out + (target(k) * face), shape.cols, shape.rows});
        if (!all_finite(from)) {
            is_finite = false;
        }
    });
    return is_finite;
}
TUBAL_INSTANTIATE(transpose_values);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
