#pragma once

// Windows and OS/2 bitmaps.

#include <tubal/io/detail/formats/image.hpp>
#include <tubal/io/detail/formats/whole_file.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

class BmpParser {
public:
    BmpParser(const std::filesystem::path& path, std::string_view bytes)
        : path_(&path), bytes_(bytes) {
        const Index header = number(14, 4);
        const bool is_old = header == 12;
        if (!bytes.starts_with("BM") || (!is_old && header < 40)) {
            fail("is not a BMP file of a version that tubal reads");
        }
        width_ = is_old ? Index{number(18, 2)} : static_cast<std::int32_t>(number(18, 4));
        const Index rows = is_old ? Index{number(20, 2)} : static_cast<std::int32_t>(number(22, 4));
        height_ = std::abs(rows);
        is_bottom_up_ = rows > 0;
        bits_ = number(is_old ? 24 : 28, 2);
        const Index method = is_old ? 0 : number(30, 4);
        is_run_length_ = (method == 1 && bits_ == 8) || (method == 2 && bits_ == 4);
        const bool has_masks = method == 3 && (bits_ == 16 || bits_ == 32);
        if (width_ < 1 || height_ < 1 ||
            std::ranges::count(std::array{1, 2, 4, 8, 16, 24, 32}, bits_) == 0 ||
            (method != 0 && !is_run_length_ && !has_masks)) {
            fail("is a BMP file of ", height_, " x ", width_, " pixels, ", bits_,
                 " bits and compression ", method, ", which tubal does not read");
        }
        require_sane_image(path, height_, width_);
        require_enough_bytes(path, height_ * width_, std::ssize(bytes), 1 << 12);
        start_ = number(10, 4);
        if (bits_ <= 8) {
            read_palette(14 + header, is_old ? 3 : 4, is_old ? 0 : number(46, 4));
        } else if (has_masks) {
            masks_ = {number(54, 4), number(58, 4), number(62, 4),
                      header >= 56 ? number(66, 4) : 0};
        } else if (bits_ == 16) {
            masks_ = {0x7C00, 0x3E0, 0x1F, 0};
        }
    }

    io::Array parse() const {
        const Index stride = divide_up(width_ * bits_, 32) * 4;
        const std::vector<std::uint8_t> runs =
            is_run_length_ ? expanded_runs() : std::vector<std::uint8_t>();
        if (!is_run_length_) {
            number(start_ + ((height_ - 1) * stride) + divide_up(width_ * bits_, 8) - 1, 1);
        }
        const Index coloured = masks_[3] != 0 ? 4 : 3;
        const Index channels = is_grey_ ? 1 : coloured;
        const io::Array image = io::Array::made<std::uint8_t>(
            *path_, {height_, width_, channels}, [&](std::uint8_t* pixels) {
                for (Index i = 0; i < height_; ++i) {
                    std::uint8_t* const out =
                        pixels + ((is_bottom_up_ ? height_ - 1 - i : i) * width_ * channels);
                    const auto* const row =
                        is_run_length_
                            ? &runs[i * width_]
                            : detail::c_pointer<const std::uint8_t>(&bytes_[start_ + (i * stride)]);
                    bits_ <= 8 ? look_up(row, is_run_length_ ? 8 : bits_, out)
                               : unpack(row, channels, out);
                }
            });
        return channels == 4 ? over_white(image, 255, 255) : image;
    }

private:
    template <class... Parts>
    [[noreturn]] void fail(const Parts&... cause) const {
        throw io::FileError(*path_, cause...);
    }

    /// Little-endian.
    std::uint32_t number(Index place, Index size) const {
        if (place + size > std::ssize(bytes_)) {
            fail("is cut short: its BMP data does not end");
        }
        std::uint32_t value = 0;
        for (Index i = size; i-- > 0;) {
            value = (value << 8U) | static_cast<std::uint8_t>(bytes_[place + i]);
        }
        return value;
    }

