#pragma once

#include <tubal/algebra/detail/elementwise.hpp>
#include <tubal/core/detail/ordering.hpp>
#include <tubal/core/detail/process_group.hpp>
#include <tubal/core/progress.hpp>
#include <tubal/core/view.hpp>
#include <tubal/kernel/kmeans/partition.hpp>

#include <cstdint>
#include <limits>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

/// How kmeans() measures the distance from a point to a centre.
enum class Distance : bool {
    euclidean, ///< the squared Euclidean distance
    cosine     ///< 1 minus the cosine of their angle
};

/// The options of kmeans().
struct KMeansOptions {
    /// The number of clusters, from 1 to the number of points. It must be given.
    std::optional<Index> clusters = std::nullopt;
    Distance distance = Distance::euclidean; ///< what the inertia sums
    /// The best of this many runs is kept.
    Index restarts = 10;
    std::uint64_t seed = 0;              ///< the same seed gives the same result
    Index max_iterations = 300;          ///< of each run, which stops there without an error
    ProgressCallback progress = nullptr; ///< reports progress, and can cancel
};

/// The result of kmeans().
struct KMeans {
    /// The cluster of each point, from 0. A cluster is empty only if there are fewer distinct
    /// points than clusters.
    std::vector<int> labels;
    /// dimension x clusters. The columns have length 1 under the cosine distance.
    Matrix<double> centres;
    /// The sum over the points of the squared distance to their centre, or of 1 - cosine.
    double inertia = 0;
};

namespace detail {

inline Index checked_clusters(std::string_view caller, std::optional<Index> clusters, Index count) {
    return required(caller, "the number of clusters", clusters,
                    std::min<Index>(count, std::numeric_limits<int>::max()));
}

/// Takes finite points. The error of the result is its inertia.
Partition run_kmeans(Dense<double> points, const KMeansOptions& options,
                     const ProcessGroup& processes = {});

inline KMeans kmeans_result(Partition found) {
    return {std::move(found.labels), to_matrix<double>(found.centres.view(), 1, "kmeans"),
            found.squared_error};
}

template <class Derived>
Dense<double> finite_points(const Eigen::MatrixBase<Derived>& points) {
    Dense<double> own(points.rows(), points.cols());
    as_eigen(own.view()) = points.template cast<double>();
    if (!all_finite(own.view())) {
        require_finite("kmeans", "the matrix of points",
                       Window<const double>{own.view().data, {own.rows(), own.cols(), 1}});
    }
    return own;
}

} // namespace detail

/// Clusters the columns of a dimension x count matrix by k-means. A seed gives the same result for
/// every number of threads. Throws std::invalid_argument for an empty matrix, an option out of
/// range, and NaN or infinity; and std::overflow_error.
template <class Derived>
KMeans kmeans(const Eigen::MatrixBase<Derived>& points, const KMeansOptions& options) {
    detail::checked_size("kmeans", {points.rows(), points.cols(), 1});
    return detail::kmeans_result(detail::run_kmeans(detail::finite_points(points), options));
}

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/kmeans/lloyd.hpp>
#include <tubal/kernel/kmeans/lloyd_seeds.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

inline Partition best_partition(const LloydPoints& points, Index clusters,
                                const KMeansOptions& options) {
    std::mutex guard;
    Partition best{.labels = {}, .centres = {}, .squared_error = HUGE_VAL};
    Index best_run = 0;
    Stage stage(options.progress, "k-means", options.restarts);
    // On several processes the runs go one after another, since each exchanges messages.
    parallel_for(
        options.restarts,
        points.processes().size > 1
            ? Work{0}
            : Work::product(points.count(), points.dimension() + 16, 16 * clusters),
        [&](Index run) {
            const std::uint64_t seed =
                (options.seed * 0x9E3779B97F4A7C15U) + static_cast<std::uint64_t>(run);
            Partition found = Lloyd::run(points, seed_centres(points, clusters, Random(seed)),
                                         options.max_iterations);
            stage.advance();
            const std::scoped_lock lock(guard);
            if (std::pair(found.squared_error, run) < std::pair(best.squared_error, best_run)) {
                best = std::move(found);
                best_run = run;
            }
        });
    stage.finish();
    return best;
}

TUBAL_INLINE Partition run_kmeans(Dense<double> points, const KMeansOptions& options,
                                  const ProcessGroup& processes) {
    const double total = processes.sum(static_cast<double>(points.cols()));
    const Index clusters = checked_clusters("kmeans", options.clusters, static_cast<Index>(total));
    require_range("kmeans", "the number of restarts", options.restarts, 1, 1'000'000);
    require_range("kmeans", "max_iterations", options.max_iterations, 1, 1'000'000'000);
    const MatrixView<double> x = points.view();
    const bool on_sphere = options.distance == Distance::cosine;
    Dense<double> mean(x.rows, 1, false, Fill::zeros);
    double scale = 1;
    double zero_points = 0;
    if (on_sphere) {
        normalise_columns(x);
        zero_points = std::round(total - processes.sum(squared_norm(x)));
    } else { // distances come from dot products, which are accurate only near the origin
        add_to(repeated_column(mean.view(), 0, x.cols), x, 1 / total);
        processes.add_up(mean.values());
        add_to(x, repeated_column(mean.view(), 0, x.cols), -1);
        scale = unit_scale(greatest(processes.gather(largest_magnitude(x))));
        copy(x, x, scale);
        if (!all_finite(x)) {
            overflow<double>("kmeans");
        }
    }
    Partition best =
        best_partition(LloydPoints(std::move(points), on_sphere, processes), clusters, options);

    const MatrixView<double> centres = best.centres.view();
    copy(centres, centres, 1 / scale);
    add_to(centres, repeated_column(mean.view(), 0, clusters));
    best.squared_error = best.squared_error / scale / scale;
    if (on_sphere) { // |x - c|^2 = 2 (1 - cosine), and a zero point has cosine 0
        const bool has_direction = zero_points < total;
        best.squared_error = has_direction ? (best.squared_error + zero_points) / 2 : zero_points;
    }
    if (!std::isfinite(best.squared_error)) {
        overflow<double>("kmeans");
    }
    return best;
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
