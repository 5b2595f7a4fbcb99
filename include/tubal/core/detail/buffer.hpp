#pragma once

#include <tubal/core/detail/memory.hpp>
#include <tubal/core/detail/parallel.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace tubal::inline TUBAL_BUILD::detail {

/// An array aligned to a cache line. Unlike a vector it leaves its pages untouched, so that the
/// threads which fill it also share the cost of faulting them in.
template <class T>
class Buffer {
public:
    Buffer() = default;

    [[gnu::noinline]] explicit Buffer(Index size, Fill fill = Fill::none) : size_(size) {
        constexpr std::size_t cache_line = 64;
        constexpr std::size_t huge_page = std::size_t{2} << 20U;
        const std::size_t bytes = static_cast<std::size_t>(size) * sizeof(T);
        const std::size_t alignment = bytes >= 2 * huge_page ? huge_page : cache_line;
        std::size_t space = bytes + alignment;
        void* start = Memory::take(space, fill);
        memory_ = {start, Free{space}};
        data_ = static_cast<T*>(std::align(alignment, bytes, start, space));
        forbid(data_ + size, space - bytes);
#ifdef MADV_HUGEPAGE
        if (alignment == huge_page) {
            madvise(data_, bytes, MADV_HUGEPAGE); // a hint: if refused, the pages stay small
        }
#endif
    }

    [[gnu::noinline]] Buffer(const Buffer& other) {
        if (other.data_ != nullptr) {
            *this = Buffer(other.size_);
            std::copy_n(other.data_, size_, data_);
        }
    }

    Buffer(Buffer&& other) noexcept { *this = std::move(other); }

    Buffer& operator=(const Buffer& other) {
        if (size_ != other.size_ || size_ == 0) {
            *this = Buffer(other);
        } else if (this != &other) {
            std::copy_n(other.data_, size_, data_);
        }
        return *this;
    }

    Buffer& operator=(Buffer&& other) noexcept {
        memory_ = std::move(other.memory_);
        data_ = std::exchange(other.data_, nullptr);
        size_ = std::exchange(other.size_, 0);
        return *this;
    }

    ~Buffer() = default;

    Index size() const { return size_; }
    T* data() { return data_; }
    const T* data() const { return data_; }

    /// For a buffer that holds nothing yet, and whose `planes` threads are about to fill side by
    /// side. In short planes they would meet on every fresh page, and all clear it.
    void share_out_pages(Index planes) {
        constexpr Index page = (Index{2} << 20) / bytes_of<T>;
        if (size_ >= 4 * page && size_ / planes <= 2 * page) {
            parallel_for(size_ / page, Work::pass(page),
                         [values = data_](Index i) { values[i * page] = T{}; });
        }
    }

    /// Raw bytes as values of another type.
    template <class U>
    U* as() {
        return reinterpret_cast<U*>(data_); // NOLINT(*-reinterpret-cast)
    }

    /// Scratch space for `size` elements; what the buffer held may be lost.
    T* at_least(Index size) {
        if (size > size_ || data_ == nullptr) {
            *this = Buffer(size);
        }
        return data_;
    }

private:
    struct Free {
        std::size_t bytes;
        void operator()(void* memory) const { Memory::give_back(memory, bytes); }
    };

    std::unique_ptr<void, Free> memory_{nullptr, Free{0}};
    T* data_ = nullptr;
    Index size_ = 0;
};

} // namespace tubal::inline TUBAL_BUILD::detail
