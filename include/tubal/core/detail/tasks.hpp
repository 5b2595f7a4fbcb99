#pragma once

// What a parallel loop and the threads that run it know of each other.

#include <tubal/core/types.hpp>

#include <algorithm>

namespace tubal::inline TUBAL_BUILD::detail {

/// The cost of a task, in the time of one vectorised multiply-add on one element.
struct Work {
    double operations;

    static Work product(Index rows, Index cols, Index inner) {
        return {static_cast<double>(rows) * static_cast<double>(cols) * static_cast<double>(inner)};
    }

    /// Moving an element through the caches costs about as much as 16 multiply-adds.
    static Work pass(Index elements) { return product(elements, 1, 16); }
};

/// The threads that a loop started here can count on: all, or in a task of another loop its part of
/// those that the tasks still waiting leave over. Only speed may depend on it.
Index available_threads();

class SharedLoop;

/// The first task of the next chunk that no thread has begun; at least the count if there is none.
Index claim_chunk(SharedLoop& loop);

/// One thread's way through the tasks of a loop, a chunk at a time.
class TaskCursor {
public:
    /// Through the first `reserved`, and then the chunks that it claims: all, if `loop` is null.
    TaskCursor(SharedLoop* loop, Index count, Index chunk, Index reserved)
        : loop_(loop), count_(count), chunk_(chunk), end_(reserved) {}

    bool advance() {
        if (++task_ >= end_ && end_ < count_) {
            take_chunk();
        }
        return task_ < end_;
    }

    Index task() const { return task_; }

private:
    void take_chunk();

    SharedLoop* loop_;
    Index count_;
    Index chunk_;
    Index task_ = -1;
    Index end_;
};

using Worker = void (*)(const void* body, TaskCursor& cursor);

/// Not a template, so that the threading is compiled once.
void run_workers(Index count, Work each, Worker worker, const void* body);

} // namespace tubal::inline TUBAL_BUILD::detail
