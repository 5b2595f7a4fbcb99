#pragma once

// IDX, the format of MNIST. Needs zlib: link tubal::zlib.

#include <tubal/io/detail/formats/input_file.hpp>
#include <tubal/io/replace_file.hpp>

#include <array>
#include <cstdint>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

inline constexpr std::array<std::pair<char, io::ElementType>, 6> idx_types{{
    {0x08, std::uint8_t{}},
    {0x09, std::int8_t{}},
    {0x0B, std::int16_t{}},
    {0x0C, std::int32_t{}},
    {0x0D, float{}},
    {0x0E, double{}},
}};

/// Two zero bytes, a type, the number of axes, and each size in four bytes, high byte first.
inline io::ArrayHeader read_idx_header(ByteReader& file) {
    std::array<std::uint8_t, 4> bytes{};
    file.read_header(bytes.data(), 4);
    if (bytes[0] != 0 || bytes[1] != 0) {
        file.fail("is not an IDX file: it does not begin with two zero bytes");
    }
    const auto* const known = std::ranges::find(idx_types, static_cast<char>(bytes[2]),
                                                &std::pair<char, io::ElementType>::first);
    if (known == idx_types.end()) {
        file.fail("is not an IDX file: ", int{bytes[2]}, " is not the code of an element type");
    }
    io::ArrayHeader header{known->second, std::vector<Index>(bytes[3]), std::endian::big};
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

/// Reads an IDX file of any element type, plain or gzipped. Throws FileError.
inline Array read_idx(const std::filesystem::path& path) {
    detail::InputFile file(path);
    return file.read_array(detail::read_idx_header(file));
}

/// Writes an IDX file. Throws FileError if that fails, or unless the elements are bytes, signed
/// integers of up to 32 bits, float or double.
inline void write_idx(const std::filesystem::path& path, const Array& array) {
    const auto* const known = std::ranges::find(detail::idx_types, array.header().type,
                                                &std::pair<char, ElementType>::second);
    if (known == detail::idx_types.end() || array.header().is_complex() ||
        std::ranges::any_of(array.shape(),
                            [](Index n) { return !std::in_range<std::uint32_t>(n); })) {
        throw FileError(path, "cannot be written: IDX cannot hold ", shape_text(array.shape()),
                        " of ", array.header().type_name());
    }
    std::string header{0, 0, known->first, static_cast<char>(array.shape().size())};
    for (const Index size : array.shape()) {
        for (const int shift : {24, 16, 8, 0}) {
            header += static_cast<char>(size >> shift);
        }
    }
    // Reading values as if they were big-endian swaps their bytes just as writing them must.
    const Array native = array.dense();
    detail::Buffer<std::byte> values(std::ssize(native.bytes()));
    std::ranges::copy(native.bytes(), values.as<char>());
    detail::write_whole(
        path,
        {header,
         Array(path, {known->second, array.shape(), std::endian::big}, std::move(values)).bytes()});
}

} // namespace io
} // namespace tubal::inline TUBAL_BUILD
