#pragma once

#include <tubal/kernel/neighbours.hpp>
#include <tubal/learn/projection.hpp>

#include <algorithm>
#include <span>
#include <vector>

namespace tubal {

/// The thesis's Approach I: an image gets the label of the training image whose projection is
/// nearest. The search is exact and in double, and a tie goes to the first training image.
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
class NearestClassifier {
public:
    NearestClassifier(const Samples& samples, std::span<const int> labels,
                      const ProjectionOptions& options = {}, const Transform& transform = {})
        : labels_(checked_labels(samples, labels)),
          subspace_(detail::fit_subspace(samples, options, transform, "NearestClassifier")),
          index_(subspace_.coordinates(samples, options.progress, "NearestClassifier")) {
        index_.prepare();
    }

    /// Under a projection that is fitted already.
    NearestClassifier(const Projection<Scalar, Transform>& projection, const Samples& samples,
                      std::span<const int> labels, const ProgressCallback& progress = nullptr)
        : labels_(checked_labels(samples, labels)), subspace_(projection.subspace()),
          index_(subspace_.coordinates(samples, progress, "NearestClassifier")) {
        index_.prepare();
    }

    Index height() const { return subspace_.height(); }
    Index width() const { return subspace_.width(); }

    Projection<Scalar, Transform> projection() const {
        return Projection<Scalar, Transform>(subspace_);
    }

    std::vector<int> predict(const Samples& samples,
                             const ProgressCallback& progress = nullptr) const {
        constexpr Index batch = 16384; // bounds the memory for any number of queries
        std::vector<int> result;
        detail::Stage stage(progress, "searching", samples.count());
        for (Index first = 0; first < samples.count(); first += batch) {
            const detail::Dense<double> queries = subspace_.coordinates(
                samples.range(first, std::min(batch, samples.count() - first)), nullptr,
                "NearestClassifier::predict");
            for (const detail::Neighbour& nearest : index_.search(queries.view(), 1, &stage)) {
                result.push_back(labels_[nearest.index]);
            }
        }
        stage.finish();
        return result;
    }

private:
    friend struct detail::Archivist;

    NearestClassifier(std::vector<int> labels, detail::Subspace<Transform> subspace,
                      detail::Dense<double> points)
        : labels_(std::move(labels)), subspace_(std::move(subspace)), index_(std::move(points)) {}

    static std::vector<int> checked_labels(const Samples& samples, std::span<const int> labels) {
        detail::require_label_count("NearestClassifier", samples, labels);
        return {labels.begin(), labels.end()};
    }

    std::vector<int> labels_;
    detail::Subspace<Transform> subspace_;
    detail::NeighbourIndex index_;
};

} // namespace tubal
