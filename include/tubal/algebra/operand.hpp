#pragma once

// The concepts that let one function take tensors, views and spectra alike.

#include <tubal/algebra/spectrum.hpp>

#include <algorithm>
#include <type_traits>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

template <class T>
inline constexpr bool is_spectrum = false;
template <class Scalar, class Transform>
inline constexpr bool is_spectrum<Spectrum<Scalar, Transform>> = true;

} // namespace detail

/// A tensor, a view or a spectrum.
template <class T>
concept Operand = TensorLike<T> || detail::is_spectrum<T>;

/// What a function of A returns: a Spectrum for a spectrum, and else a Tensor.
template <Operand A>
using ResultOf = std::conditional_t<detail::is_spectrum<A>, A, TensorOf<A>>;

/// An operand with the scalar type and the transform of A, and a spectrum if and only if A is.
template <class B, class A>
concept SameKindAs = Operand<A> && Operand<B> && std::same_as<ResultOf<B>, ResultOf<A>>;

namespace detail {

/// A spectrum gives the slices that it holds, and a tensor makes them.
template <class Scalar, class Transform>
const Slices<RealOf<Scalar>>& to_slices(const Spectrum<Scalar, Transform>& a,
                                        std::string_view /*caller*/,
                                        std::string_view /*name*/ = {}) {
    return Access::state(a);
}

template <Operand A>
bool is_empty(const A& a) {
    if constexpr (is_view<A>) {
        return false;
    } else {
        return a.empty();
    }
}

/// A result of the same kind as the operand.
template <Operand A> // NOLINTNEXTLINE(*-unnecessary-value-param): real results take its memory
ResultOf<A> same_kind_as(const A& a, Slices<PartOf<A>> slices, std::string_view caller) {
    if constexpr (is_spectrum<A>) {
        if (!all_finite(slices.tubes())) {
            overflow<PartOf<A>>(caller);
        }
        return Access::make<A>(std::move(slices), a.transform());
    } else {
        return to_tensor<ScalarOf<A>>(std::move(slices), policy_of(a), caller);
    }
}

/// For a^T * b and a^-1 * b.
template <class A, class B>
void require_same_rows(std::string_view caller, const A& a, const B& b) {
    if (a.rows() != b.rows() || a.depth() != b.depth()) {
        refuse(caller, "the shapes are ", a.shape(), " and ", b.shape(),
               ", but the right one must have ", a.rows(), " rows and depth ", a.depth());
    }
    checked_size(caller, {a.cols(), b.cols(), a.depth()});
    require_same_transform(caller, policy_of(a), policy_of(b));
}

inline void require_square(std::string_view caller, const Shape& shape, const char* advice = "") {
    if (shape.rows != shape.cols) {
        refuse(caller, "the shape is ", shape, ", but must have as many rows as columns", advice);
    }
}

template <Real Scalar>
std::vector<double> slice_norms(const Slices<Scalar>& a) {
    std::vector<double> norms(a.count());
    parallel_for(a.count(), Work::pass(a.rows() * a.cols()),
                 [&](Index f) { norms[f] = frobenius_norm(a[f]); });
    return norms;
}

/// The largest size(f) of any stored slice, as if the rows of M had one length. Rounding
/// spreads evenly over slices at that scale, so it is where they are compared.
template <class Size>
double largest_weighted(const Layout& layout, Size size) {
    double largest = 0;
    for (Index f = 0; f < layout.slices(); ++f) {
        largest = std::max(largest, layout.row_scale(f) * size(f));
    }
    return largest;
}

/// What factoring one slice costs.
inline Work factoring_work(const Shape& shape) {
    return Work::product(shape.rows + 32, shape.cols + 32, 8 * std::min(shape.rows, shape.cols));
}

/// Calls change(f, slice) on all threads to rewrite each stored slice, which it sees in double.
/// Each thread has its own copy of `change`.
template <Real Scalar, class Change>
void rewrite_slices(Slices<Scalar>& slices, Change change) {
    parallel_for(slices.count(), factoring_work(slices.shape()),
                 [&slices, change, room = Dense<double>()](Index f) mutable {
                     write_in_double(slices[f], room, [&](const MatrixView<double>& /*result*/) {
                         change(f, in_double(slices[f], room));
                     });
                 });
}

} // namespace detail
} // namespace tubal::inline TUBAL_BUILD
