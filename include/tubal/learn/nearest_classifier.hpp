#pragma once

#include <tubal/kernel/neighbours.hpp>
#include <tubal/learn/classes.hpp>
#include <tubal/learn/projection.hpp>

#include <algorithm>
#include <bit>
#include <span>
#include <vector>

namespace tubal {

/// The thesis's Approach I: an image gets the label of the training image whose projection is
/// nearest. The search is exact and in double, and a tie goes to the first training image.
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
class NearestClassifier {
public:
    NearestClassifier(const Batches& samples, std::span<const int> labels,
                      const ProjectionOptions& options = {}, const Transform& transform = {})
        : labels_(checked_labels(samples, labels)),
          subspace_(detail::fit_subspace(samples, options, transform, "NearestClassifier")),
          index_(subspace_.coordinates(samples, options.progress, "NearestClassifier")) {
        index_.prepare();
    }

    /// Under a projection that is fitted already.
    NearestClassifier(const Projection<Scalar, Transform>& projection, const Batches& samples,
                      std::span<const int> labels, const ProgressCallback& progress = nullptr)
        : labels_(checked_labels(samples, labels)), subspace_(state_of(projection)),
          index_(subspace_.coordinates(samples, progress, "NearestClassifier")) {
        index_.prepare();
    }

    Index height() const { return subspace_.height(); }
    Index width() const { return subspace_.width(); }

    Projection<Scalar, Transform> projection() const {
        return Projection<Scalar, Transform>(subspace_);
    }

    /// The labels, ascending.
    std::vector<int> classes() const { return detail::group_by_label(labels_).labels; }

    /// Takes more images, under the present basis. Changes nothing if it throws.
    void add(const Batches& samples, std::span<const int> labels,
             const ProgressCallback& progress = nullptr) {
        constexpr std::string_view caller = "NearestClassifier::add";
        detail::require_label_count(caller, samples, labels);
        const detail::Dense<double> points = subspace_.coordinates(samples, progress, caller);
        labels_.reserve(std::bit_ceil(labels_.size() + labels.size()));
        index_.append(points.view());
        labels_.insert(labels_.end(), labels.begin(), labels.end());
    }

    std::vector<int> predict(const Batches& samples,
                             const ProgressCallback& progress = nullptr) const {
        constexpr Index step = 16384; // bounds the memory for any number of queries
        std::vector<int> result;
        detail::Stage stage(progress, "searching", samples.count());
        samples.for_each([&](Index /*before*/, const Samples& batch) {
            for (Index first = 0; first < batch.count(); first += step) {
                const detail::Dense<double> queries =
                    subspace_.coordinates(batch.range(first, std::min(step, batch.count() - first)),
                                          nullptr, "NearestClassifier::predict");
                for (const detail::Neighbour& nearest : index_.search(queries.view(), 1, &stage)) {
                    result.push_back(labels_[nearest.index]);
                }
            }
        });
        stage.finish();
        return result;
    }

private:
    friend struct detail::Archivist;

    NearestClassifier(std::vector<int> labels, detail::Subspace<Transform> subspace,
                      detail::Dense<double> points)
        : labels_(std::move(labels)), subspace_(std::move(subspace)), index_(std::move(points)) {}

    static std::vector<int> checked_labels(const Batches& samples, std::span<const int> labels) {
        detail::require_some("NearestClassifier", samples.count());
        detail::require_label_count("NearestClassifier", samples, labels);
        return {labels.begin(), labels.end()};
    }

    std::vector<int> labels_;
    detail::Subspace<Transform> subspace_;
    detail::NeighbourIndex index_;
};

} // namespace tubal
