#pragma once

#include <tubal/core/detail/tasks.hpp>

#ifndef TUBAL_COMPILED
#include <tubal/core/detail/thread_pool.hpp>
#endif

#include <algorithm>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// Calls body(i) for each i below `count`, on all threads if the work repays waking them.
///
/// Each thread has its own copy of `body`, so a mutable lambda can carry scratch space. A loop
/// inside a task gets the threads that fall idle. If tasks throw, the caller gets the exception of
/// the lowest i, as from a serial loop.
template <class Body>
void parallel_for(Index count, Work each, const Body& body) {
    const Worker worker = [](const void* shared, TaskCursor& cursor) {
        Body own = *static_cast<const Body*>(shared);
        while (cursor.advance()) {
            own(cursor.task());
        }
    };
    run_workers(count, each, worker, &body);
}

/// Calls body(first, size) for the pieces of [0, count), each of `step` items but the last.
/// The pieces do not depend on the number of threads, and so neither do the results.
template <class Body>
void parallel_ranges(Index count, Index step, Work each_item, const Body& body) {
    struct Ranges {
        const Body* body;
        Index count;
        Index step;
    };
    const Worker worker = [](const void* shared, TaskCursor& cursor) {
        const Ranges& all = *static_cast<const Ranges*>(shared);
        Body own = *all.body;
        while (cursor.advance()) {
            const Index first = cursor.task() * all.step;
            own(first, std::min(all.step, all.count - first));
        }
    };
    const Ranges ranges{&body, count, step};
    run_workers(divide_up(count, step),
                {each_item.operations * static_cast<double>(std::min(step, count))}, worker,
                &ranges);
}

/// The sum of part(first, size) over those pieces, taken in their order by add(sum, term).
template <class Part, class Add>
auto sum_over_ranges(Index count, Index step, Work each_item, Part part, Add add) {
    using Sum = decltype(part(count, step));
    std::vector<Sum> terms(divide_up(count, step));
    parallel_ranges(count, step, each_item,
                    [&, own = std::move(part)](Index first, Index size) mutable {
                        terms[first / step] = own(first, size);
                    });

    for (std::size_t i = 1; i < terms.size(); ++i) {
        add(terms[0], terms[i]);
    }
    return std::move(terms[0]);
}

} // namespace tubal::inline TUBAL_BUILD::detail
