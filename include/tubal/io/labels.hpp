#pragma once

#include <tubal/io/text_array.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tubal {
namespace io {

/// The names of those labels that have one.
using LabelNames = std::map<int, std::string>;

/// A label's name, or else its number.
inline std::string name_of(int label, const LabelNames& names) {
    const auto found = names.find(label);
    return found != names.end() ? found->second : std::to_string(label);
}

struct Labels {
    std::vector<int> values;
    LabelNames names = {};
};

} // namespace io

namespace detail {

/// Keys sort in natural order: "s2" before "s10", and a folder's files before the next folder's.
inline std::string natural_key(std::string_view text) {
    std::string key;
    for (std::string_view rest = text; !rest.empty();) {
        std::string_view digits = rest.substr(0, rest.find_first_not_of("0123456789"));
        if (digits.empty()) {
            key += rest[0] == '/' ? '\1' : rest[0];
            rest.remove_prefix(1);
        } else {
            rest.remove_prefix(digits.size());
            digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
            key.append({'0', static_cast<char>(std::min<std::size_t>(digits.size(), 254) + 1)})
                .append(digits);
        }
    }
    return key.append(1, '\0').append(text);
}

/// The number that is written just so: "7", but not "007".
inline std::optional<int> number_named(const std::string& name) {
    int number = 0;
    std::from_chars(name.data(), name.data() + name.size(), number);
    return std::to_string(number) == name ? std::optional(number) : std::nullopt;
}

/// Names that are all whole numbers stand for those. Others are numbered from 0, in natural order.
inline io::Labels labels_of_names(const std::vector<std::string>& names) {
    std::map<std::string, int> numbers;
    for (const std::string& name : names) {
        numbers.try_emplace(name);
    }
    std::map<std::string, std::string> ordered;
    for (const auto& [name, number] : numbers) {
        ordered.emplace(natural_key(name), name);
    }
    const bool are_numbers = std::ranges::all_of(
        numbers, [](const auto& entry) { return number_named(entry.first).has_value(); });
    io::Labels labels;
    for (const auto& [key, name] : ordered) {
        const int place = static_cast<int>(labels.names.size());
        const int number = numbers[name] = are_numbers ? number_named(name).value_or(place) : place;
        labels.names[number] = name;
    }
    for (const std::string& name : names) {
        labels.values.push_back(numbers[name]);
    }
    return labels;
}

inline bool is_label(double value) {
    return value == std::trunc(value) && value >= std::numeric_limits<int>::min() &&
           value <= std::numeric_limits<int>::max();
}

/// The axes that are longer than 1, not counting the characters of text.
inline Index long_axes(const io::ArrayHeader& header) {
    return std::count_if(header.shape.begin(), header.shape.end() - (header.is_text() ? 1 : 0),
                         [](Index n) { return n > 1; });
}

} // namespace detail

namespace io {

/// From a list, row or column of whole numbers or of text.
inline Labels labels_of(const Array& array) {
    if (detail::long_axes(array.header()) > 1) {
        throw FileError(array.source(), "holds a ", shape_text(array.shape()),
                        " array, not a list of labels");
    }
    if (array.header().is_text()) {
        return detail::labels_of_names(texts_of(array));
    }
    Labels labels;
    for (const double value : array.values()) {
        if (!detail::is_label(value)) {
            throw FileError(array.source(), "label ", labels.values.size(), " is ", value,
                            ", but must be a whole number that fits an int");
        }
        labels.values.push_back(static_cast<int>(value));
    }
    return labels;
}

} // namespace io
} // namespace tubal
