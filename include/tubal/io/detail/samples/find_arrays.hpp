#pragma once

// Which arrays of a file hold the images and the labels. One that cannot be read is a candidate
// like any other, and so is never passed over.

#include <tubal/io/array_file.hpp>
#include <tubal/io/detail/samples/data_paths.hpp>
#include <tubal/io/labels.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The only array that is more than a list, but for the one named `labels`.
inline std::string find_images(const io::ArrayFile& file, const std::string& labels = {}) {
    constexpr std::array usual{"images", "data", "x", "fea"};
    std::vector<std::string> names;
    for (const auto& [name, header] : file.headers()) {
        const bool is_alone = file.headers().size() + file.unreadable().size() == 1;
        if (is_alone ||
            (!header.is_text() && !is_list(header) && (labels.empty() || name != labels))) {
            names.push_back(name);
        }
    }
    if (names.size() != 1 || std::ranges::count(usual, lower_case(names[0])) == 0) {
        for (const auto& [name, array] : file.unreadable()) {
            if (!array.is_list && !io::is_label_heading(name)) {
                names.push_back(name);
            }
        }
    }
    if (names.empty() && file.has("indices") && file.has("format")) {
        throw io::FileError(file.path(), "holds a sparse matrix of SciPy's. Save its toarray()");
    }
    if (names.size() != 1) {
        throw io::FileError(file.path(), "holds ", file.listed(names),
                            names.empty() ? ", so no images"
                                          : ". Choose one with LoadOptions::array");
    }
    return names.front();
}

/// The word of a name such as y_test that tells its part of a set, or nothing.
inline std::string part_in(const std::string& name) {
    std::istringstream words(lower_case(name));
    for (std::string word; std::getline(words, word, '_');) {
        if (is_part_name(word)) {
            return word;
        }
    }
    return "";
}

inline bool may_be_about(std::optional<Index> length, Index count) {
    return !length || (2 * *length > count && *length < 2 * count);
}

/// Text without repeats names the images, not their classes.
inline bool names_the_images(const io::ArrayFile& file, const std::string& name) {
    if (!file.headers().contains(name) || !file.header(name).is_text()) {
        return false;
    }
    const Labels texts = io::labels_of(file.read(name));
    return texts.names().size() >= texts.size();
}

inline std::string only_labels(const io::ArrayFile& file, const std::vector<std::string>& named) {
    if (named.size() != 1) {
        throw io::FileError(file.path(),
                            named.empty() ? "has no labels among "
                                          : "has several arrays that could be the labels: ",
                            file.listed(named), ". Give LoadOptions::labels");
    }
    return named.front();
}

/// The array with a usual name for labels, or else the only list, among those with about `count`
/// entries: one with a few too many or too few is a mistake, for the caller to refuse. `images` is
/// the name of those in the same file.
inline std::string find_labels(const io::ArrayFile& file, Index count,
                               const std::optional<std::string>& images) {
    const std::string own_part = part_in(images.value_or(""));
    std::vector<std::string> named;
    std::vector<std::string> of_the_part;
    std::vector<std::string> others;
    std::vector<std::string> named_of_other_length;
    const auto sort_out = [&](const std::string& name, std::optional<Index> length) {
        const bool is_about = may_be_about(length, count);
        // Datasets often keep the names of the classes beside the labels.
        if (name == images || (lower_case(name) == "classes" && length != count)) {
            return;
        }
        if (const std::string part = part_in(name); !own_part.empty() && !part.empty()) {
            if (part == own_part && is_about) {
                of_the_part.push_back(name);
            }
        } else if (io::is_label_heading(name)) {
            (is_about ? named : named_of_other_length).push_back(name);
        } else if (is_about) {
            others.push_back(name);
        }
    };
    for (const auto& [name, header] : file.headers()) {
        if (is_list(header) || io::is_label_heading(name)) {
            sort_out(name, length_of(shape_of_entries(header)));
        }
    }
    for (const auto& [name, array] : file.unreadable()) {
        sort_out(name, io::is_label_heading(name) && lower_case(name) != "classes" ? std::nullopt
                                                                                   : array.length);
    }
    for (const auto* const found : {&of_the_part, &named, &named_of_other_length}) {
        if (!found->empty()) {
            return only_labels(file, *found);
        }
    }
    std::erase_if(others, [&](const std::string& name) { return names_the_images(file, name); });
    return only_labels(file, others);
}

} // namespace tubal::inline TUBAL_BUILD::detail
