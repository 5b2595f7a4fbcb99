#pragma once

#include <tubal/learn/detail/classes.hpp>
#include <tubal/learn/detail/local_model.hpp>
#include <tubal/learn/projection.hpp>

#include <span>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

/// The options of a LocalClassifier. The defaults need no tuning, and both counts are upper limits.
struct LocalOptions {
    /// How many coefficients describe an image: those of most energy.
    Index coefficients = 100;
    /// How many of each class's nearest images reconstruct a query, from 1 to 1,000.
    Index neighbours = 20;
    ProgressCallback progress = nullptr; ///< reports progress, and can cancel
};

/// The K-local hyperplane classifier, on tubal coefficients of the pixels. An image gets the label
/// of the class whose nearest images reconstruct it best, allowing for a small affine motion and
/// for the size of the class. Duplicate images count once.
/// \snippet examples.cpp LocalClassifier
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
class LocalClassifier {
public:
    /// Fits the model. Throws std::invalid_argument unless there is a label for each image; for an
    /// option out of range; and for images that are all equal, or hold NaN, infinity or an extreme
    /// outlier.
    LocalClassifier(const Batches& samples, LabelSpan labels, const LocalOptions& options = {},
                    const Transform& transform = {})
        : state_(detail::fit_local(samples, labels, options.coefficients, options.neighbours,
                                   {transform, samples.width()}, options.progress)) {}

    /// The height of each image.
    Index height() const { return state_.embedding.subspace().height(); }

    /// The width of each image.
    Index width() const { return state_.embedding.subspace().width(); }

    /// The labels, ascending.
    const std::vector<int>& classes() const { return state_.labels; }

    /// The names of the labels, if the training labels had any.
    const LabelNames& label_names() const { return state_.labels.names(); }

    /// The range of the training images' values.
    const ValueRange& value_range() const { return state_.embedding.value_range(); }

    /// The images with the model's tone curve applied, lazily on each pass. The result refers to
    /// the images' memory.
    Batches toned(const Batches& samples) const {
        return detail::with_curve(samples, state_.embedding.tone());
    }

    /// The projection that was fitted to the toned() training images.
    Projection<Scalar, Transform> projection() const {
        return detail::Access::make<Projection<Scalar, Transform>>(state_.embedding.subspace());
    }

    /// Adds images of old or new classes; the basis stays. Throws std::invalid_argument unless
    /// there is a label for each image, and for images of another size or scale.
    void add(const Batches& samples, LabelSpan labels, const ProgressCallback& progress = nullptr) {
        detail::extend(state_, samples, labels, progress, "LocalClassifier::add");
    }

    /// As add(), with one new label for all the images. Throws std::invalid_argument if the label
    /// is in use.
    void add_class(const Batches& samples, int label, const ProgressCallback& progress = nullptr) {
        constexpr std::string_view caller = "LocalClassifier::add_class";
        detail::place_of_new_class(caller, state_.labels, label);
        detail::extend(state_, samples, std::vector<int>(samples.count(), label), progress, caller);
    }

    /// The scores: a row for each of classes() and a column for each image. The smallest wins.
    /// Throws as predict() does.
    Matrix<Scalar> residuals(const Batches& samples,
                             const ProgressCallback& progress = nullptr) const {
        constexpr std::string_view caller = "LocalClassifier::residuals";
        return detail::to_matrix<Scalar>(
            detail::local_residuals(state_, samples, progress, caller).view(), 1, caller);
    }

    /// The label with the smallest residual for each image; a tie goes to the smallest label.
    /// Throws std::invalid_argument for images of another size or on another scale than the
    /// training images, and for NaN or infinity.
    std::vector<int> predict(const Batches& samples,
                             const ProgressCallback& progress = nullptr) const {
        return detail::labels_of_least(
            detail::local_residuals(state_, samples, progress, "LocalClassifier::predict").view(),
            state_.labels);
    }

private:
    friend struct detail::Access;

    LocalClassifier(detail::Access /*key*/, detail::LocalModel state) : state_(std::move(state)) {}

    detail::LocalModel state_;
};

} // namespace tubal::inline TUBAL_BUILD
