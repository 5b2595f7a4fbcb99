#pragma once

// Labels from text: one on each line, or a column of a table.

#include <tubal/io/csv.hpp>
#include <tubal/io/file_names.hpp>
#include <tubal/io/same_names.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <vector>

namespace tubal::detail {

/// What a column or an array of labels is usually called.
inline bool is_label_heading(const std::string& name) {
    constexpr std::array usual{"label",    "labels", "class", "classes",
                               "category", "target", "gnd",   "y"};
    return std::ranges::count(usual, lower_case(name)) > 0;
}

class LabelText {
public:
    LabelText(std::filesystem::path path, std::string_view text) : path_(std::move(path)) {
        text.remove_prefix(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
        require_utf8(text);
        rows_ = CsvParser(path_, text, separator_of(text)).rows();
    }

    /// For `count` samples. Files, which have `names`, are looked up if a column lists them.
    io::Labels labels(Index count, const std::vector<std::string>& names) && {
        const std::size_t column = take_heading(count);
        std::vector<std::string> cells;
        for (const Index row : rows_of(names, column)) {
            if (column >= rows_[row].size() || rows_[row][column].empty()) {
                throw io::FileError(path_, "row ", row + first_row_, " has no label");
            }
            cells.push_back(rows_[row][column]);
        }
        io::Labels numbers;
        for (const std::string& cell : cells) {
            const std::optional<double> value = parsed_number(cell);
            const bool is_padded = cell.size() > 1 && cell[0] == '0' && cell[1] != '.';
            if (!value || !is_label(*value) || is_padded) {
                return labels_of_names(cells);
            }
            numbers.values.push_back(static_cast<int>(*value));
        }
        return numbers;
    }

private:
    void require_utf8(std::string_view text) const {
        try {
            if (std::filesystem::path(text).u32string().find(U'\0') == std::u32string::npos) {
                return;
            }
        } catch (const std::system_error&) { // NOLINT(*-empty-catch): refused below
        }
        throw io::FileError(path_,
                            "is not text in UTF-8. From a spreadsheet, save it as CSV UTF-8");
    }

    /// The one under which the first line has a heading for labels; else a comma in a .csv file.
    char separator_of(std::string_view text) const {
        for (const char separator : {',', ';', '\t'}) {
            const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
            if (line.find(separator) != std::string_view::npos &&
                std::ranges::count(line, '"') % 2 == 0) {
                const std::vector<Row> first = CsvParser(path_, line, separator).rows();
                if (!first.empty() && (std::ranges::any_of(first[0], is_label_heading) ||
                                       is_image_name(first[0][0]))) {
                    return separator;
                }
            }
        }
        return has_extension(path_, {".csv"}) ? ',' : '\n';
    }

    /// "label" itself, or else the only other usual heading.
    Row::const_iterator heading_among(const Row& row) const {
        const auto is_plain = [](const std::string& name) { return lower_case(name) == "label"; };
        if (std::ranges::count_if(row, is_plain) == 1) {
            return std::ranges::find_if(row, is_plain);
        }
        if (std::ranges::count_if(row, is_label_heading) > 1) {
            throw io::FileError(
                path_, "has several columns that could be the labels. Head one of them \"label\"");
        }
        return std::ranges::find_if(row, is_label_heading);
    }

    /// Returns the column of the labels.
    std::size_t take_heading(Index count) {
        if (rows_.empty()) {
            throw io::FileError(path_, "holds no labels");
        }
        const Row first = rows_.front();
        const bool is_table =
            std::ranges::any_of(rows_, [](const Row& row) { return row.size() > 1; });

        if (first.size() == 2 && is_image_name(first[0])) {
            return 1;
        }
        const auto heading = heading_among(first);
        // A lone first word that comes again is a label like the others.
        if (heading != first.end() &&
            (is_table || std::ssize(rows_) != count || std::ranges::count(rows_, first) == 1)) {
            rows_.erase(rows_.begin());
            first_row_ = 2;
            return heading - first.begin();
        }
        if (is_table) {
            throw io::FileError(path_, "has several columns, but none is headed \"label\"");
        }
        return 0;
    }

    /// The row of each sample: by the first column that names files, or else in order.
    std::vector<Index> rows_of(const std::vector<std::string>& names,
                               std::size_t label_column) const {
        for (std::size_t column = 0; !rows_.empty() && !names.empty() && column < rows_[0].size();
             ++column) {
            if (column == label_column) {
                continue;
            }
            const std::vector<Index> found = look_up(names, column);
            const auto missing = std::ranges::find(found, -1);
            if (missing == found.end()) {
                return found;
            }
            if (is_image_name(rows_[0][column]) ||
                2 * std::ranges::count(found, -1) < std::ssize(found)) {
                throw io::FileError(path_, "must have exactly one row for ",
                                    names[missing - found.begin()]);
            }
        }
        std::vector<Index> in_order(rows_.size());
        std::iota(in_order.begin(), in_order.end(), 0);
        return in_order;
    }

    /// By path, by that below its first folder, by file name, or by its stem; -1 if unclear.
    std::vector<Index> look_up(const std::vector<std::string>& names, std::size_t column) const {
        std::map<std::string, Index> places;
        for (Index row = 0; row < std::ssize(rows_); ++row) {
            std::string key = column < rows_[row].size() ? composed(rows_[row][column]) : "";
            std::ranges::replace(key, '\\', '/');
            if (!places.try_emplace(key, row).second) {
                places[key] = -1;
            }
        }
        std::vector<Index> found;
        std::vector<bool> is_taken(rows_.size());
        for (const std::string& stored : names) {
            const std::filesystem::path name = composed(stored);
            const std::filesystem::path within = name.native().substr(name.native().find('/') + 1);
            Index row = -1;
            for (const std::filesystem::path& key : {name.stem(), name.filename(), within, name}) {
                row = places.contains(key.string()) ? places[key.string()] : row;
            }
            found.push_back(row >= 0 && !is_taken[row] ? row : -1);
            if (row >= 0) {
                is_taken[row] = true;
            }
        }
        return found;
    }

    std::filesystem::path path_;
    std::vector<Row> rows_;
    Index first_row_ = 1;
};

} // namespace tubal::detail
