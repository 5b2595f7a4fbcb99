#pragma once

#include <tubal/transform/detail/plan_cache.hpp>
#include <tubal/transform/detail/staged_matrix.hpp>

#include <optional>

namespace tubal::inline TUBAL_BUILD::detail {

/// What the built-in policies share: a tube goes through the stages of Routes::cosines(depth), or
/// else through Routes::fftw(depth).
template <class Routes, Real Scalar>
bool run_planned(Direction direction, Input<Scalar> in, const MatrixView<Scalar>& out) {
    using Stages = std::optional<StagedMatrix<Scalar>>;
    const auto make_stages = [](Index n) {
        Stages plan;
        if (const auto stages = stages_for<Scalar>(n)) {
            plan.emplace(BlockFactors(Routes::cosines(n), stages->lengths));
        }
        return plan;
    };
    if (const auto& staged =
            *static_cast<const Stages*>(recent_plan(in.cols, PlanMaker::of(make_stages)).get())) {
        return run_stages(*staged, direction, in, out);
    }
    const auto plan =
        cached_plan(in.cols, [](Index n) { return Routes::template fftw<Scalar>(n); });
    direction == Direction::forward ? plan->forward(in, out) : plan->inverse(in, out);
    return all_finite(out);
}

} // namespace tubal::inline TUBAL_BUILD::detail
