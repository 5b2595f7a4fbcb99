#pragma once

// Needs zlib: link tubal::io.

#include <tubal/io/array.hpp>

#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <memory>
#include <string>
#include <system_error>
#include <utility>

namespace tubal::detail {

/// The bytes of a file, plain or gzipped, from first to last.
class InputFile {
public:
    explicit InputFile(std::filesystem::path path)
        : path_(std::move(path)), file_(gzopen(path_.string().c_str(), "rb")) {
        if (!file_) {
            fail("cannot be opened: ", std::generic_category().message(errno));
        }
    }

    const std::filesystem::path& path() const { return path_; }

    template <class... Parts>
    [[noreturn]] void fail(const Parts&... cause) const {
        throw io::FileError(path_, cause...);
    }

    /// Returns the bytes read: fewer than `size` only at the end of the file.
    Index read_some(void* target, Index size) {
        const z_size_t count = gzfread(target, 1, static_cast<z_size_t>(size), file_.get());
        int status = Z_OK;
        gzerror(file_.get(), &status);
        if (status == Z_ERRNO) {
            fail("cannot be read: ", std::generic_category().message(errno));
        }
        if (status != Z_OK) {
            fail(status == Z_BUF_ERROR ? "is cut short: its gzip stream does not end"
                                       : "is corrupt: its gzip stream does not decode");
        }
        return static_cast<Index>(count);
    }

    void read_header(void* target, Index size) {
        if (read_some(target, size) < size) {
            fail("is cut short: it ends within its header");
        }
    }

    /// The `size` bytes that a header declared. Memory grows with the bytes that really come, so a
    /// false header costs nothing.
    Buffer<std::byte> read_declared(Index size) {
        constexpr Index growth = 8;
        const Index certain = std::max<Index>(1 << 20, size_on_disk());
        Buffer<std::byte> data;
        while (data.size() < size) {
            Index next = size;
            while (next > std::max(certain, growth * data.size())) {
                next = divide_up(next, growth);
            }
            Buffer<std::byte> grown(next);
            std::copy_n(data.data(), data.size(), grown.data());
            const Index held =
                data.size() + read_some(grown.data() + data.size(), next - data.size());
            if (held < next) {
                fail("is cut short: its header declares ", size, " bytes of data, but it holds ",
                     held);
            }
            data = std::move(grown);
        }
        return data;
    }

    std::string read_rest() {
        std::string bytes;
        Index held = 0;
        for (Index room = size_on_disk() + 1; held == std::ssize(bytes); room *= 2) {
            bytes.resize(room);
            held += read_some(bytes.data() + held, room - held);
        }
        bytes.resize(held);
        return bytes;
    }

    /// The values that follow `header`. Reading on to the end makes zlib compare its checksum.
    io::Array read_array(io::ArrayHeader header) {
        Buffer<std::byte> values = read_declared(header.bytes(path_));
        if (char extra = 0; read_some(&extra, 1) > 0) {
            fail("holds more data than its header declares");
        }
        return {path_, std::move(header), std::move(values)};
    }

private:
    struct Close {
        void operator()(gzFile file) const { gzclose(file); }
    };

    Index size_on_disk() const {
        std::error_code error;
        const auto size = std::filesystem::file_size(path_, error);
        return error ? 0 : static_cast<Index>(size);
    }

    std::filesystem::path path_;
    std::unique_ptr<gzFile_s, Close> file_;
};

} // namespace tubal::detail
