#pragma once

// NumPy's format for one array. Needs zlib: link tubal::zlib.

#include <tubal/io/detail/formats/input_file.hpp>
#include <tubal/io/replace_file.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// NumPy's codes, in the order of io::ElementType.
inline constexpr std::array<std::pair<std::string_view, io::ElementType>, 11> npy_types{{
    {"u1", std::uint8_t{}},
    {"i1", std::int8_t{}},
    {"u2", std::uint16_t{}},
    {"i2", std::int16_t{}},
    {"u4", std::uint32_t{}},
    {"i4", std::int32_t{}},
    {"u8", std::uint64_t{}},
    {"i8", std::int64_t{}},
    {"f4", float{}},
    {"f8", double{}},
    {"b1", std::uint8_t{}},
}};

/// The header's Python dictionary: {'descr': '<f8', 'fortran_order': False, 'shape': (3, 4), }
class NpyDictionary {
public:
    NpyDictionary(const ByteReader& file, std::string text) : file_(&file), text_(std::move(text)) {
        std::erase(text_, ' ');
        std::ranges::replace(text_, '"', '\'');
    }

    io::ArrayHeader header() const {
        if (after("'descr':").starts_with('[')) {
            throw NotNumbers(file_->path(), {"records", length_of(shape()), false});
        }
        const std::string_view code = until(after("'descr':'"), '\'');
        const std::string_view order = after("'fortran_order':");
        if (code.empty() || (!order.starts_with("True") && !order.starts_with("False"))) {
            malformed();
        }
        io::ArrayHeader result{{},
                               shape(),
                               code.starts_with('>') ? std::endian::big : std::endian::little,
                               order.starts_with("True")};
        set_type(code.substr(1), result);
        return result;
    }

private:
    [[noreturn]] void malformed() const { file_->fail("is corrupt: its .npy header is malformed"); }

    void set_type(std::string_view code, io::ArrayHeader& header) const {
        using Encoding = io::ArrayHeader::Encoding;
        const auto* const known = std::ranges::find(
            npy_types, code, &std::pair<std::string_view, io::ElementType>::first);
        if (known != npy_types.end()) {
            header.type = known->second;
        } else if (code == "c8" || code == "c16") {
            header.type = code == "c8" ? io::ElementType(float{}) : double{};
            header.encoding = Encoding::complex;
        } else if (code == "f2") {
            header.type = float{};
            header.encoding = Encoding::half;
        } else if (code == "f16" && sizeof(long double) == 16) {
            header.type = double{};
            header.encoding = Encoding::long_double;
        } else if (code.starts_with('S') || code.starts_with('U')) {
            header.type = code.starts_with('S') ? io::ElementType(std::uint8_t{}) : std::uint32_t{};
            header.encoding = Encoding::text;
            if (std::from_chars(code.data() + 1, code.data() + code.size(),
                                header.shape.emplace_back())
                    .ec != std::errc()) {
                malformed();
            }
        } else {
            const bool is_pickled = code.starts_with('O');
            throw NotNumbers(file_->path(),
                             {is_pickled ? "pickled Python objects of type 'O'"
                                         : join("elements of type '", code.substr(0, 16), '\''),
                              length_of(header.shape),
                              !is_pickled && long_axes(header.shape) <= 1});
        }
    }

    std::string_view after(std::string_view key) const {
        const std::size_t start = text_.find(key);
        if (start == std::string::npos) {
            malformed();
        }
        return std::string_view(text_).substr(start + key.size());
    }

    std::string_view until(std::string_view text, char closing) const {
        const std::size_t end = text.find(closing);
        if (end == std::string_view::npos) {
            malformed();
        }
        return text.substr(0, end);
    }

    std::vector<Index> shape() const {
        std::vector<Index> sizes;
        for (std::string_view rest = until(after("'shape':("), ')'); !rest.empty();) {
            const auto [end, error] =
                std::from_chars(rest.data(), rest.data() + rest.size(), sizes.emplace_back());
            rest.remove_prefix(end - rest.data());
            rest.remove_prefix(rest.starts_with('L') ? 1 : 0); // as Python 2 wrote sizes
            if (error != std::errc() || sizes.size() > 64 ||
                !(rest.empty() || rest.starts_with(','))) {
                malformed();
            }
            rest.remove_prefix(rest.empty() ? 0 : 1);
        }
        return sizes;
    }

    const ByteReader* file_;
    std::string text_;
};

inline io::ArrayHeader read_npy_header(ByteReader& file) {
    std::array<char, 8> start{};
    file.read_header(start.data(), start.size());
    if (!std::string_view(start.data(), start.size()).starts_with(npy_magic)) {
        file.fail("is not a .npy file: it does not begin with NumPy's signature");
    }
    const int version = static_cast<unsigned char>(start[6]);
    if (version < 1 || version > 3) {
        file.fail("is of .npy version ", version, ", but must be of version 1, 2 or 3");
    }
    std::array<std::uint8_t, 4> bytes{};
    file.read_header(bytes.data(), version == 1 ? 2 : 4);
    const Index length = bytes[0] + (Index{bytes[1]} * 256);
    if (bytes[2] != 0 || bytes[3] != 0) {
        file.fail("is corrupt: its header is longer than 65535 bytes");
    }
    std::string text(length, ' ');
    file.read_header(text.data(), length);
    return NpyDictionary(file, std::move(text)).header();
}

/// The array as a file holds it: dense, in the order that needs no copy if there is one.
inline io::Array stored_form(const io::Array& array) {
    return array.dense(array.header().first_axis_fastest);
}

/// Padded so that the values start on a multiple of 64 bytes.
inline std::string npy_header_bytes(const io::ArrayHeader& header) {
    std::span shape(header.shape);
    std::string code = join(std::endian::native == std::endian::big ? '>' : '<',
                            npy_types.at(header.type.index()).first);
    if (header.is_complex()) {
        code = join(code[0], 'c', header.element_bytes());
    } else if (header.is_text()) {
        code = join(header.element_bytes() == 1 ? "|S" : code.substr(0, 1) + "U", shape.back());
        shape = shape.first(shape.size() - 1);
    }
    std::string text =
        join("{'descr': '", code,
             "', 'fortran_order': ", header.first_axis_fastest ? "True" : "False", ", 'shape': (");
    for (const Index size : shape) {
        text += join(size, ", ");
    }
    text += ")}";
    text.resize(round_up(std::ssize(text) + 11, 64) - 11, ' ');
    text += '\n';
    return join(npy_magic, '\1', '\0', static_cast<char>(text.size() % 256),
                static_cast<char>(text.size() / 256), text);
}

} // namespace detail

namespace io {

/// Reads a .npy file of real or complex numbers or of text, in either byte order and either memory
/// order. Throws FileError.
inline Array read_npy(const std::filesystem::path& path) {
    detail::InputFile file(path);
    return file.read_array(detail::read_npy_header(file));
}

/// Writes a .npy file, in the array's own type and memory order. Throws FileError.
inline void write_npy(const std::filesystem::path& path, const Array& array) {
    const Array stored = detail::stored_form(array);
    detail::write_whole(path, {detail::npy_header_bytes(stored.header()), stored.bytes()});
}

} // namespace io
} // namespace tubal::inline TUBAL_BUILD
