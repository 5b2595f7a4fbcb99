#pragma once

// A larger class has nearer neighbours and a wider hull, whatever the query. This measures by how
// much, on the training data, so that a classifier can take it out.

#include <tubal/core/detail/ordering.hpp>
#include <tubal/core/random.hpp>
#include <tubal/kernel/search/local_hull.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// How log(residual) falls with log(size), as one slope for each doubling from the least size.
class SizeBias {
public:
    /// Each class has one point in each column.
    SizeBias(const std::vector<MatrixView<const double>>& classes, Index neighbours)
        : least_(-greatest(classes, [](const Points& each) { return -each.cols; })) {
        const Index most = greatest(classes, [](const Points& each) { return each.cols; });
        if (most == least_) {
            return;
        }
        std::vector<Index> largest(classes.size());
        std::ranges::iota(largest, 0);
        sort_places(largest, [&](Index a, Index b) {
            return std::pair(-classes[a].cols, a) < std::pair(-classes[b].cols, b);
        });
        largest.resize(std::min<std::size_t>(largest.size(), 16));

        // Probes come evenly from all classes, so the correction suits each as the true one.
        constexpr Index probes = 256;
        std::vector<std::vector<Step>> steps(probes);
        parallel_for(probes, Work::pass(most * classes[0].rows), [&](Index p) {
            Random random(p);
            const Points& source = classes[random.below(std::ssize(classes))];
            const double* const probe = source.column(random.below(source.cols));
            steps[p] = climb(probe, classes[largest[p % std::ssize(largest)]], neighbours, random);
        });
        for (const std::vector<Step>& ladder : steps) {
            total_.resize(std::max(total_.size(), ladder.size()));
            for (std::size_t i = 0; i < ladder.size(); ++i) {
                total_[i] = {total_[i].growth + ladder[i].growth, total_[i].fall + ladder[i].fall};
            }
        }
    }

    /// What the residuals of a class of this size are multiplied by; 1 for the smallest class.
    double factor(Index size) const {
        double left = std::log2(static_cast<double>(size) / static_cast<double>(least_));
        double fall = 0;
        for (const Step& step : total_) {
            fall += step.growth > 0 ? std::clamp(left, 0.0, 1.0) * step.fall / step.growth : 0;
            left -= 1;
        }
        return std::exp2(fall);
    }

private:
    using Points = MatrixView<const double>;

    struct Step {
        double growth = 0; ///< in log2(size)
        double fall = 0;   ///< in log2(residual)
    };

    /// Shows the probe ever more of the points, in a random order, but never itself.
    std::vector<Step> climb(const double* probe, const Points& points, Index neighbours,
                            Random& random) const {
        Index stride = 1 + random.below(points.cols);
        while (std::gcd(stride, points.cols) != 1) {
            ++stride;
        }
        LocalHull hull;
        NearestSet nearest;
        nearest.reset(probe, neighbours);
        std::vector<Step> steps;
        Index seen = 0;
        Index place = random.below(points.cols);
        Index seen_before = 0;
        double before = 0;
        for (Index j = 1; j <= points.cols; ++j, place = (place + stride) % points.cols) {
            if (points.column(place) != probe) {
                nearest.measure(points, place);
                ++seen;
            }
            if (seen == std::max(least_, 2 * seen_before) ||
                (j == points.cols && seen > std::max(least_, seen_before))) {
                const auto found = nearest.nearest().first(std::min(seen, neighbours));
                const double now = hull.residual(probe, points.columns(0, 0), points, found);
                if (seen_before > 0) {
                    const double growth =
                        static_cast<double>(seen) / static_cast<double>(seen_before);
                    steps.push_back(now > 0 && before > 0
                                        ? Step{std::log2(growth), std::log2(before / now)}
                                        : Step{});
                }
                seen_before = seen;
                before = now;
            }
        }
        return steps;
    }

    Index least_;
    std::vector<Step> total_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
