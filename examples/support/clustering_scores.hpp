#pragma once

#include "outputs.hpp"

#include <tubal/learn/metrics.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <vector>

namespace examples {

/// The mean and the standard deviation of several runs.
struct Spread {
    explicit Spread(const std::vector<double>& values)
        : mean(std::reduce(values.begin(), values.end()) / static_cast<double>(values.size())) {
        for (const double value : values) {
            deviation = std::hypot(deviation, (value - mean) / std::sqrt(values.size()));
        }
    }

    double mean;
    double deviation = 0;
};

/// One method at one setting. A rank of 0 means that the method has no such rank.
struct ClusteringScore {
    std::string method;
    tubal::Index rank;
    tubal::Index second_rank;
    Spread nmi;
    Spread accuracy;
    double feature_seconds;
    double run_seconds;

    Table::Row row() const {
        const auto text = [](tubal::Index k) { return k > 0 ? std::to_string(k) : ""; };
        return {method,
                text(rank),
                text(second_rank),
                fixed(nmi.mean, 3),
                fixed(nmi.deviation, 3),
                fixed(accuracy.mean, 3),
                fixed(accuracy.deviation, 3),
                fixed(feature_seconds, 3),
                fixed(run_seconds, 3)};
    }
};

/// For each run of neighbours that are `alike`, the score of highest NMI.
template <class Alike>
std::vector<ClusteringScore> best_of(const std::vector<ClusteringScore>& scores, Alike alike) {
    std::vector<ClusteringScore> best;
    for (const ClusteringScore& score : scores) {
        if (best.empty() || !alike(best.back(), score)) {
            best.push_back(score);
        } else if (score.nmi.mean > best.back().nmi.mean) {
            best.back() = score;
        }
    }
    return best;
}

/// Prints each method's best setting, writes every setting, and plots each k at its best k2.
inline void report(const std::vector<ClusteringScore>& scores, const Outputs& outputs) {
    const auto table_of = [](const std::vector<ClusteringScore>& rows) {
        Table table({"method", "k", "k2", "NMI", "NMI sd", "accuracy", "accuracy sd", "features s",
                     "run s"});
        for (const ClusteringScore& score : rows) {
            table.add(score.row());
        }
        return table;
    };
    table_of(best_of(scores, [](const auto& a, const auto& b) {
        return a.method == b.method;
    })).print();
    outputs.write(table_of(scores));

    const auto by_rank = best_of(scores, [](const auto& a, const auto& b) {
        return a.method == b.method && a.rank == b.rank;
    });
    const tubal::Index widest = std::ranges::max(by_rank, {}, &ClusteringScore::rank).rank;
    Plot accuracy("k", "clustering accuracy");
    Plot nmi("k", "NMI");
    for (const ClusteringScore& score : by_rank) {
        // A method with no rank is a level line.
        for (const tubal::Index rank :
             score.rank > 0 ? std::vector{score.rank} : std::vector{score.rank, widest}) {
            accuracy.add(score.method, static_cast<double>(rank), score.accuracy.mean,
                         score.accuracy.deviation);
            nmi.add(score.method, static_cast<double>(rank), score.nmi.mean, score.nmi.deviation);
        }
    }
    outputs.draw(accuracy, "accuracy");
    outputs.draw(nmi, "nmi");
}

} // namespace examples
