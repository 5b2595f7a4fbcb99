#pragma once

#include <tubal/core/detail/build_name.hpp>

#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace tubal::inline TUBAL_BUILD::detail {

/// Owns a file descriptor, or -1.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(const Descriptor&) = delete;
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor() {
        if (number_ >= 0) {
            close(number_);
        }
    }

    explicit operator bool() const { return number_ >= 0; }
    int get() const { return number_; }

private:
    int number_;
};

/// On failure, errno says why.
inline bool write_all(int file, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = write(file, bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) {
            return false;
        }
        bytes.remove_prefix(count < 0 ? 0 : count);
    }
    return true;
}

/// All that is left of one file, into another. On failure, errno says why.
inline bool pour(int from, int to) {
    std::string room(std::size_t{1} << 16U, '\0');
    for (ssize_t count = 0; (count = read(from, room.data(), room.size())) != 0;) {
        if (count < 0 ? errno != EINTR : !write_all(to, std::string_view(room).substr(0, count))) {
            return false;
        }
    }
    return true;
}

/// Where a path leads once its links are followed, even if nothing is there yet.
struct Destination {
    std::filesystem::path path;
    int descriptor = -1; ///< if the path names an open one, as /dev/stdout does

    explicit Destination(std::filesystem::path start) : path(std::move(start)) {
        namespace fs = std::filesystem;
        std::error_code error;
        for (int hops = 0; hops < 40; ++hops) {
            const fs::path folder = fs::absolute(path, error).parent_path();
            if (fs::equivalent(folder, "/dev/fd", error)) {
                const std::string name = path.filename().string();
                std::from_chars(name.data(), name.data() + name.size(), descriptor);
                return;
            }
            const fs::path next = fs::read_symlink(path, error);
            if (error) {
                return;
            }
            path = folder / next;
        }
    }
};

} // namespace tubal::inline TUBAL_BUILD::detail
