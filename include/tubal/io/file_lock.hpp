#pragma once

#include <tubal/core/detail/lifetime.hpp>
#include <tubal/io/detail/formats/descriptor.hpp>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <set>
#include <utility>

namespace tubal::inline TUBAL_BUILD::io {

/// An advisory lock on a file. While it lives, any other thread or process that locks or replaces
/// the file through tubal waits. Hold one from loading a model to saving it again, so that
/// concurrent updates are not lost.
/// \snippet examples.cpp io-FileLock
class FileLock {
public:
    /// Waits for the lock. It locks nothing if the file does not exist or cannot be written, or if
    /// its file system has no locks.
    explicit FileLock(const std::filesystem::path& path) {
        struct stat named{};
        while (stat(path.c_str(), &named) == 0 && S_ISREG(named.st_mode) &&
               !held().contains(identity_of(named))) {
            detail::Descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
            struct stat opened{};
            if (!file || !wait_for(file.get()) || fstat(file.get(), &opened) != 0) {
                return;
            }
            // The holder before us may have put another file in its place.
            if (stat(path.c_str(), &named) == 0 && identity_of(named) == identity_of(opened)) {
                identity_ = identity_of(opened);
                held().insert(identity_);
                file_ = std::move(file);
                return;
            }
        }
    }

    /// A lock cannot be copied.
    FileLock(const FileLock&) = delete;

    /// A lock cannot be moved.
    FileLock(FileLock&&) = delete;

    /// A lock cannot be copied.
    FileLock& operator=(const FileLock&) = delete;

    /// A lock cannot be moved.
    FileLock& operator=(FileLock&&) = delete;

    /// Releases the lock.
    ~FileLock() {
        if (file_) {
            held().erase(identity_);
        }
    }

private:
    using Identity = std::pair<dev_t, ino_t>;

    static Identity identity_of(const struct stat& status) {
        return {status.st_dev, status.st_ino};
    }

    /// By this thread, which must not wait for itself.
    static std::set<Identity>& held() { return detail::per_thread<std::set<Identity>, FileLock>(); }

    /// Linux's own kind of lock also works over NFS, and does not meet a script's flock.
    static bool wait_for(int file) {
        int status = 0;
        do {
#ifdef F_OFD_SETLKW
            struct flock whole{};
            whole.l_type = F_WRLCK;
            status = fcntl(file, F_OFD_SETLKW, &whole);
#else
            status = flock(file, LOCK_EX);
#endif
        } while (status != 0 && errno == EINTR);
        return status == 0;
    }

    detail::Descriptor file_;
    Identity identity_;
};

} // namespace tubal::inline TUBAL_BUILD::io
