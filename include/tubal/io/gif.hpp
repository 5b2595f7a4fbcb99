#pragma once

// Needs giflib: link tubal::gif.

#include <tubal/io/detail/formats/image.hpp>
#include <tubal/io/detail/formats/whole_file.hpp>

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

/// Draws each frame over those before. What stays transparent is white.
class GifDecoder {
public:
    GifDecoder(const std::filesystem::path& path, std::string_view bytes)
        : path_(&path), rest_(bytes), size_(std::ssize(bytes)) {
        int error = 0;
        gif_.reset(DGifOpen(this, on_read, &error));
        if (!gif_) {
            fail(error);
        }
        height_ = gif_->SHeight;
        width_ = gif_->SWidth;
        require_sane_image(path, height_, width_);
        require_enough_bytes(path, height_ * width_, size_, 1 << 12);
    }
    GifDecoder(const GifDecoder&) = delete;
    GifDecoder(GifDecoder&&) = delete;
    GifDecoder& operator=(const GifDecoder&) = delete;
    GifDecoder& operator=(GifDecoder&&) = delete;
    ~GifDecoder() = default;

    /// frames x height x width x channels, with one channel if all is grey.
    io::Array decode() {
        for (GifRecordType type{}; type != TERMINATE_RECORD_TYPE;) {
            require(DGifGetRecordType(gif_.get(), &type) == GIF_OK);
            if (type == EXTENSION_RECORD_TYPE) {
                read_extension();
            } else if (type == IMAGE_DESC_RECORD_TYPE) {
                read_frame();
            }
        }
        if (frames_.empty() || canvas_.empty()) {
            throw io::FileError(*path_, "is a GIF file with no picture");
        }
        const Index channels = is_grey_ ? 1 : 3;
        return io::Array::made<std::uint8_t>(
            *path_, {std::ssize(frames_), height_, width_, channels}, [&](std::uint8_t* out) {
                for (std::vector<Colour>& frame : frames_) {
                    for (const Colour& pixel : std::exchange(frame, {})) {
                        *out++ = pixel.Red;
                        if (!is_grey_) {
                            *out++ = pixel.Green;
                            *out++ = pixel.Blue;
                        }
                    }
                }
            });
    }

private:
    using Colour = GifColorType;
    static constexpr Colour white{255, 255, 255};
    static constexpr GraphicsControlBlock plain{DISPOSAL_UNSPECIFIED, false, 0,
                                                NO_TRANSPARENT_COLOR};

    struct Close {
        void operator()(GifFileType* gif) const { DGifCloseFile(gif, nullptr); }
    };

    static bool is_grey(const Colour& c) { return c.Red == c.Green && c.Red == c.Blue; }

    static int on_read(GifFileType* gif, GifByteType* target, int size) {
        std::string_view& rest = static_cast<GifDecoder*>(gif->UserData)->rest_;
        const std::size_t count = rest.copy(detail::c_pointer<char>(target), size);
        rest.remove_prefix(count);
        return static_cast<int>(count);
    }

    void require(bool is_sound) const {
        if (!is_sound) {
            fail(gif_->Error);
        }
    }

    [[noreturn]] void fail(int error) const {
        const char* const cause = GifErrorString(error);
        throw io::FileError(
            *path_, rest_.empty() ? "is cut short: its GIF data does not end"
                                  : join("is not a sound GIF file: ",
                                         cause != nullptr ? cause : "a frame does not fit it"));
    }

    void read_extension() {
        int code = 0;
        GifByteType* block = nullptr;
        require(DGifGetExtension(gif_.get(), &code, &block) == GIF_OK);
        if (code == GRAPHICS_EXT_FUNC_CODE && block != nullptr) {
            DGifExtensionToGCB(block[0], block + 1, &control_);
        }
        while (block != nullptr) {
            require(DGifGetExtensionNext(gif_.get(), &block) == GIF_OK);
        }
    }

