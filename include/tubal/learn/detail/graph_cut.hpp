#pragma once

// Spectral clustering (Ng, Jordan and Weiss, 2001).

#include <tubal/kernel/factorisations/leading_eigen.hpp>
#include <tubal/kernel/search/copies.hpp>
#include <tubal/kernel/search/neighbour_graph.hpp>
#include <tubal/learn/kmeans.hpp>

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

struct GraphCut {
    std::vector<int> groups;
    double share = 0; ///< of the edges that it cuts
};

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

/// Of more distinct points than clusters.
inline GraphCut cut_distinct(Dense<double> points, Index clusters, KMeansOptions settings) {
    const Index count = points.cols();
    const Index neighbours = std::min(count - 1, std::clamp<Index>((count / clusters) - 1, 2, 10));
    const NeighbourIndex index(std::move(points), neighbours + 1);
    const NeighbourGraph graph(index, neighbours, settings.progress);
    settings.clusters = clusters;
    // With so many pieces, the eigenvectors cannot tell which of them belong together.
    if (const auto pieces = graph.pieces(); std::ssize(pieces) >= clusters) {
        return {run_kmeans(piece_means(index.points(), pieces), settings).labels};
    }
    const auto apply = [&](Input<double> in, const MatrixView<double>& out) {
        graph.apply(in, out);
    };
    settings.distance = Distance::cosine;
    GraphCut cut{run_kmeans(leading_eigenvectors({apply, count, clusters, 1e-5}, settings.progress),
                            settings)
                     .labels};
    cut.share = graph.cut_share(cut.groups);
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

/// Equal points share a group.
inline GraphCut cut_graph(Input<double> points, Index clusters, const KMeansOptions& settings) {
    CopyFinder finder(points);
    finder.merge_within(0);
    const Originals& distinct = finder.originals();
    GraphCut cut{std::vector<int>(distinct.kept.size())};
    if (std::ssize(distinct.kept) > clusters) {
        cut = cut_distinct(gathered(points, distinct.kept), clusters, settings);
    } else {
        std::iota(cut.groups.begin(), cut.groups.end(), 0);
    }
    return {groups_of_all(distinct, cut.groups), cut.share};
}

} // namespace tubal::inline TUBAL_BUILD::detail
