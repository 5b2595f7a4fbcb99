#pragma once

#include <tubal/learn/choice.hpp>
#include <tubal/learn/features.hpp>
#include <tubal/learn/kmeans.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

/// The algorithm that cluster() uses.
enum class ClusterMethod : bool {
    graph,    ///< spectral clustering on a neighbour graph of tubal coefficients
    two_sided ///< k-means on the thesis's weighted two-sided features, by cosine distance
};

/// The options of cluster() and find_clusters().
struct ClusterOptions {
    /// The number of clusters, from 1 to the number of samples. If it is not given, the graph
    /// method estimates it, up to 150; the two-sided method needs it.
    std::optional<Index> clusters = std::nullopt;
    ClusterMethod method = ClusterMethod::graph; ///< the algorithm
    /// For the two-sided method only: FeatureOptions::rank. By default 16, or what smaller data
    /// allows.
    std::optional<Index> rank = std::nullopt;
    /// For the two-sided method only: FeatureOptions::second_rank. By default 4, or what smaller
    /// data allows.
    std::optional<Index> second_rank = std::nullopt;
    std::uint64_t seed = 0;              ///< the same seed gives the same result
    ProgressCallback progress = nullptr; ///< reports progress, and can cancel
    /// For the graph method only: the features, which by default it chooses itself.
    std::optional<Representation> representation = std::nullopt;
    /// 3 if each row holds red, green and blue side by side. By default it is taken from the shape
    /// of a MultiAxis transform, and is otherwise 1.
    std::optional<Index> channels = std::nullopt;
};

/// The result of find_clusters().
struct Clustering {
    std::vector<int> groups;                                ///< the cluster of each image, from 0
    Representation representation = Representation::pixels; ///< the features that were used
    /// The estimated number of clusters, if none was given.
    std::optional<Proposal> proposal = std::nullopt;
};

namespace detail {

Clustering cluster_by_graph(const Batches& samples, const ClusterOptions& options,
                            const ImageTransforms& transforms);

/// Numbers the groups in the order in which they first appear.
std::vector<int> renumbered(std::vector<int> labels);

} // namespace detail

/// Clusters images, and numbers the groups from 0 in order of first appearance. Duplicates share a
/// group, so there are fewer groups than requested only if there are too few distinct images.
/// `second_transform` is that of two_sided_features(). Throws std::invalid_argument for an option
/// that is out of range or belongs to the other method, and for images that are all equal, or hold
/// NaN, infinity or an extreme outlier.
template <OrthogonalTransform Transform = Dct>
Clustering find_clusters(
    const Batches& samples, const ClusterOptions& options = {}, const Transform& transform = {},
    const std::type_identity_t<std::optional<Transform>>& second_transform = std::nullopt) {
    using namespace detail;
    if (options.method == ClusterMethod::two_sided) {
        const Index clusters = checked_clusters("cluster", options.clusters, samples.count());
        if (options.representation) {
            refuse("cluster", "a representation is given, but only the graph method takes one");
        }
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
        return {renumbered(kmeans(features, {.clusters = clusters,
                                             .distance = Distance::cosine,
                                             .seed = options.seed,
                                             .progress = options.progress})
                               .labels)};
    }
    if (options.rank || options.second_rank) {
        refuse("cluster", "a rank is given, but only the two-sided method takes one");
    }
    return cluster_by_graph(samples, options, transforms_of(transform, samples.width()));
}

/// The group of each image: find_clusters() without the details of its choice.
template <OrthogonalTransform Transform = Dct>
std::vector<int>
cluster(const Batches& samples, const ClusterOptions& options = {}, const Transform& transform = {},
        const std::type_identity_t<std::optional<Transform>>& second_transform = std::nullopt) {
    return find_clusters(samples, options, transform, second_transform).groups;
}

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

#include <tubal/learn/detail/graph_clustering.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE Clustering cluster_by_graph(const Batches& samples, const ClusterOptions& options,
                                         const ImageTransforms& transforms) {
    constexpr std::string_view caller = "cluster";
    require_some(caller, samples.count());
    const Index clusters = checked_clusters(caller, options.clusters.value_or(1), samples.count());
    const ImageTraits form = ImageTraits::of(
        samples, options.channels.value_or(transforms(samples.width()).channels()), caller);
    const std::vector<Index> places =
        random_places(samples.count(), std::max(GraphClustering::most_nodes, 10 * clusters));
    const Batches nodes = form.kept_if_small(some_of(samples, places), caller);
    // A group as large as a third of an average cluster is not taken for near-copies. Nor are
    // groups so few that they could be tight clusters, or of more than four where the clusters may
    // be of any size.
    Originals originals =
        distinct_images(nodes, {}, options.clusters ? nodes.count() / clusters / 3 : 3,
                        form.channels, form.range, caller);
    originals = originals.copied() > clusters ? originals : Originals(nodes.count());
    std::optional<Representation> chosen = options.representation;
    GraphClustering best = best_clustering(
        form, some_of(nodes, originals.kept), chosen,
        {.clusters = options.clusters, .seed = options.seed, .progress = options.progress},
        transforms);
    return {renumbered(nodes.count() == samples.count()
                           ? groups_of_all(originals, best.cut().groups)
                           : best.groups_of(samples, options.progress)),
            chosen.value_or(Representation::pixels), best.cut().proposal};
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
