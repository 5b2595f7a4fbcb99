#pragma once

// Reading a file at once, and replacing one at once.

#include <tubal/io/file_error.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <functional>
#include <initializer_list>
#include <memory>
#include <random>
#include <string>
#include <string_view>

namespace tubal::detail {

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

/// Returns the cause of a failure, or nothing.
inline std::string write_parts(const std::filesystem::path& path,
                               std::initializer_list<std::string_view> parts) {
    const File file(std::fopen(path.c_str(), "wb"));
    const auto put = [&](std::string_view part) {
        return part.empty() || std::fwrite(part.data(), 1, part.size(), file.get()) == part.size();
    };
    return file && std::ranges::all_of(parts, put) && std::fflush(file.get()) == 0
               ? ""
               : system_error_text();
}

/// A hidden file that goes away unless it is moved into place.
class Draft {
public:
    explicit Draft(const std::filesystem::path& folder)
        : path_(folder / join(".tubal-", getpid(), '-', std::random_device()(), ".part")) {}
    Draft(const Draft&) = delete;
    Draft(Draft&&) = delete;
    Draft& operator=(const Draft&) = delete;
    Draft& operator=(Draft&&) = delete;
    ~Draft() { unlink(path_.c_str()); }

    const std::filesystem::path& path() const { return path_; }

    /// Returns the cause of a failure, or nothing. The target keeps its permissions.
    std::string move_to(const std::filesystem::path& target) const {
        const File file(std::fopen(path_.c_str(), "rb"));
        if (struct stat before{}; stat(target.c_str(), &before) == 0) {
            chmod(path_.c_str(), before.st_mode);
        }
        return file && fsync(fileno(file.get())) == 0 &&
                       std::rename(path_.c_str(), target.c_str()) == 0
                   ? ""
                   : system_error_text();
    }

private:
    std::filesystem::path path_;
};

/// write(draft) makes a file beside `path`, and returns the cause of a failure or nothing. Only a
/// whole file takes the place of an earlier one. A device or a pipe is written to, not replaced.
inline void replace_file(const std::filesystem::path& path,
                         const std::function<std::string(const std::filesystem::path&)>& write) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    const bool is_special = fs::exists(path, ignored) && !fs::is_regular_file(path, ignored);
    const fs::path target = fs::is_regular_file(path, ignored) ? fs::canonical(path) : path;
    const Draft draft(is_special ? fs::temp_directory_path() : target.parent_path());
    const bool is_locked = fs::exists(path, ignored) && access(path.c_str(), W_OK) != 0;
    std::string cause = is_locked ? system_error_text() : write(draft.path());
    if (cause.empty()) {
        cause = is_special ? write_parts(path, {read_whole(draft.path())}) : draft.move_to(target);
    }
    if (!cause.empty()) {
        throw io::FileError(path, "cannot be written: ", cause);
    }
}

inline void write_whole(const std::filesystem::path& path,
                        std::initializer_list<std::string_view> parts) {
    replace_file(path,
                 [&](const std::filesystem::path& draft) { return write_parts(draft, parts); });
}

} // namespace tubal::detail
