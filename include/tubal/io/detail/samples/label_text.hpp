#pragma once

// Labels from text: one on each line, or a column of a table.

#include <tubal/io/detail/samples/headed_table.hpp>
#include <tubal/io/detail/samples/label_table.hpp>
#include <tubal/io/detail/samples/same_names.hpp>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <string>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The files of a folder, by which a table may list its labels.
struct FileNames {
    std::vector<std::string> images;
    std::vector<std::string> unread; ///< which may be images in another format
    bool are_tables = false; ///< one for each subject, whose name is its folder's or begins its own
};

class LabelText {
public:
    /// For `count` samples.
    LabelText(std::filesystem::path path, std::string_view text, Index count)
        : path_(std::move(path)), count_(count) {
        text = table_text(path_, text);
        const TableStart start = find_table(path_, text, count);
        first_row_ += start.lines_above;
        rows_ = CsvParser(path_, text.substr(start.offset), start.separator).rows();
    }

    /// From the column under this heading.
    LabelText(const HeadedTable& table, const std::string& heading, Index count)
        : path_(table.path()), count_(count), rows_(table.rows()), first_row_(table.first_row()),
          column_(table.column(heading)), has_heading_(true) {}

    /// Files are looked up if a column lists them.
    Labels labels(const FileNames& files) && {
        const std::size_t column = column_ ? *column_ : take_heading();
        std::vector<std::string> cells;
        const std::vector<Index> rows = rows_of(files, column);
        for (const Index row : rows) {
            const std::string text = cell(row, column);
            if (text.empty() || ((column_ || files.are_tables) && means_no_label(text))) {
                throw io::FileError(path_, "row ", row + first_row_, " has no label",
                                    text.empty() ? "" : ", but only ", text);
            }
            cells.push_back(text);
        }
        if (const auto slip = unify_spellings(cells)) {
            throw io::FileError(path_, "row ", rows[slip->place] + first_row_,
                                " alone has the label \"", cells[slip->place],
                                "\", where others have \"", slip->usual, "\". Spell them alike");
        }
        if (!std::ranges::all_of(cells, is_number)) {
            require_one_column(cells);
            return labels_of_names(cells);
        }
        Labels numbers;
        for (const std::string& text : cells) {
            numbers.push_back(static_cast<int>(parsed_number(text).value_or(0)));
        }
        return numbers;
    }

private:
    /// "007" is a name.
    static bool is_number(const std::string& text) {
        const std::optional<double> value = parsed_number(text);
        return value && is_label(*value) &&
               (!text.starts_with('0') || text.find_first_of("0123456789", 1) != 1);
    }

    std::string cell(Index row, std::size_t column) const {
        return column < rows_[row].size() ? rows_[row][column] : "";
    }

    /// Whole lines of a table with no heading would each be a class of their own.
    void require_one_column(const std::vector<std::string>& cells) const {
        const auto is_row = [](const std::string& text) {
            return text.find_first_of(",;\t|") != std::string::npos;
        };
        if (!has_heading_ && cells.size() > 2 && std::ranges::all_of(cells, is_row) &&
            std::set(cells.begin(), cells.end()).size() == cells.size()) {
            refuse_columns(path_);
        }
    }

    /// "label" itself, or else the only other usual heading.
    Row::const_iterator heading_among(const Row& row) const {
        if (std::ranges::count_if(row, is_plain_heading) == 1) {
            return std::ranges::find_if(row, is_plain_heading);
        }
        if (std::ranges::count_if(row, io::is_label_heading) > 1) {
            throw io::FileError(
                path_, "has several columns that could be the labels. Head one of them \"label\"");
        }
        return std::ranges::find_if(row, io::is_label_heading);
    }

    void drop_rows(Index count) {
        rows_.erase(rows_.begin(), rows_.begin() + count);
        first_row_ += count;
    }

    /// Returns the column of the labels.
    std::size_t take_heading() {
        const auto is_filled = [](const Row& row) { return !row.empty(); };
        if (rows_.empty()) {
            throw io::FileError(path_, "holds no labels");
        }
        if (std::ranges::count_if(rows_, is_filled) >= count_) {
            drop_rows(std::ranges::find_if(rows_, is_filled) - rows_.begin());
        }
        const Row first = rows_.front();
        if (first.size() == 2 && io::is_image_name(first[0])) {
            has_heading_ = true;
            return 1;
        }
        const bool is_table =
            std::ranges::any_of(rows_, [](const Row& row) { return row.size() > 1; });
        const auto heading = heading_among(first);
        const std::size_t column = heading - first.begin();
        // A lone first word that comes again is a label like the others.
        has_heading_ = heading != first.end() && (is_table || std::ssize(rows_) != count_ ||
                                                  std::ranges::count(rows_, first) == 1);
        if (has_heading_) {
            drop_rows(1);
            return column;
        }
        if (is_table) {
            refuse_columns(path_);
        }
        // A word above numbers is their heading, whatever it says. Without repeats they are ids.
        const auto is_no_word = [](const Row& row) { return row.empty() || parsed_number(row[0]); };
        if (rows_.size() > 2 && !is_no_word(first) &&
            std::all_of(rows_.begin() + 1, rows_.end(), is_no_word)) {
            if (std::set(rows_.begin(), rows_.end()).size() == rows_.size()) {
                throw io::FileError(path_, "is headed ", first[0],
                                    " and has no number twice. If these are "
                                    "the labels, head them \"label\"");
            }
            drop_rows(1);
        }
        return 0;
    }

