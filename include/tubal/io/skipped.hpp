#pragma once

#include <tubal/core/types.hpp>

#include <string>
#include <vector>

namespace tubal::inline TUBAL_BUILD::io {

/// The files of a folder that gave no image, by cause.
struct Skipped {
    std::vector<std::string> other_size;
    std::vector<std::string> other_format; ///< TIFF, BMP, GIF, WebP, HEIC and AVIF
    std::vector<std::string> not_images;   ///< and hidden files

    std::size_t size() const { return other_size.size() + other_format.size() + not_images.size(); }
};

} // namespace tubal::inline TUBAL_BUILD::io
