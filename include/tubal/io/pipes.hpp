#pragma once

#include <tubal/io/detail/formats/descriptor.hpp>
#include <tubal/io/detail/formats/whole_file.hpp>

#include <cstdio>
#include <filesystem>

namespace tubal::inline TUBAL_BUILD::io {

/// A path from which the data can be read more than once: `path` itself, unless it is a pipe. A
/// pipe is copied into a temporary file, which lasts as long as the process. If the path names a
/// descriptor, such as /dev/stdin, the copy takes over that descriptor, so that error messages keep
/// the user's path. Throws FileError.
inline std::filesystem::path stored_if_pipe(const std::filesystem::path& path) {
    using namespace detail;
    if (!is_pipe(path)) {
        return path;
    }
    const int given = Destination(path).descriptor;
    const int pipe = given >= 0 ? given : open(path.c_str(), O_RDONLY);
    const File copy(std::tmpfile());
    if (pipe < 0 || !copy || !pour(pipe, fileno(copy.get())) ||
        dup2(fileno(copy.get()), pipe) < 0) {
        throw FileError(path, "cannot be read: ", system_error_text());
    }
    return given >= 0 ? path : std::filesystem::path(join("/dev/fd/", pipe));
}

} // namespace tubal::inline TUBAL_BUILD::io
