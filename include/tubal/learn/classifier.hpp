#pragma once

#include <tubal/learn/classifier_options.hpp>
#include <tubal/learn/detail/classifier_model.hpp>
#include <tubal/learn/projection.hpp>

#include <optional>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

/// The default classifier. It chooses its features and its scoring rule by leave-one-out validation
/// on the training images. Duplicate images count once, and all classes have the same prior
/// probability, whatever their sizes.
/// \snippet examples.cpp Classifier
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
class Classifier {
public:
    /// Fits the model. Throws std::invalid_argument unless there is a label for each image; for an
    /// option out of range; and for images that are all equal, or hold NaN, infinity or an extreme
    /// outlier.
    Classifier(const Batches& samples, LabelSpan labels, const ClassifierOptions& options = {},
               const Transform& transform = {})
        : transform_(transform),
          state_(detail::ClassifierModel::fit(samples, labels, options,
                                              detail::transforms_of(transform, samples.width()))) {}

    /// The height of each image.
    Index height() const { return state_.map.form.height; }

    /// The width of each image.
    Index width() const { return state_.map.form.width; }

    /// The transform along the rows of the images.
    const Transform& transform() const { return transform_; }

    /// The labels, ascending.
    const std::vector<int>& classes() const { return state_.labels; }

    /// The names of the labels, if the training labels had any.
    const LabelNames& label_names() const { return state_.labels.names(); }

    /// The range of the training images' values.
    const ValueRange& value_range() const { return state_.map.form.range; }

    /// The representation, the rule and the settings in use.
    const Choice& choice() const { return state_.rule().choice; }

    /// The leave-one-out accuracy on the training images, from 0 to 1; nothing if no class has two
    /// images. The settings were chosen on the same images, so cross_validate() is the stricter
    /// test.
    std::optional<double> estimated_accuracy() const { return state_.rule().calibration.accuracy; }

    /// The length of a feature vector: the rows of coefficients().
    Index dimension() const { return state_.map.dimension(); }

    /// The feature vectors that the rule scores, dimension() x count. Throws std::invalid_argument
    /// for images of another size, and for NaN or infinity.
    Matrix<Scalar> coefficients(const Batches& samples,
                                const ProgressCallback& progress = nullptr) const {
        constexpr std::string_view caller = "Classifier::coefficients";
        detail::require_image_size(caller, samples, height(), width());
        Matrix<Scalar> result(dimension(), samples.count());
        state_.map.for_each_tile(
            samples, false, progress, caller, [&](Index first, detail::Input<float> tile) {
                detail::copy(tile, detail::view_of(result).columns(first, tile.cols));
            });
        return result;
    }

    /// The first feature of each image, as the images that projection() takes. They are computed
    /// lazily, on each pass.
    Batches represented(const Batches& samples) const {
        return state_.map.first_feature(samples, "Classifier::represented");
    }

    /// The projection that was fitted to the first feature: see represented().
    Projection<Scalar, Transform> projection() const {
        return detail::Access::make<Projection<Scalar, Transform>>(
            state_.map.parts.at(0).basis->subspace);
    }

    /// Adds images of old or new classes, and refits the rule; the choice and the bases stay. That
    /// takes about as long as the first fit, so add many at once. Throws std::invalid_argument
    /// unless there is a label for each image, and for images of another size or scale.
    void add(const Batches& samples, LabelSpan labels, const ProgressCallback& progress = nullptr) {
        state_.extend(samples, labels, progress, "Classifier::add");
    }

    /// As add(), with one new label for all the images. Throws std::invalid_argument if the label
    /// is in use.
    void add_class(const Batches& samples, int label, const ProgressCallback& progress = nullptr) {
        constexpr std::string_view caller = "Classifier::add_class";
        detail::place_of_new_class(caller, state_.labels, label);
        state_.extend(samples, std::vector<int>(samples.count(), label), progress, caller);
    }

    /// The most probable label of each image; a tie goes to the smallest label. Throws
    /// std::invalid_argument for images of another size or on another scale than the training
    /// images, and for NaN or infinity.
    std::vector<int> predict(const Batches& samples,
                             const ProgressCallback& progress = nullptr) const {
        return state_.predict(samples, progress);
    }

    /// A row for each of classes(), and a column for each image, which sums to 1. Throws as
    /// predict() does.
    Matrix<Scalar> probabilities(const Batches& samples,
                                 const ProgressCallback& progress = nullptr) const {
        Matrix<Scalar> result(std::ssize(classes()), samples.count());
        state_.score(samples, progress, "Classifier::probabilities",
                     [&](Index first, const detail::MatrixView<double>& scores) {
                         for (Index j = 0; j < scores.cols; ++j) {
                             detail::apply_softmax(scores.column(j), scores.rows,
                                                   state_.rule().calibration.sharpness);
                         }
                         detail::copy(scores, detail::view_of(result).columns(first, scores.cols));
                     });
        return result;
    }

    /// For each image its `count` most probable labels, or all if there are fewer, in descending
    /// order of probability. Throws as predict() does, and for a count below 1.
    std::vector<std::vector<Guess>> best_guesses(const Batches& samples, Index count,
                                                 const ProgressCallback& progress = nullptr) const {
        return state_.best_guesses(samples, count, progress);
    }

private:
    friend struct detail::Access;

    Classifier(detail::Access /*key*/, detail::ClassifierModel state, Transform transform)
        : transform_(std::move(transform)), state_(std::move(state)) {}

    Transform transform_;
    detail::ClassifierModel state_;
};

} // namespace tubal::inline TUBAL_BUILD
