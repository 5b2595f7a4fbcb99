#pragma once

// How the loops of a call learn that its caller wants it stopped.

#include <tubal/core/progress.hpp>

#include <atomic>
#include <chrono>
#include <functional>
#include <thread>
#include <utility>

namespace tubal::inline TUBAL_BUILD::detail {

/// The thread that made it asks the question, and every thread of the call sees the answer.
class Watch { // NOLINT(*.Padding): see unwatched_
public:
    static constexpr std::chrono::milliseconds period{100};

    explicit Watch(std::function<bool()> should_stop) : should_stop_(std::move(should_stop)) {}

    /// That of the call which this thread works for, or null.
    static Watch*& current() {
        thread_local Watch* watch = nullptr; // NOLINT(*-non-const-global-variables)
        return watch;
    }

    /// Before a piece of work of so many operations. Throws Cancelled if the call is to stop.
    void check(double operations) {
        constexpr double between_looks_at_the_clock = 2e6;
        if (is_own()) {
            unwatched_ += operations + 2000;
            if (unwatched_ > between_looks_at_the_clock) {
                unwatched_ = 0;
                ask_if_due();
            }
        }
        if (is_stopped_.load(std::memory_order_relaxed)) {
            throw Cancelled("tubal: interrupted");
        }
    }

    bool is_own() const { return std::this_thread::get_id() == owner_; }

    /// From the thread that made it.
    void ask_if_due() noexcept {
        using Clock = std::chrono::steady_clock;
        const bool is_first = due_ == Clock::time_point();
        if (!is_stopped_ && Clock::now() >= due_) {
            Watch* const own = std::exchange(current(), nullptr);
            is_stopped_ = !is_first && should_stop_();
            current() = own;
            due_ = Clock::now() + period;
        }
    }

private:
    std::function<bool()> should_stop_;
    std::thread::id owner_ = std::this_thread::get_id();
    std::atomic<bool> is_stopped_ = false;
    // The helpers read the line above, so what the owner writes lies on another.
    alignas(64) double unwatched_ = 0;
    std::chrono::steady_clock::time_point due_;
};

/// Makes a watch this thread's for a while. Under none, writes that must not stop halfway are safe.
class WatchScope {
public:
    explicit WatchScope(Watch* watch) : outer_(std::exchange(Watch::current(), watch)) {}
    WatchScope(const WatchScope&) = delete;
    WatchScope(WatchScope&&) = delete;
    WatchScope& operator=(const WatchScope&) = delete;
    WatchScope& operator=(WatchScope&&) = delete;
    ~WatchScope() { Watch::current() = outer_; }

private:
    Watch* outer_;
};

inline void check_watch(double operations) {
    if (Watch* const watch = Watch::current()) {
        watch->check(operations);
    }
}

} // namespace tubal::inline TUBAL_BUILD::detail
