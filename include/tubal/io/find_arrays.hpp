#pragma once

// Which array of a file holds the images, and which the labels.

#include <tubal/io/array_file.hpp>
#include <tubal/io/label_text.hpp>

#include <string>
#include <vector>

namespace tubal::detail {

/// The array that is asked for, or else the only one, or the only one that is more than a list.
inline std::string find_array(const io::ArrayFile& file, const std::string& wanted) {
    if (!wanted.empty()) {
        if (!file.headers().contains(wanted)) {
            throw io::FileError(file.path(), "has no array named ", wanted, ". It holds ",
                                file.listed());
        }
        return wanted;
    }
    const std::vector<std::string> names =
        file.names_where([&](const auto& /*name*/, const io::ArrayHeader& header) {
            return file.headers().size() == 1 || (!header.is_text() && long_axes(header) > 1);
        });
    if (names.size() != 1) {
        throw io::FileError(file.path(), "holds ", file.listed(names),
                            names.empty() ? ", so no images. Structs and cells are not searched"
                                          : ". Choose one with --array (.array in C++)");
    }
    return names.front();
}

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
            return suits(length) && !(file.headers().at(name).is_text() &&
                                      std::ssize(io::labels_of(file.read(name)).names) == length);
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

} // namespace tubal::detail
