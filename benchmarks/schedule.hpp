#pragma once

// A job as the tasks that it ran on one thread, and how long those would take on several.

#include <algorithm>
#include <cstddef>
#include <deque>
#include <limits>
#include <vector>

namespace benchmarks {

struct Step;

using Task = std::vector<Step>;

/// Some time on one thread, and then a loop over these tasks, if there are any.
struct Step {
    double seconds = 0;
    std::vector<Task> loop = {};
};

/// Hands out tasks by the rules of the library's pool. Memory and caches are left out.
class Schedule {
public:
    Schedule(const Task& job, std::size_t threads) : threads_(threads) {
        threads_[0] = {0, false, {{&job}}};
        while (!threads_[0].stack.empty()) {
            advance(*std::ranges::min_element(threads_, {}, [](const Thread& thread) {
                return thread.is_idle ? std::numeric_limits<double>::infinity() : thread.time;
            }));
        }
    }

    double seconds() const { return threads_[0].time; }

private:
    static constexpr double handover = 1e-6; ///< to offer a loop, to join it, or to see it end
    static constexpr double patience = 2e-4; ///< after which an idle thread sleeps
    static constexpr double waking = 5e-5;

    struct Loop {
        const std::vector<Task>* tasks;
        const Loop* parent;
        std::size_t begun = 0;
        std::size_t ended = 0;

        bool is_inside(const Loop* other) const {
            return this == other || parent == other ||
                   (parent != nullptr && parent->is_inside(other));
        }
    };

    struct Frame {
        const Task* task;
        Loop* part_of = nullptr;
        std::size_t step = 0;
        bool has_worked = false; ///< on the present step
        Loop* started = nullptr;
    };

    struct Thread {
        double time = 0;
        bool is_idle = true;
        std::vector<Frame> stack = {};
    };

    void advance(Thread& thread) {
        if (thread.stack.empty()) {
            return take_task(thread, nullptr);
        }
        Frame& frame = thread.stack.back();
        if (frame.step == frame.task->size()) {
            Loop* const loop = frame.part_of;
            thread.stack.pop_back();
            if (loop != nullptr && ++loop->ended == loop->tasks->size()) {
                rouse(thread.time, loop);
            }
            return;
        }
        const Step& step = (*frame.task)[frame.step];
        if (!frame.has_worked) {
            thread.time += step.seconds + (step.loop.empty() ? 0 : handover);
            frame.has_worked = true;
        } else if (frame.started == nullptr && !step.loop.empty()) {
            frame.started =
                open_.emplace_back(&loops_.emplace_back(Loop{&step.loop, frame.part_of}));
            rouse(thread.time, nullptr);
        } else if (frame.started != nullptr && frame.started->ended < step.loop.size()) {
            take_task(thread, frame.started);
        } else {
            frame = {frame.task, frame.part_of, frame.step + 1};
        }
    }

    /// Of the oldest open loop inside `own`, or anywhere if that is null.
    void take_task(Thread& thread, const Loop* own) {
        const auto found =
            std::ranges::find_if(open_, [&](const Loop* loop) { return loop->is_inside(own); });
        thread.is_idle = found == open_.end();
        if (!thread.is_idle) {
            Loop& loop = **found;
            thread.stack.push_back({&(*loop.tasks)[loop.begun], &loop});
            if (++loop.begun == loop.tasks->size()) {
                open_.erase(found);
            }
        }
    }

    /// The thread that waits for the loop that has `ended`; or else all that are idle.
    void rouse(double now, const Loop* ended) {
        for (Thread& thread : threads_) {
            if (thread.is_idle && (ended == nullptr || (!thread.stack.empty() &&
                                                        thread.stack.back().started == ended))) {
                thread.time = now + (now - thread.time > patience ? waking : handover);
                thread.is_idle = false;
            }
        }
    }

    std::vector<Thread> threads_;
    std::deque<Loop> loops_;
    std::vector<Loop*> open_;
};

} // namespace benchmarks
