#pragma once

#include <tubal/core/detail/lifetime.hpp>
#include <tubal/io/detail/samples/table_numbers.hpp>

#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// A table that is known by one of its headings, whatever its separator and whatever stands above
/// it.
class HeadedTable {
public:
    HeadedTable(std::filesystem::path path, std::string_view text, const std::string& heading)
        : path_(std::move(path)) {
        text = table_text(path_, text);
        std::size_t start = 0;
        char separator = ',';
        Row widest;
        std::size_t offset = 0;
        for (Index above = 0; offset < text.size() && above <= 20; ++above) {
            const std::size_t end = std::min(text.find_first_of("\r\n", offset), text.size());
            for (const char tried : {',', ';', '\t', '|'}) {
                const Row cells = cells_of(text.substr(offset, end - offset), tried);
                widest = cells.size() > widest.size() ? cells : widest;
                if (cells.size() > headings_.size() && !places_in(cells, heading).empty()) {
                    headings_ = cells;
                    std::tie(start, separator, first_row_) = std::tuple(offset, tried, above + 2);
                }
            }
            if (headings_.size() > 2) {
                break;
            }
            offset = end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
        }
        if (headings_.empty()) {
            refuse_heading(heading, widest);
        }
        rows_ = CsvParser(path_, text.substr(start), separator).rows();
        rows_.erase(rows_.begin());
        // R's write.table leaves the names of its rows, which differ, without a heading.
        std::set<std::string> names;
        const auto is_named = [&](const Row& row) {
            return row.empty() ||
                   (row.size() == headings_.size() + 1 && names.insert(row[0]).second);
        };
        if (text.substr(start).starts_with('"') && std::ranges::all_of(rows_, is_named)) {
            headings_.emplace(headings_.begin());
        }
    }

    const std::filesystem::path& path() const { return path_; }
    const Row& headings() const { return headings_; }

    /// Those under the headings, of which the first has this number in the file.
    const std::vector<Row>& rows() const { return rows_; }
    Index first_row() const { return first_row_; }

    /// In any case of letters, unless one is spelt just so.
    std::size_t column(const std::string& heading) const {
        const std::vector<std::size_t> found = places_in(headings_, heading);
        if (found.empty()) {
            refuse_heading(heading, headings_);
        }
        if (found.size() > 1) {
            throw io::FileError(path_, "has several columns headed \"", heading,
                                "\". Rename all but one");
        }
        return found[0];
    }

    static const std::string& cell(const Row& row, std::size_t column) {
        return column < row.size() ? row[column] : per_process<const std::string>();
    }

private:
    Row cells_of(std::string_view line, char separator) const {
        std::vector<Row> rows;
        try {
            rows = CsvParser(path_, line, separator).rows();
        } catch (const io::FileError&) { // NOLINT(*-empty-catch): a title may have a lone quote
        }
        return rows.empty() ? Row() : rows[0];
    }

    static std::vector<std::size_t> places_in(const Row& cells, const std::string& heading) {
        std::vector<std::size_t> exact;
        std::vector<std::size_t> alike;
        const std::string wanted = plain_text(heading);
        for (std::size_t i = 0; i < cells.size(); ++i) {
            if (const std::string text = plain_text(cells[i]);
                lower_case(text) == lower_case(wanted)) {
                (text == wanted ? exact : alike).push_back(i);
            }
        }
        return exact.empty() ? alike : exact;
    }

    [[noreturn]] void refuse_heading(const std::string& heading, const Row& cells) const {
        std::string some;
        for (std::size_t i = 0; i < std::min<std::size_t>(cells.size(), 8); ++i) {
            some += (i == 0 ? ". It has " : ", ") + cells[i].substr(0, 40);
        }
        throw io::FileError(path_, "has no column headed \"", heading, '"', some,
                            cells.size() > 8 ? ", ..." : "");
    }

    std::filesystem::path path_;
    Row headings_;
    std::vector<Row> rows_;
    Index first_row_ = 2;
};

} // namespace tubal::inline TUBAL_BUILD::detail
