#pragma once

// An image in any of the formats. Link tubal::png and tubal::jpeg.

#include <tubal/io/jpeg.hpp>
#include <tubal/io/png.hpp>
#include <tubal/io/pnm.hpp>

#include <string>

namespace tubal::io {

/// Goes by the file's first bytes, since downloaded images often have the wrong extension.
inline Array read_image(const std::filesystem::path& path) {
    const std::string bytes = detail::read_whole(path);
    if (bytes.starts_with("\x89PNG")) {
        return detail::PngDecoder(path, bytes).decode();
    }
    if (bytes.starts_with("\xFF\xD8")) {
        return detail::decode_jpeg(path, bytes);
    }
    if (bytes.starts_with('P')) {
        return detail::PnmParser(path, bytes).parse();
    }
    throw FileError(path, bytes.empty() ? "is empty" : "is not a PNG, JPEG, PGM or PPM image");
}

} // namespace tubal::io
