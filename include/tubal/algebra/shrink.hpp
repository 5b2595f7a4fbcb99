#pragma once

#include <tubal/algebra/arithmetic.hpp>

#include <cmath>
#include <functional>
#include <utility>

namespace tubal::inline TUBAL_BUILD {

namespace detail {

/// Takes a singular value, its place from the largest, and its stored slice.
using SingularValueMap = std::function<double(double, Index, Index)>;

template <Real Scalar>
void shrink_slices(Slices<Scalar>& slices, double threshold);

template <Real Scalar>
void map_slice_values(Slices<Scalar>& slices, const SingularValueMap& map);

} // namespace detail

/// Singular value thresholding, the proximal map of nuclear_norm(): subtracts `threshold` from
/// every singular value of the spectrum, stopping at zero. The result has the shape of `a`. Throws
/// std::invalid_argument for a negative threshold and for NaN or infinity, and std::overflow_error.
template <Operand A>
ResultOf<A> shrink(const A& a, double threshold) {
    using namespace detail;
    if (!std::isfinite(threshold) || threshold < 0) {
        refuse("shrink", "the threshold is ", threshold, ", but must be finite and at least 0");
    }
    auto slices = to_slices(a, "shrink");
    shrink_slices(slices, threshold);
    return same_kind_as(a, std::move(slices), "shrink");
}

/// U diag(function(sigma)) V^H in every slice of the spectrum. The function takes `(double sigma)`,
/// `(sigma, Index place)` or `(sigma, place, const Frequency&)`, where place 0 is the slice's
/// largest value.
///
/// Many threads call it at once. It is also called at nearby values, within each singular value's
/// rounding error: if it is zero at all of those, the singular vectors are never computed. What it
/// throws reaches the caller. Throws std::invalid_argument for NaN or infinity in `a` or from the
/// function.
template <Operand A, class Function>
ResultOf<A> map_singular_values(const A& a, const Function& function) {
    using namespace detail;
    constexpr std::string_view caller = "map_singular_values";
    auto slices = to_slices(a, caller);
    map_slice_values(slices, [&, layout = slices.layout()](double sigma, Index place, Index f) {
        double result = 0;
        if constexpr (std::invocable<const Function&, double, Index, const Frequency&>) {
            result = function(sigma, place, layout[f]);
        } else if constexpr (std::invocable<const Function&, double, Index>) {
            result = function(sigma, place);
        } else {
            static_assert(std::invocable<const Function&, double>,
                          "tubal: the function must take (double sigma), (sigma, Index place) or "
                          "(sigma, place, const Frequency&)");
            result = function(sigma);
        }
        return result;
    });
    return same_kind_as(a, std::move(slices), caller);
}

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/factorisations/map_values.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

template <Real Scalar>
void shrink_slices(Slices<Scalar>& slices, double threshold) {
    rewrite_slices(slices,
                   [=](Index /*f*/, const MatrixView<double>& a) { shrink_matrix(a, threshold); });
}
TUBAL_INSTANTIATE(shrink_slices);

template <Real Scalar>
void map_slice_values(Slices<Scalar>& slices, const SingularValueMap& map) {
    rewrite_slices(slices, [&](Index f, const MatrixView<double>& a) {
        map_matrix_values(
            a, [&](double sigma, Index i) { return map(sigma, i, f); },
            [&](double sigma) {
                refuse("map_singular_values", "the function gives NaN or infinity for ", sigma,
                       " in slice ", f, ", but must give a finite number");
            });
    });
}
TUBAL_INSTANTIATE(map_slice_values);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
