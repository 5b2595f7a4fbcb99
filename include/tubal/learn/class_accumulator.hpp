#pragma once

#include <tubal/learn/accumulator.hpp>
#include <tubal/learn/detail/classes.hpp>

#include <map>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

/// An Accumulator for each class, from which a ResidualClassifier is made. A call that throws
/// leaves it as it was.
/// \snippet examples.cpp ClassAccumulator
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
class ClassAccumulator {
public:
    /// The accumulator of one class.
    using Each = Accumulator<Scalar, Transform>;

    /// Starts with no images. Throws std::invalid_argument for a size below 1, or a width that the
    /// transform cannot serve.
    ClassAccumulator(Index height, Index width, const Transform& transform = {})
        : state_{{height, width, transform}} {}

    /// The height of each image.
    Index height() const { return state_.empty.height(); }

    /// The width of each image.
    Index width() const { return state_.empty.width(); }

    /// The transform along the rows of the images.
    const Transform& transform() const { return state_.empty.transform(); }

    /// The accumulator of each class, by label.
    const std::map<int, Each>& classes() const { return state_.classes; }

    /// The labels of the classes, ascending, with their names.
    Labels labels() const {
        Labels result = state_.labels;
        for (const auto& [label, each] : state_.classes) {
            result.push_back(label);
        }
        return result;
    }

    /// The range of the values seen so far, for screened().
    ValueRange value_range() const {
        ValueRange range;
        for (const auto& [label, each] : state_.classes) {
            range = range.merged(each.value_range());
        }
        return range;
    }

    /// The number of images in all classes.
    Index count() const {
        Index sum = 0;
        for (const auto& [label, each] : state_.classes) {
            sum += each.count();
        }
        return sum;
    }

    /// Adds each image to the class of its label; named labels are matched by name. Throws as
    /// Accumulator::add() does, and std::invalid_argument unless there is one label for each image.
    void add(const Batches& samples, LabelSpan labels, const ProgressCallback& progress = nullptr) {
        constexpr std::string_view caller = "ClassAccumulator::add";
        detail::require_image_size(caller, samples, height(), width());
        std::map<int, Each> changed;
        const Labels own = detail::in_numbering_of(this->labels(), labels);
        for (const int label : own) {
            changed.try_emplace(label, present(label));
        }
        detail::for_each_class(
            samples, own, progress, caller,
            [&](int label, const Samples& members) { changed.at(label).add(members); });
        commit(std::move(changed), own);
    }

    /// Adds the images that `other` has seen to one class. Throws as Accumulator::merge() does.
    void merge(const Each& other, int label) {
        Each joint = present(label);
        joint.merge(other);
        if (joint.count() > 0) {
            state_.classes.insert_or_assign(label, std::move(joint));
        }
    }

    /// Adds all of the other's classes; named labels are matched by name. Throws as
    /// Accumulator::merge() does.
    void merge(const ClassAccumulator& other) {
        Each(state_.empty).merge(other.state_.empty); // which checks the size and the transform
        std::map<int, Each> changed;
        const Labels own = detail::in_numbering_of(labels(), other.labels());
        for (auto label = own.begin(); const auto& [theirs, each] : other.state_.classes) {
            changed.try_emplace(*label, present(*label)).first->second.merge(each);
            ++label;
        }
        commit(std::move(changed), own);
    }

    /// Calls Accumulator::forget() on every class, and throws as that does.
    void forget(double factor) {
        state_.empty.forget(factor);
        for (auto& [label, each] : state_.classes) {
            each.forget(factor);
        }
    }

private:
    friend struct detail::Access;

    const Each& present(int label) const {
        return state_.classes.contains(label) ? state_.classes.at(label) : state_.empty;
    }

    /// Moves nodes, and so cannot fail.
    void commit(std::map<int, Each> changed, const Labels& named) {
        state_.labels.take_names_of(named);
        for (const auto& [label, each] : changed) {
            state_.classes.erase(label);
        }
        state_.classes.merge(changed);
    }

    struct State {
        Each empty;
        std::map<int, Each> classes = {};
        Labels labels = {}; ///< their names, with no numbers
    };

    State state_;
};

} // namespace tubal::inline TUBAL_BUILD
