#pragma once

#include <tubal/algebra/svd.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>

namespace tubal::inline TUBAL_BUILD {

/// The options of randomized_svd().
struct RandomizedSvdOptions {
    /// The singular triplets to keep in every slice, from 1 to min(rows, cols). It must be given.
    std::optional<Index> rank = std::nullopt;
    /// How many random directions are sampled beyond the rank.
    Index oversampling = 10;
    /// From 0 to 1,000. Each costs two products, and helps where singular values decay slowly.
    Index power_iterations = 2;
    std::uint64_t seed = 0;              ///< of the random directions
    ProgressCallback progress = nullptr; ///< reports progress, and can cancel
};

/// Approximates `svd(a, {.rank = rank})` by random projection, which is much faster for a small
/// rank of large slices. The result's Svd::relative_error() is the true error, not an estimate.
/// Throws as svd() does.
template <Operand A>
SvdOf<A> randomized_svd(const A& a, const RandomizedSvdOptions& options) {
    using namespace detail;
    constexpr std::string_view caller = "randomized_svd";
    const Index rank = required(caller, "the rank", options.rank, std::min(a.rows(), a.cols()));
    require_range(caller, "the oversampling", options.oversampling, 0, 1'000'000'000);
    require_range(caller, "the number of power iterations", options.power_iterations, 0, 1000);
    return Access::make<SvdOf<A>>(
        decompose_randomly<RealOf<ScalarOf<A>>>(
            to_slices(a, caller), rank,
            {options.oversampling, options.power_iterations, options.seed}, options.progress),
        detail::policy_of(a));
}

} // namespace tubal::inline TUBAL_BUILD
