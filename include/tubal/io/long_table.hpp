#pragma once

// A study with a row for each visit of each subject, as a tensor. Link tubal::io.

#include <tubal/algebra/tensor.hpp>
#include <tubal/io/detail/formats/whole_file.hpp>
#include <tubal/io/detail/samples/headed_table.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace tubal::inline TUBAL_BUILD {
namespace io {

/// The headings of the columns that are not features.
struct LongTableColumns {
    std::string subject;                   ///< the column that identifies the subject
    std::string time;                      ///< the column of the visit's time
    std::string group = {};                ///< the column of the subject's group; optional
    std::vector<std::string> ignored = {}; ///< columns to leave out
};

/// A longitudinal study as a tensor: the result of read_long_table().
struct LongTable {
    Tensor<> values; ///< features x subjects x times, so that a subject is a sample
    std::vector<std::string> features = {};     ///< the heading of each feature
    std::vector<std::string> subjects = {};     ///< their names, in natural order
    std::vector<std::string> groups = {};       ///< of each subject, if they have a column
    std::vector<double> times = {};             ///< ascending
    std::vector<std::string> text_columns = {}; ///< columns that were left out as not numeric
    /// The features that differ between subjects but are constant in time, such as an age.
    std::vector<std::string> fixed_features = {};
    std::vector<std::string> incomplete_subjects = {}; ///< the subjects who missed a visit
    Index missed_visits = 0;                           ///< how many whole visits were interpolated
    Index missing_values = 0;                          ///< how many empty cells were interpolated
};

} // namespace io

namespace detail {

class LongTableReader {
public:
    LongTableReader(const std::filesystem::path& path, std::string_view text,
                    const io::LongTableColumns& names)
        : table_(path, text, names.subject), number_(table_.rows()),
          subject_(table_.column(names.subject)), time_(table_.column(names.time)),
          taken_{subject_, time_} {
        if (subject_ == time_) {
            fail("cannot have its subjects and its times in one column");
        }
        for (const Row& row : table_.rows()) {
            // A spreadsheet may have units above its numbers and notes below, and pasted tables
            // repeat their headings.
            const bool has_units =
                rows_.empty() && std::ranges::none_of(row, [&](const std::string& x) {
                    return number_(x).has_value();
                });
            if (!has_units && row != table_.headings() &&
                std::ranges::count_if(row, [](const std::string& x) { return !x.empty(); }) > 1) {
                rows_.push_back(&row);
            }
        }
        find_places();
        if (!names.group.empty()) {
            read_groups(*taken_.insert(table_.column(names.group)).first);
        }
        for (const std::string& heading : names.ignored) {
            taken_.insert(table_.column(heading));
        }
        read_features();
        fill_gaps();
    }

    io::LongTable result;

private:
    template <class... Parts>
    [[noreturn]] void fail(const Parts&... cause) const {
        throw io::FileError(table_.path(), cause...);
    }

    Index line(Index r) const { return table_.first_row() + (rows_[r] - table_.rows().data()); }
    const std::string& cell(Index r, std::size_t column) const {
        return HeadedTable::cell(*rows_[r], column);
    }

    /// The cells of a column of names, spelt alike.
    std::vector<std::string> names_in(std::size_t column) const {
        std::vector<std::string> names;
        for (Index r = 0; r < std::ssize(rows_); ++r) {
            const std::string& name = names.emplace_back(plain_text(cell(r, column)));
            if (name.empty() ||
                (column == subject_ &&
                 (means_missing(name) || (name.starts_with('#') && name.ends_with('!'))))) {
                fail("row ", line(r), " has no ", table_.headings()[column]);
            }
        }
        if (const auto slip = unify_spellings(names)) {
            fail("row ", line(static_cast<Index>(slip->place)), " alone has \"", names[slip->place],
                 "\", where others have \"", slip->usual, "\". Spell them alike");
        }
        return names;
    }

