#pragma once

// An image in any of the formats. Link tubal::png and tubal::jpeg.

#include <tubal/io/jpeg.hpp>
#include <tubal/io/png.hpp>
#include <tubal/io/pnm.hpp>

#include <algorithm>
#include <string>

namespace tubal {
namespace detail {

inline std::string lower_case(std::string text) {
    std::ranges::transform(text, text.begin(), [](char c) {
        return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    });
    return text;
}

inline bool has_extension(const std::filesystem::path& path,
                          std::initializer_list<std::string_view> extensions) {
    return std::ranges::count(extensions, lower_case(path.extension().string())) > 0;
}

inline bool is_image_name(const std::filesystem::path& path) {
    return has_extension(path, {".png", ".jpg", ".jpeg", ".pgm", ".ppm", ".pnm"});
}

} // namespace detail

namespace io {

/// Goes by the file's first bytes, since downloaded images often have the wrong extension.
inline Array read_image(const std::filesystem::path& path) {
    const std::string bytes = detail::read_whole(path);
    if (bytes.starts_with("\x89PNG")) {
        return detail::PngDecoder(path, bytes).decode();
    }
    if (bytes.starts_with("\xFF\xD8")) {
        return detail::decode_jpeg(path, bytes);
    }
    if (bytes.starts_with('P')) {
        return detail::PnmParser(path, bytes).parse();
    }
    throw FileError(path, bytes.empty() ? "is empty" : "is not a PNG, JPEG, PGM or PPM image");
}

} // namespace io
} // namespace tubal
