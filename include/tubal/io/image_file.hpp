#pragma once

// An image in any of the formats. Link tubal::png and tubal::jpeg.

#include <tubal/io/detail/formats/signatures.hpp>
#include <tubal/io/jpeg.hpp>
#include <tubal/io/png.hpp>
#include <tubal/io/pnm.hpp>

#include <string>

namespace tubal::inline TUBAL_BUILD::io {

/// By its extension, or else by its content; but not a file that was set aside, such as 1.pgm.bad.
inline bool is_image_file(const std::filesystem::path& path) {
    return io::is_image_name(path) ||
           (!detail::is_note_name(path) && !io::is_image_name(path.stem()) &&
            !path.native().ends_with('~') &&
            detail::image_format_of(detail::start_of(path)) != detail::ImageFormat::none);
}

/// Goes by the file's first bytes, since downloaded images often have the wrong extension.
inline Array read_image(const std::filesystem::path& path) {
    using enum detail::ImageFormat;
    const std::string bytes = detail::read_whole(path);
    switch (detail::image_format_of(bytes)) {
    case png: return detail::PngDecoder(path, bytes).decode();
    case jpeg: return detail::decode_jpeg(path, bytes);
    case pnm: return detail::PnmParser(path, bytes).parse();
    default: break;
    }
    const std::string cause = detail::unread_format(bytes);
    throw FileError(path, cause.empty() ? "is not a PNG, JPEG, PGM or PPM image" : cause);
}

} // namespace tubal::inline TUBAL_BUILD::io
