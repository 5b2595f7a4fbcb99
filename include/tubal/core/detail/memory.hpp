#pragma once

#include <tubal/core/detail/linkage.hpp>

#include <cstddef>

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#endif

namespace tubal::inline TUBAL_BUILD::detail {

/// Tells the address sanitizer which of our own bytes are out of bounds.
inline void forbid([[maybe_unused]] const void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef ASAN_POISON_MEMORY_REGION
    ASAN_POISON_MEMORY_REGION(start, bytes);
#endif
}

inline void allow([[maybe_unused]] const void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef ASAN_POISON_MEMORY_REGION
    ASAN_UNPOISON_MEMORY_REGION(start, bytes);
#endif
}

enum class Fill : bool { none, zeros };

/// Memory from malloc, with the last few large blocks kept for the next call.
///
/// A fresh page costs about as much as transforming it, and malloc gives large blocks straight
/// back to the system. What is kept is limited to 64 MiB, as malloc's own spare memory is. A
/// request that finds no block of its size first frees as much as it takes, down to 16 MiB: so no
/// more than that is added to the library's peak.
class Memory {
public:
    static constexpr std::size_t least_kept = std::size_t{128} << 10U;
    static constexpr std::size_t always_kept = std::size_t{16} << 20U;
    static constexpr std::size_t most_kept = std::size_t{64} << 20U;

    static void* take(std::size_t bytes, Fill fill);

    static void give_back(void* start, std::size_t bytes) noexcept;
};

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/core/detail/lifetime.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <mutex>
#include <new>
#include <utility>

namespace tubal::inline TUBAL_BUILD::detail {

struct SpareBlock {
    void* start;
    std::size_t bytes;
};

struct SpareBlocks {
    std::mutex guard;
    std::array<SpareBlock, 32> blocks{};
};

inline void release(SpareBlock& block) {
    std::free(std::exchange(block, {}).start); // NOLINT(*-no-malloc)
}

TUBAL_INLINE void* Memory::take(std::size_t bytes, Fill fill) {
    if (bytes >= least_kept) {
        auto& spare = per_process<SpareBlocks>();
        const std::scoped_lock lock(spare.guard);
        for (SpareBlock& block : spare.blocks) {
            if (block.bytes == bytes && fill == Fill::none) {
                allow(block.start, bytes);
                return std::exchange(block, {}).start;
            }
        }
        std::size_t held = 0;
        for (const SpareBlock& block : spare.blocks) {
            held += block.bytes;
        }
        const std::size_t room =
            bytes > most_kept ? 0 : std::max(always_kept, held - std::min(held, bytes));
        for (std::size_t oldest = spare.blocks.size(); held > room;) {
            held -= spare.blocks[--oldest].bytes;
            release(spare.blocks[oldest]);
        }
    }
    // NOLINTNEXTLINE(*-no-malloc): only calloc gives zeros without touching the pages
    void* const start = fill == Fill::zeros ? std::calloc(bytes, 1) : std::malloc(bytes);
    if (start == nullptr) {
        throw std::bad_alloc();
    }
    return start;
}

TUBAL_INLINE void Memory::give_back(void* start, std::size_t bytes) noexcept {
    SpareBlock given{start, bytes};
    forbid(start, bytes);
    if (bytes >= least_kept && bytes <= most_kept) {
        auto& spare = per_process<SpareBlocks>();
        const std::scoped_lock lock(spare.guard);
        std::size_t total = bytes;
        for (SpareBlock& block : spare.blocks) { // the newest first
            total += block.bytes;
            std::swap(block, given);
            if (total > most_kept) {
                release(given);
            }
        }
    }
    release(given);
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