    /// A number, or one with the same words about it in every row, as in "Day 3".
    std::vector<double> times_of_rows() const {
        const std::vector<std::string> texts = names_in(time_);
        const std::string& model = texts[0];
        const std::string before =
            number_(model)
                ? ""
                : model.substr(0, model.find_first_of(model.contains(" -") ? "-" : "0123456789"));
        const std::string after =
            number_(model) ? "" : model.substr(model.find_last_of("0123456789") + 1);
        std::vector<double> times;
        for (const std::string& text : texts) {
            const bool fits = text.size() > before.size() + after.size() &&
                              text.starts_with(before) && text.ends_with(after);
            const std::optional<double> time =
                fits ? number_(
                           text.substr(before.size(), text.size() - before.size() - after.size()))
                     : std::nullopt;
            if (!time) {
                fail("row ", line(std::ssize(times)), " has the time \"", text.substr(0, 40),
                     "\", but times must be numbers, such as the days since each subject's first "
                     "visit");
            }
            times.push_back(*time);
        }
        return times;
    }

    void find_places() {
        if (rows_.empty()) {
            fail("has no rows under its headings");
        }
        const std::vector<double> times = times_of_rows();
        const std::set<double> distinct(times.begin(), times.end());
        result.times.assign(distinct.begin(), distinct.end());
        const Labels subjects = labels_of_names(names_in(subject_));
        std::map<int, Index> places;
        for (const auto& [label, name] : subjects.names()) {
            places[label] = std::ssize(result.subjects);
            result.subjects.push_back(name);
        }
        std::map<std::pair<Index, Index>, Index> seen;
        for (Index r = 0; r < std::ssize(rows_); ++r) {
            places_.emplace_back(places[subjects[r]],
                                 std::ranges::lower_bound(result.times, times[r]) -
                                     result.times.begin());
            if (const auto [first, is_new] = seen.emplace(places_.back(), r); !is_new) {
                fail("rows ", line(first->second), " and ", line(r), " are both of subject ",
                     cell(r, subject_), " at time ", times[r], ", but a visit must have one row");
            }
        }
        std::vector<std::size_t> counts(result.subjects.size());
        for (const auto& [subject, time] : places_) {
            ++counts[subject];
        }
        for (std::size_t j = 0; j < counts.size(); ++j) {
            if (counts[j] < result.times.size()) {
                result.incomplete_subjects.push_back(result.subjects[j]);
            }
        }
        const Index visits = std::ssize(result.subjects) * std::ssize(result.times);
        result.missed_visits = visits - std::ssize(rows_);
        if (result.missed_visits > 3 * std::ssize(rows_)) {
            fail("has ", rows_.size(), " rows for ", result.subjects.size(), " subjects at ",
                 result.times.size(),
                 " times, so most visits would be made up. Round the times to those of a common "
                 "schedule");
        }
    }

    void read_groups(std::size_t column) {
        result.groups.resize(result.subjects.size());
        const std::vector<std::string> groups = names_in(column);
        for (Index r = 0; r < std::ssize(rows_); ++r) {
            std::string& group = result.groups[places_[r].first];
            if (!group.empty() && group != groups[r]) {
                fail("row ", line(r), " puts subject ", cell(r, subject_), " in the group ",
                     groups[r], ", but an earlier row in ", group);
            }
            group = groups[r];
        }
    }

    /// NaN where a cell is empty. Nothing for a column that is mostly text, or empty.
    std::vector<double> numbers_in(std::size_t column) const {
        std::vector<double> values;
        std::vector<Index> odd;
        Index found = 0;
        for (Index r = 0; r < std::ssize(rows_); ++r) {
            const std::optional<double> value = number_(cell(r, column));
            values.push_back(value.value_or(NAN));
            found += value ? 1 : 0;
            if (!value && !means_missing(cell(r, column))) {
                odd.push_back(r);
            }
        }
        const auto has_unit = [&](Index r) { // such as 5% or $5
            const std::string& text = cell(r, column);
            const std::size_t first = text.find_first_of("0123456789");
            return first != std::string::npos &&
                   text.find_first_of("%$()\xA3\xAC") != std::string::npos &&
                   number_(text.substr(first, text.find_last_of("0123456789") + 1 - first));
        };
        if (!odd.empty() && (found >= std::ssize(odd) || std::ranges::all_of(odd, has_unit))) {
            fail("row ", line(odd[0]), " has \"", cell(odd[0], column).substr(0, 40), "\" under ",
                 table_.headings()[column], ", but must have a plain number or nothing");
        }
        return odd.empty() && found > 0 ? values : std::vector<double>();
    }

