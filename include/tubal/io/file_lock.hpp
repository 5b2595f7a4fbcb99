#pragma once

#include <tubal/core/detail/lifetime.hpp>
#include <tubal/io/detail/formats/descriptor.hpp>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <set>
#include <utility>

namespace tubal::inline TUBAL_BUILD::io {

/// While it lives, any other thread or process that locks or replaces this file waits. Hold one
/// from loading a model to saving it again, or one of two such updates is lost. It locks nothing if
/// the file cannot be written or its file system has no locks.
class FileLock {
public:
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
    FileLock(const FileLock&) = delete;
    FileLock(FileLock&&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    FileLock& operator=(FileLock&&) = delete;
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
