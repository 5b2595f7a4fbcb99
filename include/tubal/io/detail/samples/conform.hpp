#pragma once

// Bringing images to one size and one number of channels.

#include <tubal/io/detail/formats/image.hpp>
#include <tubal/io/file_names.hpp>
#include <tubal/io/load_options.hpp>
#include <tubal/kernel/vectors/arithmetic.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// What every image of a set has.
struct ImageForm {
    io::ImageSize size;
    Index channels;

    Index values() const { return size.height * size.width * channels; }
};

/// Changes the length of the middle axis of outer x from x inner values, with a triangle filter
/// that widens when shrinking, so that every pixel counts.
inline std::vector<double> resampled(const std::vector<double>& values, Index from, Index to,
                                     Index inner) {
    const Index outer = std::ssize(values) / (from * inner);
    const double step = static_cast<double>(from) / static_cast<double>(to);
    const double reach = std::max(step, 1.0);
    std::vector<double> result(outer * to * inner);
    for (Index i = 0; i < to; ++i) {
        const double centre = ((static_cast<double>(i) + 0.5) * step) - 0.5;
        const Index first = std::max<Index>(0, std::lround(std::ceil(centre - reach)));
        std::vector<double> weights;
        for (Index k = first; k < from && static_cast<double>(k) < centre + reach; ++k) {
            weights.push_back(1 - (std::abs(static_cast<double>(k) - centre) / reach));
        }
        const double total = std::reduce(weights.begin(), weights.end());
        for (Index o = 0; o < outer; ++o) {
            for (Index k = 0; k < std::ssize(weights); ++k) {
                add_multiple(&result[((o * to) + i) * inner],
                             &values[((o * from) + first + k) * inner], inner, weights[k] / total);
            }
        }
    }
    return result;
}

/// An array does not say what its second or fourth channel is, nor what white is. That channel is
/// dropped if it is constant. It is opacity if it alone holds the picture, or if it is mostly clear
/// or opaque. White is the first of 1, 255 and 65535 that bounds the values.
inline io::Array without_transparency(const io::Array& image) {
    const std::vector<Index>& n = image.shape();
    if (n[2] % 2 != 0) {
        return image;
    }
    io::Array colours = image.arranged({n[0], n[1], n[2] - 1}, image.strides());
    const std::vector<double> last =
        image.arranged({n[0], n[1], 1}, image.strides(), (n[2] - 1) * image.strides()[2]).values();
    const std::vector<double> ink = colours.values();
    const Extent opacity = extent_of(last.data(), std::ssize(last));
    const bool is_one_ink = std::equal(ink.begin() + n[2] - 1, ink.end(), ink.begin());
    if (opacity.width() == 0 && !is_one_ink) {
        return colours;
    }
    const auto white_for = [&](double highest) {
        constexpr std::array whites{1.0, 255.0, 65535.0};
        return io::bytes_of(image.header().type) == 1
                   ? 255
                   : *std::lower_bound(whites.begin(), whites.end() - 1, highest);
    };
    const double opaque = white_for(opacity.highest);
    const bool is_sharp =
        opacity.highest == opaque &&
        2 * (std::ranges::count(last, 0) + std::ranges::count(last, opaque)) >= std::ssize(last);
    if (opacity.lowest < 0 || opacity.highest > opaque || (!is_one_ink && !is_sharp)) {
        throw io::FileError(image.source(), "has ", n[2], " channels, but the last, from ", opacity,
                            ", is not opacity. Images must be grey or RGB");
    }
    return over_white(image, opaque, white_for(std::max(opacity.highest, std::ranges::max(ink))));
}

/// Writes an image of height x width x 1 or 3 channels as grey, by the weights of ITU-R BT.601, or
/// as RGB.
template <class To>
void write_channels(const io::Array& image, Index channels, To* out) {
    const Index apart = image.shape()[2] >= 3 ? image.strides()[2] : 0;
    const Index width = image.shape()[1];
    const Index step = image.strides()[1];
    image.visit([&](const auto* values) {
        for (Index i = 0; i < image.shape()[0]; ++i, out += width * channels) {
            const auto at = [row = values + (i * image.strides()[0]), step, apart](Index k,
                                                                                   Index c) {
                return static_cast<double>(row[(k * step) + (c * apart)]);
            };
            if (channels == 1 && apart != 0) {
                for (Index k = 0; k < width; ++k) { // in this form, equal channels stay exact
                    out[k] = static_cast<To>(at(k, 1) + (0.299 * (at(k, 0) - at(k, 1))) +
                                             (0.114 * (at(k, 2) - at(k, 1))));
                }
            } else {
                for (Index k = 0; k < width * channels; ++k) {
                    out[k] = static_cast<To>(channels == 1 ? at(k, 0) : at(k / 3, k % 3));
                }
            }
        }
    });
}

inline io::ImageSize size_of(const io::Array& image) {
    return {image.shape()[0], image.shape()[1]};
}

template <Real To>
void write_conformed(const io::Array& stored, const ImageForm& form, To* out) {
    const io::Array image = without_transparency(stored);
    if (size_of(image) == form.size) {
        return write_channels(image, form.channels, out);
    }
    const auto [height, width] = size_of(image);
    std::vector<double> values(height * width * form.channels);
    write_channels(image, form.channels, values.data());
    values = resampled(values, height, form.size.height, width * form.channels);
    std::ranges::copy(resampled(values, width, form.size.width, form.channels), out);
}

[[noreturn]] inline void refuse_size(const std::filesystem::path& path, io::ImageSize found,
                                     io::ImageSize wanted) {
    throw io::FileError(path, "has the size ", found.height, " x ", found.width,
                        ", but the images must be ", wanted.height, " x ", wanted.width,
                        ". Set LoadOptions::other_size to skip or to resize",
                        is_table_name(path) ? ", or to crop for series of unequal lengths" : "");
}

} // namespace tubal::inline TUBAL_BUILD::detail
