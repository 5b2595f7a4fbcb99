#pragma once

// Needs libtiff: link tubal::tiff.

#include <tubal/io/file_error.hpp>

#include <tiffio.h>

#include <array>
#include <cstdarg>
#include <cstdio>
#include <memory>
#include <string>

namespace tubal::inline TUBAL_BUILD::detail {

/// An open file, for one thread. It keeps libtiff's first error for its messages; before version
/// 4.5, libtiff prints them.
class TiffFile {
public:
    explicit TiffFile(const std::filesystem::path& path) : TiffFile(path, path, "rm") {}

    /// Messages name `path`.
    TiffFile(std::filesystem::path path, const std::filesystem::path& opened, const char* mode)
        : path_(std::move(path)) {
#if TIFFLIB_VERSION >= 20221213
        const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(
            TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), take_message, error_.get());
        TIFFOpenOptionsSetWarningHandlerExtR(options.get(), take_message, nullptr);
        tiff_.reset(TIFFOpenExt(opened.c_str(), mode, options.get()));
#else
        tiff_.reset(TIFFOpen(opened.c_str(), mode));
#endif
        require(tiff_ != nullptr);
    }

    TIFF* get() const { return tiff_.get(); }
    const std::filesystem::path& path() const { return path_; }
    Index size() const { return static_cast<Index>(TIFFGetSizeProc(get())(TIFFClientdata(get()))); }

    /// Of the current page. T must be the type that libtiff has for the tag.
    template <class T>
    T field(std::uint32_t tag, T otherwise = {}) const {
        TIFFGetFieldDefaulted(get(), tag, &otherwise);
        return otherwise;
    }

    /// Returns false after the last.
    bool next_page() {
        error_->clear();
        const bool is_last = TIFFLastDirectory(get()) != 0;
        require(is_last || TIFFReadDirectory(get()) != 0);
        return !is_last;
    }

    /// Where the current page begins, if it is uncompressed, in one piece and in this machine's
    /// order; else 0.
    std::uint64_t raw_start() const {
        bool is_raw = field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_NONE &&
                      TIFFIsTiled(get()) == 0 && TIFFIsByteSwapped(get()) == 0 &&
                      field<std::uint16_t>(TIFFTAG_FILLORDER) == FILLORDER_MSB2LSB &&
                      field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG;
        const std::uint64_t start = is_raw ? TIFFGetStrileOffset(get(), 0) : 0;
        for (std::uint32_t i = 1; is_raw && i < TIFFNumberOfStrips(get()); ++i) {
            is_raw = TIFFGetStrileOffset(get(), i) == start + (i * TIFFStripSize64(get()));
        }
        return is_raw ? start : 0;
    }

    /// Refuses, before anything is decoded, a page whose data lies past the file's end.
    void require_whole_page() const {
        const std::uint32_t count =
            TIFFIsTiled(get()) != 0 ? TIFFNumberOfTiles(get()) : TIFFNumberOfStrips(get());
        const auto end = static_cast<std::uint64_t>(size());
        for (std::uint32_t i = 0; i < count; ++i) {
            const std::uint64_t start = TIFFGetStrileOffset(get(), i);
            if (start >= end || start == 0) {
                fail("is cut short: part of a page is not in the file");
            }
        }
    }

    template <class... Parts>
    [[noreturn]] void fail(const Parts&... cause) const {
        throw io::FileError(path_, cause...);
    }

    void require(bool is_done) const {
        if (!is_done) {
            fail("is cut short, corrupt, or a kind of TIFF that libtiff does not read",
                 error_->empty() ? "" : ": ", *error_);
        }
    }

private:
    [[gnu::format(printf, 4, 0)]] static int take_message(TIFF* /*file*/, void* kept,
                                                          const char* /*module*/,
                                                          const char* format,
                                                          std::va_list arguments) {
        if (auto* const first = static_cast<std::string*>(kept);
            first != nullptr && first->empty()) {
            std::array<char, 200> text{};
            std::vsnprintf(text.data(), text.size(), format, arguments);
            *first = text.data();
        }
        return 1;
    }

    std::filesystem::path path_;
    std::unique_ptr<std::string> error_ = std::make_unique<std::string>();
    std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

} // namespace tubal::inline TUBAL_BUILD::detail
