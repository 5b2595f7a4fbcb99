#pragma once

#include <tubal/transform/detail/plan_cache.hpp>
#include <tubal/transform/detail/staged_matrix.hpp>

#include <optional>

namespace tubal::detail {

/// The stages for tubes of this depth, unless FFTW is faster. It is several times slower at a
/// depth with a large prime factor.
template <Real Scalar>
std::optional<StageLengths> stages_for(Index depth) {
    Index rest = depth;
    for (const Index prime : {2, 3, 5, 7, 11, 13}) {
        while (rest % prime == 0) {
            rest /= prime;
        }
    }
    if (depth > (rest == 1 ? 2048 : 8192)) { // a strip would outgrow the cache
        return std::nullopt;
    }
    const Index width = with_kernel([]<class Kernel> { return kernel_lanes<Kernel, Scalar>; });
    const Index most = rest == 1 ? 40 + (4 * width) : std::min<Index>(96 * width, 1024);
    StageLengths best = StageLengths::best_for(depth);
    return best.cost <= most ? std::optional(std::move(best)) : std::nullopt;
}

/// What the built-in policies share: a tube goes through the stages of Routes::waves(depth), or
/// else through Routes::fftw(depth).
template <class Routes>
struct PlannedTransform : ForwardAndInverse<PlannedTransform<Routes>> {
    static constexpr bool orthogonal_rows = true;

    PlannedTransform() = default;

    template <Real Scalar>
    static bool run(Direction direction, Input<Scalar> in, const MatrixView<Scalar>& out) {
        if (const auto& staged = staged_plan<Scalar>(in.cols)) {
            return staged->run(direction, in, out);
        }
        const auto plan =
            cached_plan(in.cols, [](Index n) { return Routes::template fftw<Scalar>(n); });
        direction == Direction::forward ? plan->forward(in, out) : plan->inverse(in, out);
        return all_finite(out);
    }

private:
    template <Real Scalar>
    static const auto& staged_plan(Index depth) {
        return *recent_plan(depth, [](Index n) {
            std::optional<StagedMatrix<Scalar>> plan;
            if (const auto stages = stages_for<Scalar>(n)) {
                plan.emplace(BlockFactors(Routes::waves(n), stages->lengths));
            }
            return plan;
        });
    }
};

} // namespace tubal::detail
