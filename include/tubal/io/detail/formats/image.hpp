#pragma once

// What the image formats share. An image is an Array of height x width x channels, with 1 channel
// or 3, from 0 to 255: bytes if the file's own scale is that, and otherwise floats, which keep all
// of 16 bits.

#include <tubal/io/array.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace tubal::inline TUBAL_BUILD::detail {

/// `own_scale` leaves values of over 8 bits as they are. So does `map`, to which what is
/// transparent is 0, and a palette that begins with no colour gives its indices.
enum class Reading : std::uint8_t { picture, own_scale, map };

inline void require_sane_image(const std::filesystem::path& path, Index height, Index width) {
    constexpr Index most_pixels = Index{1} << 28;
    if (height > most_pixels / std::max<Index>(width, 1)) {
        throw io::FileError(path, "declares ", height, " x ", width, " pixels, but the limit is ",
                            most_pixels);
    }
}

/// For formats in which a few bytes can declare any number of blank pixels.
inline void require_enough_bytes(const std::filesystem::path& path, Index pixels, Index bytes,
                                 Index most_per_byte) {
    if (pixels > std::max(Index{1} << 20, bytes * most_per_byte)) {
        throw io::FileError(path, "is cut short or corrupt: its ", bytes, " bytes are too few for ",
                            pixels, " pixels");
    }
}

inline float on_byte_scale(Index value, Index white) {
    return static_cast<float>(static_cast<double>(value * 255) / static_cast<double>(white));
}

/// The same for a dense image of 16 bits.
inline io::Array on_byte_scale(const io::Array& image, bool inverts = false) {
    const auto* const stored = static_cast<const std::uint16_t*>(image.data());
    return io::Array::made<float>(image.source(), image.shape(), [&](float* out) {
        std::transform(stored, stored + image.size(), out, [&](Index value) {
            return on_byte_scale(inverts ? 65535 - value : value, 65535);
        });
    });
}

/// An image whose second or fourth channel is its opacity, from 0 to `opaque`, laid over `white`.
/// If all that shows of it is white, it is laid over black instead.
inline io::Array over_white(const io::Array& image, double opaque, double white) {
    const io::Array dense = image.dense();
    const Index colours = image.shape()[2] - 1;
    return dense.visit([&]<class T>(const T* in) {
        bool shows = false;
        bool is_all_white = true;
        for (Index i = 0; is_all_white && i < dense.size(); i += colours + 1) {
            shows = shows || in[i + colours] > 0;
            is_all_white = in[i + colours] == 0 ||
                           std::all_of(in + i, in + i + colours,
                                       [&](T ink) { return static_cast<double>(ink) == white; });
        }
        const double ground = shows && is_all_white ? 0 : white;
        return io::Array::made<T>(
            image.source(), {image.shape()[0], image.shape()[1], colours}, [&](T* out) {
                for (const T* const end = in + dense.size(); in != end; in += colours + 1) {
                    if (static_cast<double>(in[colours]) == opaque) {
                        out = std::copy_n(in, colours, out);
                        continue;
                    }
                    const double share = static_cast<double>(in[colours]) / opaque;
                    out = std::transform(in, in + colours, out, [&](T ink) {
                        return static_cast<T>((share * static_cast<double>(ink)) +
                                              ((1 - share) * ground) + (Real<T> ? 0 : 0.5));
                    });
                }
            });
    });
}

/// A height x width array, with or without channels, rounded to the type that a writer takes.
template <class T = std::uint8_t>
io::Array rounded_image(const std::filesystem::path& path, const io::Array& image) {
    std::vector<Index> shape = image.shape();
    if (shape.size() == 2) {
        shape.push_back(1);
    }
    if (shape.size() != 3 || (shape[2] != 1 && shape[2] != 3) || image.size() == 0) {
        throw io::FileError(path, "cannot be written: ", io::shape_text(image.shape()),
                            " is not height x width, with 1 or 3 channels");
    }
    require_sane_image(path, shape[0], shape[1]);
    return io::Array::made<T>(path, shape, [&](T* out) {
        for (const double value : image.values()) {
            if (std::isnan(value)) {
                throw io::FileError(path, "cannot be written: a pixel is NaN");
            }
            *out++ = static_cast<T>(
                std::lround(std::clamp<double>(value, 0, std::numeric_limits<T>::max())));
        }
    });
}

} // namespace tubal::inline TUBAL_BUILD::detail
