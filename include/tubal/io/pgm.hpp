#pragma once

// Netpbm's grey format, binary (P5) or in text (P2). Needs zlib: link tubal::io.

#include <tubal/io/input_file.hpp>

#include <charconv>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace tubal {
namespace detail {

class PgmParser {
public:
    explicit PgmParser(InputFile& file) : file_(&file), bytes_(file.read_rest()), rest_(bytes_) {}

    io::Array parse() {
        const bool is_text = rest_.starts_with("P2");
        if (!is_text && !rest_.starts_with("P5")) {
            file_->fail("is not a PGM file: it does not begin with P2 or P5");
        }
        rest_.remove_prefix(2);
        const Index width = number("width", 1, 1'000'000'000);
        const Index height = number("height", 1, 1'000'000'000);
        white_ = number("maximum grey value", 1, 65535);
        const Index bytes_each = white_ > 255 ? 2 : 1;
        const Index size = width * height;
        if (!is_text) {
            skip_separator(size * bytes_each);
        }
        if (std::ssize(rest_) < size * (is_text ? 2 : bytes_each)) {
            file_->fail("is cut short: it holds too few values for ", height, " x ", width,
                        " pixels");
        }
        const auto next = [&] {
            return is_text ? number("pixel", 0, white_) : binary_pixel(bytes_each);
        };
        if (white_ != 255) {
            return image<float>(height, width, [&] {
                return static_cast<double>(next() * 255) / static_cast<double>(white_);
            });
        }
        if (is_text) {
            return image<std::uint8_t>(height, width, next);
        }
        return image<std::uint8_t>(height, width,
                                   [byte = rest_.data()]() mutable { return *byte++; });
    }

private:
    static constexpr std::string_view blanks = " \t\r\n\v\f";

    template <class T, class Next>
    io::Array image(Index height, Index width, Next next) const {
        Buffer<std::byte> values(height * width * bytes_of<T>);
        std::generate_n(values.as<T>(), height * width, [&] { return static_cast<T>(next()); });
        return {file_->path(), {T{}, {height, width}}, std::move(values)};
    }

    void skip_to(std::size_t place) { rest_.remove_prefix(std::min(place, rest_.size())); }

    void skip_comment() {
        if (rest_.starts_with('#')) {
            skip_to(rest_.find_first_of("\r\n"));
        }
    }

    Index number(const char* name, Index lowest, Index highest) {
        for (skip_to(rest_.find_first_not_of(blanks)); rest_.starts_with('#');
             skip_to(rest_.find_first_not_of(blanks))) {
            skip_comment();
        }
        if (rest_.empty()) {
            file_->fail("is cut short: it ends before a ", name);
        }
        Index value = 0;
        const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
        skip_to(end - rest_.data());
        const bool ends_well =
            rest_.empty() || rest_[0] == '#' || blanks.find(rest_[0]) != std::string_view::npos;
        if (error != std::errc() || !ends_well || value < lowest || value > highest) {
            file_->fail("is corrupt: a ", name, " must be a whole number from ", lowest, " to ",
                        highest);
        }
        return value;
    }

    /// One blank ends the header: the next byte is a pixel, even if it looks like a blank or a
    /// comment. A Windows line ending shows itself by the byte too many.
    void skip_separator(Index pixel_bytes) {
        skip_comment();
        skip_to(rest_.starts_with("\r\n") && std::ssize(rest_) > pixel_bytes + 1 ? 2 : 1);
    }

    Index binary_pixel(Index bytes) {
        Index value = 0;
        for (const char byte : rest_.substr(0, bytes)) {
            value = (value * 256) + static_cast<unsigned char>(byte);
        }
        skip_to(bytes);
        if (value > white_) {
            file_->fail("is corrupt: a pixel is ", value, ", above its maximum grey value ",
                        white_);
        }
        return value;
    }

    const InputFile* file_;
    std::string bytes_;
    std::string_view rest_;
    Index white_ = 0;
};

} // namespace detail

namespace io {

/// Reads a PGM file as height x width values from 0 to 255: bytes if the file's own scale is that,
/// and otherwise floats, which keep all of 16 bits.
inline Array read_pgm(const std::filesystem::path& path) {
    detail::InputFile file(path);
    return detail::PgmParser(file).parse();
}

} // namespace io
} // namespace tubal
