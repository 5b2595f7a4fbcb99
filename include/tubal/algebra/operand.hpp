#pragma once

// What lets one function serve tensors and spectra alike.

#include <tubal/algebra/spectrum.hpp>

#include <algorithm>
#include <type_traits>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

template <class T>
inline constexpr bool is_operand = false;
template <class Scalar, class Transform>
inline constexpr bool is_operand<Tensor<Scalar, Transform>> = true;
template <class Scalar, class Transform>
inline constexpr bool is_operand<Spectrum<Scalar, Transform>> = true;

/// A spectrum gives the slices that it holds, and a tensor makes them.
template <class Scalar, class Transform>
const Slices<Scalar>& to_slices(const Spectrum<Scalar, Transform>& a, std::string_view /*caller*/,
                                std::string_view /*name*/ = {}) {
    return Access::state(a);
}

/// A result of the same kind as the operand.
template <class Scalar, class Transform>
Tensor<Scalar, Transform> same_kind_as(const Tensor<Scalar, Transform>& a, Slices<Scalar> slices,
                                       std::string_view caller) {
    return to_tensor(std::move(slices), a.transform(), caller);
}

template <class Scalar, class Transform>
Spectrum<Scalar, Transform> same_kind_as(const Spectrum<Scalar, Transform>& a,
                                         Slices<Scalar> slices, std::string_view caller) {
    if (!all_finite(slices.tubes())) {
        overflow<Scalar>(caller);
    }
    return Access::make<Spectrum<Scalar, Transform>>(std::move(slices), a.transform());
}

/// For a^T * b and a^-1 * b.
template <class A>
void require_same_rows(std::string_view caller, const A& a, const A& b) {
    if (a.rows() != b.rows() || a.depth() != b.depth()) {
        refuse(caller, "the shapes are ", a.shape(), " and ", b.shape(),
               ", but the right one must have ", a.rows(), " rows and depth ", a.depth());
    }
    checked_size(caller, {a.cols(), b.cols(), a.depth()});
    require_same_transform(caller, a.transform(), b.transform());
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

} // namespace detail

/// A Tensor or a Spectrum. A function of either returns the same kind.
template <class T>
concept Operand = detail::is_operand<T>;

} // namespace tubal::inline TUBAL_BUILD
