#pragma once

#include <tubal/learn/classifier_options.hpp>
#include <tubal/learn/detail/classifier_model.hpp>
#include <tubal/learn/projection.hpp>

#include <optional>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

/// A classifier that chooses for itself, from the training images alone, how to represent an image
/// and by what rule to score it. Copies of an image count once, and every class is taken to be as
/// likely as any other, whatever its size.
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
class Classifier {
public:
    /// Throws std::invalid_argument unless there is a label for each image, and for images that
    /// are all equal, hold NaN or fail screening.
    Classifier(const Batches& samples, LabelSpan labels, const ClassifierOptions& options = {},
               const Transform& transform = {})
        : transform_(transform),
          state_(detail::ClassifierModel::fit(samples, labels, options,
                                              detail::transforms_of(transform, samples.width()))) {}

    Index height() const { return state_.map.form.height; }
    Index width() const { return state_.map.form.width; }
    const Transform& transform() const { return transform_; }

    /// The labels, ascending.
    const std::vector<int>& classes() const { return state_.labels; }
    const LabelNames& label_names() const { return state_.labels.names(); }

    /// Of the training images.
    const ValueRange& value_range() const { return state_.map.form.range; }

    const Choice& choice() const { return state_.rule().choice; }

    /// The share of training images that it labels rightly when they are left out; nothing if no
    /// class has two. The choice saw the same images, so cross_validate() is the stricter test.
    std::optional<double> estimated_accuracy() const { return state_.rule().calibration.accuracy; }

    /// The rows of coefficients().
    Index dimension() const { return state_.map.dimension(); }

    /// The points on which the rule works: a column for each image.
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

    /// The images' first feature, as the tensors that projection() takes. They are made as they are
    /// read.
    Batches represented(const Batches& samples) const {
        return state_.map.first_feature(samples, "Classifier::represented");
    }

    /// The basis of that feature.
    Projection<Scalar, Transform> projection() const {
        return detail::Access::make<Projection<Scalar, Transform>>(
            state_.map.parts.at(0).basis->subspace);
    }

    /// Takes more images, of old classes or new, under the present choice and bases, and fits the
    /// rule again. That takes about as long as a first fit, so add many at once.
    void add(const Batches& samples, LabelSpan labels, const ProgressCallback& progress = nullptr) {
        state_.extend(samples, labels, progress, "Classifier::add");
    }

    void add_class(const Batches& samples, int label, const ProgressCallback& progress = nullptr) {
        constexpr std::string_view caller = "Classifier::add_class";
        detail::place_of_new_class(caller, state_.labels, label);
        state_.extend(samples, std::vector<int>(samples.count(), label), progress, caller);
    }

    /// The likeliest label of each image. A tie goes to the least. This and the next two refuse
    /// images of another size or on another scale than the training images.
    std::vector<int> predict(const Batches& samples,
                             const ProgressCallback& progress = nullptr) const {
        return state_.predict(samples, progress);
    }

    /// A row for each of classes(), and a column for each image, which sums to 1.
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

    /// For each image its `count` likeliest labels, or all if they are fewer, the likeliest first.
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
