#pragma once

#include <tubal/learn/detail/classes.hpp>
#include <tubal/learn/detail/nearest_model.hpp>
#include <tubal/learn/projection.hpp>
#include <tubal/learn/screening.hpp>

#include <algorithm>
#include <span>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

/// A nearest-neighbour classifier, the thesis's Approach I: an image gets the label of the training
/// image whose projection is nearest. The search is exact and in double, and a tie goes to the
/// first training image.
/// \snippet examples.cpp NearestClassifier
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
class NearestClassifier {
public:
    /// Fits a Projection, and indexes the images under it. Throws as that does, and
    /// std::invalid_argument unless there is a label for each image, or if the images are all
    /// equal.
    NearestClassifier(const Batches& samples, LabelSpan labels,
                      const ProjectionOptions& options = {}, const Transform& transform = {})
        : state_(detail::index_samples(detail::fit_subspace(checked(samples, labels), options,
                                                            {transform, samples.width()},
                                                            "NearestClassifier"),
                                       samples, labels, options.progress)) {
        detail::require_distinct_images("NearestClassifier", samples.count(),
                                        state_.subspace.centre().spread == 0);
    }

    /// Indexes the images under a projection that is already fitted. Throws std::invalid_argument
    /// unless they have its size, and a label each.
    NearestClassifier(const Projection<Scalar, Transform>& projection, const Batches& samples,
                      LabelSpan labels, const ProgressCallback& progress = nullptr)
        : state_(detail::index_samples(detail::Access::state(projection), checked(samples, labels),
                                       labels, progress)) {}

    /// The height of each image.
    Index height() const { return state_.subspace.height(); }

    /// The width of each image.
    Index width() const { return state_.subspace.width(); }

    /// The projection under which distances are measured.
    Projection<Scalar, Transform> projection() const {
        return detail::Access::make<Projection<Scalar, Transform>>(state_.subspace);
    }

    /// The range of the training images' values.
    const ValueRange& value_range() const { return state_.subspace.centre().range; }

    /// The labels, ascending.
    std::vector<int> classes() const { return detail::group_by_label(state_.labels).labels; }

    /// The names of the labels, if the training labels had any.
    const LabelNames& label_names() const { return state_.labels.names(); }

    /// Adds images of old or new classes; the basis stays. Throws std::invalid_argument unless
    /// there is a label for each image, and for images of another size or scale; it then changes
    /// nothing.
    void add(const Batches& samples, LabelSpan labels, const ProgressCallback& progress = nullptr) {
        state_.add(samples, labels, progress);
    }

    /// The label of the nearest training image, for each image. Throws std::invalid_argument for
    /// images of another size or on another scale than the training images, and for NaN or
    /// infinity.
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
