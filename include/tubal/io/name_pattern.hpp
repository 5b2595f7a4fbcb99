#pragma once

// Labels from file names. It is separate because std::regex is slow to compile.

#include <tubal/core/detail/error.hpp>

#include <functional>
#include <regex>
#include <string>

namespace tubal::inline TUBAL_BUILD::io {

/// A function for LoadOptions::label_of_name. It returns the first group of a regular expression,
/// such as `obj(\d+)_`, or the whole match if there is no group. Throws std::invalid_argument for
/// an invalid expression.
inline std::function<std::string(const std::string&)> name_pattern(const std::string& pattern) {
    try {
        return [expression = std::regex(pattern)](const std::string& name) {
            std::smatch match;
            return std::regex_search(name, match, expression) ? match.str(match.size() > 1 ? 1 : 0)
                                                              : "";
        };
    } catch (const std::regex_error& error) {
        detail::refuse("io::name_pattern", pattern, " is not a regular expression: ", error.what());
    }
}

} // namespace tubal::inline TUBAL_BUILD::io
