#pragma once

// Needs libpng: link tubal::png.

#include <tubal/io/detail/formats/image.hpp>
#include <tubal/io/detail/formats/whole_file.hpp>
#include <tubal/io/replace_file.hpp>

#include <png.h>

#include <array>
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

    io::Array decode() {
        const io::Array image = stored_channels();
        return image.shape()[2] % 2 == 0 ? over_white(image, 255, 255) : image;
    }

private:
    io::Array stored_channels() {
        if (info_ == nullptr) {
            throw std::bad_alloc();
        }
        int passes = 0;
        guarded([&] {
            png_set_read_fn(png_, this, on_read);
            png_read_info(png_, info_);
            png_set_expand(png_);
            passes = png_set_interlace_handling(png_);
            png_read_update_info(png_, info_);
        });
        const std::vector<Index> shape{png_get_image_height(png_, info_),
                                       png_get_image_width(png_, info_),
                                       png_get_channels(png_, info_)};
        require_sane_image(*path_, shape[0], shape[1]);
        const auto row_bytes = static_cast<Index>(png_get_rowbytes(png_, info_));
        const auto read_rows = [&](std::uint8_t* bytes) {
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
        const io::Array stored =
            io::Array::made<std::uint8_t>(*path_, {shape[0], row_bytes}, read_rows);
        return io::Array::made<float>(*path_, shape, [&](float* pixels) {
            const auto* const bytes = static_cast<const std::uint8_t*>(stored.data());
            for (Index i = 0; i < stored.size(); i += 2) {
                *pixels++ = on_byte_scale((bytes[i] * 256) + bytes[i + 1], 65535);
            }
        });
    }

    /// libpng leaves `step` by longjmp, so it must hold nothing that has a destructor.
    template <class Step>
    void guarded(Step step) {
        if (setjmp(png_jmpbuf(png_)) != 0) { // NOLINT(*-err52-cpp)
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

} // namespace detail

namespace io {

inline Array read_png(const std::filesystem::path& path) {
    return detail::PngDecoder(path, detail::read_whole(path)).decode();
}

/// Grey or RGB, rounded to 8 bits.
inline void write_png(const std::filesystem::path& path, const Array& image) {
    const Array bytes = detail::image_bytes(path, image);
    png_image png{};
    png.version = PNG_IMAGE_VERSION;
    png.height = static_cast<png_uint_32>(bytes.shape()[0]);
    png.width = static_cast<png_uint_32>(bytes.shape()[1]);
    png.format = bytes.shape()[2] == 1 ? PNG_FORMAT_GRAY : PNG_FORMAT_RGB;
    std::string file(PNG_IMAGE_PNG_SIZE_MAX(png), '\0');
    png_alloc_size_t size = file.size();
    if (png_image_write_to_memory(&png, file.data(), &size, 0, bytes.data(), 0, nullptr) == 0) {
        throw FileError(path, "cannot be written: ", png.message);
    }
    detail::write_whole(path, {std::string_view(file).substr(0, size)});
}

} // namespace io
} // namespace tubal::inline TUBAL_BUILD
