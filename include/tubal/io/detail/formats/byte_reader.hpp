#pragma once

#include <tubal/io/array.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>

namespace tubal::inline TUBAL_BUILD::detail {

/// The bytes of a file or of an entry in an archive, from first to last.
class ByteReader {
public:
    explicit ByteReader(std::filesystem::path path) : path_(std::move(path)) {}
    ByteReader(const ByteReader&) = delete;
    ByteReader(ByteReader&&) = delete;
    ByteReader& operator=(const ByteReader&) = delete;
    ByteReader& operator=(ByteReader&&) = delete;
    virtual ~ByteReader() = default;

    /// Returns the bytes read: fewer than `size` only at the end.
    virtual Index read_some(void* target, Index size) = 0;

    const std::filesystem::path& path() const { return path_; }

    template <class... Parts>
    [[noreturn]] void fail(const Parts&... cause) const {
        throw io::FileError(path_, cause...);
    }

    void read_header(void* target, Index size) {
        if (read_some(target, size) < size) {
            fail("is cut short: it ends within its header");
        }
    }

    /// `size` of the `total` bytes that a header declared, after `before` others. Memory grows with
    /// the bytes that really come, so a false header costs nothing.
    Buffer<std::byte> read_declared(Index size, Index before, Index total) {
        constexpr Index growth = 8;
        const Index certain = std::max<Index>(1 << 26, size_on_disk());
        Buffer<std::byte> data;
        while (data.size() < size) {
            Index next = size;
            while (next > std::max(certain, growth * data.size())) {
                next = divide_up(next, growth);
            }
            Buffer<std::byte> grown = room_for(path_, next);
            std::copy_n(data.data(), data.size(), grown.data());
            const Index held =
                data.size() + read_some(grown.data() + data.size(), next - data.size());
            if (held < next) {
                fail_cut_short(total, before + held);
            }
            data = std::move(grown);
        }
        return data;
    }

    [[noreturn]] void fail_cut_short(Index declared, Index held) const {
        fail("is cut short: its header declares ", declared, " bytes of data, but it holds ", held);
    }

    /// Reading on to the end also makes a library compare its checksum.
    void require_end() {
        if (char extra = 0; read_some(&extra, 1) > 0) {
            fail("holds more data than its header declares");
        }
    }

    /// The values that follow `header`.
    io::Array read_array(io::ArrayHeader header) {
        const Index size = header.bytes(path_);
        Buffer<std::byte> values = read_declared(size, 0, size);
        require_end();
        return {path_, std::move(header), std::move(values)};
    }

protected:
    Index size_on_disk() const {
        std::error_code error;
        const auto size = std::filesystem::file_size(path_, error);
        return error ? 0 : static_cast<Index>(size);
    }

private:
    std::filesystem::path path_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
