#pragma once

// Finding the table in a text of labels: its separator, its heading, and what stands above it.

#include <tubal/io/csv.hpp>
#include <tubal/io/labels.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

inline bool is_plain_heading(const std::string& name) { return lower_case(name) == "label"; }

[[noreturn]] inline void refuse_columns(const std::filesystem::path& path) {
    throw io::FileError(path, "has several columns, but none is headed \"label\". Name one with "
                              "LoadOptions::label_column");
}

/// Where a table begins.
struct TableStart {
    char separator; ///< '\n' if each line is one cell
    std::size_t offset = 0;
    Index lines_above = 0;
};

/// The cells of a line that has a heading for labels or begins with an image's name, if it does.
inline std::optional<std::pair<char, Row>> as_table_line(const std::filesystem::path& path,
                                                         std::string_view line) {
    for (const char separator : {',', ';', '\t', '|', ' '}) {
        if (!line.contains(separator) || std::ranges::count(line, '"') % 2 != 0) {
            continue;
        }
        const std::vector<Row> rows = CsvParser(path, line, separator).rows();
        if (!rows.empty() &&
            (io::is_image_name(rows[0][0])
                 ? rows[0].size() > 1
                 : separator != ' ' && std::ranges::any_of(rows[0], io::is_label_heading))) {
            return std::pair(separator, rows[0]);
        }
    }
    return io::is_label_heading(std::string(trimmed(line)))
               ? std::optional(std::pair('\n', Row{std::string(trimmed(line))}))
               : std::nullopt;
}

/// At the first such line. Only a text with more lines than there are samples can have a title
/// above it; one that begins with a word such as "Labels" gives way to a line with "label" itself.
inline TableStart find_table(const std::filesystem::path& path, std::string_view text,
                             Index count) {
    constexpr Index most_lines_above = 20;
    const bool has_spare_lines =
        std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r')) -
            (text.ends_with('\n') || text.ends_with('\r') ? 1 : 0) >=
        count;
    std::optional<TableStart> found;
    Index width = 0;
    std::size_t offset = 0;
    std::string_view before;
    for (Index above = 0; offset < text.size() && above <= (has_spare_lines ? most_lines_above : 0);
         ++above) {
        const std::size_t end = std::min(text.find_first_of("\r\n", offset), text.size());
        const std::string_view line = text.substr(offset, end - offset);
        auto cells = as_table_line(path, line);
        if (cells && above > 0 && cells->second.size() == 1 &&
            !lower_case(cells->second[0]).starts_with("label")) {
            cells.reset(); // a lone "y" or "class" further down is a label
        }
        if (cells &&
            (!found || (std::ssize(cells->second) > 1 &&
                        (width == 1 || std::ranges::any_of(cells->second, is_plain_heading))))) {
            // A row of several cells above the files' rows is a heading, though not one that we
            // know.
            const bool has_other_heading =
                io::is_image_name(cells->second[0]) && cells->first != ' ' &&
                before.substr(0, before.find_last_not_of(cells->first) + 1).contains(cells->first);
            if (has_other_heading) {
                refuse_columns(path);
            }
            found = {cells->first, offset, above};
            width = std::ssize(cells->second);
        } else if (found && line.find_first_not_of(",; \t") != std::string_view::npos) {
            break;
        }
        before = line;
        offset = end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
    }
    const char usual = io::has_extension(path, {".csv"}) ? ',' : '\n';
    TableStart start = found.value_or(TableStart{usual});
    start.separator = start.separator == '\n' ? usual : start.separator;
    return start;
}

} // namespace tubal::inline TUBAL_BUILD::detail
