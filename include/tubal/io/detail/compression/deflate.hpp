#pragma once

// Needs zlib: link tubal::zlib.

#include <tubal/io/file_error.hpp>

#include <zlib.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace tubal::inline TUBAL_BUILD::detail {

/// A raw deflate stream, or nothing as soon as that passes `most` bytes.
inline std::optional<std::string> deflated(std::string_view bytes, int strategy,
                                           std::size_t most = std::string::npos) {
    z_stream stream{};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -15, 9, strategy) != Z_OK) {
        throw std::bad_alloc();
    }
    const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, deflateEnd);
    std::string result;
    for (int status = Z_OK; status != Z_STREAM_END && result.size() <= most;) {
        constexpr std::size_t piece = 1U << 16U;
        result.resize(result.size() + piece);
        stream.next_in = detail::c_pointer<Bytef>(std::data(bytes));
        stream.avail_in = std::min(bytes.size(), piece);
        stream.next_out = detail::c_pointer<Bytef>(&result[result.size() - piece]);
        stream.avail_out = piece;
        const std::size_t offered = stream.avail_in;
        status = deflate(&stream, offered == bytes.size() ? Z_FINISH : Z_NO_FLUSH);
        bytes.remove_prefix(offered - stream.avail_in);
        result.resize(result.size() - stream.avail_out);
    }
    return result.size() <= most ? std::optional(result) : std::nullopt;
}

/// Thrown for coded bytes that do not decode.
[[noreturn]] inline void refuse_code() {
    throw std::invalid_argument("its compressed data does not decode");
}

/// Takes one such stream off the front of `bytes`.
inline std::string take_inflated(std::string_view& bytes) {
    z_stream stream{};
    if (inflateInit2(&stream, -15) != Z_OK) {
        throw std::bad_alloc();
    }
    const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, inflateEnd);
    std::string result;
    for (int status = Z_OK; status != Z_STREAM_END;) {
        constexpr std::size_t piece = 1U << 16U;
        result.resize(result.size() + piece);
        stream.next_in = detail::c_pointer<Bytef>(std::data(bytes));
        stream.avail_in = std::min(bytes.size(), piece);
        stream.next_out = detail::c_pointer<Bytef>(&result[result.size() - piece]);
        stream.avail_out = piece;
        const std::size_t offered = stream.avail_in;
        if (status = inflate(&stream, Z_NO_FLUSH); status != Z_OK && status != Z_STREAM_END) {
            refuse_code();
        }
        bytes.remove_prefix(offered - stream.avail_in);
        result.resize(result.size() - stream.avail_out);
    }
    return result;
}

} // namespace tubal::inline TUBAL_BUILD::detail
