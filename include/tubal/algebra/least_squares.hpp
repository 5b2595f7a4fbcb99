#pragma once

#include <tubal/algebra/factor_slices.hpp>
#include <tubal/algebra/norms.hpp>
#include <tubal/algebra/product.hpp>
#include <tubal/algebra/transpose.hpp>

#include <algorithm>
#include <utility>

namespace tubal {
namespace detail {

/// U and V S^+, whose product V S^+ U^H is the pseudo-inverse.
template <Operand A>
auto pseudo_factors(const A& a, const RankOptions& options, std::string_view caller) {
    using Scalar = typename A::scalar_type;
    const double tolerance = checked_tolerance<Scalar>(caller, options);
    SliceFactors<Scalar> factors = factor_slices<Scalar>(
        to_slices(a, caller), std::min(a.rows(), a.cols()), MatrixSvd(), nullptr, caller);
    const double floor = tolerance * factors.sigma.maxCoeff();
    parallel_for(factors.v.count(), Work::pass(factors.v.rows() * factors.v.cols()), [&](Index f) {
        for (Index j = 0; j < factors.v.cols(); ++j) {
            const MatrixView<Scalar> column = factors.v[f].columns(j, 1);
            copy(column, column, factors.sigma(j, f) > floor ? 1 / factors.sigma(j, f) : 0);
        }
    });
    return std::pair(std::move(factors.u), std::move(factors.v));
}

} // namespace detail

/// The Moore-Penrose pseudo-inverse.
template <Operand A>
A pinv(const A& a, const RankOptions& options = {}) {
    const auto [u, scaled_v] = detail::pseudo_factors(a, options, "pinv");
    return detail::like(a, detail::multiply_slices(scaled_v, detail::adjoint_slices(u)), "pinv");
}

/// pinv(a) * b: in each slice, the shortest X that brings A X nearest to B.
template <Operand A>
A least_squares(const A& a, const A& b, const RankOptions& options = {}) {
    using namespace detail;
    constexpr std::string_view caller = "least_squares";
    require_same_rows(caller, a, b);
    const auto [u, scaled_v] = pseudo_factors(a, options, caller);
    const auto along = multiply_slices(u, to_slices(b, caller, "the right tensor"), Left::adjoint);
    return like(a, multiply_slices(scaled_v, along), caller);
}

} // namespace tubal
