#pragma once

#include <tubal/algebra/arithmetic.hpp>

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

/// The conjugate transpose of frontal slice k goes to place target(k), which undoes itself.
template <TensorLike A, class Target>
TensorOf<A> transpose_frontals(const A& a, Target target) {
    TensorOf<A> result = unfilled_like(a, {a.cols(), a.rows(), a.depth()});
    bool is_finite = true;
    if constexpr (is_tensor<A> && Real<ScalarOf<A>>) {
        is_finite = transpose_values(a.data(), a.shape(), target, result.data());
    } else {
        Window<ScalarOf<A>> out{result.data(), result.shape()};
        copy_window(window_of(a).permuted({1, 0, 2}), out);
        const Index face = a.rows() * a.cols();
        std::atomic<Index> faults = 0;
        parallel_for(a.depth(), Work::pass(face), [&](Index k) {
            ScalarOf<A>* const own = &out(0, 0, k);
            ScalarOf<A>* const other = &out(0, 0, target(k));
            for (Index i = 0; own <= other && i < face && (own < other || !Real<ScalarOf<A>>);
                 ++i) {
                const ScalarOf<A> taken = other[i];
                other[i] = Eigen::numext::conj(own[i]);
                own[i] = Eigen::numext::conj(taken);
            }
            for (auto* const done : {own, other}) {
                const MatrixView<PartOf<A>> parts{as_reals(done), parts_of<ScalarOf<A>> * face, 1};
                faults += own > other || all_finite(parts) ? 0 : 1;
            }
        });
        is_finite = faults == 0;
    }
    if (!is_finite) {
        refuse_result("transpose", a, a);
    }
    return result;
}

} // namespace detail

/// The conjugate transpose of every slice: cols x rows x depth.
template <class Scalar, class Transform>
Spectrum<Scalar, Transform> transpose(const Spectrum<Scalar, Transform>& a) {
    return detail::Access::make<Spectrum<Scalar, Transform>>(
        detail::adjoint_slices(detail::Access::state(a)), a.transform());
}

/// The cols x rows x depth tensor whose spectrum has the conjugate transpose of each of a's slices.
/// It is exact, and needs no transform, if the spectrum is real or the policy has
/// `reflected(k, depth)`. Throws std::invalid_argument for NaN or infinity.
template <TensorLike A>
TensorOf<A> transpose(const A& a) {
    const TransformOf<A>& transform = detail::policy_of(a);
    if constexpr (requires(Index k) { transform.reflected(k, k); }) {
        if constexpr (!detail::is_own_policy<TransformOf<A>>) {
            const detail::Layout checked(transform, a.depth());
        }
        return detail::transpose_frontals(
            a, [&](Index k) { return transform.reflected(k, a.depth()); });
    } else {
        if (detail::Layout(transform, a.depth()).is_real()) {
            return detail::transpose_frontals(a, [](Index k) { return k; });
        }
        return detail::same_kind_as(a, detail::adjoint_slices(detail::to_slices(a, "transpose")),
                                    "transpose");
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
