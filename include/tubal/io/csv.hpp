#pragma once

// Tables of text, as spreadsheets read and write them (RFC 4180).

#include <tubal/io/file_error.hpp>
#include <tubal/io/file_names.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

inline std::optional<double> parsed_number(std::string_view text) {
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() && std::isfinite(value)
               ? std::optional(value)
               : std::nullopt;
}

/// Whether a spreadsheet would take the text, after any apostrophes, for a formula.
inline bool looks_like_formula(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of("' "), text.size()));
    return text.find_first_of("=+-@\t\r") == 0 && !parsed_number(text);
}

inline std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// Less a byte order mark, and Excel's line that names the separator, which the cells show too.
inline std::string_view table_text(const std::filesystem::path& path, std::string_view text) {
    text.remove_prefix(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    bool is_utf8 = false;
    try {
        is_utf8 = !text.contains('\0') &&
                  (std::ranges::all_of(text, [](unsigned char c) { return c < 128; }) ||
                   !std::filesystem::path(text).u32string().empty());
    } catch (const std::system_error&) { // NOLINT(*-empty-catch): refused below
    }
    if (!is_utf8) {
        throw io::FileError(path, "is not text in UTF-8. From a spreadsheet, save it as CSV UTF-8");
    }
    if (lower_case(std::string(text.substr(0, 4))) == "sep=") {
        text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
    }
    return text;
}

using Row = std::vector<std::string>;

class CsvParser {
public:
    /// With '\n' as the separator, each line is one cell.
    CsvParser(const std::filesystem::path& path, std::string_view text, char separator)
        : path_(&path), rest_(text), separator_(separator) {}

    /// Without the empty cells that end a row, or the empty rows that end the file.
    std::vector<Row> rows() {
        std::vector<Row> result;
        while (!rest_.empty()) {
            Row& row = result.emplace_back();
            do {
                row.push_back(cell(std::ssize(result)));
            } while (take_end() == Next::cell);
            while (!row.empty() && row.back().empty()) {
                row.pop_back();
            }
        }
        while (!result.empty() && result.back().empty()) {
            result.pop_back();
        }
        return result;
    }

private:
    enum class Next : bool { cell, row };

    Next take_end() {
        const Next next =
            rest_.empty() || rest_[0] == '\r' || rest_[0] == '\n' ? Next::row : Next::cell;
        rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest_.size()));
        return next;
    }

    std::string cell(Index row) {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
        const std::string_view start = rest_;
        std::string text;
        // A doubled quote inside quotes is one quote.
        for (bool is_first = true; rest_.starts_with('"'); is_first = false) {
            const std::size_t close = rest_.find('"', 1);
            if (close == std::string_view::npos) {
                throw io::FileError(*path_, "row ", row, " opens a quote that never closes");
            }
            text += rest_.substr(is_first ? 1 : 0, close - (is_first ? 1 : 0));
            rest_.remove_prefix(close + 1);
        }
        const std::string_view bare =
            rest_.substr(0, std::ranges::find_if(rest_, [&](char c) {
                                return c == separator_ || c == '\r' || c == '\n';
                            }) - rest_.begin());
        rest_.remove_prefix(bare.size());
        if (!trimmed(bare).empty()) { // any quotes are then part of the text
            text = trimmed(start.substr(0, start.size() - rest_.size()));
        }
        return text.starts_with('\'') && looks_like_formula(text) ? text.substr(1) : text;
    }

    const std::filesystem::path* path_;
    std::string_view rest_;
    char separator_;
};

} // namespace detail

namespace io {

/// One line of CSV, with its newline and any quotes that it needs. An apostrophe goes before a cell
/// that a spreadsheet would take for a formula.
inline std::string csv_line(const std::vector<std::string>& cells) {
    std::string line;
    for (const std::string& cell : cells) {
        const bool needs_quotes =
            cell.find_first_of(",;\"\t\r\n") != std::string::npos || detail::trimmed(cell) != cell;
        line += &cell == cells.data() ? "" : ",";
        line += needs_quotes ? "\"" : "";
        line += detail::looks_like_formula(cell) ? "'" : "";
        for (const char c : cell) {
            line.append(c == '"' ? 2 : 1, c);
        }
        line += needs_quotes ? "\"" : "";
    }
    return line + '\n';
}

} // namespace io
} // namespace tubal::inline TUBAL_BUILD
