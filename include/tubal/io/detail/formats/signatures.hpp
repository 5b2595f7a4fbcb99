#pragma once

// What a file is, by its first bytes.

#include <tubal/io/detail/formats/whole_file.hpp>
#include <tubal/io/file_names.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace tubal::inline TUBAL_BUILD::detail {

enum class ImageFormat : std::uint8_t { none, png, jpeg, pnm, tiff, gif, bmp };

inline ImageFormat image_format_of(std::string_view start) {
    if (start.starts_with("\x89PNG")) {
        return ImageFormat::png;
    }
    if (start.starts_with("\xFF\xD8")) {
        return ImageFormat::jpeg;
    }
    using namespace std::string_view_literals;
    for (const std::string_view tiff : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
        if (start.starts_with(tiff)) {
            return ImageFormat::tiff;
        }
    }
    if (start.starts_with("GIF87a") || start.starts_with("GIF89a")) {
        return ImageFormat::gif;
    }
    if (start.starts_with("BM") && start.size() > 18 && start.substr(15, 3) == "\0\0\0"sv) {
        return ImageFormat::bmp;
    }
    return start.starts_with('P') && start.find_first_of("2356") == 1 &&
                   start.find_first_of(" \t\r\n#") == 2
               ? ImageFormat::pnm
               : ImageFormat::none;
}

/// Such as "is an MP4 video. ...", for a file that begins so and that tubal does not read.
inline std::string unread_format(std::string_view start) {
    struct Signature {
        std::size_t place;
        std::string_view bytes;
        const char* name;
        const char* advice;
    };
    constexpr const char* to_png = "Convert it to PNG";
    constexpr const char* to_frames = "Save its frames as PNG files in a folder";
    constexpr const char* to_mat = "In Octave, use save -v7";
    constexpr const char* to_array = "Save its arrays as a .npz or .mat file";
    constexpr std::array<Signature, 13> known{{
        {4, "ftyphei", "a HEIC image", to_png},
        {4, "ftypavi", "an AVIF image", to_png},
        {4, "ftyp", "an MP4 or QuickTime video", to_frames},
        {8, "AVI ", "an AVI video", to_frames},
        {0, "\x1A\x45\xDF\xA3", "a Matroska or WebM video", to_frames},
        {0, {"\0\0\1\xBA", 4}, "an MPEG video", to_frames},
        {8, "WEBP", "a WebP image", to_png},
        {128, "DICM", "a DICOM image", to_png},
        {0, "# Created by Octave", "in Octave's text format", to_mat},
        {0, "# name:", "in Octave's text format", to_mat},
        {0, "Octave-1-", "in Octave's binary format", to_mat},
        {0, "\x89HDF", "an HDF5 file", to_array},
        {0, "\x80", "a Python pickle", to_array},
    }};
    for (const auto& [place, bytes, name, advice] : known) {
        if (start.size() > place && start.substr(place).starts_with(bytes)) {
            return join("is ", name, ", which tubal does not read. ", advice);
        }
    }
    return start.empty() ? "is empty" : "";
}

} // namespace tubal::inline TUBAL_BUILD::detail