    void read_palette(Index place, Index each, Index used) {
        const Index count = std::min(used > 0 ? used : Index{1} << bits_, (start_ - place) / each);
        if (count < 1 || used > 65536) {
            fail("is corrupt: its palette does not fit it");
        }
        is_grey_ = true;
        for (Index i = 0; i < std::min<Index>(count, 256); ++i) {
            for (Index c = 0; c < 3; ++c) {
                palette_[i][2 - c] = number(place + (i * each) + c, 1);
                is_grey_ = is_grey_ && palette_[i][2 - c] == palette_[i][2];
            }
        }
    }

    void look_up(const std::uint8_t* row, Index bits, std::uint8_t* out) const {
        for (Index j = 0; j < width_; ++j) {
            const auto& colour =
                palette_[(row[j * bits / 8] >> (8 - bits - (j * bits % 8))) & ((1 << bits) - 1)];
            *out++ = colour[0];
            if (!is_grey_) {
                *out++ = colour[1];
                *out++ = colour[2];
            }
        }
    }

    void unpack(const std::uint8_t* row, Index channels, std::uint8_t* out) const {
        const Index size = bits_ / 8;
        const bool is_plain = size > 2 && masks_ == usual_masks;
        for (Index j = 0; is_plain && j < width_; ++j) {
            std::reverse_copy(row + (j * size), row + (j * size) + 3, out + (3 * j));
        }
        for (Index j = 0; !is_plain && j < width_; ++j) {
            const std::uint64_t value =
                number(detail::c_pointer<const char>(row + (j * size)) - bytes_.data(), size);
            for (Index c = 0; c < channels; ++c) {
                *out++ = masks_[c] != 0 ? (value & masks_[c]) * 255 / masks_[c] : 0;
            }
        }
    }

    /// An index for each pixel, in the order of the file. Those that it skips have the first
    /// colour.
    std::vector<std::uint8_t> expanded_runs() const {
        std::vector<std::uint8_t> indices;
        Index place = start_;
        Index row = 0;
        Index col = 0;
        const auto draw = [&](Index count, Index first, bool repeats) {
            indices.resize(std::min(row + 1, height_) * width_);
            for (Index j = 0; j < count; ++j, ++col) {
                const std::uint32_t byte = number(first + (repeats ? 0 : j * bits_ / 8), 1);
                if (col < width_) {
                    indices[(row * width_) + col] =
                        bits_ == 8 ? byte : (byte >> (4 - (j % 2 * 4))) & 15U;
                }
            }
        };
        for (; row < height_ && (row < height_ - 1 || col < width_); place += 2) {
            const Index count = number(place, 1);
            const Index code = number(place + 1, 1);
            if (count > 0) {
                draw(count, place + 1, true);
            } else if (code > 2) {
                draw(code, place + 2, false);
                place += round_up(divide_up(code * bits_, 8), 2);
            } else if (code == 2) {
                col += number(place + 2, 1);
                row += number(place + 3, 1);
                place += 2;
            } else {
                row = code == 0 ? row + 1 : height_;
                col = 0;
            }
        }
        indices.resize(height_ * width_);
        return indices;
    }

    static constexpr std::array<std::uint32_t, 4> usual_masks{0xFF0000, 0xFF00, 0xFF, 0};

    const std::filesystem::path* path_;
    std::string_view bytes_;
    Index height_ = 0;
    Index width_ = 0;
    Index bits_ = 0;
    Index start_ = 0;
    bool is_bottom_up_ = true;
    bool is_run_length_ = false;
    bool is_grey_ = false;
    std::array<std::array<std::uint8_t, 3>, 256> palette_{};
    std::array<std::uint32_t, 4> masks_ = usual_masks; ///< of red, green, blue and opacity
};

} // namespace detail

namespace io {

/// Reads a BMP file as height x width x channels, in bytes of grey or RGB. Throws FileError.
inline Array read_bmp(const std::filesystem::path& path) {
    return detail::BmpParser(path, detail::read_whole(path)).parse();
}

} // namespace io
} // namespace tubal::inline TUBAL_BUILD
