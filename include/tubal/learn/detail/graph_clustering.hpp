#pragma once

// Spectral clustering of images, under the representation whose graph has the cleanest cut.

#include <tubal/learn/detail/distinct_images.hpp>
#include <tubal/learn/detail/feature_map.hpp>
#include <tubal/learn/detail/graph_cut.hpp>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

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

/// Whitening and scaling to length 1 take out lighting and contrast, but bury under the noise
/// groups that differ in little else, or that have few images. Where that may be so, the plain
/// pixels get a graph too, and win if their groups cut far less of it.
class GraphClustering {
public:
    /// The graph has at most this many images. Any others join the group of their nearest.
    static constexpr Index most_nodes = 72'000;

    GraphClustering(const FeatureMap& map, const Batches& images, const KMeansOptions& settings)
        : map_(map),
          points_(copy_of(map.points(images, false, settings.progress, "cluster").view())) {
        const FeatureBasis& basis = *map.parts.front().basis;
        const bool is_pixels = basis.feature == Feature::toned_pixels;
        const bool is_line = is_pixels && is_one_line(points_.view());
        const bool is_buried = is_pixels && has_cliff(basis.subspace.triplets());
        Dense<double> plain = is_line || is_buried || (is_pixels && points_.cols() <= 2000)
                                  ? unwhitened(points_.view(), basis.weights)
                                  : Dense<double>();
        if (!is_line) {
            normalise_columns(points_.view());
            cut_ = cut_graph(points_.view(), settings);
        }
        if (is_line || (plain.cols() > 0 && cut_.share > 0)) {
            GraphCut other = cut_graph(plain.view(), settings);
            if (is_line || (20 * other.share < cut_.share && (is_buried || other.gap > 4))) {
                cut_ = std::move(other);
                points_ = std::move(plain);
                is_plain_ = true;
            }
        }
    }

    GraphCut& cut() { return cut_; }

    /// Less is better. Cuts into numbers of their own are compared by modularity; and those into a
    /// given number by the share that they cut, and by how plainly the graph has just that many
    /// parts.
    double badness() const {
        return cut_.proposal
                   ? -cut_.modularity()
                   : cut_.share / std::max(cut_.chance_share(), 1e-9) / std::min(cut_.gap, 2.0);
    }

    /// For each image, the group of the nearest node.
    std::vector<int> groups_of(const Batches& others, const ProgressCallback& progress) const {
        const NeighbourIndex index(points_);
        std::vector<int> groups;
        Stage stage(progress, "assigning", others.count());
        others.for_each([&](Index /*first*/, const Samples& batch) {
            for (Index start = 0; start < batch.count(); start += 32768) {
                const Samples some =
                    batch.range(start, std::min<Index>(32768, batch.count() - start));
                Dense<double> points = copy_of(map_.points(some, false, nullptr, "cluster").view());
                if (is_plain_) {
                    points = unwhitened(points.view(), map_.parts.front().basis->weights);
                } else {
                    normalise_columns(points.view());
                }
                for (const Neighbour& nearest : index.search(points.view(), 1, &stage)) {
                    groups.push_back(cut_.groups[nearest.index]);
                }
            }
        });
        stage.finish();
        return groups;
    }

private:
    FeatureMap map_;
    Dense<double> points_;
    GraphCut cut_;
    bool is_plain_ = false;
};

/// Up to `most` ascending places below `count`, at random.
inline std::vector<Index> random_places(Index count, Index most) {
    std::vector<Index> places;
    Random random(0);
    for (Index j = 0; j < count; ++j) {
        if (random.below(count - j) < most - std::ssize(places)) {
            places.push_back(j);
        }
    }
    return places;
}

inline FeatureRecipe clustering_recipe(Feature feature) {
    switch (feature) {
    case Feature::pixels: return {Feature::toned_pixels, 128, 0.75};
    case Feature::standardised: return {feature, 128, 0};
    case Feature::tones: return {feature, 48, 0.4};
    case Feature::edges: return {feature, 192, 0.7};
    default: return {feature, 128, 0.75};
    }
}

/// Clusters distinct images, and sets `chosen` if it is not set. That is chosen on a sample.
inline GraphClustering best_clustering(const ImageTraits& form, const Batches& images,
                                       std::optional<Representation>& chosen,
                                       KMeansOptions settings, const ImageTransforms& transforms) {
    using enum Representation;
    std::vector<Representation> candidates = form.may_be_picture()
                                                 ? std::vector{pixels, edges, contrast, edges_tones}
                                                 : std::vector{pixels, standardised};
    candidates = chosen ? std::vector{*chosen} : candidates;
    const Index fitted = std::min<Index>(4096, (Index{1} << 23) / form.thumbnail().values());
    const std::vector<FeatureMap> maps =
        fit_feature_maps(form,
                         thumbnails_of(some_of(images, random_places(images.count(), fitted)),
                                       form.channels, "cluster")
                             .view(),
                         candidates, clustering_recipe, transforms, "cluster");

    const Index enough = std::max<Index>(4000, 40 * settings.clusters.value_or(most_proposed));
    const bool is_sampled = images.count() > 2 * enough && (maps.size() > 1 || !settings.clusters);
    const Batches sample =
        is_sampled ? some_of(images, random_places(images.count(), enough)) : images;
    GraphClustering best(maps.front(), sample, settings);
    std::size_t winner = 0;
    for (std::size_t m = 1; m < maps.size() && (winner > 0 || best.cut().share > 0); ++m) {
        GraphClustering next(maps[m], sample, settings);
        if (next.badness() < best.badness() &&
            greatest(next.cut().groups) + 1 >= settings.clusters.value_or(2)) {
            best = std::move(next);
            winner = m;
        }
    }
    chosen = candidates[winner];
    if (!is_sampled) {
        return best;
    }
    const std::optional<Proposal> proposal = best.cut().proposal;
    settings.clusters = proposal ? proposal->clusters : settings.clusters;
    GraphClustering whole(maps[winner], images, settings);
    whole.cut().proposal = proposal;
    return whole;
}

} // namespace tubal::inline TUBAL_BUILD::detail
