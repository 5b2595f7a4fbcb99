#pragma once

#include <tubal/core/types.hpp>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace tubal::detail {

/// The cost of a task, in the time of one vectorised multiply-add on one element.
struct Work {
    double operations;

    static Work product(Index rows, Index cols, Index inner) {
        return {static_cast<double>(rows) * static_cast<double>(cols) * static_cast<double>(inner)};
    }

    /// Moving an element through the caches costs about as much as 16 multiply-adds.
    static Work pass(Index elements) { return product(elements, 1, 16); }
};

/// The threads that a loop started here could use.
inline Index available_threads() {
#ifdef _OPENMP
    return omp_in_parallel() != 0 ? 1 : omp_get_max_threads();
#else
    return 1;
#endif
}

/// Calls body(i) for each i below `count`, on all threads if the work repays waking them.
///
/// Each thread has its own copy of `body`, so a mutable lambda can carry scratch space. Inside
/// another parallel loop this one is serial. If tasks throw, the caller gets the exception of the
/// lowest i, as from a serial loop.
template <class Body>
void parallel_for(Index count, Work each, Body body) {
    constexpr double least_work = 5e5; // about 10 microseconds
    const bool is_small = count < 2 || each.operations * static_cast<double>(count) < least_work;
    const Index threads = is_small ? 1 : available_threads();
    if (threads == 1) {
        for (Index i = 0; i < count; ++i) {
            body(i);
        }
        return;
    }

    const Index chunk = std::clamp<Index>(static_cast<Index>(least_work / each.operations), 1,
                                          divide_up(count, 2 * threads));
    std::atomic<Index> next = 0;
    std::mutex guard;
    std::exception_ptr failure;
    Index failed_at = count;
#ifdef _OPENMP
#pragma omp parallel
#endif
    {
        Index i = 0;
        try {
            Body own = body;
            while ((i = next.fetch_add(chunk)) < count) {
                for (const Index end = std::min(i + chunk, count); i < end; ++i) {
                    own(i);
                }
            }
        } catch (...) {
            next = count;
            const std::scoped_lock lock(guard);
            if (i < failed_at) {
                failed_at = i;
                failure = std::current_exception();
            }
        }
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

/// Calls body(first, size) for the pieces of [0, count), each of `step` items but the last.
/// The pieces do not depend on the number of threads, and so neither do the results.
template <class Body>
void parallel_ranges(Index count, Index step, Work each_item, Body body) {
    const Work each{each_item.operations * static_cast<double>(std::min(step, count))};
    parallel_for(divide_up(count, step), each, [=, own = std::move(body)](Index piece) mutable {
        own(piece * step, std::min(step, count - (piece * step)));
    });
}

} // namespace tubal::detail
