#pragma once

// Integer labels that carry their names with them.

#include <tubal/core/detail/lifetime.hpp>

#include <concepts>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

/// The names of those labels that have one.
using LabelNames = std::map<int, std::string>;

/// A label's name, or else its number.
inline std::string name_of(int label, const LabelNames& names) {
    const auto found = names.find(label);
    return found != names.end() ? found->second : std::to_string(label);
}

/// A `std::vector<int>` of labels that also holds their names. Each loaded set numbers its own
/// names, so functions that take two sets match the labels by name.
/// \snippet examples.cpp Labels
class Labels : public std::vector<int> {
public:
    /// No labels and no names.
    Labels() = default;

    /// Takes a number for each sample, and the names of those numbers.
    explicit Labels(std::vector<int> numbers, LabelNames names = {})
        : std::vector<int>(std::move(numbers)),
          names_(std::make_shared<const LabelNames>(std::move(names))) {}

    /// Replaces the numbers, and drops the names.
    template <std::same_as<std::vector<int>> Numbers>
    Labels& operator=(Numbers numbers) {
        *this = Labels(std::move(numbers));
        return *this;
    }

    /// The names by number; empty if there are none.
    const LabelNames& names() const {
        return names_ ? *names_ : detail::per_process<const LabelNames>();
    }

    /// New labels that have these numbers, and share the names of this object.
    Labels with(std::vector<int> numbers) const {
        Labels result;
        result.swap(numbers);
        result.take_names_of(*this);
        return result;
    }

    /// Replaces the names with the other's, and keeps the numbers.
    void take_names_of(const Labels& other) { names_ = other.names_; }

private:
    std::shared_ptr<const LabelNames> names_;
};

/// A non-owning parameter type for labels, which may be any integers. It keeps the names of Labels.
/// \snippet examples.cpp LabelSpan
class LabelSpan : public std::span<const int> {
public:
    /// No labels and no names.
    LabelSpan() = default;

    /// Refers to Labels, or to anything that converts to a `std::span<const int>`.
    template <std::convertible_to<std::span<const int>> Range>
        requires(!std::same_as<std::remove_cvref_t<Range>, LabelSpan>)
    LabelSpan(Range&& labels) // NOLINT(*-explicit-*, *-forwarding-reference-overload)
        : std::span<const int>(labels) {
        if constexpr (std::same_as<std::remove_cvref_t<Range>, Labels>) {
            names_ = &labels.names();
        }
    }

    /// Refers to unnamed labels, given as two iterators or as a pointer and a count.
    template <class First, class End>
        requires std::constructible_from<std::span<const int>, First, End>
    LabelSpan(First first, End end) : std::span<const int>(first, end) {}

    /// The names by number; empty unless it was made from Labels.
    const LabelNames& names() const { return *names_; }

private:
    const LabelNames* names_ = &detail::per_process<const LabelNames>();
};

namespace detail {

/// The labels under the numbers that `known` gives their names. A new one keeps its own number if
/// that is free, and its name joins the known ones.
Labels in_numbering(LabelNames known, const LabelSpan& labels);

inline Labels owned(const LabelSpan& labels) {
    return Labels({labels.begin(), labels.end()}, labels.names());
}

/// More labels for a model that has these classes. They are matched by name if both have names.
Labels in_numbering_of(const Labels& classes, const LabelSpan& labels);

} // namespace detail
} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE Labels in_numbering(LabelNames known, const LabelSpan& labels) {
    std::map<std::string, int> by_name;
    for (const auto& [number, name] : known) {
        by_name.emplace(name, number);
    }
    std::map<int, int> new_number;
    for (const int label : labels) {
        new_number.try_emplace(label);
    }
    int unused = 0;
    for (auto& [label, number] : new_number) {
        const std::string name = name_of(label, labels.names());
        const auto [entry, is_new] = by_name.try_emplace(name, label);
        while (is_new && !known.try_emplace(entry->second, name).second) {
            entry->second = unused++;
        }
        number = entry->second;
    }
    std::vector<int> numbers;
    for (const int label : labels) {
        numbers.push_back(new_number[label]);
    }
    return Labels(std::move(numbers), std::move(known));
}

TUBAL_INLINE Labels in_numbering_of(const Labels& classes, const LabelSpan& labels) {
    if (classes.empty() && classes.names().empty()) {
        return owned(labels);
    }
    if (classes.names().empty() || labels.names().empty()) {
        return classes.with({labels.begin(), labels.end()});
    }
    LabelNames known = classes.names();
    for (const int label : classes) {
        known.try_emplace(label, std::to_string(label));
    }
    return in_numbering(std::move(known), labels);
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
