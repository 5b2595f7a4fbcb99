#pragma once

#include <tubal/algebra/spectrum.hpp>

#include <atomic>
#include <utility>

namespace tubal {
namespace detail {

template <class Scalar>
Slices<Scalar> adjoint_slices(const Slices<Scalar>& a) {
    Slices<Scalar> result(a.layout(), a.cols(), a.rows());
    parallel_for(a.count(), Work::pass(a.rows() * a.cols()),
                 [&](Index f) { copy(a[f].adjoint(), result[f]); });
    return result;
}

/// Transposes frontal slice k into place target(k).
template <class Scalar, class Transform, class Target>
Tensor<Scalar, Transform> transpose_frontals(const Tensor<Scalar, Transform>& a, Target target) {
    Tensor<Scalar, Transform> result({a.cols(), a.rows(), a.depth()}, Fill::none, a.transform());
    std::atomic<bool> is_finite = true;
    parallel_for(a.depth(), Work::pass(a.rows() * a.cols()), [&](Index k) {
        const MatrixView<const Scalar> from{&a(0, 0, k), a.rows(), a.cols()};
        copy(from.transposed(), MatrixView<Scalar>{&result(0, 0, target(k)), a.cols(), a.rows()});
        if (!all_finite(from)) {
            is_finite = false;
        }
    });
    if (!is_finite) {
        require_finite("transpose", "the tensor", a.view());
    }
    return result;
}

} // namespace detail

/// The conjugate transpose of every slice.
template <class Scalar, class Transform>
Spectrum<Scalar, Transform> transpose(const Spectrum<Scalar, Transform>& a) {
    return {detail::adjoint_slices(state_of(a)), a.transform()};
}

/// The tensor whose spectrum is the conjugate transpose of a's. It is exact, and needs no
/// transform, where the spectrum is real or the policy has `reflected(k, depth)`.
template <class Scalar, class Transform>
Tensor<Scalar, Transform> transpose(const Tensor<Scalar, Transform>& a) {
    if constexpr (requires(Index k) { a.transform().reflected(k, k); }) {
        if constexpr (!detail::InPlaceTransform<Transform>) {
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

} // namespace tubal
