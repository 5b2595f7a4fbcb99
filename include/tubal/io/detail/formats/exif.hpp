#pragma once

// Cameras store the sensor's rows, and a tag that says which way is up. Needs libexif.

#include <tubal/io/array.hpp>

#include <libexif/exif-data.h>

#include <memory>
#include <span>

namespace tubal::inline TUBAL_BUILD::detail {

/// From an APP1 segment: 1 to 8 by the EXIF standard, in which 1 is upright; or 0 if it has none.
inline int exif_orientation(std::span<const unsigned char> segment) {
    const std::unique_ptr<ExifData, void (*)(ExifData*)> data(
        exif_data_new_from_data(segment.data(), static_cast<unsigned>(segment.size())),
        exif_data_unref);
    const ExifEntry* const entry =
        data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
    return entry != nullptr && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2
               ? exif_get_short(entry->data, exif_data_get_byte_order(data.get()))
               : 0;
}

inline io::Array upright(const io::Array& image, int orientation) {
    if (orientation < 2 || orientation > 8) {
        return image;
    }
    std::vector<Index> shape = image.shape();
    std::vector<Index> strides = image.strides();
    if (orientation > 4) {
        std::swap(shape[0], shape[1]);
        std::swap(strides[0], strides[1]);
    }
    const int turn = (orientation - 1) % 4; // as it is, mirrored, turned over, upside down
    Index offset = 0;
    for (const Index axis : {0, 1}) {
        if (axis == 0 ? turn >= 2 : turn == 1 || turn == 2) {
            offset += (shape[axis] - 1) * strides[axis];
            strides[axis] = -strides[axis];
        }
    }
    return image.arranged(shape, strides, offset).dense();
}

} // namespace tubal::inline TUBAL_BUILD::detail
