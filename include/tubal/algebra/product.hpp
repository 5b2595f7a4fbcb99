#pragma once

#include <tubal/algebra/arithmetic.hpp>
#include <tubal/core/detail/lifetime.hpp>

#include <utility>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

inline bool is_tube(const Shape& shape) { return shape.rows == 1 && shape.cols == 1; }

inline void require_conforming(const Shape& left, const Shape& right) {
    if ((left.cols != right.rows && !is_tube(left) && !is_tube(right)) ||
        left.depth != right.depth) {
        refuse("operator*", "the shapes are ", left, " and ", right,
               ", but the right one must have ", left.cols, " rows and depth ", left.depth);
    }
    checked_size("operator*", {left.rows, right.cols, left.depth});
}

enum class Left : bool { plain, adjoint };

/// The product of each pair of slices, either of which may be a tube's. It may overflow.
template <class Scalar>
Slices<Scalar> multiply_slices(const Slices<Scalar>& a, const Slices<Scalar>& b,
                               Left left = Left::plain);

/// The same, written over an operand that has the shape of the result: each slice moves to scratch
/// space first, which is cheaper than fresh pages.
template <class Scalar>
Slices<Scalar> multiply_in_place(Slices<Scalar> a, Slices<Scalar> b);

} // namespace detail

/// The tensor product under the operands' transform: the c-product under Dct, the t-product under
/// Fft. It takes m x n x depth and n x p x depth to m x p x depth. A tube, which is 1 x 1 x depth,
/// multiplies every tube of the other operand. Throws std::invalid_argument for other shapes, for
/// transforms that differ and for NaN or infinity, and std::overflow_error.
template <Operand A, SameKindAs<A> B>
ResultOf<A> operator*(const A& a, const B& b) {
    detail::require_conforming(a.shape(), b.shape());
    detail::require_same_transform("operator*", detail::policy_of(a), detail::policy_of(b));
    const detail::LoopScope sharing_plans;
    auto&& left = detail::to_slices(a, "operator*", "the left tensor");
    auto&& right = detail::to_slices(b, "operator*", "the right tensor");
    if constexpr (std::is_lvalue_reference_v<decltype(left)>) { // spectra keep their slices
        return detail::same_kind_as(a, detail::multiply_slices(left, right), "operator*");
    } else {
        return detail::same_kind_as(a, detail::multiply_in_place(std::move(left), std::move(right)),
                                    "operator*");
    }
}

/// A^T * B, without forming the transpose. It takes m x n x depth and m x p x depth to n x p x
/// depth. Throws std::invalid_argument for other shapes, for transforms that differ and for NaN or
/// infinity, and std::overflow_error.
template <Operand A, SameKindAs<A> B>
ResultOf<A> transpose_times(const A& a, const B& b) {
    constexpr std::string_view caller = "transpose_times";
    detail::require_same_rows(caller, a, b);
    const auto& left = detail::to_slices(a, caller, "the left tensor");
    const auto product = [&](const auto& right) {
        return detail::same_kind_as(a, detail::multiply_slices(left, right, detail::Left::adjoint),
                                    caller);
    };
    return static_cast<const void*>(&a) == &b
               ? product(left)
               : product(detail::to_slices(b, caller, "the right tensor"));
}

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/products/multiply.hpp>
#include <tubal/kernel/products/tile.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

template <class Scalar>
Slices<Scalar> multiply_by_tube(const Slices<Scalar>& a, const Slices<Scalar>& tube) {
    Slices<Scalar> c(a.layout(), a.rows(), a.cols());
    const Index face = a.rows() * a.cols();
    parallel_for(c.count(), Work::pass(face), [&](Index f) {
        if (c[f].is_complex()) {
            const Scalar real = *tube[f].data;
            const Scalar imag = *tube[f].imag;
            combine<Scalar>(a[f].data, real, a[f].imag, -imag, c[f].data, face);
            combine<Scalar>(a[f].data, imag, a[f].imag, real, c[f].imag, face);
        } else {
            copy(a[f], c[f], *tube[f].data);
        }
    });
    return c;
}

template <class Scalar>
Slices<Scalar> multiply_slices(const Slices<Scalar>& a, const Slices<Scalar>& b, Left left) {
    if (left == Left::plain && a.cols() != b.rows()) {
        return is_tube(a.shape()) ? multiply_by_tube(b, a) : multiply_by_tube(a, b);
    }
    Slices<Scalar> c(a.layout(), left == Left::plain ? a.rows() : a.cols(), b.cols());
    const bool goes_by_half =
        left == Left::adjoint && &a == &b && c.rows() > 8 * lane_count<Scalar>();
    parallel_for(c.count(), Work::product(c.rows(), c.cols(), b.rows() + 16), [&](Index f) {
        multiply(left == Left::plain ? a[f] : a[f].adjoint(), b[f], c[f], Update::assign,
                 goes_by_half ? Region::upper : Region::whole);
        if (goes_by_half) {
            mirror_upper(c[f]);
        }
    });
    return c;
}
TUBAL_INSTANTIATE(multiply_slices);

template <class Scalar>
Slices<Scalar> multiply_in_place(Slices<Scalar> a, Slices<Scalar> b) {
    const bool over_left = b.rows() == b.cols();
    if (a.cols() != b.rows() || (!over_left && a.rows() != a.cols()) || a.count() < 8 ||
        (over_left ? a : b).values().size() < (1 << 18)) {
        return multiply_slices(a, b);
    }
    Slices<Scalar> c = over_left ? std::move(a) : std::move(b);
    const Slices<Scalar>& other =
        over_left ? b : a; // NOLINT(*-use-after-move): the one that stayed
    parallel_for(c.count(), Work::product(c.rows(), c.cols(), other.rows() + 16),
                 [&, room = Dense<Scalar>()](Index f) mutable {
                     copy(c[f], room.reshape(c.rows(), c.cols(), c[f].is_complex()));
                     const MatrixView<const Scalar> own = room.view();
                     multiply(over_left ? own : other[f], over_left ? other[f] : own, c[f]);
                 });
    return c;
}
TUBAL_INSTANTIATE(multiply_in_place);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
