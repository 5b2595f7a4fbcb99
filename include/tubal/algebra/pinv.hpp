#pragma once

#include <tubal/algebra/detail/factor_slices.hpp>
#include <tubal/algebra/product.hpp>
#include <tubal/algebra/rank.hpp>
#include <tubal/algebra/transpose.hpp>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace tubal {
namespace detail {

/// U R and V R, with R the root of S^+, which itself may overflow. The pseudo-inverse is V R R U^H.
template <Real Scalar>
auto pseudo_factors(Slices<Scalar> a, double tolerance, std::string_view caller) {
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

} // namespace detail

/// The Moore-Penrose pseudo-inverse.
template <Operand A>
A pinv(const A& a, const RankOptions& options = {}) {
    using Scalar = typename A::scalar_type;
    const double tolerance = detail::checked_tolerance<Scalar>("pinv", options);
    const auto [u, v] =
        detail::pseudo_factors<Scalar>(detail::to_slices(a, "pinv"), tolerance, "pinv");
    return detail::like(a, detail::multiply_slices(v, detail::adjoint_slices(u)), "pinv");
}

} // namespace tubal