    void read_features() {
        number_.require_clear(table_.path());
        const Row& headings = table_.headings();
        for (Index r = 0; r < std::ssize(rows_); ++r) {
            if (rows_[r]->size() > headings.size()) {
                fail("row ", line(r), " has ", rows_[r]->size(), " cells, but there are ",
                     headings.size(), " headings");
            }
        }
        std::vector<std::vector<double>> columns;
        for (std::size_t column = 0; column < headings.size(); ++column) {
            // pandas and R write the rows' numbers under no heading.
            if (!taken_.contains(column) && !headings[column].empty() &&
                !headings[column].starts_with("Unnamed: ")) {
                std::vector<double> values = numbers_in(column);
                (values.empty() ? result.text_columns : result.features)
                    .push_back(headings[column]);
                if (!values.empty()) {
                    columns.push_back(std::move(values));
                }
            }
        }
        if (columns.empty()) {
            fail("has no column of numbers beside its subjects and times");
        }
        result.values = Tensor<>::constant(std::ssize(columns), std::ssize(result.subjects),
                                           std::ssize(result.times), NAN);
        for (Index i = 0; i < std::ssize(columns); ++i) {
            for (Index r = 0; r < std::ssize(rows_); ++r) {
                result.values(i, places_[r].first, places_[r].second) = columns[i][r];
                result.missing_values += std::isnan(columns[i][r]) ? 1 : 0;
            }
        }
    }

    /// Linearly in time between a subject's own visits, and level before the first and after the
    /// last. Returns whether the course is level throughout.
    bool fill_course(Index i, Index j) {
        auto course = result.values.tube(i, j);
        const std::vector<double>& t = result.times;
        Index last = -1;
        for (Index k = 0; k < course.size(); ++k) {
            if (std::isnan(course[k])) {
                continue;
            }
            for (Index gap = last + 1; gap < k; ++gap) {
                course[gap] = last < 0 ? course[k]
                                       : std::lerp(course[last], course[k],
                                                   (t[gap] - t[last]) / (t[k] - t[last]));
            }
            last = k;
        }
        if (last < 0) {
            fail("has no value of ", result.features[i], " for subject ", result.subjects[j],
                 " at any time. Leave out the one or the other");
        }
        std::fill(course.begin() + last, course.end(), double{course[last]});
        return std::ranges::count(course, course[0]) == course.size();
    }

    void fill_gaps() {
        for (Index i = 0; i < result.values.rows(); ++i) {
            bool is_level = result.times.size() > 1;
            bool differs = false;
            for (Index j = 0; j < result.values.cols(); ++j) {
                is_level = fill_course(i, j) && is_level;
                differs = differs || result.values(i, j, 0) != result.values(i, 0, 0);
            }
            if (is_level && differs) {
                result.fixed_features.push_back(result.features[i]);
            }
        }
    }

    HeadedTable table_;
    TableNumbers number_;
    std::size_t subject_;
    std::size_t time_;
    std::set<std::size_t> taken_; ///< the columns that are no features
    std::vector<const Row*> rows_;
    std::vector<std::pair<Index, Index>> places_; ///< each row's subject and time
};

} // namespace detail

namespace io {

/// Reads a table that has a row for each visit of each subject. Every numeric column that `columns`
/// does not name is a feature. A missed visit or an empty cell is interpolated in time. Throws
/// FileError, naming the row, for a repeated visit, a subject in two groups, and text among
/// numbers.
inline LongTable read_long_table(const std::filesystem::path& path,
                                 const LongTableColumns& columns) {
    return detail::LongTableReader(path, detail::read_whole(path), columns).result;
}

} // namespace io
} // namespace tubal::inline TUBAL_BUILD
