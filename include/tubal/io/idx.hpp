#pragma once

// IDX, the format of MNIST. Needs zlib: link tubal::io.

#include <tubal/io/input_file.hpp>

#include <array>
#include <cstdint>

namespace tubal {
namespace detail {

/// Two zero bytes, a type, the number of axes, and each size in four bytes, high byte first.
inline io::ArrayHeader read_idx_header(InputFile& file) {
    std::array<std::uint8_t, 4> bytes{};
    file.read_header(bytes.data(), 4);
    if (bytes[0] != 0 || bytes[1] != 0) {
        file.fail("is not an IDX file: it does not begin with two zero bytes");
    }
    io::ArrayHeader header{{}, std::vector<Index>(bytes[3]), std::endian::big};
    switch (bytes[2]) {
    case 0x08: header.type = std::uint8_t{}; break;
    case 0x09: header.type = std::int8_t{}; break;
    case 0x0B: header.type = std::int16_t{}; break;
    case 0x0C: header.type = std::int32_t{}; break;
    case 0x0D: header.type = float{}; break;
    case 0x0E: header.type = double{}; break;
    default:
        file.fail("is not an IDX file: ", int{bytes[2]}, " is not the code of an element type");
    }
    for (Index& size : header.shape) {
        file.read_header(bytes.data(), 4);
        for (const std::uint8_t byte : bytes) {
            size = (size * 256) + byte;
        }
    }
    return header;
}

} // namespace detail

namespace io {

/// Reads an IDX file of any element type, plain or gzipped.
inline Array read_idx(const std::filesystem::path& path) {
    detail::InputFile file(path);
    return file.read_array(detail::read_idx_header(file));
}

} // namespace io
} // namespace tubal
