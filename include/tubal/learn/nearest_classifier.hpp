#pragma once

#include <tubal/learn/detail/classes.hpp>
#include <tubal/learn/detail/nearest_model.hpp>
#include <tubal/learn/projection.hpp>
#include <tubal/learn/screening.hpp>

#include <algorithm>
#include <span>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

/// The thesis's Approach I: an image gets the label of the training image whose projection is
/// nearest. The search is exact and in double, and a tie goes to the first training image.
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
class NearestClassifier {
public:
    NearestClassifier(const Batches& samples, LabelSpan labels,
                      const ProjectionOptions& options = {}, const Transform& transform = {})
        : state_(detail::index_samples(detail::fit_subspace(checked(samples, labels), options,
                                                            {transform, samples.width()},
                                                            "NearestClassifier"),
                                       samples, labels, options.progress)) {
        detail::require_distinct_images("NearestClassifier", samples.count(),
                                        state_.subspace.centre().spread == 0);
    }

    /// Under a projection that is fitted already.
    NearestClassifier(const Projection<Scalar, Transform>& projection, const Batches& samples,
                      LabelSpan labels, const ProgressCallback& progress = nullptr)
        : state_(detail::index_samples(detail::Access::state(projection), checked(samples, labels),
                                       labels, progress)) {}

    Index height() const { return state_.subspace.height(); }
    Index width() const { return state_.subspace.width(); }

    Projection<Scalar, Transform> projection() const {
        return detail::Access::make<Projection<Scalar, Transform>>(state_.subspace);
    }

    /// Of the training images.
    const ValueRange& value_range() const { return state_.subspace.centre().range; }

    /// The labels, ascending.
    std::vector<int> classes() const { return detail::group_by_label(state_.labels).labels; }
    const LabelNames& label_names() const { return state_.labels.names(); }

    /// Takes more images, under the present basis. Changes nothing if it throws.
    void add(const Batches& samples, LabelSpan labels, const ProgressCallback& progress = nullptr) {
        state_.add(samples, labels, progress);
    }

    /// Refuses images on another scale than the training images.
    std::vector<int> predict(const Batches& samples,
                             const ProgressCallback& progress = nullptr) const {
        return state_.predict(samples, progress);
    }

private:
    friend struct detail::Access;

    NearestClassifier(detail::Access /*key*/, detail::NearestModel state)
        : state_(std::move(state)) {}

    static const Batches& checked(const Batches& samples, LabelSpan labels) {
        detail::require_some("NearestClassifier", samples.count());
        detail::require_label_count("NearestClassifier", samples, labels);
        return samples; // NOLINT(*-return-const-ref-from-parameter): used within the same
                        // expression
    }

    detail::NearestModel state_;
};

} // namespace tubal::inline TUBAL_BUILD