    /// The frame's colours by index, which stay to be placed.
    std::vector<GifPixelType> read_indices(const GifImageDesc& frame) {
        std::vector<GifPixelType> indices;
        for (Index row = 0; row < frame.Height; ++row) { // memory grows with what really comes
            indices.resize((row + 1) * frame.Width);
            require(DGifGetLine(gif_.get(), &indices[row * frame.Width], frame.Width) == GIF_OK);
        }
        return indices;
    }

    void read_frame() {
        require(DGifGetImageDesc(gif_.get()) == GIF_OK);
        const GifImageDesc& frame = gif_->Image;
        const ColorMapObject* const map =
            frame.ColorMap != nullptr ? frame.ColorMap : gif_->SColorMap;
        require(frame.Width > 0 && frame.Height > 0 && frame.Left + frame.Width <= width_ &&
                frame.Top + frame.Height <= height_);
        if (constexpr Index most = Index{1} << 31;
            (std::ssize(frames_) + 1) * height_ * width_ > most) {
            throw io::FileError(*path_, "has over ", most,
                                " pixels in all its frames, which is the limit");
        }
        require_enough_bytes(*path_, (std::ssize(frames_) + 1) * height_ * width_, size_, 1 << 16);
        const std::vector<GifPixelType> indices = read_indices(frame);
        std::array<Colour, 256> palette{};
        for (int i = 0; i < (map != nullptr ? std::min(map->ColorCount, 256) : 256); ++i) {
            const auto grey = static_cast<GifByteType>(i);
            palette[i] = map != nullptr ? map->Colors[i] : Colour{grey, grey, grey};
        }
        canvas_.resize(height_ * width_, white);
        std::vector<Colour> drawn = canvas_;
        const GifPixelType* next = indices.data();
        // An interlaced frame has every eighth row first, and then those between.
        for (int pass = 0; pass < (frame.Interlace ? 4 : 1); ++pass) {
            const int step = frame.Interlace ? std::array{8, 8, 4, 2}[pass] : 1;
            for (Index row = std::array{0, 4, 2, 1}[pass]; row < frame.Height; row += step) {
                Colour* const line = &drawn[((frame.Top + row) * width_) + frame.Left];
                for (Index j = 0; j < frame.Width; ++j, ++next) {
                    line[j] =
                        std::cmp_equal(*next, control_.TransparentColor) ? line[j] : palette[*next];
                    is_grey_ = is_grey_ && is_grey(line[j]);
                }
            }
        }
        if (control_.DisposalMode != DISPOSE_PREVIOUS) {
            canvas_ = drawn;
        }
        const Colour background = control_.TransparentColor == NO_TRANSPARENT_COLOR
                                      ? palette[gif_->SBackGroundColor]
                                      : white;
        for (Index row = 0; control_.DisposalMode == DISPOSE_BACKGROUND && row < frame.Height;
             ++row) {
            std::fill_n(&canvas_[((frame.Top + row) * width_) + frame.Left], frame.Width,
                        background);
            is_grey_ = is_grey_ && is_grey(background);
        }
        frames_.push_back(std::move(drawn));
        control_ = plain;
    }

    const std::filesystem::path* path_;
    std::string_view rest_;
    Index size_;
    std::unique_ptr<GifFileType, Close> gif_;
    Index height_ = 0;
    Index width_ = 0;
    GraphicsControlBlock control_ = plain;
    std::vector<Colour> canvas_;
    std::vector<std::vector<Colour>> frames_;
    bool is_grey_ = true;
};

} // namespace detail

namespace io {

/// Reads a GIF file as frames x height x width x channels, in bytes of grey or RGB. Throws
/// FileError.
inline Array read_gif(const std::filesystem::path& path) {
    const std::string bytes = detail::read_whole(path);
    try {
        return detail::GifDecoder(path, bytes).decode();
    } catch (const std::bad_alloc&) {
        throw FileError(path, "needs more memory than there is");
    }
}

} // namespace io
} // namespace tubal::inline TUBAL_BUILD
