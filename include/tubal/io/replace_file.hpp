#pragma once

// Atomic writes: a file is either replaced whole, or left as it was.

#include <tubal/io/file_error.hpp>
#include <tubal/io/file_lock.hpp>

#include <array>
#include <atomic>
#include <cstdio>
#include <functional>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>

namespace tubal::every_build {

/// The names of the drafts that have one, where a signal handler can read them.
inline std::array<std::atomic<const char*>, 16>
    named_drafts{}; // NOLINT(*-non-const-global-variables)

} // namespace tubal::every_build

namespace tubal::inline TUBAL_BUILD {
namespace detail {

/// A file that goes away unless it is moved into place. Where the system allows, it has no name
/// until then, so that not even a kill leaves it behind.
class Draft {
public:
    enum class Name : bool { none_if_possible, hidden };

    Draft(const std::filesystem::path& folder, [[maybe_unused]] Name name)
        : hidden_(folder / join(".tubal-", getpid(), '-', std::random_device()(), ".part")) {
        for (std::atomic<const char*>& place : every_build::named_drafts) {
            if (const char* none = nullptr; place.compare_exchange_strong(none, hidden_.c_str())) {
                listed_ = &place;
                break;
            }
        }
#ifdef O_TMPFILE
        if (name == Name::none_if_possible && access("/proc/self/fd", X_OK) == 0) {
            file_ = Descriptor(open((folder / ".").c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666));
            path_ = join("/proc/self/fd/", file_.get());
        }
#endif
        if (!file_) {
            path_ = hidden_;
            file_ = Descriptor(open(hidden_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666));
        }
    }
    Draft(const Draft&) = delete;
    Draft(Draft&&) = delete;
    Draft& operator=(const Draft&) = delete;
    Draft& operator=(Draft&&) = delete;
    ~Draft() {
        unlink(hidden_.c_str());
        if (listed_ != nullptr) {
            *listed_ = nullptr;
        }
    }

    /// -1 if it could not be made.
    int descriptor() const { return file_.get(); }

    /// For a library that opens files itself.
    const std::filesystem::path& path() const { return path_; }

    /// The target keeps its permissions and, if it may, its owner. On failure, errno says why.
    bool move_to(const std::filesystem::path& target) const {
        if (struct stat before{}; stat(target.c_str(), &before) == 0) {
            [[maybe_unused]] const bool is_owned_alike =
                fchown(descriptor(), before.st_uid, before.st_gid) == 0 ||
                fchown(descriptor(), -1, before.st_gid) == 0;
            fchmod(descriptor(), before.st_mode);
        }
        if (fsync(descriptor()) != 0) {
            return false;
        }
        const io::FileLock turn(target);
        return (path_ == hidden_ || linkat(AT_FDCWD, path_.c_str(), AT_FDCWD, hidden_.c_str(),
                                           AT_SYMLINK_FOLLOW) == 0) &&
               std::rename(hidden_.c_str(), target.c_str()) == 0;
    }

    /// For what cannot be replaced. An open descriptor is written as it stands, so that >> appends.
    bool pour_into(const Destination& target) const {
        const Descriptor to(target.descriptor >= 0
                                ? dup(target.descriptor)
                                : open(target.path.c_str(), O_WRONLY | O_CLOEXEC));
        return to && lseek(descriptor(), 0, SEEK_SET) == 0 && pour(descriptor(), to.get());
    }

private:
    std::filesystem::path hidden_;
    std::filesystem::path path_;
    Descriptor file_;
    std::atomic<const char*>* listed_ = nullptr;
};

/// write(draft) fills a file beside `path`, and returns the cause of a failure or nothing. Only a
/// whole file takes the place of an earlier one. A device, a pipe or an open descriptor is written
/// to, not replaced.
inline void replace_file(const std::filesystem::path& path,
                         const std::function<std::string(const Draft&)>& write,
                         Draft::Name name = Draft::Name::none_if_possible) {
    const auto require = [&](bool is_done) {
        if (!is_done) {
            throw io::FileError(path, "cannot be written: ", system_error_text());
        }
    };
    const Destination target(path);
    struct stat status{};
    const bool exists = stat(path.c_str(), &status) == 0;
    require(exists ? target.descriptor >= 0 || access(path.c_str(), W_OK) == 0 : errno == ENOENT);
    const bool is_stream = target.descriptor >= 0 || (exists && !S_ISREG(status.st_mode));
    const Draft draft(
        is_stream ? std::filesystem::temp_directory_path() : target.path.parent_path(), name);
    require(draft.descriptor() >= 0);
    if (const std::string cause = write(draft); !cause.empty()) {
        throw io::FileError(path, "cannot be written: ", cause);
    }
    require(is_stream ? draft.pour_into(target) : draft.move_to(target.path));
}

inline void write_whole(const std::filesystem::path& path,
                        std::initializer_list<std::string_view> parts) {
    replace_file(path, [&](const Draft& draft) {
        const auto put = [&](std::string_view part) { return write_all(draft.descriptor(), part); };
        return std::ranges::all_of(parts, put) ? "" : system_error_text();
    });
}

} // namespace detail

namespace io {

/// Writes a text file. An existing file is replaced atomically. Throws FileError.
inline void write_text(const std::filesystem::path& path, std::string_view text) {
    detail::write_whole(path, {text});
}

/// Removes the hidden temporary files of the writes in progress. Call it from the handler of a
/// signal that ends the program. Most writes on Linux have no such file.
inline void remove_unfinished_files() noexcept {
    for (const std::atomic<const char*>& place : every_build::named_drafts) {
        if (const char* const name = place; name != nullptr) {
            unlink(name);
        }
    }
}

} // namespace io
} // namespace tubal::inline TUBAL_BUILD
