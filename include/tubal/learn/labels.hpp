#pragma once

// Labels are numbers. Each set of files numbers its own names, so labels carry those names with
// them, and whatever takes two sets matches them by name.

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

/// A std::vector<int> that also knows the names of its labels.
class Labels : public std::vector<int> {
public:
    Labels() = default;

    explicit Labels(std::vector<int> numbers, LabelNames names = {})
        : std::vector<int>(std::move(numbers)),
          names_(std::make_shared<const LabelNames>(std::move(names))) {}

    /// Numbers from elsewhere have no names.
    template <std::same_as<std::vector<int>> Numbers>
    Labels& operator=(Numbers numbers) {
        *this = Labels(std::move(numbers));
        return *this;
    }

    const LabelNames& names() const {
        return names_ ? *names_ : detail::per_process<const LabelNames>();
    }

    /// Other numbers under these names.
    Labels with(std::vector<int> numbers) const {
        Labels result;
        result.swap(numbers);
        result.take_names_of(*this);
        return result;
    }

    void take_names_of(const Labels& other) { names_ = other.names_; }

private:
    std::shared_ptr<const LabelNames> names_;
};

/// The labels that a function reads: Labels, or whatever converts to a std::span<const int>.
class LabelSpan : public std::span<const int> {
public:
    LabelSpan() = default;

    template <std::convertible_to<std::span<const int>> Range>
        requires(!std::same_as<std::remove_cvref_t<Range>, LabelSpan>)
    LabelSpan(Range&& labels) // NOLINT(*-explicit-*, *-forwarding-reference-overload)
        : std::span<const int>(labels) {
        if constexpr (std::same_as<std::remove_cvref_t<Range>, Labels>) {
            names_ = &labels.names();
        }
    }

    template <class First, class End>
        requires std::constructible_from<std::span<const int>, First, End>
    LabelSpan(First first, End end) : std::span<const int>(first, end) {}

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
