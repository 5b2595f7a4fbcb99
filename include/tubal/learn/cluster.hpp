#pragma once

#include <tubal/learn/features.hpp>
#include <tubal/learn/kmeans.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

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

/// A group as large as a third of an average cluster is not taken for near-copies. Nor are groups
/// so few that they could be tight clusters.
std::vector<int> groups_by_graph(const Batches& samples, Index clusters,
                                 const ClusterOptions& options, const ImageTransform& transform);

/// Numbers the groups in the order in which they first appear.
std::vector<int> renumbered(std::vector<int> labels);

} // namespace detail

/// A group for each image, numbered from 0 in order of appearance. Copies of an image share a
/// group, so there are fewer groups than asked only if there are too few distinct images. Refuses
/// images that are all equal, and a wild value.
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
            transform, second_transform);
        require_distinct_images("cluster", samples.count(), features.isZero(0));
        return renumbered(kmeans(features, {.clusters = clusters,
                                            .distance = Distance::cosine,
                                            .seed = options.seed,
                                            .progress = options.progress})
                              .labels);
    }
    if (options.rank || options.second_rank) {
        refuse("cluster", "a rank is given, but only the two-sided method takes one");
    }
    return renumbered(groups_by_graph(samples, clusters, options, {transform, samples.width()}));
}

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

#include <tubal/learn/detail/embedding.hpp>
#include <tubal/learn/detail/graph_cut.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

/// Whether all lie on one line through the origin, so that only their lengths tell them apart.
inline bool is_one_line(Input<double> points) {
    const auto square = [&](Index j) { return squared_norm(points.columns(j, 1)); };
    Index longest = 0;
    for (Index j = 1; j < points.cols; ++j) {
        longest = square(j) > square(longest) ? j : longest;
    }
    const Dense<double> along = product_of(points.columns(longest, 1).transposed(), points);
    return squared_norm(along.view()) >= (1 - 1e-9) * square(longest) * squared_norm(points);
}

/// Whether a few leading directions stand far above all the others, which may then be mere noise.
inline bool has_cliff(const std::vector<Triplet>& triplets) {
    const auto cliff = std::ranges::adjacent_find(
        triplets, [](const Triplet& a, const Triplet& b) { return a.size > 4 * b.size; });
    return 2 * (cliff - triplets.begin()) < std::ssize(triplets);
}

/// The points as they were before whitening.
inline Dense<double> unwhitened(Input<double> points, std::vector<double> weights) {
    weights.resize(points.rows, 1);
    std::ranges::transform(weights, weights.begin(), [](double weight) { return 1 / weight; });
    Dense<double> plain = copy_of(points);
    scale_rows(plain.view(), weights);
    return plain;
}

/// Whitening and scaling to length 1 take out lighting and contrast, but bury groups that differ in
/// little else under the noise. Where that may be so, the plain points get a graph too, and win if
/// their groups cut far less of it.
inline std::vector<int> groups_of_points(const Embedding& embedding, Dense<double> points,
                                         Index clusters, const KMeansOptions& settings) {
    if (is_one_line(points.view())) {
        return cut_graph(points.view(), clusters, settings).groups;
    }
    const Dense<double> plain = has_cliff(embedding.subspace().triplets())
                                    ? unwhitened(points.view(), embedding.weights())
                                    : Dense<double>();
    normalise_columns(points.view());
    GraphCut cut = cut_graph(points.view(), clusters, settings);
    if (plain.cols() > 0 && cut.share > 0) {
        if (GraphCut other = cut_graph(plain.view(), clusters, settings);
            20 * other.share < cut.share) {
            cut = std::move(other);
        }
    }
    return std::move(cut.groups);
}

TUBAL_INLINE std::vector<int> groups_by_graph(const Batches& samples, Index clusters,
                                              const ClusterOptions& options,
                                              const ImageTransform& transform) {
    const auto embedding_of = [&](const Batches& images) {
        return Embedding(images, {.coefficients = 128, .whitening = 0.75}, transform,
                         options.progress, "cluster");
    };
    Embedding embedding = embedding_of(samples);
    Dense<double> points = embedding.points(samples, options.progress, "cluster");
    const Dense<double> plain = unwhitened(points.view(), embedding.weights());
    CopyFinder finder(plain.view());
    finder.merge_near_copies(samples.count() / clusters / 3);
    const Originals originals =
        finder.originals().copied() > clusters ? finder.originals() : Originals(samples.count());
    if (originals.drops_many()) {
        const Batches distinct = unscreened(some_of(samples, originals.kept));
        embedding = embedding_of(distinct);
        points = embedding.points(distinct, options.progress, "cluster");
    } else {
        points = gathered(points.view(), originals.kept);
    }
    return groups_of_all(originals,
                         groups_of_points(embedding, std::move(points), clusters,
                                          {.seed = options.seed, .progress = options.progress}));
}

TUBAL_INLINE std::vector<int> renumbered(std::vector<int> labels) {
    std::map<int, int> names;
    for (int& label : labels) {
        label = names.try_emplace(label, static_cast<int>(names.size())).first->second;
    }
    return labels;
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
