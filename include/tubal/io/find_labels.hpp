#pragma once

// Which list or file holds the labels.

#include <tubal/io/array_file.hpp>
#include <tubal/io/label_text.hpp>

#include <set>
#include <string>
#include <utility>
#include <vector>

namespace tubal::detail {

/// Among the lists whose length suits(length), that with a usual name for labels, or else the only
/// one. A named one of another length comes last, for its caller to refuse.
template <class Suits>
io::Labels find_labels(const io::ArrayFile& file, Suits suits) {
    const auto lists = [&](auto condition) {
        return file.names_where([&](const std::string& name, const io::ArrayHeader& header) {
            const Index characters = header.is_text() ? std::max<Index>(header.shape.back(), 1) : 1;
            return long_axes(header) <= 1 &&
                   condition(name, header.bytes(file.path()) / header.element_bytes() / characters);
        });
    };
    const auto is_named = [](const std::string& name, Index /*length*/) {
        return name.empty() || is_label_heading(name);
    };
    std::vector<std::string> names = lists([&](const std::string& name, Index length) {
        return is_named(name, length) && suits(length);
    });
    if (names.empty()) { // text without repeats names the images, not their classes
        names = lists([&](const std::string& name, Index length) {
            return suits(length) && (!file.headers().at(name).is_text() ||
                                     std::ssize(io::labels_of(file.read(name)).names) < length);
        });
    }
    if (names.empty()) {
        names = lists(is_named);
    }
    if (names.size() != 1) {
        throw io::FileError(file.path(),
                            names.empty() ? "has no labels among "
                                          : "has several lists that could be the labels: ",
                            file.listed(names), ". Give --labels (.labels in C++)");
    }
    return io::labels_of(file.read(names.front()));
}

inline io::Labels read_label_file(const std::filesystem::path& path, Index count,
                                  const std::vector<std::string>& names) {
    if (has_extension(path, {".xlsx", ".xls", ".ods"})) {
        throw io::FileError(path, "is a workbook. Save its sheet as CSV UTF-8");
    }
    if (io::ArrayFile::format_of(path) == io::ArrayFile::Format::unknown) {
        return LabelText(path, read_whole(path)).labels(count, names);
    }
    const io::ArrayFile file(path);
    if (file.headers().size() == 1) {
        return io::labels_of(file.read(file.headers().begin()->first));
    }
    return find_labels(file, [&](Index length) { return length == count; });
}

/// The labels for the images of an array file: in that file, or in another.
class ArrayLabels {
public:
    /// `given` is the name of an array or of a file, or empty.
    ArrayLabels(const io::ArrayFile& file, std::filesystem::path given)
        : file_(&file), given_(std::move(given)),
          is_inside_(given_.empty() || file.headers().contains(given_.string())) {
        if (std::error_code error;
            !is_inside_ && !file.headers().contains("") && !exists(given_, error)) {
            throw io::FileError(given_, "is neither a file nor an array of ", file.path().string(),
                                ", which holds ", file.listed());
        }
    }

    const std::filesystem::path& source() const { return is_inside_ ? file_->path() : given_; }

    io::Labels read(Index count) const {
        if (given_.empty()) {
            return find_labels(*file_, [&](Index length) { return length == count; });
        }
        return is_inside_ ? io::labels_of(file_->read(given_.string()))
                          : read_label_file(given_, count, {});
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
                const std::vector<int> found = read(count).values;
                if (std::ssize(found) == count &&
                    (!is_stack || std::set(found.begin(), found.end()).size() < found.size())) {
                    return count;
                }
            } catch (const io::FileError&) { // NOLINT(*-empty-catch): reported later, if it matters
            }
        }
        return 0;
    }

private:
    const io::ArrayFile* file_;
    std::filesystem::path given_;
    bool is_inside_;
};

} // namespace tubal::detail
