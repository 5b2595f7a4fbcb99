#pragma once

#include <tubal/learn/accumulator.hpp>
#include <tubal/learn/detail/classes.hpp>

#include <map>
#include <utility>
#include <vector>

namespace tubal {

/// An Accumulator for each class, from which a ResidualClassifier is made. A call that throws
/// leaves it as it was.
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
class ClassAccumulator {
public:
    using Each = Accumulator<Scalar, Transform>;

    ClassAccumulator(Index height, Index width, const Transform& transform = {})
        : empty_(height, width, transform) {}

    Index height() const { return empty_.height(); }
    Index width() const { return empty_.width(); }
    const Transform& transform() const { return empty_.transform(); }

    /// By label.
    const std::map<int, Each>& classes() const { return classes_; }

    /// Their labels, ascending.
    Labels labels() const {
        Labels result = names_;
        for (const auto& [label, each] : classes_) {
            result.push_back(label);
        }
        return result;
    }

    /// Of the images so far, for screened().
    ValueRange value_range() const {
        ValueRange range;
        for (const auto& [label, each] : classes_) {
            range = range.merged(each.value_range());
        }
        return range;
    }

    Index count() const {
        Index sum = 0;
        for (const auto& [label, each] : classes_) {
            sum += each.count();
        }
        return sum;
    }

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

    /// Takes in the images of one class that `other` has seen.
    void merge(const Each& other, int label) {
        Each joint = present(label);
        joint.merge(other);
        if (joint.count() > 0) {
            classes_.insert_or_assign(label, std::move(joint));
        }
    }

    void merge(const ClassAccumulator& other) {
        Each(empty_).merge(other.empty_); // which checks the size and the transform
        std::map<int, Each> changed;
        const Labels own = detail::in_numbering_of(labels(), other.labels());
        for (auto label = own.begin(); const auto& [theirs, each] : other.classes_) {
            changed.try_emplace(*label, present(*label)).first->second.merge(each);
            ++label;
        }
        commit(std::move(changed), own);
    }

    void forget(double factor) {
        empty_.forget(factor);
        for (auto& [label, each] : classes_) {
            each.forget(factor);
        }
    }

private:
    friend struct detail::Archivist;

    const Each& present(int label) const {
        return classes_.contains(label) ? classes_.at(label) : empty_;
    }

    /// Moves nodes, and so cannot fail.
    void commit(std::map<int, Each> changed, const Labels& named) {
        names_.take_names_of(named);
        for (const auto& [label, each] : changed) {
            classes_.erase(label);
        }
        classes_.merge(changed);
    }

    Each empty_;
    std::map<int, Each> classes_;
    Labels names_; ///< with no numbers
};

} // namespace tubal
