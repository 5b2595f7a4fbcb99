#pragma once

// The labels of a set, from a file of their own or from beside the images.

#include <tubal/io/detail/samples/find_arrays.hpp>
#include <tubal/io/detail/samples/label_text.hpp>

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

struct FoundLabels {
    Labels labels;
    std::string array = {}; ///< its name, if it has one
};

inline FoundLabels read_label_array(const io::ArrayFile& file, const std::string& name) {
    const io::Array array = file.read(name);
    return {io::labels_of(array, name), name};
}

/// Text may come through a pipe.
inline FoundLabels read_label_file(const std::filesystem::path& path, Index count,
                                   const FileNames& files = {}, const std::string& heading = {}) {
    using Format = io::ArrayFile::Format;
    if (io::has_extension(path, {".xlsx", ".xls", ".ods"})) {
        throw io::FileError(path, "is a workbook. Save its sheet as CSV UTF-8");
    }
    if (is_pipe(path) || io::ArrayFile::format_of(path) == Format::unknown) {
        const std::string text = read_whole(path);
        if (io::ArrayFile::format_of_bytes(text) != Format::unknown) {
            require_no_pipe(path);
        }
        return {(heading.empty() ? LabelText(path, text, count)
                                 : LabelText(HeadedTable(path, text, heading), heading, count))
                    .labels(files)};
    }
    const io::ArrayFile file(path);
    return read_label_array(file, file.headers().size() == 1 && file.unreadable().empty()
                                      ? file.headers().begin()->first
                                      : find_labels(file, count, std::nullopt));
}

/// From a table of one row, with this name, beside each of the files.
inline Labels read_own_labels(const std::filesystem::path& folder,
                              const std::vector<std::string>& files, const std::string& name,
                              const std::string& heading) {
    std::vector<std::string> cells;
    const auto sibling_of = [&](std::size_t j) { return (folder / files[j]).parent_path() / name; };
    for (std::size_t j = 0; j < files.size(); ++j) {
        const HeadedTable table(sibling_of(j), read_whole(sibling_of(j)), heading);
        std::vector<Row> rows = table.rows();
        std::erase(rows, Row());
        if (rows.size() != 1 || means_no_label(cells.emplace_back(plain_text(
                                    HeadedTable::cell(rows[0], table.column(heading)))))) {
            throw io::FileError(
                table.path(), "must have one row under its headings, with a label under ", heading);
        }
    }
    if (const auto slip = unify_spellings(cells)) {
        throw io::FileError(sibling_of(slip->place), "alone has the label \"", cells[slip->place],
                            "\", where others have \"", slip->usual, "\". Spell them alike");
    }
    return labels_of_names(cells);
}

/// The labels for the images of an array file: in that file, or in another.
class ArrayLabels {
public:
    /// `given` is the name of an array or of a file, or empty.
    ArrayLabels(const io::ArrayFile& file, std::string images, std::filesystem::path given,
                std::string heading)
        : file_(&file), images_(std::move(images)), given_(std::move(given)),
          heading_(std::move(heading)), is_inside_(given_.empty() || file.has(given_.string())) {
        if (std::error_code error; !is_inside_ && !file.has("") && !exists(given_, error)) {
            throw io::FileError(given_, "is neither a file nor an array of ", file.path().string(),
                                ", which holds ", file.listed());
        }
    }

    const std::filesystem::path& source() const { return is_inside_ ? file_->path() : given_; }

    FoundLabels read(Index count) const {
        if (is_inside_) {
            return read_label_array(*file_, given_.empty() ? find_labels(*file_, count, images_)
                                                           : given_.string());
        }
        if (!piped_) {
            FoundLabels found = read_label_file(given_, count, {}, heading_);
            if (!is_pipe(given_)) {
                return found;
            }
            piped_ = std::move(found);
        }
        return *piped_;
    }

    /// Their number if it is an end of `shape`, which tells the axis that counts the images; or 0.
    /// A stack trusts only a list of its own file that has repeats: another file may be a wrong
    /// one, and another list an axis's coordinates.
    Index count_within(const std::vector<Index>& shape) const {
        const bool is_stack = shape.size() > 2;
        if (shape.size() < 2 || (is_stack && !is_inside_)) {
            return 0;
        }
        const bool is_last_usual = is_stack && file_->format() == io::ArrayFile::Format::mat;
        for (const bool is_last : {is_last_usual, !is_last_usual}) {
            const Index count = is_last ? shape.back() : shape.front();
            try {
                const Labels found = read(count).labels;
                if (std::ssize(found) == count &&
                    (!is_stack || std::set(found.begin(), found.end()).size() < found.size())) {
                    return count;
                }
            } catch (const io::FileError&) {
                if (is_pipe(given_)) { // there is no second try
                    throw;
                }
            }
        }
        return 0;
    }

private:
    const io::ArrayFile* file_;
    std::string images_;
    std::filesystem::path given_;
    std::string heading_;
    bool is_inside_;
    mutable std::optional<FoundLabels> piped_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
