#pragma once

// Needs zlib: link tubal::zlib.

#include <tubal/io/detail/formats/byte_reader.hpp>

#include <zlib.h>

#include <memory>

namespace tubal::inline TUBAL_BUILD::detail {

/// A file, plain or gzipped.
class InputFile : public ByteReader {
public:
    explicit InputFile(const std::filesystem::path& path)
        : ByteReader(path), file_(gzopen(path.c_str(), "rb")) {
        if (!file_) {
            fail("cannot be opened: ", system_error_text());
        }
    }

    Index read_some(void* target, Index size) override {
        const z_size_t count = gzfread(target, 1, static_cast<z_size_t>(size), file_.get());
        int status = Z_OK;
        gzerror(file_.get(), &status);
        if (status == Z_ERRNO) {
            fail("cannot be read: ", system_error_text());
        }
        if (status != Z_OK) {
            fail(status == Z_BUF_ERROR ? "is cut short: its gzip stream does not end"
                                       : "is corrupt: its gzip stream does not decode");
        }
        return static_cast<Index>(count);
    }

    /// Refuses at once a file that is too small to hold so many more bytes.
    void require_room_for(Index bytes) {
        constexpr Index most_inflation = 1032;
        const bool is_plain = gzdirect(file_.get()) != 0;
        const Index left = size_on_disk() - (is_plain ? gztell(file_.get()) : 0);
        if (left >= 0 && is_plain && left < bytes) {
            fail_cut_short(bytes, left);
        }
        if (left > 0 && left < bytes / most_inflation) {
            fail("is cut short: its header declares ", bytes,
                 " bytes of data, which it is too small to hold");
        }
    }

    /// Past the end, it is the next read that fails.
    void skip(Index bytes) { gzseek(file_.get(), bytes, SEEK_CUR); }

private:
    struct Close {
        void operator()(gzFile file) const { gzclose(file); }
    };

    std::unique_ptr<gzFile_s, Close> file_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
