#pragma once

// Reading a file at once.

#include <tubal/io/file_error.hpp>

#include <sys/stat.h>

#include <cstdio>
#include <memory>
#include <string>

namespace tubal::inline TUBAL_BUILD::detail {

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};

using File = std::unique_ptr<std::FILE, CloseFile>;

inline File open_for_reading(const std::filesystem::path& path) {
    File file(std::fopen(path.c_str(), "rb"));
    if (!file) {
        throw io::FileError(path, "cannot be opened: ", system_error_text());
    }
    return file;
}

/// An image or a text.
inline std::string read_whole(const std::filesystem::path& path) {
    constexpr std::size_t most = std::size_t{1} << 32U;
    const File file = open_for_reading(path);
    std::setvbuf(file.get(), nullptr, _IONBF, 0);
    struct stat status{};
    fstat(fileno(file.get()), &status);
    std::string bytes;
    std::size_t held = 0;
    for (auto room = static_cast<std::size_t>(status.st_size) + 1;
         std::ferror(file.get()) == 0 && std::feof(file.get()) == 0; room *= 2) {
        if (room > most) {
            throw io::FileError(path, "is too large: the limit for an image or a text is 4 GiB");
        }
        try {
            bytes.resize(room);
        } catch (const std::bad_alloc&) {
            throw io::FileError(path, "needs more memory than there is");
        }
        held += std::fread(bytes.data() + held, 1, room - held, file.get());
    }
    if (std::ferror(file.get()) != 0) {
        throw io::FileError(path, "cannot be read: ", system_error_text());
    }
    bytes.resize(held);
    return bytes;
}

/// The first bytes of a plain file. Anything else gives none, so that a pipe is not drained.
inline std::string start_of(const std::filesystem::path& path) {
    std::error_code error;
    const File file(is_regular_file(path, error) ? std::fopen(path.c_str(), "rb") : nullptr);
    std::string start(file ? 256 : 0, '\0');
    start.resize(file ? std::fread(start.data(), 1, start.size(), file.get()) : 0);
    return start;
}

inline bool is_pipe(const std::filesystem::path& path) {
    std::error_code error;
    return is_fifo(path, error) || is_socket(path, error);
}

/// For a file that is read more than once, or out of order.
inline void require_no_pipe(const std::filesystem::path& path) {
    if (is_pipe(path)) {
        throw io::FileError(path, "is a pipe, which can be read only once. Save it as a file");
    }
}

} // namespace tubal::inline TUBAL_BUILD::detail
