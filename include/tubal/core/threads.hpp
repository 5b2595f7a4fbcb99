#pragma once

#include <tubal/core/types.hpp>

namespace tubal::inline TUBAL_BUILD {

/// The most threads that work on a call, including the caller's. By default it is OMP_NUM_THREADS,
/// or else what the process's CPU affinity and its container's CPU quota allow.
Index thread_count();

/// Sets thread_count() for the whole process, from 1 to 1,024; 0 restores the default. Results have
/// the same bits for every count. Throws std::invalid_argument for a count outside that range.
void set_thread_count(Index count);

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

#include <tubal/core/detail/error.hpp>
#include <tubal/core/detail/lifetime.hpp>
#include <tubal/core/detail/processors.hpp>

#include <atomic>

namespace tubal::every_build {

/// A forked child keeps this, but finds its own default.
inline std::atomic<Index> chosen_thread_count = 0; // NOLINT(*-non-const-global-variables)

} // namespace tubal::every_build

namespace tubal::inline TUBAL_BUILD {

TUBAL_INLINE Index thread_count() {
    if (const Index chosen = every_build::chosen_thread_count; chosen > 0) {
        return chosen;
    }
    struct Default;
    auto& usual = detail::per_process<std::atomic<Index>, Default>();
    if (usual == 0) {
        usual = detail::default_thread_count();
    }
    return usual;
}

TUBAL_INLINE void set_thread_count(Index count) {
    detail::require_range("set_thread_count", "the count", count, 0, detail::most_threads);
    every_build::chosen_thread_count = count;
}

} // namespace tubal::inline TUBAL_BUILD

#endif
