#pragma once

// An image in any of the formats. Link tubal::io.

#include <tubal/io/bmp.hpp>
#include <tubal/io/detail/formats/signatures.hpp>
#include <tubal/io/gif.hpp>
#include <tubal/io/jpeg.hpp>
#include <tubal/io/png.hpp>
#include <tubal/io/pnm.hpp>
#include <tubal/io/tiff.hpp>

#include <string>

namespace tubal::inline TUBAL_BUILD::detail {

inline io::Array decode_image(const std::filesystem::path& path, Reading reading) {
    using enum ImageFormat;
    const std::string bytes = read_whole(path);
    switch (image_format_of(bytes)) {
    case png: return PngDecoder(path, bytes).decode(reading);
    case jpeg: return decode_jpeg(path, bytes);
    case pnm: return PnmParser(path, bytes).parse(reading);
    case bmp: return BmpParser(path, bytes).parse();
    case tiff: return decode_tiff(path, reading);
    case gif: {
        const io::Array frames = io::read_gif(path);
        const std::vector<Index>& n = frames.shape();
        if (n[0] > 1) {
            throw io::FileError(path, "has ", n[0],
                                " frames, so it is a stack of its own, and not one image");
        }
        return frames.arranged({n[1], n[2], n[3]}, {n[2] * n[3], n[3], 1});
    }
    default: break;
    }
    const std::string cause = unread_format(bytes);
    throw io::FileError(path, cause.empty() ? "is not a PNG, JPEG, TIFF, GIF, BMP, PGM or PPM image"
                                            : cause);
}

} // namespace tubal::inline TUBAL_BUILD::detail

namespace tubal::inline TUBAL_BUILD::io {

/// Whether a file is an image, by its extension or else by its content. Backups such as `1.pgm.bad`
/// do not count.
inline bool is_image_file(const std::filesystem::path& path) {
    return io::is_image_name(path) ||
           (!detail::is_note_name(path) && !io::is_image_name(path.stem()) &&
            !path.native().ends_with('~') &&
            detail::image_format_of(detail::start_of(path)) != detail::ImageFormat::none);
}

/// Whether a file's content is MP4, QuickTime, AVI, Matroska, WebM or MPEG video, which the library
/// does not read.
inline bool is_video_file(const std::filesystem::path& path) {
    return detail::unread_format(detail::start_of(path)).contains(" video,");
}

/// Reads an image of any format as height x width x channels, from 0 to 255. With `keeps_scale`,
/// values of over 8 bits are not rescaled; a TIFF file's signed and floating-point values never
/// are. The format is detected from the content, not the extension. Throws FileError, also for a
/// file of several frames.
inline Array read_image(const std::filesystem::path& path, bool keeps_scale = false) {
    return detail::decode_image(path, keeps_scale ? detail::Reading::own_scale
                                                  : detail::Reading::picture);
}

} // namespace tubal::inline TUBAL_BUILD::io
