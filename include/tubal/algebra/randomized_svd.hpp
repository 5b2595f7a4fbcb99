#pragma once

#include <tubal/algebra/svd.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>

namespace tubal::inline TUBAL_BUILD {

struct RandomizedSvdOptions {
    /// From 1 to min(rows, cols). It must be given.
    std::optional<Index> rank = std::nullopt;
    /// The directions that are tried beyond the rank.
    Index oversampling = 10;
    /// Each costs two products, and helps where singular values fall slowly.
    Index power_iterations = 2;
    std::uint64_t seed = 0;
    ProgressCallback progress = nullptr;
};

/// Near svd(a, {.rank = rank}), and much faster for a small rank of large slices. Its
/// relative_error() is the true one.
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
