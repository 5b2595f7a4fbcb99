#pragma once

// Needs libjpeg-turbo and libexif: link tubal::jpeg.

#include <tubal/io/detail/formats/exif.hpp>
#include <tubal/io/detail/formats/image.hpp>
#include <tubal/io/detail/formats/whole_file.hpp>
#include <tubal/io/replace_file.hpp>

#include <array>
#include <csetjmp>
#include <cstdio>
#include <string_view>

// These two need <cstdio> before them, and each other in this order.
#include <jpeglib.h>

#include <jerror.h>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

/// A compressor or a decompressor whose errors, and warnings of lost data, are exceptions.
template <class State>
class JpegCodec {
public:
    JpegCodec(const std::filesystem::path& path, const char* failure)
        : path_(&path), failure_(failure) {
        state.err = jpeg_std_error(&errors_);
        state.client_data = this;
        errors_.error_exit = [](j_common_ptr common) {
            std::longjmp(static_cast<JpegCodec*>(common->client_data)->back_, 1);
        };
        errors_.emit_message = [](j_common_ptr common, int level) {
            constexpr std::array<int, 4> harmless{JWRN_JFIF_MAJOR, JWRN_ADOBE_XFORM,
                                                  JWRN_EXTRANEOUS_DATA, JWRN_NOT_SEQUENTIAL};
            if (level < 0 && std::ranges::count(harmless, common->err->msg_code) == 0) {
                common->err->error_exit(common);
            }
        };
    }
    JpegCodec(const JpegCodec&) = delete;
    JpegCodec(JpegCodec&&) = delete;
    JpegCodec& operator=(const JpegCodec&) = delete;
    JpegCodec& operator=(JpegCodec&&) = delete;
    ~JpegCodec() { jpeg_destroy(c_pointer<jpeg_common_struct>(&state)); }

    /// libjpeg leaves `step` by longjmp, so it must hold nothing that has a destructor.
    template <class Step>
    void guarded(Step step) {
        if (setjmp(back_) != 0) {
            std::array<char, JMSG_LENGTH_MAX> cause{};
            errors_.format_message(c_pointer<jpeg_common_struct>(&state), cause.data());
            throw io::FileError(*path_,
                                errors_.msg_code == JWRN_JPEG_EOF ? "is cut short" : failure_, ": ",
                                cause.data());
        }
        step();
    }

    State state{};

private:
    const std::filesystem::path* path_;
    const char* failure_;
    jpeg_error_mgr errors_{};
    std::jmp_buf back_{};
};

/// Files hold the four inks inverted, as Adobe's programs write them.
inline io::Array rgb_of_inks(const io::Array& inks) {
    return io::Array::made<std::uint8_t>(
        inks.source(), {inks.shape()[0], inks.shape()[1], 3}, [&](std::uint8_t* rgb) {
            const auto* const ink = static_cast<const std::uint8_t*>(inks.data());
            for (Index i = 0; i < inks.size(); i += 4) {
                for (Index c = 0; c < 3; ++c) {
                    *rgb++ = static_cast<std::uint8_t>(((ink[i + c] * ink[i + 3]) + 127) / 255);
                }
            }
        });
}

inline io::Array decode_jpeg(const std::filesystem::path& path, std::string_view bytes) {
    JpegCodec<jpeg_decompress_struct> codec(path, "is not a sound JPEG file");
    jpeg_decompress_struct* const jpeg = &codec.state;
    codec.guarded([&] {
        jpeg_create_decompress(jpeg);
        jpeg_mem_src(jpeg, detail::c_pointer<const unsigned char>(std::data(bytes)), bytes.size());
        jpeg_save_markers(jpeg, JPEG_APP0 + 1, 0xFFFF);
        jpeg_read_header(jpeg, TRUE);
    });
    int orientation = 0;
    for (const auto* marker = jpeg->marker_list; marker != nullptr && orientation == 0;
         marker = marker->next) {
        orientation = exif_orientation({marker->data, marker->data_length});
    }
    require_sane_image(path, jpeg->image_height, jpeg->image_width);
    codec.guarded([&] { jpeg_start_decompress(jpeg); });
    const Index channels = jpeg->output_components;
    const io::Array image = io::Array::made<std::uint8_t>(
        path, {jpeg->output_height, jpeg->output_width, channels}, [&](std::uint8_t* row) {
            codec.guarded([&] {
                for (; jpeg->output_scanline < jpeg->output_height;
                     row += jpeg->output_width * channels) {
                    jpeg_read_scanlines(jpeg, &row, 1);
                }
                jpeg_finish_decompress(jpeg);
            });
        });
    return upright(channels == 4 ? rgb_of_inks(image) : image, orientation);
}

} // namespace detail

namespace io {

/// Reads a JPEG file as height x width x channels, in bytes of grey or RGB, turned upright by its
/// EXIF tag. Throws FileError.
inline Array read_jpeg(const std::filesystem::path& path) {
    return detail::decode_jpeg(path, detail::read_whole(path));
}

/// Writes height x width, with an optional axis of 1 or 3 channels, rounded and clamped to 0 to
/// 255. Throws FileError, also for another shape or NaN, and std::invalid_argument unless the
/// quality is from 1 to 100.
inline void write_jpeg(const std::filesystem::path& path, const Array& image, int quality = 95) {
    detail::require_range("io::write_jpeg", "the quality", quality, 1, 100);
    const Array bytes = detail::rounded_image(path, image);
    detail::replace_file(path, [&](const detail::Draft& draft) -> std::string {
        const detail::File file(std::fopen(draft.path().c_str(), "wb"));
        if (!file) {
            return detail::system_error_text();
        }
        detail::JpegCodec<jpeg_compress_struct> codec(path, "cannot be written");
        codec.guarded([&, jpeg = &codec.state] {
            jpeg_create_compress(jpeg);
            jpeg_stdio_dest(jpeg, file.get());
            jpeg->image_height = static_cast<JDIMENSION>(bytes.shape()[0]);
            jpeg->image_width = static_cast<JDIMENSION>(bytes.shape()[1]);
            jpeg->input_components = static_cast<int>(bytes.shape()[2]);
            jpeg->in_color_space = jpeg->input_components == 1 ? JCS_GRAYSCALE : JCS_RGB;
            jpeg_set_defaults(jpeg);
            jpeg_set_quality(jpeg, quality, TRUE);
            jpeg_start_compress(jpeg, TRUE);
            for (auto* row = detail::c_pointer<JSAMPLE>(bytes.data());
                 jpeg->next_scanline < jpeg->image_height; row += bytes.strides()[0]) {
                jpeg_write_scanlines(jpeg, &row, 1);
            }
            jpeg_finish_compress(jpeg);
        });
        return "";
    });
}

} // namespace io
} // namespace tubal::inline TUBAL_BUILD
