#pragma once

#include <tubal/core/detail/build_name.hpp>

#include <algorithm>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>

namespace tubal::inline TUBAL_BUILD::detail {

inline std::string lower_case(std::string text) {
    std::ranges::transform(text, text.begin(), [](char c) {
        return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    });
    return text;
}

} // namespace tubal::inline TUBAL_BUILD::detail

namespace tubal::inline TUBAL_BUILD::io {

/// Whether the path has one of these extensions, ignoring case. Give each with its dot, in lower
/// case.
inline bool has_extension(const std::filesystem::path& path,
                          std::initializer_list<std::string_view> extensions) {
    return std::ranges::count(extensions, detail::lower_case(path.extension().string())) > 0;
}

/// Whether the extension is that of an image format that the library reads.
inline bool is_image_name(const std::filesystem::path& path) {
    return io::has_extension(path, {".png", ".jpg", ".jpeg", ".jfif", ".jpe", ".pgm", ".ppm",
                                    ".pnm", ".tif", ".tiff", ".gif", ".bmp"});
}

/// Whether the extension is .npy, .npz or .mat.
inline bool is_array_name(const std::filesystem::path& path) {
    return io::has_extension(path, {".npy", ".npz", ".mat"});
}

/// Whether the name ends in .nii or .nii.gz.
inline bool is_nifti_name(const std::filesystem::path& path) {
    return io::has_extension(io::has_extension(path, {".gz"}) ? path.stem() : path, {".nii"});
}

} // namespace tubal::inline TUBAL_BUILD::io

namespace tubal::inline TUBAL_BUILD::detail {

/// Of an image in a format that the library does not read.
inline bool is_other_image_name(const std::filesystem::path& path) {
    return io::has_extension(path, {".webp", ".heic", ".avif"});
}

inline bool is_table_name(const std::filesystem::path& path) {
    return io::has_extension(path, {".csv", ".tsv", ".txt", ".1d"});
}

/// Of what is kept beside images, and is sure not to be one.
inline bool is_note_name(const std::filesystem::path& path) {
    return path.filename().native().starts_with('.') ||
           io::has_extension(path, {".txt", ".md",   ".csv", ".tsv",  ".json",  ".xml", ".yaml",
                                    ".yml", ".html", ".pdf", ".xlsx", ".docx",  ".log", ".info",
                                    ".ini", ".db",   ".py",  ".pyc",  ".ipynb", ".m",   ".sh"});
}

} // namespace tubal::inline TUBAL_BUILD::detail
