#pragma once

#include <tubal/core/types.hpp>

#include <algorithm>
#include <chrono>
#include <ctime>

namespace tubal::inline TUBAL_BUILD::detail {

/// Tells from a thread's own short loops that the machine has other work.
///
/// A helper that loses its processor in the middle of a task holds up the caller for a time slice,
/// in which a short loop could have run many times over. So a caller that keeps losing time in such
/// loops halves their threads, and after a rest tries more again.
class Crowding {
public:
    using Clock = std::chrono::steady_clock;

    /// Of `threads`, those for a short loop that starts now.
    Index threads_for_loop(Index threads) {
        start_ = Clock::now();
        if (halvings_ > 0 && start_ > rest_end_) {
            --halvings_;
            rest_end_ = start_ + rest_;
        }
        const Index allowed = std::max<Index>(1, threads >> halvings_);
        if (allowed > 1 && start_ - sampled_ > least_noticed) {
            sample(start_);
        }
        return allowed;
    }

    /// When such a loop has ended, if it had several threads.
    void note_end() {
        const Clock::time_point now = Clock::now();
        const Clock::duration before = not_running_;
        if (now - start_ > least_noticed) {
            sample(now);
        }
        debt_ = std::max(Clock::duration(), debt_ + (not_running_ - before) - ((now - start_) / 4));
        start_ = now; // for the loop around this one, if there is one
        if (debt_ > most_debt) {
            rest_ =
                now < rest_end_ + (2 * rest_) ? std::min(4 * rest_, longest_rest) : shortest_rest;
            rest_end_ = now + rest_;
            halvings_ = std::min(halvings_ + 1, 10);
            debt_ = {};
        }
    }

private:
    static constexpr Clock::duration least_noticed = std::chrono::microseconds(100);
    static constexpr Clock::duration most_debt = std::chrono::milliseconds(1);
    static constexpr Clock::duration shortest_rest = std::chrono::milliseconds(4);
    static constexpr Clock::duration longest_rest = std::chrono::milliseconds(256);

    /// This takes a system call, and so is not done for every loop.
    void sample(Clock::time_point now) {
        timespec used{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
        not_running_ = now.time_since_epoch() - std::chrono::seconds(used.tv_sec) -
                       std::chrono::nanoseconds(used.tv_nsec);
        sampled_ = now;
    }

    Clock::time_point start_;
    Clock::time_point sampled_;
    Clock::duration not_running_{}; ///< the clock then, less this thread's processor time
    Clock::duration debt_{};        ///< time lost, less a quarter of that in loops
    Clock::duration rest_ = shortest_rest;
    Clock::time_point rest_end_;
    int halvings_ = 0;
};

} // namespace tubal::inline TUBAL_BUILD::detail
