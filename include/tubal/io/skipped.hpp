#pragma once

#include <tubal/core/types.hpp>

#include <string>
#include <vector>

namespace tubal::inline TUBAL_BUILD::io {

/// The files of a folder that gave no image, by cause.
struct Skipped {
    std::vector<std::string> other_size; ///< images of another size, under OtherSize::skip
    /// Images in WebP, HEIC or AVIF, which tubal does not read.
    std::vector<std::string> other_format;
    std::vector<std::string> not_images; ///< all other files, including hidden ones

    /// The number of files in all three lists.
    std::size_t size() const { return other_size.size() + other_format.size() + not_images.size(); }
};

} // namespace tubal::inline TUBAL_BUILD::io
