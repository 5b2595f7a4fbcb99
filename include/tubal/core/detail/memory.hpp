#pragma once

#include <tubal/core/detail/lifetime.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>
#include <mutex>
#include <new>
#include <ranges>
#include <utility>

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#endif

namespace tubal::detail {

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

    [[gnu::noinline]] static void* take(std::size_t bytes, Fill fill) {
        if (bytes >= least_kept) {
            auto& spare = per_process<Shelf>();
            const std::scoped_lock lock(spare.guard);
            for (Block& block : spare.blocks) {
                if (block.bytes == bytes && fill == Fill::none) {
                    allow(block.start, bytes);
                    return std::exchange(block, {}).start;
                }
            }
            std::size_t held = 0;
            for (const Block& block : spare.blocks) {
                held += block.bytes;
            }
            const std::size_t room =
                bytes > most_kept ? 0 : std::max(always_kept, held - std::min(held, bytes));
            for (Block& block : std::views::reverse(spare.blocks)) { // the oldest first
                if (held > room) {
                    held -= block.bytes;
                    release(block);
                }
            }
        }
        // NOLINTNEXTLINE(*-no-malloc): only calloc gives zeros without touching the pages
        void* const start = fill == Fill::zeros ? std::calloc(bytes, 1) : std::malloc(bytes);
        if (start == nullptr) {
            throw std::bad_alloc();
        }
        return start;
    }

    [[gnu::noinline]] static void give_back(void* start, std::size_t bytes) noexcept {
        Block given{start, bytes};
        forbid(start, bytes);
        if (bytes >= least_kept && bytes <= most_kept) {
            auto& spare = per_process<Shelf>();
            const std::scoped_lock lock(spare.guard);
            std::size_t total = bytes;
            for (Block& block : spare.blocks) { // the newest first
                total += block.bytes;
                std::swap(block, given);
                if (total > most_kept) {
                    release(given);
                }
            }
        }
        release(given);
    }

private:
    struct Block {
        void* start;
        std::size_t bytes;
    };

    struct Shelf {
        std::mutex guard;
        std::array<Block, 32> blocks{};
    };

    static void release(Block& block) {
        std::free(std::exchange(block, {}).start); // NOLINT(*-no-malloc)
    }
};

} // namespace tubal::detail
