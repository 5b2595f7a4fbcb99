#pragma once

// matio reads a version 5 file that is cut short or corrupt as far as it goes, without an error.
// So the file's lengths and checksums are checked first. Needs zlib: link tubal::zlib.

#include <tubal/io/whole_file.hpp>

#include <zlib.h>

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace tubal::detail {

/// Whether the next `size` bytes hold a whole zlib stream with the right checksum.
inline bool inflates(std::FILE* file, Index size) {
    std::vector<Bytef> in(1 << 14);
    std::vector<Bytef> out(1 << 16);
    z_stream stream{};
    int status = inflateInit(&stream);
    while (status == Z_OK) {
        if (stream.avail_in == 0) {
            stream.next_in = in.data();
            stream.avail_in =
                static_cast<uInt>(std::fread(in.data(), 1, std::min(size, std::ssize(in)), file));
            size -= stream.avail_in;
        }
        stream.next_out = out.data();
        stream.avail_out = static_cast<uInt>(out.size());
        status = inflate(&stream, Z_NO_FLUSH);
    }
    inflateEnd(&stream);
    return status == Z_STREAM_END;
}

/// What is wrong with the first `size` bytes as a MAT-file of version 5 or 7.3, or nothing. After
/// a header of 128 bytes, version 5 has a type and a length before each variable.
inline std::string mat_file_fault(std::FILE* file, Index size) {
    constexpr std::uint32_t compressed = 15;
    std::array<char, 128> header{};
    const bool has_header = std::fread(header.data(), 1, header.size(), file) == header.size();
    const std::string_view order(&header[126], 2);
    if (!has_header || (order != "IM" && order != "MI")) {
        return "is not a MAT-file of version 5 or later, or is cut short within its header";
    }
    if (header[order == "IM" ? 125 : 124] == 2) {
        return ""; // HDF5 checks its own length
    }
    const bool is_swapped = (order == "IM") != (std::endian::native == std::endian::little);
    for (Index place = 128; place < size;) {
        std::array<std::uint32_t, 2> tag{};
        const bool has_tag =
            fseeko(file, place, SEEK_SET) == 0 && std::fread(tag.data(), 4, 2, file) == 2;
        for (std::uint32_t& word : tag) {
            word = is_swapped ? __builtin_bswap32(word) : word;
        }
        place += Index{8} + tag[1];
        if (!has_tag || place > size) {
            return "is cut short: it ends within a variable";
        }
        if (tag[0] == compressed && !inflates(file, tag[1])) {
            return "is corrupt: a compressed variable does not decode";
        }
    }
    return "";
}

inline std::string mat_file_fault(const std::filesystem::path& path) {
    const File file = open_for_reading(path);
    std::error_code error;
    return mat_file_fault(file.get(), static_cast<Index>(std::filesystem::file_size(path, error)));
}

} // namespace tubal::detail
