#pragma once

// Singular values without their vectors, and the ranks that they give.

#include <tubal/algebra/detail/truncation.hpp>
#include <tubal/algebra/operand.hpp>
#include <tubal/core/detail/ordering.hpp>

#include <algorithm>
#include <optional>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

/// The options of multi_rank(), tubal_rank(), pinv() and least_squares().
struct RankOptions {
    /// Singular values up to this fraction of the largest in any slice count as zero. It is at
    /// least 0 and below 1: by default 1e-11, or 1e-5 in float. Slices are compared as if all rows
    /// of the transform had the same length.
    std::optional<double> tolerance = std::nullopt;
};

namespace detail {

template <Real Scalar>
double checked_tolerance(std::string_view caller, const RankOptions& options) {
    const double tolerance = options.tolerance.value_or(rank_tolerance<Scalar>);
    if (std::isnan(tolerance) || tolerance < 0 || tolerance >= 1) {
        refuse(caller, "the tolerance is ", tolerance, ", but must be at least 0 and below 1");
    }
    return tolerance;
}

/// A column for each of the slices of the full spectrum. Only those above least_share of a slice's
/// largest need be right.
template <class Scalar>
Dense<double> singular_values_of(const Slices<Scalar>& a, std::string_view caller,
                                 double least_share = 0);

} // namespace detail

/// The singular values of the spectrum, min(rows, cols) x depth: a descending column for each
/// slice. It is faster than svd(), since it computes no vectors. Throws std::invalid_argument for
/// NaN or infinity, and std::overflow_error.
template <Operand A>
Matrix<RealOf<ScalarOf<A>>> singular_values(const A& a) {
    constexpr std::string_view caller = "singular_values";
    const detail::Dense<double> sigma =
        detail::singular_values_of(detail::to_slices(a, caller), caller);
    return detail::to_matrix<RealOf<ScalarOf<A>>>(sigma.view(), 1, caller);
}

/// The rank of each of the `depth` slices of the spectrum. Throws std::invalid_argument for a
/// tolerance out of range, and for NaN or infinity.
template <Operand A>
std::vector<Index> multi_rank(const A& a, const RankOptions& options = {}) {
    constexpr std::string_view caller = "multi_rank";
    const double tolerance = detail::checked_tolerance<RealOf<ScalarOf<A>>>(caller, options);
    const auto& slices = detail::to_slices(a, caller);
    const detail::Layout& layout = slices.layout();
    const detail::Dense<double> sigma = detail::singular_values_of(slices, caller, tolerance / 2);
    const double floor = tolerance * detail::largest_weighted(layout, [&](Index f) {
                             return sigma(0, layout[f].index);
                         });
    std::vector<Index> ranks(layout.depth());
    for (Index f = 0; f < layout.slices(); ++f) {
        const auto [place, mirror] = layout.places_of(f);
        ranks[place] = ranks[mirror] =
            std::count_if(&sigma(0, layout[f].index), &sigma(0, layout[f].index) + sigma.rows(),
                          [&](double value) { return layout.row_scale(f) * value > floor; });
    }
    return ranks;
}

/// The largest rank of any slice of the spectrum. Throws as multi_rank() does.
template <Operand A>
Index tubal_rank(const A& a, const RankOptions& options = {}) {
    return detail::greatest(multi_rank(a, options));
}

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/factorisations/singular_values.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

template <class Scalar>
Dense<double> singular_values_of(const Slices<Scalar>& a, std::string_view caller,
                                 double least_share) {
    Dense<double> sigma(std::min(a.rows(), a.cols()), a.layout().depth(), false, Fill::zeros);
    parallel_for(
        a.count(), factoring_work(a.shape()), [&, room = Dense<double>()](Index f) mutable {
            const MatrixView<const double> x = in_double(a[f], room);
            const RightFactor factor(
                tall_side(x), {.floor = least_share > 0 ? least_share * largest_magnitude(x) : 0});
            for (const Index k : a.layout().places_of(f)) {
                std::ranges::copy(factor.sigma(), &sigma(0, k));
            }
        });
    if (!all_finite(sigma.view())) {
        overflow<double>(caller);
    }
    return sigma;
}
TUBAL_INSTANTIATE(singular_values_of);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
