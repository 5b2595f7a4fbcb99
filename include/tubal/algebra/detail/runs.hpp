#pragma once

// Element-wise work on two operands of one shape, wherever their elements lie.

#include <tubal/algebra/operand.hpp>

#include <type_traits>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// All the planes as one column.
template <class Scalar, class Transform>
TubeReader<RealOf<Scalar>> tubes_of(const Spectrum<Scalar, Transform>& a) {
    const auto& values = Access::state(a).values();
    return TubeReader<RealOf<Scalar>>(
        MatrixView<const RealOf<Scalar>>{values.data(), values.size(), 1});
}

/// Folds sum = body(sum, x, y, place, size) over runs of `size` real numbers of each operand, which
/// stand from `place` on in the order of a Tensor. The runs are dealt into pieces that depend on
/// the shape alone; each piece starts from a zero sum, and all are joined in order by `join`.
template <class Sum, Real Scalar, class Body, class Join>
Sum fold_runs(const TubeReader<Scalar>& a, const TubeReader<Scalar>& b, const Body& body,
              const Join& join) {
    const bool is_flat = a.flat() != nullptr && b.flat() != nullptr;
    const Index rows = a.rows() * (is_flat ? a.depth() : 1);
    const Index depth = is_flat ? 1 : a.depth();
    const auto piece = [&, left = Dense<Scalar>(), right = Dense<Scalar>()](Index first,
                                                                            Index count) mutable {
        if (is_flat) {
            return body(Sum(), a.flat() + first, b.flat() + first, first, count);
        }
        const MatrixView<const Scalar> x = a.read(first, count, left);
        const MatrixView<const Scalar> y = &a == &b ? x : b.read(first, count, right);
        Sum sum{};
        for (Index k = 0; k < depth; ++k) {
            sum = body(sum, x.column(k), y.column(k), first + (k * rows), count);
        }
        return sum;
    };
    const Index step = tubes_per_tile<Scalar>(depth);
    if (rows <= step) {
        auto own = piece;
        return own(0, rows);
    }
    return sum_over_ranges(rows, step, Work::pass(depth), piece,
                           [&](Sum& sum, const Sum& term) { sum = join(sum, term); });
}

/// The same where places do not matter, so that views can be read in the order of their memory.
template <class Sum, TensorLike A, TensorLike B, class Body, class Join>
Sum fold_in_any_order(const A& a, const B& b, const Body& body, const Join& join) {
    if constexpr (is_tensor<A> && is_tensor<B>) {
        return fold_runs<Sum>(tubes_of(a), tubes_of(b), body, join);
    } else {
        const Triple order = window_of(a).memory_order();
        const auto left = window_of(a).permuted(order);
        const auto right = window_of(b).permuted(order);
        const TubeReader<PartOf<A>> x(left);
        const TubeReader<PartOf<A>> y(right);
        return fold_runs<Sum>(x, static_cast<const void*>(&a) == &b ? x : y, body, join);
    }
}

/// Explains a result that is not finite, by an element of a tensor that is not or else as overflow.
template <Operand A, Operand B>
[[noreturn, gnu::cold]] void refuse_result(std::string_view caller, const A& a, const B& b) {
    if constexpr (TensorLike<A>) {
        const bool is_one = static_cast<const void*>(&a) == &b;
        require_finite(caller, is_one ? "the tensor" : "the left tensor", window_of(a));
        require_finite(caller, "the right tensor", window_of(b));
    }
    overflow<PartOf<A>>(caller);
}

template <Operand A, Operand B>
void require_alike(std::string_view caller, const A& a, const B& b) {
    require_same_shape(caller, a.shape(), b.shape());
    require_same_transform(caller, policy_of(a), policy_of(b));
}

} // namespace tubal::inline TUBAL_BUILD::detail
