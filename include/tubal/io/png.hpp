#pragma once

// Needs libpng: link tubal::png.

#include <tubal/io/detail/formats/image.hpp>
#include <tubal/io/detail/formats/whole_file.hpp>
#include <tubal/io/replace_file.hpp>

#include <png.h>

#include <array>
#include <bit>
#include <csetjmp>
#include <cstdio>
#include <cstring>
#include <string_view>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

/// Gives the stored values: it applies no gamma. What is transparent is laid over white.
class PngDecoder {
public:
    PngDecoder(const std::filesystem::path& path, std::string_view bytes)
        : path_(&path), rest_(bytes),
          png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error,
                                      [](png_structp, png_const_charp) {})),
          info_(png_create_info_struct(png_)) {}
    PngDecoder(const PngDecoder&) = delete;
    PngDecoder(PngDecoder&&) = delete;
    PngDecoder& operator=(const PngDecoder&) = delete;
    PngDecoder& operator=(PngDecoder&&) = delete;
    ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

    io::Array decode(Reading reading = Reading::picture) {
        const io::Array image = stored_channels(reading);
        const double white =
            std::holds_alternative<std::uint16_t>(image.header().type) ? 65535 : 255;
        return image.shape()[2] % 2 == 0
                   ? over_white(image, white, reading == Reading::map ? 0 : white)
                   : image;
    }

private:
    /// As segmentation tools save their classes.
    bool has_palette_from_nothing() const {
        png_colorp colours = nullptr;
        png_bytep opacities = nullptr;
        int count = 0;
        return png_get_color_type(png_, info_) == PNG_COLOR_TYPE_PALETTE &&
               png_get_PLTE(png_, info_, &colours, &count) != 0 && count > 0 &&
               (colours->red + colours->green + colours->blue == 0 ||
                (png_get_tRNS(png_, info_, &opacities, &count, nullptr) != 0 && count > 0 &&
                 *opacities == 0));
    }

    io::Array stored_channels(Reading reading) {
        if (info_ == nullptr) {
            throw std::bad_alloc();
        }
        int passes = 0;
        guarded([&] {
            png_set_read_fn(png_, this, on_read);
            png_read_info(png_, info_);
            if (reading == Reading::map && has_palette_from_nothing()) {
                png_set_packing(png_);
            } else {
                png_set_expand(png_);
            }
            if (std::endian::native == std::endian::little) {
                png_set_swap(png_);
            }
            passes = png_set_interlace_handling(png_);
            png_read_update_info(png_, info_);
        });
        const std::vector<Index> shape{png_get_image_height(png_, info_),
                                       png_get_image_width(png_, info_),
                                       png_get_channels(png_, info_)};
        require_sane_image(*path_, shape[0], shape[1]);
        const auto row_bytes = static_cast<Index>(png_get_rowbytes(png_, info_));
        const auto read_rows = [&](void* start) {
            auto* const bytes = static_cast<png_bytep>(start);
            guarded([&] {
                for (Index row = 0; row < passes * shape[0]; ++row) {
                    png_read_row(png_, bytes + (row % shape[0] * row_bytes), nullptr);
                }
                png_read_end(png_, nullptr);
            });
        };
        if (png_get_bit_depth(png_, info_) == 8) {
            return io::Array::made<std::uint8_t>(*path_, shape, read_rows);
        }
        const io::Array stored = io::Array::made<std::uint16_t>(*path_, shape, read_rows);
        return reading == Reading::picture ? on_byte_scale(stored) : stored;
    }

    /// libpng leaves `step` by longjmp, so it must hold nothing that has a destructor.
    template <class Step>
    void guarded(Step step) {
        if (setjmp(png_jmpbuf(png_)) != 0) {
            throw io::FileError(
                *path_, is_cut_ ? "is cut short: " : "is not a sound PNG file: ", cause_.data());
        }
        step();
    }

    static void on_error(png_structp png, png_const_charp message) {
        auto& cause = static_cast<PngDecoder*>(png_get_error_ptr(png))->cause_;
        std::snprintf(cause.data(), cause.size(), "%s", message);
        png_longjmp(png, 1);
    }

    static void on_read(png_structp png, png_bytep target, std::size_t size) {
        PngDecoder& self = *static_cast<PngDecoder*>(png_get_io_ptr(png));
        self.is_cut_ = size > self.rest_.size();
        if (self.is_cut_) {
            png_error(png, "its PNG data does not end");
        }
        std::memcpy(target, self.rest_.data(), size);
        self.rest_.remove_prefix(size);
    }

    const std::filesystem::path* path_;
    std::string_view rest_;
    std::array<char, 200> cause_{};
    bool is_cut_ = false;
    png_structp png_;
    png_infop info_;
};

/// Appends a dense image of 8 or 16 bits to `file`. libpng's simplified writer would mark the
/// latter as linear light.
inline bool encode_png(const io::Array& image, std::string& file) {
    const std::vector<Index>& n = image.shape();
    const auto* const pixels = static_cast<png_const_bytep>(image.data());
    const Index bytes_each = image.header().element_bytes();
    png_structp png = png_create_write_struct(
        PNG_LIBPNG_VER_STRING, nullptr,
        [](png_structp own, png_const_charp) { png_longjmp(own, 1); },
        [](png_structp, png_const_charp) {});
    png_infop info = png_create_info_struct(png);
    if (info == nullptr || setjmp(png_jmpbuf(png)) != 0) {
        png_destroy_write_struct(&png, &info);
        return false;
    }
    png_set_write_fn(
        png, &file,
        [](png_structp own, png_bytep bytes, std::size_t size) {
            static_cast<std::string*>(png_get_io_ptr(own))->append(bytes, bytes + size);
        },
        [](png_structp) {});
    png_set_IHDR(png, info, n[1], n[0], static_cast<int>(8 * bytes_each),
                 n[2] == 1 ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    if (std::endian::native == std::endian::little) {
        png_set_swap(png);
    }
    for (Index row = 0; row < n[0]; ++row) {
        png_write_row(png, pixels + (row * n[1] * n[2] * bytes_each));
    }
    png_write_end(png, nullptr);
    png_destroy_write_struct(&png, &info);
    return true;
}

} // namespace detail

namespace io {

/// Reads a PNG file as height x width x channels, grey or RGB, on a scale from 0 to 255. Throws
/// FileError.
inline Array read_png(const std::filesystem::path& path) {
    return detail::PngDecoder(path, detail::read_whole(path)).decode();
}

/// Writes height x width, with an optional axis of 1 or 3 channels, rounded and clamped to the
/// range of 8 or 16 bits. Throws FileError, also for another shape or NaN, and
/// std::invalid_argument for another bit depth.
inline void write_png(const std::filesystem::path& path, const Array& image, int bits = 8) {
    if (bits != 8 && bits != 16) {
        detail::refuse("io::write_png", "the bit depth is ", bits, ", but must be 8 or 16");
    }
    std::string file;
    if (!detail::encode_png(bits == 8 ? detail::rounded_image(path, image)
                                      : detail::rounded_image<std::uint16_t>(path, image),
                            file)) {
        throw FileError(path, "cannot be written: libpng refuses an image of ",
                        shape_text(image.shape()));
    }
    detail::write_whole(path, {file});
}

} // namespace io
} // namespace tubal::inline TUBAL_BUILD
