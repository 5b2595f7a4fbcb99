#pragma once

#include <tubal/io/file_names.hpp>
#include <tubal/io/text_array.hpp>
#include <tubal/learn/labels.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tubal::inline TUBAL_BUILD {
namespace io {

using tubal::LabelNames;
using tubal::name_of;

/// Whether a column or an array has a usual name for labels, such as "label", "class", "gnd" or
/// "y", ignoring case.
inline bool is_label_heading(const std::string& name) {
    constexpr std::array usual{"label",  "labels",  "class", "classes", "category",
                               "target", "targets", "gnd",   "y"};
    return std::ranges::count(usual, detail::lower_case(name)) > 0;
}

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
inline Labels labels_of_names(const std::vector<std::string>& names) {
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
    LabelNames named;
    for (const auto& [key, name] : ordered) {
        const int place = static_cast<int>(named.size());
        const int number = numbers[name] = are_numbers ? number_named(name).value_or(place) : place;
        named[number] = name;
    }
    std::vector<int> values;
    for (const std::string& name : names) {
        values.push_back(numbers[name]);
    }
    return Labels(std::move(values), std::move(named));
}

[[noreturn]] inline void refuse_lost_label(const std::filesystem::path& file) {
    throw io::FileError(file,
                        "is in a format that tubal does not read, as are all the files of its "
                        "label. Convert them to PNG, or move them away");
}

inline bool is_label(double value) {
    return value == std::trunc(value) && value >= std::numeric_limits<int>::min() &&
           value <= std::numeric_limits<int>::max();
}

} // namespace detail

namespace io {

/// The labels in a list, row or column of integers or of text. `name` is the array's, for error
/// messages. Throws FileError for another shape, an empty string, or a number that is no `int`.
inline Labels labels_of(const Array& array, const std::string& name = {}) {
    const std::string subject = name.empty() ? "" : name + ' ';
    if (!detail::is_list(array.header())) {
        throw FileError(array.source(), subject, "holds a ",
                        shape_text(io::shape_of_entries(array.header())),
                        " array, not a list of labels");
    }
    if (array.header().is_text()) {
        const std::vector<std::string> texts = texts_of(array);
        if (const auto empty = std::ranges::find(texts, ""); empty != texts.end()) {
            throw FileError(array.source(), subject, "has no label at place ",
                            empty - texts.begin());
        }
        return detail::labels_of_names(texts);
    }
    Labels labels;
    for (const double value : array.values()) {
        if (!detail::is_label(value)) {
            throw FileError(array.source(), name.empty() ? "" : "in " + name + ", ", "label ",
                            labels.size(), " is ", value,
                            ", but must be a whole number that fits an int");
        }
        labels.push_back(static_cast<int>(value));
    }
    return labels;
}

} // namespace io
} // namespace tubal::inline TUBAL_BUILD
