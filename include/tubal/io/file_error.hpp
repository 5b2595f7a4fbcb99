#pragma once

#include <tubal/core/error.hpp>

#include <filesystem>
#include <stdexcept>

namespace tubal::io {

/// A file that cannot be used. The message is "path: cause".
class FileError : public std::runtime_error {
public:
    template <class... Parts>
    explicit FileError(const std::filesystem::path& path, const Parts&... cause)
        : std::runtime_error(tubal::detail::join(path.string(), ": ", cause...)) {}
};

} // namespace tubal::io
