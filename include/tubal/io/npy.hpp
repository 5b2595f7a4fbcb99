#pragma once

// NumPy's format for one array. Needs zlib: link tubal::io.

#include <tubal/io/input_file.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace tubal {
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
    NpyDictionary(const InputFile& file, std::string text) : file_(&file), text_(std::move(text)) {
        std::erase(text_, ' ');
        std::ranges::replace(text_, '"', '\'');
    }

    io::ArrayHeader header() const {
        if (after("'descr':").starts_with('[')) {
            file_->fail("holds records, but must hold plain numbers");
        }
        const std::string_view code = until(after("'descr':'"), '\'');
        const auto* const known = std::ranges::find_if(npy_types, [&](const auto& type) {
            return code.size() == 3 && code.ends_with(type.first);
        });
        if (known == npy_types.end()) {
            file_->fail("holds elements of type '", printable(code),
                        "', but must hold real numbers");
        }
        const std::string_view order = after("'fortran_order':");
        if (!order.starts_with("True") && !order.starts_with("False")) {
            malformed();
        }
        return {known->second, shape(),
                code.starts_with('>') ? std::endian::big : std::endian::little,
                order.starts_with("True")};
    }

private:
    [[noreturn]] void malformed() const { file_->fail("is corrupt: its .npy header is malformed"); }

    static std::string printable(std::string_view code) {
        std::string text(code.substr(0, 16));
        std::ranges::replace_if(text, [](char c) { return c < ' ' || c > '~'; }, '?');
        return text;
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
            if (error != std::errc() || !(rest.empty() || rest.starts_with(','))) {
                malformed();
            }
            rest.remove_prefix(rest.empty() ? 0 : 1);
        }
        return sizes;
    }

    const InputFile* file_;
    std::string text_;
};

inline io::ArrayHeader read_npy_header(InputFile& file) {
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

} // namespace detail

namespace io {

/// Reads a .npy file of real numbers, in either byte order and either memory order.
inline Array read_npy(const std::filesystem::path& path) {
    detail::InputFile file(path);
    return file.read_array(detail::read_npy_header(file));
}

} // namespace io
} // namespace tubal
