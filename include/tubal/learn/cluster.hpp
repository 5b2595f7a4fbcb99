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

enum class ClusterMethod : bool {
    graph,    ///< the leading eigenvectors of a neighbour graph of tubal coefficients
    two_sided ///< the thesis's weighted two-sided features, under the cosine distance
};

struct ClusterOptions {
    /// From 1 to the number of samples. If it is not given, the graph method proposes up to 150.
    std::optional<Index> clusters = std::nullopt;
    ClusterMethod method = ClusterMethod::graph;
    /// For the two-sided method only. By default 16 and 4, or what smaller images allow.
    std::optional<Index> rank = std::nullopt;
    std::optional<Index> second_rank = std::nullopt;
    std::uint64_t seed = 0;
    ProgressCallback progress = nullptr;
    /// For the graph method only, which by default chooses one.
    std::optional<Representation> representation = std::nullopt;
    /// 3 if each row holds red, green and blue side by side. By default that of a MultiAxis, or 1.
    std::optional<Index> channels = std::nullopt;
};

/// Groups, and what was chosen to find them.
struct Clustering {
    std::vector<int> groups;
    Representation representation = Representation::pixels;
    /// If no number of clusters was given.
    std::optional<Proposal> proposal = std::nullopt;
};

namespace detail {

Clustering cluster_by_graph(const Batches& samples, const ClusterOptions& options,
                            const ImageTransforms& transforms);

/// Numbers the groups in the order in which they first appear.
std::vector<int> renumbered(std::vector<int> labels);

} // namespace detail

/// A group for each image, numbered from 0 in order of appearance. Copies of an image share a
/// group, so there are fewer groups than asked only if there are too few distinct images. Refuses
/// images that are all equal, and a wild value.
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

/// Its groups alone.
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
