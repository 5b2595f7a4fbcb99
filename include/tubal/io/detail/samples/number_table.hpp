#pragma once

// A table that is a matrix, such as the regions x times of one subject.

#include <tubal/io/array.hpp>
#include <tubal/io/detail/samples/table_numbers.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// By the first of tabs, semicolons, commas and spaces that a line in the middle has.
inline std::vector<Row> rows_of_numbers(const std::filesystem::path& path, std::string_view text) {
    text = text.substr(0, text.find_last_not_of(" \t\r\n,;") + 1);
    const std::size_t middle = text.find_first_of("0123456789", text.size() / 2);
    const std::string_view tail = text.substr(text.find_last_of("\r\n", middle) + 1);
    const std::string_view line = tail.substr(0, tail.find_first_of("\r\n"));
    for (const char separator : {'\t', ';', '|', ','}) {
        if (line.contains(separator)) {
            return CsvParser(path, text, separator).rows();
        }
    }
    return CsvParser(path, text, ' ').rows();
}

/// Whether the cells are 0, 1, 2, ... or 1, 2, 3, ..., as pandas and R number rows and columns.
inline bool counts_up(const Row& cells) {
    const Index first = !cells.empty() && cells[0] == "0" ? 0 : 1;
    return cells.size() > 2 && std::ranges::all_of(cells, [&](const std::string& cell) {
               return cell == std::to_string(first + (&cell - cells.data()));
           });
}

/// rows x columns x 1, less a title, the headings and the rows' names. Nothing unless the text is
/// mostly numbers, in at least two rows and two columns.
inline std::optional<io::Array> number_table(const std::filesystem::path& path,
                                             std::string_view text) {
    const auto count_between = [&](char first, char last) {
        return std::ranges::count_if(text, [=](char c) { return c >= first && c <= last; });
    };
    if (8 * count_between('0', '9') <= count_between('a', 'z')) { // prose, in whatever encoding
        return std::nullopt;
    }
    const std::vector<Row> all = rows_of_numbers(path, table_text(path, text));
    const TableNumbers number(all);
    const auto is_number = [&](const std::string& cell) { return number(cell).has_value(); };
    const auto is_mostly_numbers = [&](const Row& row) {
        return row.size() > 1 &&
               2 * std::count_if(row.begin() + 1, row.end(), is_number) >= std::ssize(row) - 1;
    };
    const auto is_note = [&](const Row& row) {
        return row.empty() || row[0] == "#" || row[0].starts_with("# ") ||
               (row[0].starts_with('#') && !is_mostly_numbers(row));
    };
    const auto is_data = [&](const Row& row) {
        return !is_note(row) && is_mostly_numbers(row) && !counts_up(row) &&
               (is_number(row[0]) || !counts_up({row.begin() + 1, row.end()}));
    };
    std::vector<const Row*> rows;
    Row firsts;
    for (auto row = std::ranges::find_if(all, is_data); row != all.end(); ++row) {
        if (!is_note(*row)) {
            rows.push_back(&*row);
            firsts.push_back(row->front());
        }
    }
    const auto are_names = [&](const Row& cells) {
        return counts_up(cells) || std::ranges::none_of(cells, is_number);
    };
    if (rows.size() > 2 && firsts[0].empty() &&
        are_names({firsts.begin() + 1, firsts.end()})) { // the times, as headings
        rows.erase(rows.begin());
        firsts.erase(firsts.begin());
    }
    const Index skipped = are_names(firsts) ? 1 : 0;
    const Index width = rows.size() < 2 ? 0 : std::ssize(*rows[0]) - skipped;
    if (width < 2 ||
        2 * std::ranges::count_if(
                rows, [&](const Row* row) { return row->size() > 1 && is_number(row->back()); }) <
            std::ssize(rows)) {
        return std::nullopt;
    }
    number.require_clear(path);
    for (const Row* const row : rows) {
        if (std::ssize(*row) != width + skipped) {
            throw io::FileError(path, "row ", row - all.data() + 1, " has ", row->size(),
                                " cells, but must have the ", width + skipped,
                                " of the first row of numbers");
        }
    }
    return io::Array::made<double>(path, {std::ssize(rows), width, 1}, [&](double* out) {
        for (const Row* const row : rows) {
            for (Index j = skipped; j < width + skipped; ++j) {
                const std::optional<double> value = number((*row)[j]);
                if (!value) {
                    throw io::FileError(path, "row ", row - all.data() + 1, " has \"",
                                        (*row)[j].substr(0, 40), "\" in column ", j + 1,
                                        ", but must have a number");
                }
                *out++ = *value;
            }
        }
    });
}

} // namespace tubal::inline TUBAL_BUILD::detail
