#pragma once

// Spectral clustering (Ng, Jordan and Weiss, 2001).

#include <tubal/kernel/factorisations/leading_eigen.hpp>
#include <tubal/kernel/search/copies.hpp>
#include <tubal/kernel/search/neighbour_graph.hpp>
#include <tubal/learn/choice.hpp>
#include <tubal/learn/kmeans.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

inline constexpr Index most_proposed = 150;

struct GraphCut {
    std::vector<int> groups;
    double share = 0; ///< of the edges that it cuts
    double gap =
        1; ///< the Laplacian's first eigenvalue that it leaves out, over the last that it uses
    std::optional<Proposal> proposal = std::nullopt;

    /// The share that groups of these sizes would cut if they were drawn at random.
    double chance_share() const {
        std::vector<double> shares(greatest(groups) + 1);
        for (const int group : groups) {
            shares[group] += 1 / static_cast<double>(groups.size());
        }
        return 1 - squared_norm(view_of(shares));
    }
};

/// The number after which the Laplacian's ascending eigenvalues rise most steeply. They crowd near
/// 0 and spread out above, so a rise is set against a power of the value that it reaches. That
/// after the graph's connected pieces counts double.
inline Proposal steepest_rise(const std::vector<double>& values, Index pieces) {
    Proposal proposal{.clusters = 2, .runner_up = 2};
    double best = 0;
    double second = 0;
    for (Index k = 2; k < std::ssize(values); ++k) {
        const double rise =
            (k == pieces ? 2 : 1) * (values[k] - values[k - 1]) / std::pow(values[k] + 1e-3, 0.6);
        if (rise > best) {
            second = std::exchange(best, rise);
            proposal.runner_up = std::exchange(proposal.clusters, k);
        } else if (rise > second) {
            second = rise;
            proposal.runner_up = k;
        }
    }
    proposal.clarity = best > 0 && values.size() > 3 ? 1 - (second / best) : 0;
    return proposal;
}

/// Every point moved to the mean of its piece.
inline Dense<double> piece_means(Input<double> points,
                                 const std::vector<std::vector<Index>>& pieces) {
    Dense<double> result(points.rows, points.cols, false, Fill::zeros);
    for (const std::vector<Index>& piece : pieces) {
        double* const mean = result.view().column(piece.front());
        for (const Index j : piece) {
            add_multiple(mean, points.column(j), points.rows,
                         1 / static_cast<double>(piece.size()));
        }
        for (const Index j : std::span(piece).subspan(1)) {
            std::copy_n(mean, points.rows, result.view().column(j));
        }
    }
    return result;
}

/// Of more distinct points than clusters, or than 2 if it is to propose their number.
inline GraphCut cut_distinct(Dense<double> points, KMeansOptions settings) {
    const Index count = points.cols();
    const Index neighbours =
        std::min(count - 1, std::clamp<Index>((count / settings.clusters.value_or(2)) - 1, 2, 10));
    const NeighbourIndex index(std::move(points), neighbours + 1);
    const NeighbourGraph graph(index, neighbours, settings.progress);
    const Index most = settings.clusters.value_or(std::clamp<Index>(count / 3, 2, most_proposed));
    GraphCut cut;
    const auto pieces = graph.pieces();
    // With so many pieces, the eigenvectors cannot tell which of them belong together.
    if (std::ssize(pieces) >= most) {
        if (!settings.clusters) {
            settings.clusters = std::ssize(pieces);
            cut.proposal = {std::ssize(pieces), std::ssize(pieces), 1};
        }
        cut.groups = run_kmeans(piece_means(index.points(), pieces), settings).labels;
        cut.gap = std::ssize(pieces) == settings.clusters ? HUGE_VAL : 1;
        return cut;
    }
    const auto apply = [&](Input<double> in, const MatrixView<double>& out) {
        graph.apply(in, out);
    };
    LeadingEigenpairs pairs = leading_eigenpairs(
        {apply, count, most + 1, settings.clusters ? 1e-5 : 1e-4}, settings.progress);
    for (double& value : pairs.values) {
        value = std::max(0.0, 2 * (1 - value));
    }
    if (!settings.clusters) {
        cut.proposal = steepest_rise(pairs.values, std::ssize(pieces));
    }
    const Index clusters = cut.proposal ? cut.proposal->clusters : most;
    settings.clusters = clusters;
    settings.distance = Distance::cosine;
    cut.groups = run_kmeans(copy_of(pairs.vectors.view().row_range(0, clusters)), settings).labels;
    cut.share = graph.cut_share(cut.groups);
    cut.gap = (pairs.values[clusters] + 1e-4) / (pairs.values[clusters - 1] + 1e-4);
    return cut;
}

/// For each point, the group of its original.
inline std::vector<int> groups_of_all(const Originals& originals, const std::vector<int>& groups) {
    std::vector<int> result;
    for (const Index place : originals.place_of) {
        result.push_back(groups[place]);
    }
    return result;
}

/// Equal points share a group. Without `settings.clusters` it proposes their number.
inline GraphCut cut_graph(Input<double> points, const KMeansOptions& settings) {
    CopyFinder finder(points);
    finder.merge_within(0);
    const Originals& distinct = finder.originals();
    const Index count = std::ssize(distinct.kept);
    GraphCut cut{std::vector<int>(count)};
    if (count > settings.clusters.value_or(3)) {
        cut = cut_distinct(gathered(points, distinct.kept), settings);
    } else {
        std::iota(cut.groups.begin(), cut.groups.end(), 0);
        cut.proposal = settings.clusters
                           ? std::nullopt
                           : std::optional(Proposal{count, count, count < points.cols ? 1.0 : 0.0});
    }
    cut.groups = groups_of_all(distinct, cut.groups);
    return cut;
}

} // namespace tubal::inline TUBAL_BUILD::detail
