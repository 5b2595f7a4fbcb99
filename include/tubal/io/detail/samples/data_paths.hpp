#pragma once

// Which files hold the images and the labels of a data set.

#include <tubal/core/detail/error.hpp>
#include <tubal/io/file_names.hpp>
#include <tubal/io/load_options.hpp>

#include <algorithm>
#include <array>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace tubal::inline TUBAL_BUILD::detail {

struct DataPaths {
    std::filesystem::path images;
    std::filesystem::path labels = {}; ///< if they have a file of their own
};

/// Unzipping on Windows turns the last hyphen but one of MNIST's names into a dot.
inline std::filesystem::path mnist_file(const std::filesystem::path& folder,
                                        const std::string& stem, const char* format) {
    for (const char* const suffix : {"", ".gz"}) {
        for (const char separator : {'-', '.'}) {
            if (auto path = folder / join(stem, separator, format, suffix); is_regular_file(path)) {
                return path;
            }
        }
    }
    return folder / join(stem, '-', format);
}

/// The usual names of the parts of a set. Of the held-out ones, the first that is there is taken.
inline constexpr std::array<std::string_view, 7> part_names{
    "train", "training", "test", "testing", "val", "valid", "validation"};

inline bool is_part_name(const std::string& name) {
    return std::ranges::count(part_names, lower_case(name)) > 0;
}

/// The subfolder for that part, in any case, or an empty path.
inline std::filesystem::path part_folder(const std::filesystem::path& folder, io::Split split) {
    const auto names = split == io::Split::train ? std::span(part_names).first(2)
                                                 : std::span(part_names).subspan(2);
    for (const std::string_view name : names) {
        std::error_code error;
        for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
            if (lower_case(entry.path().filename().string()) == name && entry.is_directory(error)) {
                return entry.path();
            }
        }
    }
    return {};
}

/// Knows MNIST's names, images.npy beside labels.npy, and train/ beside test/.
inline DataPaths find_data(const std::filesystem::path& path, io::Split split) {
    if (std::error_code error; !is_directory(path, error)) {
        const std::string name = path.filename().string();
        const std::size_t place = name.find("-images");
        const auto labels =
            mnist_file(path.parent_path(), name.substr(0, place) + "-labels", "idx1-ubyte");
        return {path, place != std::string::npos && name.contains("idx3") && exists(labels) ? labels
                                                                                            : ""};
    }
    const auto mnist = [&](const std::string& part) {
        return DataPaths{mnist_file(path, part + "-images", "idx3-ubyte"),
                         mnist_file(path, part + "-labels", "idx1-ubyte")};
    };
    if (exists(mnist("train").images) || exists(mnist("t10k").images)) {
        return mnist(split == io::Split::test ? "t10k" : "train");
    }
    if (exists(path / "images.npy")) {
        return {path / "images.npy", exists(path / "labels.npy") ? path / "labels.npy" : ""};
    }
    if (split != io::Split::none) {
        const auto train = part_folder(path, io::Split::train);
        if (const auto test = train.empty() ? train : part_folder(path, io::Split::test);
            !test.empty()) {
            return find_data(split == io::Split::test ? test : train, io::Split::none);
        }
    }
    return {path};
}

} // namespace tubal::inline TUBAL_BUILD::detail
