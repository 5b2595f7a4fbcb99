#pragma once

#include <tubal/core/detail/lifetime.hpp>
#include <tubal/core/types.hpp>

#include <algorithm>
#include <atomic>
#include <exception>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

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

/// One thread's way through the tasks of a loop: it claims a chunk of them at a time.
class TaskCursor {
public:
    TaskCursor(std::atomic<Index>& unclaimed, Index count, Index chunk)
        : unclaimed_(&unclaimed), count_(count), chunk_(chunk) {}

    bool advance() {
        if (++task_ >= end_) {
            task_ = end_ == count_ ? count_ : unclaimed_->fetch_add(chunk_);
            end_ = std::min(task_ + chunk_, count_);
        }
        return task_ < end_;
    }

    Index task() const { return task_; }

private:
    std::atomic<Index>* unclaimed_;
    Index count_;
    Index chunk_;
    Index task_ = 0;
    Index end_ = 0;
};

using Worker = void (*)(const void* body, TaskCursor& cursor);

/// Not a template, so that the threading is compiled once.
[[gnu::noinline]] inline void run_workers(Index count, Work each, Worker worker, const void* body) {
    constexpr double least_work = 5e5; // about 10 microseconds
    const bool is_small = count < 2 || each.operations * static_cast<double>(count) < least_work;
    const Index threads = is_small ? 1 : available_threads();
    std::atomic<Index> unclaimed = 0;
    const LoopScope whole;
    if (threads == 1) {
        TaskCursor cursor(unclaimed, count, count);
        return worker(body, cursor);
    }

    const Index chunk = std::clamp<Index>(static_cast<Index>(least_work / each.operations), 1,
                                          divide_up(count, 2 * threads));
    std::mutex guard;
    std::exception_ptr failure;
    Index failed_at = count + 1;
#ifdef _OPENMP
#pragma omp parallel
#endif
    {
        const LoopScope part;
        TaskCursor cursor(unclaimed, count, chunk);
        try {
            worker(body, cursor);
        } catch (...) {
            unclaimed = count;
            const std::scoped_lock lock(guard);
            if (cursor.task() < failed_at) {
                failed_at = cursor.task();
                failure = std::current_exception();
            }
        }
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

/// Calls body(i) for each i below `count`, on all threads if the work repays waking them.
///
/// Each thread has its own copy of `body`, so a mutable lambda can carry scratch space. Inside
/// another parallel loop this one is serial. If tasks throw, the caller gets the exception of the
/// lowest i, as from a serial loop.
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

/// For tasks that are parallel inside: the threads share the tasks only if there are plenty.
template <class Body>
void parallel_if_many(Index count, Work each, const Body& body) {
    parallel_for(count, count >= 2 * available_threads() ? each : Work{0}, body);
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

/// The sum of part(first, size) over those pieces, taken in their order by add(sum, term).
template <class Part, class Add>
auto sum_over_ranges(Index count, Index step, Work each_item, Part part, Add add) {
    using Sum = decltype(part(count, step));
    std::vector<std::unique_ptr<Sum>> terms(divide_up(count, step));
    parallel_ranges(count, step, each_item,
                    [&, own = std::move(part)](Index first, Index size) mutable {
                        terms[first / step] = std::make_unique<Sum>(own(first, size));
                    });

    for (std::size_t i = 1; i < terms.size(); ++i) {
        add(*terms[0], *terms[i]);
    }
    return std::move(*terms[0]);
}

} // namespace tubal::detail
