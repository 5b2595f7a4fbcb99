#pragma once

#include <tubal/kernel/leading_eigen.hpp>
#include <tubal/kernel/neighbour_graph.hpp>
#include <tubal/learn/embedding.hpp>
#include <tubal/learn/features.hpp>
#include <tubal/learn/kmeans.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

namespace tubal {

enum class ClusterMethod : bool {
    graph,    ///< the leading eigenvectors of a neighbour graph of tubal coefficients
    two_sided ///< the thesis's weighted two-sided features, under the cosine distance
};

struct ClusterOptions {
    /// From 1 to the number of samples. It must be given.
    std::optional<Index> clusters = std::nullopt;
    ClusterMethod method = ClusterMethod::graph;
    /// For the two-sided method only. By default 16 and 4, or what smaller images allow.
    std::optional<Index> rank = std::nullopt;
    std::optional<Index> second_rank = std::nullopt;
    std::uint64_t seed = 0;
    ProgressCallback progress = nullptr;
};

namespace detail {

/// Equal points count once, or copies would be all of each other's neighbours.
struct DistinctPoints {
    explicit DistinctPoints(Input<double> points) {
        const auto is_before = [&](Index a, Index b) {
            return std::lexicographical_compare(points.column(a), points.column(a) + points.rows,
                                                points.column(b), points.column(b) + points.rows);
        };
        std::map<Index, int, decltype(is_before)> seen(is_before);
        for (Index j = 0; j < points.cols; ++j) {
            const auto [entry, is_new] = seen.try_emplace(j, static_cast<int>(firsts.size()));
            if (is_new) {
                firsts.push_back(j);
            }
            place_of.push_back(entry->second);
        }
    }

    std::vector<Index> firsts; ///< the first copy of each
    std::vector<int> place_of; ///< for each point, its place among those
};

/// Every point moved to the mean of its piece.
inline Dense<double> piece_means(Input<double> points,
                                 const std::vector<std::vector<Index>>& pieces) {
    Dense<double> result(points.rows, points.cols, false, Fill::zeros);
    for (const std::vector<Index>& piece : pieces) {
        double* const mean = result.view().column(piece.front());
        for (const Index j : piece) {
            add_to(mean, points.column(j), points.rows, 1 / static_cast<double>(piece.size()));
        }
        for (const Index j : std::span(piece).subspan(1)) {
            std::copy_n(mean, points.rows, result.view().column(j));
        }
    }
    return result;
}

/// Spectral clustering (Ng, Jordan and Weiss, 2001) of more distinct points than clusters.
inline std::vector<int> cut_graph(Dense<double> points, Index clusters,
                                  const ClusterOptions& options) {
    const Index count = points.cols();
    const Index neighbours = std::min(count - 1, std::clamp<Index>((count / clusters) - 1, 2, 10));
    const NeighbourIndex index(std::move(points), neighbours + 1);
    const NeighbourGraph graph(index, neighbours, options.progress);
    KMeansOptions settings{
        .clusters = clusters, .seed = options.seed, .progress = options.progress};
    // With so many pieces, the eigenvectors cannot tell which of them belong together.
    if (const auto pieces = graph.pieces(); std::ssize(pieces) >= clusters) {
        return run_kmeans(piece_means(index.points(), pieces), settings).labels;
    }
    const auto apply = [&](Input<double> in, const MatrixView<double>& out) {
        graph.apply(in, out);
    };
    settings.distance = Distance::cosine;
    return run_kmeans(leading_eigenvectors({apply, count, clusters, 1e-5}, options.progress),
                      settings)
        .labels;
}

/// Whether all lie on one line through the origin, so that only their lengths tell them apart.
inline bool is_one_line(Input<double> points) {
    const auto square = [&](Index j) { return squared_norm(points.columns(j, 1)); };
    const Index longest = std::ranges::max(std::views::iota(Index{0}, points.cols), {}, square);
    const Dense<double> along = product_of(points.columns(longest, 1).transposed(), points);
    return squared_norm(along.view()) >= (1 - 1e-9) * square(longest) * squared_norm(points);
}

inline std::vector<int> cluster_points(Dense<double> points, Index clusters,
                                       const ClusterOptions& options) {
    if (!is_one_line(points.view())) {
        normalise_columns(points.view());
    }
    DistinctPoints distinct(points.view());
    if (std::ssize(distinct.firsts) > clusters) {
        points = gathered(points.view(), distinct.firsts);
        const std::vector<int> labels = cut_graph(std::move(points), clusters, options);
        for (int& place : distinct.place_of) {
            place = labels[place];
        }
    }
    return std::move(distinct.place_of);
}

template <class Transform>
Transform given_or_default(const std::optional<Transform>& second_transform) {
    if (second_transform) {
        return *second_transform;
    }
    if constexpr (std::default_initializable<Transform>) {
        return {};
    } else {
        refuse("cluster", "the second transform is missing, but the two-sided method needs one for "
                          "tubes of the rank's length");
    }
}

/// Numbers the groups in the order in which they first appear.
inline std::vector<int> renumbered(std::vector<int> labels) {
    std::map<int, int> names;
    for (int& label : labels) {
        label = names.try_emplace(label, static_cast<int>(names.size())).first->second;
    }
    return labels;
}

} // namespace detail

/// A group for each image, numbered from 0 in order of appearance. Equal images share a group, so
/// there are fewer groups than asked only if there are too few distinct images.
template <OrthogonalTransform Transform = Dct>
std::vector<int>
cluster(const Batches& samples, const ClusterOptions& options, const Transform& transform = {},
        const std::type_identity_t<std::optional<Transform>>& second_transform = std::nullopt) {
    using namespace detail;
    const Index clusters = checked_clusters("cluster", options.clusters, samples.count());
    if (options.method == ClusterMethod::two_sided) {
        const Matrix<double> features = two_sided_features<double>(
            samples,
            {.rank =
                 options.rank.value_or(std::min({Index{16}, samples.height(), samples.count()})),
             .second_rank = options.second_rank.value_or(
                 std::min({Index{4}, samples.width(), samples.count()})),
             .weighted = true,
             .progress = options.progress},
            transform, given_or_default(second_transform));
        return renumbered(kmeans(features, {.clusters = clusters,
                                            .distance = Distance::cosine,
                                            .seed = options.seed,
                                            .progress = options.progress})
                              .labels);
    }
    if (options.rank || options.second_rank) {
        refuse("cluster", "a rank is given, but only the two-sided method takes one");
    }
    const Embedding<Transform> embedding(samples, {.coefficients = 128, .whitening = 0.75},
                                         transform, options.progress, "cluster");
    return renumbered(
        cluster_points(embedding.points(samples, options.progress, "cluster"), clusters, options));
}

} // namespace tubal