    /// The row of each sample: by the first column that names files, or else in order. Empty rows
    /// are passed over if that leaves one for each sample.
    std::vector<Index> rows_of(const FileNames& files, std::size_t label_column) const {
        std::vector<Index> all(rows_.size());
        std::ranges::iota(all, 0);
        std::vector<Index> filled = all;
        std::erase_if(filled, [&](Index row) { return rows_[row].empty(); });
        for (std::size_t column = 0;
             !filled.empty() && !files.images.empty() && column < rows_[filled[0]].size();
             ++column) {
            if (column == label_column) {
                continue;
            }
            const std::vector<Index> found = look_up(files.images, column, files.are_tables);
            const auto missing = std::ranges::find(found, -1);
            if (missing == found.end()) {
                require_no_lost_label(files.unread, found, column, label_column);
                return found;
            }
            if (io::is_image_name(cell(filled[0], column)) ||
                2 * std::ranges::count(found, -1) < std::ssize(found)) {
                throw io::FileError(path_, "must have exactly one row for ",
                                    files.images[missing - found.begin()]);
            }
        }
        if (files.are_tables &&
            std::ranges::any_of(rows_, [](const Row& row) { return row.size() > 1; })) {
            throw io::FileError(
                path_,
                "has no column that names the subjects as their files or folders do, such as ",
                files.images[0],
                ". If a subject has several tables, choose by name with LoadOptions::array");
        }
        return std::ssize(filled) == count_ || count_ == 0 ? filled : all;
    }

    void require_no_lost_label(const std::vector<std::string>& unread,
                               const std::vector<Index>& rows, std::size_t name_column,
                               std::size_t label_column) const {
        std::set<std::string> present;
        for (const Index row : rows) {
            present.insert(cell(row, label_column));
        }
        const std::vector<Index> others = look_up(unread, name_column);
        for (std::size_t j = 0; j < unread.size(); ++j) {
            if (others[j] >= 0 && !present.contains(cell(others[j], label_column))) {
                refuse_lost_label(unread[j]);
            }
        }
    }

    /// Spreadsheets drop the zeros before a subject's number.
    static std::string unpadded(const std::string& id) {
        return id.empty() || id.find_first_not_of("0123456789") != std::string::npos
                   ? id
                   : id.substr(std::min(id.find_first_not_of('0'), id.size() - 1));
    }

    /// What a table may call a file, from the vaguest on. A subject is a folder, or the start of a
    /// name up to an underscore.
    static std::vector<std::string> keys_of(const std::filesystem::path& name, bool by_subject) {
        const std::string stem = name.stem();
        std::vector<std::string> keys;
        if (by_subject) {
            keys.push_back(unpadded(name.parent_path().filename()));
            for (std::size_t end = 0; end != std::string::npos;) {
                end = stem.find('_', end + 1);
                keys.push_back(unpadded(stem.substr(0, end)));
            }
        }
        keys.insert(keys.end(), {stem, name.filename(),
                                 name.native().substr(name.native().find('/') + 1), name});
        return keys;
    }

    /// The row of each file; -1 if unclear.
    std::vector<Index> look_up(const std::vector<std::string>& names, std::size_t column,
                               bool by_subject = false) const {
        std::map<std::string, Index> places;
        for (Index row = 0; row < std::ssize(rows_); ++row) {
            std::string key =
                by_subject ? unpadded(composed(cell(row, column))) : composed(cell(row, column));
            std::ranges::replace(key, '\\', '/');
            if (!places.try_emplace(key, row).second) {
                places[key] = -1;
            }
        }
        std::vector<Index> found;
        std::vector<bool> is_taken(rows_.size());
        for (const std::string& stored : names) {
            Index row = -1;
            for (const std::string& key : keys_of(composed(stored), by_subject)) {
                row = !key.empty() && places.contains(key) ? places[key] : row;
            }
            found.push_back(row >= 0 && !is_taken[row] ? row : -1);
            if (row >= 0) {
                is_taken[row] = true;
            }
        }
        return found;
    }

    std::filesystem::path path_;
    Index count_;
    std::vector<Row> rows_;
    Index first_row_ = 1;
    std::optional<std::size_t> column_;
    bool has_heading_ = false; ///< or begins with a file's name
};

} // namespace tubal::inline TUBAL_BUILD::detail
