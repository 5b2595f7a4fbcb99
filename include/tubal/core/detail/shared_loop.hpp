#pragma once

#include <tubal/core/detail/lifetime.hpp>
#include <tubal/core/detail/tasks.hpp>
#include <tubal/core/detail/watch.hpp>
#include <tubal/core/threads.hpp>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <utility>

namespace tubal::inline TUBAL_BUILD::detail {

enum class Role : bool { caller, helper };

/// A loop whose tasks any number of threads claim, a chunk at a time. The first is for the thread
/// that starts it.
class SharedLoop {
public:
    SharedLoop(Index count, Index chunk, bool is_short, Worker worker, const void* body)
        : is_short_(is_short), count_(count), chunk_(chunk), worker_(worker), body_(body) {}

    /// The loop whose task this thread is running, or null.
    static const SharedLoop*& current() {
        thread_local const SharedLoop* loop = nullptr;
        return loop;
    }

    /// The loop in a task of which this one runs, or null.
    const SharedLoop* parent() const { return parent_; }

    /// Whether it should take less than a time slice of the system's.
    bool is_short() const { return is_short_; }

    bool is_inside(const SharedLoop* other) const {
        return parent_ == other || (parent_ != nullptr && parent_->is_inside(other));
    }

    Index claim() { return unclaimed_.fetch_add(chunk_, std::memory_order_relaxed); }

    Index chunks_left() const {
        return divide_up(std::max<Index>(0, count_ - unclaimed_.load(std::memory_order_relaxed)),
                         chunk_);
    }

    /// Runs tasks until all are claimed. A failure is kept, and ends the claiming.
    void take_part(Role role) {
        const LoopScope part;
        const WatchScope watched(watch_);
        const SharedLoop* const outer = std::exchange(current(), this);
        TaskCursor cursor(this, count_, chunk_, role == Role::caller ? chunk_ : 0);
        try {
            worker_(body_, cursor);
        } catch (...) {
            unclaimed_ = count_;
            const std::scoped_lock lock(guard_);
            if (!failure_ || cursor.task() < failed_at_) {
                failed_at_ = cursor.task();
                failure_ = std::current_exception();
            }
        }
        current() = outer;
    }

    /// Once every thread has left.
    void rethrow_failure() const {
        if (failure_) {
            std::rethrow_exception(failure_);
        }
    }

    /// The threads in it besides the one that started it.
    std::atomic<Index> helpers = 0;
    Index most_helpers = 0;

private:
    bool is_short_;
    Index count_;
    Index chunk_;
    Worker worker_;
    const void* body_;
    const SharedLoop* parent_ = current();
    Watch* watch_ = Watch::current();
    std::atomic<Index> unclaimed_ = chunk_;
    std::mutex guard_;
    std::exception_ptr failure_;
    Index failed_at_ = 0;
};

/// Takes part in the loop, lets other threads do so, and returns when all have left it.
void run_shared(SharedLoop& loop);

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE Index available_threads() {
    Index waiting = 0;
    for (const SharedLoop* loop = SharedLoop::current(); loop != nullptr; loop = loop->parent()) {
        waiting += loop->chunks_left();
    }
    return divide_up(thread_count(), waiting + 1);
}

/// The operations of the least loop that is shared, and of a chunk: about 10 microseconds.
inline constexpr double least_work = 5e5;

TUBAL_INLINE void TaskCursor::take_chunk() {
    check_watch(chunk_ > 1 ? least_work : HUGE_VAL); // a lone task may be of any length
    task_ = loop_ != nullptr ? claim_chunk(*loop_) : task_;
    end_ = std::min(task_ + chunk_, count_);
}

TUBAL_INLINE void run_workers(Index count, Work each, Worker worker, const void* body) {
    const double work = each.operations * static_cast<double>(count);
    check_watch(work);
    const bool is_small = count < 2 || work < least_work;
    const Index threads = is_small ? 1 : available_threads();
    const Index chunk = is_small
                            ? count
                            : std::clamp<Index>(static_cast<Index>(least_work / each.operations), 1,
                                                divide_up(count, 2 * threads));
    const LoopScope whole;
    if (threads == 1) {
        TaskCursor cursor(nullptr, count, chunk, chunk);
        return worker(body, cursor);
    }
    SharedLoop loop(count, chunk, work < 400 * least_work, worker, body);
    run_shared(loop);
    loop.rethrow_failure();
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
