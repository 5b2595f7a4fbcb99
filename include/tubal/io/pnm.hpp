#pragma once

// Netpbm's PGM and PPM, in binary (P5, P6) or in text (P2, P3). Needs no library.

#include <tubal/io/detail/formats/image.hpp>
#include <tubal/io/detail/formats/whole_file.hpp>
#include <tubal/io/replace_file.hpp>

#include <charconv>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

class PnmParser {
public:
    PnmParser(const std::filesystem::path& path, std::string_view bytes)
        : path_(&path), rest_(bytes) {}

    io::Array parse(Reading reading = Reading::picture) {
        const std::string_view kind = rest_.substr(0, 2);
        const bool is_text = kind == "P2" || kind == "P3";
        if (!is_text && kind != "P5" && kind != "P6") {
            fail("is not a PGM or PPM file: it does not begin with P2, P3, P5 or P6");
        }
        rest_.remove_prefix(2);
        const Index width = number("width", 1, 1'000'000'000);
        const Index height = number("height", 1, 1'000'000'000);
        require_sane_image(*path_, height, width);
        white_ = number("maximum grey value", 1, 65535);
        const Index channels = kind == "P3" || kind == "P6" ? 3 : 1;
        const Index bytes_each = white_ > 255 ? 2 : 1;
        const Index size = width * height * channels;
        if (!is_text) {
            skip_separator(size * bytes_each);
        }
        if (std::ssize(rest_) < size * (is_text ? 2 : bytes_each)) {
            fail("is cut short: it holds too few values for ", height, " x ", width, " pixels");
        }
        const auto next = [&] {
            return is_text ? number("pixel", 0, white_) : binary_pixel(bytes_each);
        };
        if (white_ > 255 && reading != Reading::picture) {
            return io::Array::made<std::uint16_t>(
                *path_, {height, width, channels},
                [&](std::uint16_t* pixels) { std::generate_n(pixels, size, next); });
        }
        if (white_ == 255 || reading == Reading::map) {
            return io::Array::made<std::uint8_t>(*path_, {height, width, channels},
                                                 [&](std::uint8_t* pixels) {
                                                     if (is_text) {
                                                         std::generate_n(pixels, size, next);
                                                     } else {
                                                         std::memcpy(pixels, rest_.data(), size);
                                                     }
                                                 });
        }
        return io::Array::made<float>(*path_, {height, width, channels}, [&](float* pixels) {
            std::generate_n(pixels, size, [&] { return on_byte_scale(next(), white_); });
        });
    }

private:
    static constexpr std::string_view blanks = " \t\r\n\v\f";

    template <class... Parts>
    [[noreturn]] void fail(const Parts&... cause) const {
        throw io::FileError(*path_, cause...);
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
            fail("is cut short: it ends before a ", name);
        }
        Index value = 0;
        const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
        skip_to(end - rest_.data());
        const bool ends_well = rest_.empty() || rest_[0] == '#' || blanks.contains(rest_[0]);
        if (error != std::errc() || !ends_well || value < lowest || value > highest) {
            fail("is corrupt: a ", name, " must be a whole number from ", lowest, " to ", highest);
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
            fail("is corrupt: a pixel is ", value, ", above its maximum grey value ", white_);
        }
        return value;
    }

    const std::filesystem::path* path_;
    std::string_view rest_;
    Index white_ = 0;
};

} // namespace detail

namespace io {

/// Reads a PGM or PPM file as height x width x channels, on a scale from 0 to 255. Throws
/// FileError.
inline Array read_pnm(const std::filesystem::path& path) {
    return detail::PnmParser(path, detail::read_whole(path)).parse();
}

/// Writes PGM for one channel and PPM for three, rounded and clamped to 0 to 255. Throws FileError,
/// also for another shape or NaN.
inline void write_pnm(const std::filesystem::path& path, const Array& image) {
    const Array bytes = detail::rounded_image(path, image);
    const std::vector<Index>& n = bytes.shape();
    detail::write_whole(
        path,
        {detail::join(n[2] == 1 ? "P5\n" : "P6\n", n[1], ' ', n[0], "\n255\n"), bytes.bytes()});
}

} // namespace io
} // namespace tubal::inline TUBAL_BUILD
