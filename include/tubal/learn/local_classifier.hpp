#pragma once

#include <tubal/learn/detail/classes.hpp>
#include <tubal/learn/detail/local_model.hpp>
#include <tubal/learn/projection.hpp>

#include <span>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

/// The defaults need no tuning. Both counts are upper limits, which small data need not reach.
struct LocalOptions {
    /// The coefficients of most energy that describe an image.
    Index coefficients = 100;
    /// The nearest images of each class that rebuild a query.
    Index neighbours = 20;
    ProgressCallback progress = nullptr;
};

/// An image gets the label of the class whose nearest images rebuild it best, allowing for a small
/// motion of the image and for the size of the class. Copies of an image count once.
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
class LocalClassifier {
public:
    LocalClassifier(const Batches& samples, LabelSpan labels, const LocalOptions& options = {},
                    const Transform& transform = {})
        : state_(detail::fit_local(samples, labels, options.coefficients, options.neighbours,
                                   {transform, samples.width()}, options.progress)) {}

    Index height() const { return state_.embedding.subspace().height(); }
    Index width() const { return state_.embedding.subspace().width(); }

    /// The labels, ascending.
    const std::vector<int>& classes() const { return state_.labels; }
    const LabelNames& label_names() const { return state_.labels.names(); }

    /// Of the training images.
    const ValueRange& value_range() const { return state_.embedding.value_range(); }

    /// The images with the model's tone curve applied. Like `samples`, the result copies nothing.
    Batches toned(const Batches& samples) const {
        return detail::with_curve(samples, state_.embedding.tone());
    }

    /// The basis of the toned training images.
    Projection<Scalar, Transform> projection() const {
        return detail::Access::make<Projection<Scalar, Transform>>(state_.embedding.subspace());
    }

    /// Takes more images, of old classes or new, under the present basis.
    void add(const Batches& samples, LabelSpan labels, const ProgressCallback& progress = nullptr) {
        detail::extend(state_, samples, labels, progress, "LocalClassifier::add");
    }

    void add_class(const Batches& samples, int label, const ProgressCallback& progress = nullptr) {
        constexpr std::string_view caller = "LocalClassifier::add_class";
        detail::place_of_new_class(caller, state_.labels, label);
        detail::extend(state_, samples, std::vector<int>(samples.count(), label), progress, caller);
    }

    /// The scores: a row for each class and a column for each image, in which the least wins.
    Matrix<Scalar> residuals(const Batches& samples,
                             const ProgressCallback& progress = nullptr) const {
        constexpr std::string_view caller = "LocalClassifier::residuals";
        return detail::to_matrix<Scalar>(
            detail::local_residuals(state_, samples, progress, caller).view(), 1, caller);
    }

    /// A tie goes to the least label. Refuses images on another scale than the training images.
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
