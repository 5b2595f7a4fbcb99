#pragma once

#include <tubal/core/detail/buffer.hpp>
#include <tubal/core/detail/error.hpp>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <new>
#include <stdexcept>
#include <string>
#include <system_error>

namespace tubal::inline TUBAL_BUILD::detail {

inline std::string system_error_text() { return std::generic_category().message(errno); }

} // namespace tubal::inline TUBAL_BUILD::detail

namespace tubal::inline TUBAL_BUILD::io {

/// The text with each control character, including line breaks, replaced by a question mark.
inline std::string printable(std::string text) {
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 127; }, '?');
    return text;
}

} // namespace tubal::inline TUBAL_BUILD::io

namespace tubal::every_build {

/// Thrown for a file that cannot be read, written or used. The message is "path: cause".
/// \snippet examples.cpp io-FileError
class FileError : public std::runtime_error {
public:
    /// The cause is the parts as a stream prints them, joined.
    template <class... Parts>
    TUBAL_PER_BUILD explicit FileError(const std::filesystem::path& path, const Parts&... cause)
        : std::runtime_error(io::printable(detail::join(path.string(), ": ", cause...))) {}
};

} // namespace tubal::every_build

namespace tubal::inline TUBAL_BUILD::io {

using every_build::FileError;

} // namespace tubal::inline TUBAL_BUILD::io

namespace tubal::inline TUBAL_BUILD::detail {

/// Room for what the file at `path` holds.
inline Buffer<std::byte> room_for(const std::filesystem::path& path, Index bytes,
                                  Fill fill = Fill::none) {
    try {
        return Buffer<std::byte>(bytes, fill);
    } catch (const std::bad_alloc&) {
        throw io::FileError(path, "needs ", divide_up(bytes, 1'000'000),
                            " MB, which is more memory than there is");
    }
}

} // namespace tubal::inline TUBAL_BUILD::detail
