#pragma once

#include <tubal/core/random.hpp>
#include <tubal/kernel/kmeans/lloyd_points.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// `count` of all processes' points, each drawn in proportion to its weight.
inline Dense<double> draw_points(const LloydPoints& points, std::vector<double> weights,
                                 Index count, Random& random) {
    const ProcessGroup& processes = points.processes();
    std::partial_sum(weights.begin(), weights.end(), weights.begin());
    std::vector<double> ends = processes.gather(weights.empty() ? 0 : weights.back());
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    Dense<double> drawn(points.dimension(), count, false, Fill::zeros);
    for (Index t = 0; t < count; ++t) {
        const double mark = random.uniform() * ends.back();
        if (const double start = processes.member > 0 ? ends[processes.member - 1] : 0;
            mark >= start && mark < ends[processes.member]) {
            const Index j = std::upper_bound(weights.begin(), weights.end() - 1, mark - start) -
                            weights.begin();
            copy(points.view().columns(j, 1), drawn.view().columns(t, 1));
        }
    }
    processes.add_up(drawn.values());
    return drawn;
}

/// Greedy k-means++ (Arthur and Vassilvitskii, 2007): each centre is the best of a few points,
/// drawn in proportion to their squared distance from the centres so far.
inline Dense<double> seed_centres(const LloydPoints& points, Index clusters, Random random) {
    const auto trials = 2 + static_cast<Index>(std::log(static_cast<double>(clusters)));
    Dense<double> centres(points.dimension(), clusters);
    std::vector<double> distances(points.count(), HUGE_VAL);
    Dense<double> after(points.count(), trials);
    bool are_all_met = false;
    for (Index c = 0; c < clusters; ++c) {
        const Dense<double> drawn =
            c == 0 || are_all_met
                ? draw_points(points, std::vector<double>(points.count(), 1), 1, random)
                : draw_points(points, distances, trials, random);
        points.for_each_block(drawn.view(), [&](Index first, Index size, Input<double> found) {
            for (Index t = 0; t < found.cols; ++t) {
                take_lesser(found.column(t), &distances[first], after.view().column(t) + first,
                            size);
            }
        });
        std::vector<double> totals;
        for (Index t = 0; t < drawn.cols(); ++t) {
            totals.push_back(
                std::reduce(after.view().column(t), after.view().column(t) + points.count()));
        }
        points.processes().add_up(totals);
        const Index best = std::ranges::min_element(totals) - totals.begin();
        copy(drawn.view().columns(best, 1), centres.view().columns(c, 1));
        std::copy_n(after.view().column(best), points.count(), distances.begin());
        are_all_met = totals[best] == 0;
    }
    return centres;
}

} // namespace tubal::inline TUBAL_BUILD::detail
