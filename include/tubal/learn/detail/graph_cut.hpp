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
    /// The Laplacian's first eigenvalue that it leaves out, over the last that it uses.
    double gap = 1;
    std::optional<Proposal> proposal = std::nullopt;

    /// The share that groups of these sizes would cut if they were drawn at random.
    double chance_share() const {
        std::vector<double> shares(greatest(groups) + 1);
        for (const int group : groups) {
            shares[group] += 1 / static_cast<double>(groups.size());
        }
        return 1 - squared_norm(view_of(shares));
    }

    double modularity() const { return chance_share() - share; }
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

/// Joins groups two at a time, those with the most edges between them for their sizes, until
/// `count` are left.
inline std::vector<int> joined_groups(const NeighbourGraph& graph, std::vector<int> groups,
                                      Index count) {
    for (int size = greatest(groups) + 1; size > count; --size) {
        Dense<double> shares = graph.edge_shares(groups, size);
        std::vector<double> volumes(size);
        for (Index b = 0; b < size; ++b) {
            add_multiple(volumes.data(), shares.view().column(b), size);
        }
        double best = -HUGE_VAL;
        std::pair<int, int> pair;
        for (int b = 1; b < size; ++b) {
            for (int a = 0; a < b; ++a) {
                const double linkage = shares(a, b) / (volumes[a] * volumes[b]);
                pair = linkage > best ? std::pair(a, b) : pair;
                best = std::max(best, linkage);
            }
        }
        for (int& group : groups) {
            group = group == pair.second ? pair.first : group - (group > pair.second ? 1 : 0);
        }
    }
    return groups;
}

/// k-means on the leading eigenvectors. Without a gap after them, the order of the last is chance:
/// one may halve a long cluster while two others stay joined. So it then also cuts more groups, and
/// joins some.
inline GraphCut cut_by_eigenvectors(const NeighbourGraph& graph, const LeadingEigenpairs& laplacian,
                                    Index clusters, Index spare, KMeansOptions settings) {
    settings.distance = Distance::cosine;
    const auto cut_from = [&](Index vectors) {
        settings.clusters = vectors;
        GraphCut cut{joined_groups(
            graph,
            run_kmeans(copy_of(laplacian.vectors.view().row_range(0, vectors)), settings).labels,
            clusters)};
        cut.share = graph.cut_share(cut.groups);
        cut.gap = (laplacian.values[clusters] + 1e-4) / (laplacian.values[clusters - 1] + 1e-4);
        return cut;
    };
    GraphCut cut = cut_from(clusters);
    if (cut.gap < 2) {
        if (GraphCut other = cut_from(clusters + spare);
            other.share < 1.25 * cut.share && other.modularity() > cut.modularity()) {
            return other;
        }
    }
    return cut;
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
    const Index spare = std::min(count - most, std::clamp<Index>(most / 8, 3, 16));
    LeadingEigenpairs pairs =
        leading_eigenpairs({apply, count, most + spare, 1e-4}, settings.progress);
    for (double& value : pairs.values) {
        value = std::max(0.0, 2 * (1 - value));
    }
    if (!settings.clusters) {
        cut.proposal = steepest_rise({pairs.values.begin(), pairs.values.begin() + most + 1},
                                     std::ssize(pieces));
    }
    const std::optional<Proposal> proposal = cut.proposal;
    cut = cut_by_eigenvectors(graph, pairs, proposal ? proposal->clusters : most, spare, settings);
    cut.proposal = proposal;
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
        std::ranges::iota(cut.groups, 0);
        cut.proposal = settings.clusters
                           ? std::nullopt
                           : std::optional(Proposal{count, count, count < points.cols ? 1.0 : 0.0});
    }
    cut.groups = groups_of_all(distinct, cut.groups);
    return cut;
}

} // namespace tubal::inline TUBAL_BUILD::detail
