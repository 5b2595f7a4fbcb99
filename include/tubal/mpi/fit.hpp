#pragma once

// Fits to samples that are spread over the ranks of a communicator. Every rank makes the same call
// with the same options, and with its own samples: Batches(height, width) if it has none.

#include <tubal/learn/features.hpp>
#include <tubal/learn/kmeans.hpp>
#include <tubal/learn/residual_classifier.hpp>
#include <tubal/mpi/reduce.hpp>

#include <span>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

/// As OneProcess.
struct ManyProcesses {
    const Ranks* ranks;

    Index total(const Batches& samples) const {
        return static_cast<Index>(ranks->processes().sum(static_cast<double>(samples.count())));
    }

    Subspace fit(const Batches& samples, const Truncation& rule, const ImageTransform& transform,
                 const ProgressCallback& progress, std::string_view caller) const {
        require_agreed(
            *ranks, caller, "the options",
            numbers(rule.rank.value_or(0), rule.energy.value_or(0), rule.coefficients.value_or(0)));
        return {reduced(*ranks, scatter_of(samples, transform, {}, progress, caller), caller),
                rule};
    }

    Subspace fit(const Batches& samples, const ProjectionOptions& options,
                 const ImageTransform& transform, std::string_view caller) const {
        const Truncation rule =
            checked_rule(caller, options, {samples.height(), total(samples), samples.width()});
        return fit(samples, rule, transform, options.progress, caller);
    }
};

} // namespace detail

namespace mpi {

/// Fits a Projection to the samples of all ranks, and gives each rank the same model. Throws on
/// every rank what the serial fit would, and std::invalid_argument if the ranks' options, image
/// sizes or transforms differ.
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
Projection<Scalar, Transform> projection(MPI_Comm communicator, const Batches& samples,
                                         const ProjectionOptions& options = {},
                                         const Transform& transform = {}) {
    const detail::Ranks ranks(communicator);
    return ranks.run([&] {
        return detail::Access::make<Projection<Scalar, Transform>>(
            detail::ManyProcesses{&ranks}.fit(samples, options, {transform, samples.width()},
                                              "mpi::projection"));
    });
}

/// Fits a ResidualClassifier to the samples of all ranks, and gives each rank the same model.
/// Throws on every rank what the serial fit would, and std::invalid_argument if the ranks' settings
/// differ.
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
ResidualClassifier<Scalar, Transform>
residual_classifier(MPI_Comm communicator, const Batches& samples, std::span<const int> labels,
                    const ResidualOptions& options = {}, const Transform& transform = {}) {
    constexpr std::string_view caller = "mpi::residual_classifier";
    const detail::Ranks ranks(communicator);
    return ranks.run([&] {
        detail::require_agreed(ranks, caller, "the options",
                               detail::numbers(options.rank.value_or(0)));
        ClassAccumulator<Scalar, Transform> seen(samples.height(), samples.width(), transform);
        seen.add(samples, labels, options.progress);
        return ResidualClassifier<Scalar, Transform>(detail::reduced(ranks, seen, caller), options);
    });
}

/// The one-sided features under a fit to the samples of all ranks. Each rank gets the columns of
/// its own samples. Throws as projection() does.
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
Matrix<Scalar> one_sided_features(MPI_Comm communicator, const Batches& samples,
                                  const FeatureOptions& options, const Transform& transform = {}) {
    const detail::Ranks ranks(communicator);
    return ranks.run([&] {
        return detail::one_sided<Scalar>(detail::ManyProcesses{&ranks}, samples, options,
                                         transform);
    });
}

/// The two-sided features under a fit to the samples of all ranks. Each rank gets the columns of
/// its own samples. Throws as projection() does.
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
Matrix<Scalar>
two_sided_features(MPI_Comm communicator, const Batches& samples, const FeatureOptions& options,
                   const Transform& transform = {},
                   const std::type_identity_t<std::optional<Transform>>& second_transform = {}) {
    const detail::Ranks ranks(communicator);
    return ranks.run([&] {
        return detail::two_sided<Scalar>(detail::ManyProcesses{&ranks}, samples, options, transform,
                                         second_transform);
    });
}

/// Runs k-means on the columns of all ranks. Each rank gets the labels of its own points, and the
/// centres and the inertia of all. Throws on every rank what the serial function would, and
/// std::invalid_argument if the ranks' options or dimensions differ.
template <class Derived>
KMeans kmeans(MPI_Comm communicator, const Eigen::MatrixBase<Derived>& points,
              const KMeansOptions& options) {
    using namespace detail;
    const Ranks ranks(communicator);
    return ranks.run([&] {
        checked_size("mpi::kmeans", {points.rows(), 1, 1});
        require_agreed(ranks, "mpi::kmeans", "the options and the points' dimension",
                       numbers(points.rows(), options.clusters.value_or(0),
                               options.distance == Distance::cosine, options.restarts, options.seed,
                               options.max_iterations));
        return kmeans_result(run_kmeans(finite_points(points), options, ranks.processes()));
    });
}

} // namespace mpi
} // namespace tubal::inline TUBAL_BUILD
