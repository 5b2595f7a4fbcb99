#pragma once

// matio reads a file of version 4 or 5 that is cut short or corrupt as far as it goes, without an
// error. So the file's lengths and checksums are checked first. Needs zlib: link tubal::zlib.

#include <tubal/io/detail/formats/whole_file.hpp>

#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// Whether the next `size` bytes hold a whole zlib stream with the right checksum.
inline bool inflates(std::FILE* file, Index size) {
    std::vector<Bytef> in(1 << 14);
    std::vector<Bytef> out(1 << 16);
    z_stream stream{};
    int status = inflateInit(&stream);
    while (status == Z_OK) {
        if (stream.avail_in == 0 && std::feof(file) == 0 && std::ferror(file) == 0) {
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

/// Version 4 has no signature. Each variable begins with five numbers: a code for its byte order,
/// element type and kind; its rows; its columns; whether it is complex; and the length of its name.
/// Returns the bytes of the variable that begins so, or 0 if none can.
inline Index version_4_bytes(std::string_view start) {
    constexpr std::array widths{8, 4, 4, 2, 2, 1};
    std::array<std::uint32_t, 5> words{};
    if (start.size() < sizeof words) {
        return 0;
    }
    std::memcpy(words.data(), start.data(), sizeof words);
    if (words[4] > 0xFFFF) {
        std::ranges::transform(words, words.begin(),
                               [](std::uint32_t word) { return std::byteswap(word); });
    }
    const auto [code, rows, cols, is_complex, name_length] = words;
    const bool is_sound = code % 1000 < 10 * widths.size() && code < 2000 && code % 10 <= 2 &&
                          is_complex <= 1 && name_length >= 1 && name_length <= 0xFFFF &&
                          std::uint64_t{rows} * cols < std::uint64_t{1} << 50U;
    return is_sound ? Index{20} + name_length +
                          (Index{rows} * cols * (1 + is_complex) * widths.at(code % 100 / 10))
                    : 0;
}

inline std::string version_4_fault(std::FILE* file, Index size) {
    for (Index place = 0; place < size;) {
        std::array<char, 20> start{};
        const std::size_t count = fseeko(file, place, SEEK_SET) == 0
                                      ? std::fread(start.data(), 1, start.size(), file)
                                      : 0;
        const Index bytes = version_4_bytes({start.data(), count});
        place += bytes;
        if (bytes == 0 || place > size) {
            return "is corrupt or cut short: it does not end with a whole variable";
        }
    }
    return "";
}

/// What is wrong with the first `size` bytes as a MAT-file, or nothing. After a header of 128
/// bytes, version 5 has a type and a length before each variable.
inline std::string mat_file_fault(std::FILE* file, Index size) {
    constexpr std::uint32_t compressed = 15;
    std::array<char, 128> header{};
    const bool has_header = std::fread(header.data(), 1, header.size(), file) == header.size();
    if (version_4_bytes({header.data(), header.size()}) > 0) {
        return version_4_fault(file, size);
    }
    const std::string_view order(&header[126], 2);
    if (!has_header || (order != "IM" && order != "MI")) {
        return "is not a MAT-file, or is cut short within its header";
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
            word = is_swapped ? std::byteswap(word) : word;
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
    require_no_pipe(path);
    const File file = open_for_reading(path);
    std::error_code error;
    return mat_file_fault(file.get(), static_cast<Index>(std::filesystem::file_size(path, error)));
}

} // namespace tubal::inline TUBAL_BUILD::detail
