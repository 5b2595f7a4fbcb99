#pragma once

#include <tubal/kernel/search/neighbours.hpp>
#include <tubal/learn/detail/classes.hpp>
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
    NearestClassifier(const Batches& samples, LabelSpan labels,
                      const ProjectionOptions& options = {}, const Transform& transform = {})
        : labels_(checked_labels(samples, labels)),
          subspace_(detail::fit_subspace(samples, options, transform, "NearestClassifier")),
          index_(subspace_.coordinates(samples, options.progress, "NearestClassifier")) {
        detail::require_distinct_images("NearestClassifier", samples.count(),
                                        subspace_.centre().spread == 0);
        index_.prepare();
    }

    /// Under a projection that is fitted already.
    NearestClassifier(const Projection<Scalar, Transform>& projection, const Batches& samples,
                      LabelSpan labels, const ProgressCallback& progress = nullptr)
        : labels_(checked_labels(samples, labels)), subspace_(state_of(projection)),
          index_(subspace_.coordinates(samples, progress, "NearestClassifier")) {
        index_.prepare();
    }

    Index height() const { return subspace_.height(); }
    Index width() const { return subspace_.width(); }

    Projection<Scalar, Transform> projection() const {
        return Projection<Scalar, Transform>(subspace_);
    }

    /// Of the training images.
    const ValueRange& value_range() const { return subspace_.centre().range; }

    /// The labels, ascending.
    std::vector<int> classes() const { return detail::group_by_label(labels_).labels; }
    const LabelNames& label_names() const { return labels_.names(); }

    /// Takes more images, under the present basis. Changes nothing if it throws.
    void add(const Batches& samples, LabelSpan labels, const ProgressCallback& progress = nullptr) {
        constexpr std::string_view caller = "NearestClassifier::add";
        detail::require_label_count(caller, samples, labels);
        const Labels added = detail::in_numbering_of(labels_, labels);
        ValueRange range = value_range();
        const detail::Dense<double> points =
            subspace_.coordinates(detail::additions_to(range, samples, caller), progress, caller);
        labels_.reserve(std::bit_ceil(labels_.size() + labels.size()));
        index_.append(points.view());
        labels_.insert(labels_.end(), added.begin(), added.end());
        labels_.take_names_of(added);
        subspace_.set_value_range(range);
    }

    /// Refuses images on another scale than the training images.
    std::vector<int> predict(const Batches& samples,
                             const ProgressCallback& progress = nullptr) const {
        constexpr std::string_view caller = "NearestClassifier::predict";
        constexpr Index step = 16384; // bounds the memory for any number of queries
        std::vector<int> result;
        detail::Stage stage(progress, "searching", samples.count());
        detail::queries_for(value_range(), samples, caller)
            .for_each([&](Index /*before*/, const Samples& batch) {
                for (Index first = 0; first < batch.count(); first += step) {
                    const detail::Dense<double> queries = subspace_.coordinates(
                        batch.range(first, std::min(step, batch.count() - first)), nullptr, caller);
                    for (const detail::Neighbour& nearest :
                         index_.search(queries.view(), 1, &stage)) {
                        result.push_back(labels_[nearest.index]);
                    }
                }
            });
        stage.finish();
        return result;
    }

private:
    friend struct detail::Archivist;

    NearestClassifier(Labels labels, detail::Subspace<Transform> subspace,
                      detail::Dense<double> points)
        : labels_(std::move(labels)), subspace_(std::move(subspace)), index_(std::move(points)) {}

    static Labels checked_labels(const Batches& samples, LabelSpan labels) {
        detail::require_some("NearestClassifier", samples.count());
        detail::require_label_count("NearestClassifier", samples, labels);
        return detail::in_numbering_of({}, labels);
    }

    Labels labels_;
    detail::Subspace<Transform> subspace_;
    detail::NeighbourIndex index_;
};

} // namespace tubal
