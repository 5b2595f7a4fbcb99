#pragma once

#include <tubal/algebra/product.hpp>
#include <tubal/algebra/rank.hpp>
#include <tubal/algebra/transpose.hpp>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

/// U R and V R, with R the root of S^+, which itself may overflow. The pseudo-inverse is V R R U^H.
template <Real Scalar>
std::pair<Slices<Scalar>, Slices<Scalar>> pseudo_factors(Slices<Scalar> a, double tolerance,
                                                         std::string_view caller);

} // namespace detail

/// The Moore-Penrose pseudo-inverse, cols x rows x depth, for any shape and rank. Throws
/// std::invalid_argument for a tolerance out of range and for NaN or infinity, and
/// std::overflow_error.
template <Operand A>
ResultOf<A> pinv(const A& a, const RankOptions& options = {}) {
    using Scalar = detail::PartOf<A>;
    const double tolerance = detail::checked_tolerance<Scalar>("pinv", options);
    const auto [u, v] =
        detail::pseudo_factors<Scalar>(detail::to_slices(a, "pinv"), tolerance, "pinv");
    return detail::same_kind_as(a, detail::multiply_slices(v, detail::adjoint_slices(u)), "pinv");
}

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

#include <tubal/algebra/detail/factor_slices.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

template <Real Scalar>
std::pair<Slices<Scalar>, Slices<Scalar>> pseudo_factors(Slices<Scalar> a, double tolerance,
                                                         std::string_view caller) {
    const Index rank = std::min(a.rows(), a.cols());
    SliceFactors<Scalar> factors =
        factor_slices<Scalar>(std::move(a), rank, MatrixSvd(), nullptr, caller);
    const Layout& layout = factors.u.layout();
    const double floor =
        tolerance * largest_weighted(layout, [&](Index f) { return factors.sigma(0, f); });
    parallel_for(factors.v.count(), Work::pass(factors.v.rows() * rank),
                 [&, roots = std::vector<Scalar>(rank)](Index f) mutable {
                     for (Index j = 0; j < rank; ++j) {
                         const double sigma = factors.sigma(j, f);
                         roots[j] = static_cast<Scalar>(
                             layout.row_scale(f) * sigma > floor ? 1 / std::sqrt(sigma) : 0);
                     }
                     scale_columns<Scalar>(factors.u[f], roots);
                     scale_columns<Scalar>(factors.v[f], roots);
                 });
    return std::pair(std::move(factors.u), std::move(factors.v));
}
TUBAL_INSTANTIATE(pseudo_factors);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
