#pragma once

#include <tubal/learn/class_accumulator.hpp>
#include <tubal/learn/detail/residual_model.hpp>
#include <tubal/learn/projection.hpp>
#include <tubal/learn/screening.hpp>

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

/// The options of a ResidualClassifier.
struct ResidualOptions {
    /// The most basis vectors in each slice of each class, from 0 to the height. A rank so high
    /// that one class also reconstructs another is rejected. The default is 3, or the highest rank
    /// below that is accepted.
    std::optional<Index> rank = std::nullopt;
    ProgressCallback progress = nullptr; ///< reports progress, and can cancel
};

/// A nearest-subspace classifier, the thesis's Approach II: each class has a mean and a basis, and
/// an image gets the label of the class that reconstructs it best. A class's basis has only the
/// directions that its images span.
/// \snippet examples.cpp ResidualClassifier
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
class ResidualClassifier {
public:
    /// Fits each class. Throws std::invalid_argument unless there is a label for each image; for a
    /// rank that is too high; and for images that are all equal, or hold NaN, infinity or an
    /// extreme outlier.
    ResidualClassifier(const Batches& samples, LabelSpan labels,
                       const ResidualOptions& options = {}, const Transform& transform = {})
        : state_(detail::ResidualModel::fit(samples, labels, options.rank,
                                            {transform, samples.width()}, options.progress)) {}

    /// Fits to the images that an accumulator has seen. Throws std::invalid_argument if there are
    /// none, or for a rank that is too high.
    explicit ResidualClassifier(const ClassAccumulator<Scalar, Transform>& seen,
                                const ResidualOptions& options = {})
        : state_{detail::ResidualModel::checked_rank(options.rank, seen.height(), seen.count()),
                 seen.labels()} {
        for (const auto& [label, each] : seen.classes()) {
            state_.classes.push_back({std::make_shared<const detail::Subspace>(
                detail::Access::state(each), state_.rule())});
        }
        state_.place_all(options.rank.has_value(), seen.count());
    }

    /// The height of each image.
    Index height() const { return state_.first().height(); }

    /// The width of each image.
    Index width() const { return state_.first().width(); }

    /// The most basis vectors in each slice of each class.
    Index rank() const { return state_.rank; }

    /// The labels, ascending.
    const std::vector<int>& classes() const { return state_.labels; }

    /// The names of the labels, if the training labels had any.
    const LabelNames& label_names() const { return state_.labels.names(); }

    /// The range of the training images' values.
    ValueRange value_range() const { return state_.value_range(); }

    /// The mean and the basis of one class. Throws std::invalid_argument unless the label is among
    /// classes().
    Projection<Scalar, Transform> projection(int label) const {
        const auto place = std::ranges::find(state_.labels, label);
        if (place == state_.labels.end()) {
            detail::refuse("ResidualClassifier::projection", "the label is ", label,
                           ", but must be among the classes");
        }
        return detail::Access::make<Projection<Scalar, Transform>>(
            state_.classes[place - state_.labels.begin()].subspace->truncated(state_.rank));
    }

    /// Fits one more class. The others stay exactly as they are. Throws std::invalid_argument if
    /// the label is in use, for no images, and for images of another size or scale.
    void add_class(const Batches& samples, int label, const ProgressCallback& progress = nullptr) {
        const Index index = place_for(samples, label);
        state_.insert(
            detail::Subspace::fit(detail::additions_for(value_range(), samples, adding, nullptr),
                                  state_.rule(), state_.first().transform(), progress, adding),
            index, label, adding);
    }

    /// Fits one more class from an accumulator. Throws std::invalid_argument if the label is in
    /// use, or if the accumulator is empty or has another size or transform.
    void add_class(const Accumulator<Scalar, Transform>& seen, int label) {
        detail::require_same_transform(adding, seen.transform(),
                                       state_.first().transform().template policy<Transform>());
        const Index index = place_for(seen, label);
        state_.insert({detail::Access::state(seen), state_.rule()}, index, label, adding);
    }

    /// The same model at a lower rank, without fitting again. Throws std::invalid_argument unless
    /// that is from 0 to rank().
    ResidualClassifier truncated(Index rank) const {
        detail::require_range("ResidualClassifier::truncated", "the rank", rank, 0, state_.rank);
        ResidualClassifier result = *this;
        result.state_.rank = rank;
        return result;
    }

    /// |B' - U * U^T * B'| with B' = image - mean: a row for each of classes(), and a column for
    /// each image. Throws std::invalid_argument for images of another size, and for NaN or
    /// infinity.
    Matrix<Scalar> residuals(const Batches& samples,
                             const ProgressCallback& progress = nullptr) const {
        constexpr std::string_view caller = "ResidualClassifier::residuals";
        return detail::to_matrix<Scalar>(state_.scaled_residuals(samples, progress, caller).view(),
                                         1 / state_.scale(), caller);
    }

    /// The label with the smallest residual for each image; a tie goes to the smallest label.
    /// Throws std::invalid_argument for images of another size or on another scale than the
    /// training images, and for NaN or infinity.
    std::vector<int> predict(const Batches& samples,
                             const ProgressCallback& progress = nullptr) const {
        constexpr std::string_view caller = "ResidualClassifier::predict";
        const Batches queries = detail::queries_for(value_range(), samples, caller);
        return detail::labels_of_least(state_.scaled_residuals(queries, progress, caller).view(),
                                       state_.labels);
    }

private:
    friend struct detail::Access;

    static constexpr std::string_view adding = "ResidualClassifier::add_class";

    ResidualClassifier(detail::Access /*key*/, detail::ResidualModel state)
        : state_(std::move(state)) {}

    /// Where a new class of these images goes.
    template <class Images>
    Index place_for(const Images& images, int label) const {
        detail::require_some(adding, images.count());
        detail::require_image_size(adding, images, height(), width());
        return detail::place_of_new_class(adding, state_.labels, label);
    }

    detail::ResidualModel state_;
};

} // namespace tubal::inline TUBAL_BUILD
