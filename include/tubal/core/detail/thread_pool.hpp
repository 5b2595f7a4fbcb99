#pragma once

#include <tubal/core/detail/crowding.hpp>
#include <tubal/core/detail/shared_loop.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// Threads that help with loops. The thread that starts a loop works through it, and waits only for
/// the tasks that others have begun: so a helper that gets no processor holds nothing up.
///
/// Helpers start when they are first needed, and are never joined.
class ThreadPool {
public:
    void run(SharedLoop& loop) {
        const Index newcomers = loop.parent() == nullptr ? 1 : 0;
        Lock lock(guard_, std::defer_lock);
        acquire(lock);
        open_.push_back(&loop);
        busy_ += newcomers;
        ++offers_;
        if (newcomers == 0 && waiting_ > 0) {
            progress_.notify_all();
        }
        recruit_and_take_part(loop, Role::caller, lock);
        std::erase(open_, &loop);
        wait_for_helpers(loop, lock);
        busy_ -= newcomers;
    }

private:
    using Lock = std::unique_lock<std::mutex>;
    using Clock = std::chrono::steady_clock;

    /// How long an idle thread stays awake: a few times what waking it costs.
    static constexpr std::chrono::microseconds patience{200};

    /// The lock is held so briefly that sleeping on it would cost far more.
    static void acquire(Lock& lock) {
        for (int tries = 0; tries < 256; ++tries) {
            if (lock.try_lock()) {
                return;
            }
            relax();
        }
        lock.lock();
    }

    static void relax() {
#ifdef __x86_64__
        __builtin_ia32_pause();
#endif
    }

    /// Watches for is_ready() without the lock.
    template <class IsReady>
    static void spin(Lock& lock, Clock::time_point deadline, IsReady is_ready) {
        lock.unlock();
        while (!is_ready() && Clock::now() < deadline) {
            relax();
        }
        acquire(lock);
    }

    /// The oldest loop inside `outer`, or anywhere if that is null, with tasks to claim.
    SharedLoop* find_loop(const SharedLoop* outer) const {
        const auto found = std::ranges::find_if(open_, [&](const SharedLoop* loop) {
            return loop->chunks_left() > 0 && loop->helpers < loop->most_helpers &&
                   loop->is_inside(outer);
        });
        return found != open_.end() ? *found : nullptr;
    }

    /// Each thread that enters a loop calls up two more, so that none pays for waking them all.
    /// Callers count among the threads: many of them at once get no help.
    void recruit_and_take_part(SharedLoop& loop, Role role, Lock& lock) {
        const Index most = thread_count();
        Index places = 0;
        for (const SharedLoop* const open : open_) {
            places +=
                std::min(open->chunks_left() - (open == &loop && role == Role::helper ? 1 : 0),
                         open->most_helpers - open->helpers);
        }
        const Index wanted = std::clamp<Index>(std::min(places, most - busy_) - looking_, 0, 2);
        const Index woken = std::min(wanted, asleep_);
        const Index started = std::clamp<Index>(most - 1 - started_, 0, wanted - woken);
        asleep_ -= woken;
        calls_ += woken;
        started_ += started;
        looking_ += woken + started;
        lock.unlock();
        for (Index i = 0; i < woken + started; ++i) {
            i < woken ? call_.notify_one() : start_helper();
        }
        loop.take_part(role);
        acquire(lock);
    }

    void help(SharedLoop& loop, Lock& lock) {
        ++loop.helpers;
        recruit_and_take_part(loop, Role::helper, lock);
        if (--loop.helpers == 0 && waiting_ > 0) {
            progress_.notify_all();
        }
    }

    /// Meanwhile it helps with the loops inside their tasks. Any other loop might need a lock or
    /// scratch space that this thread holds.
    void wait_for_helpers(const SharedLoop& loop, Lock& lock) {
        while (loop.helpers > 0) {
            if (SharedLoop* const inner = find_loop(&loop)) {
                help(*inner, lock);
                continue;
            }
            const auto has_news = [&, seen = offers_.load()] {
                return loop.helpers == 0 || offers_ != seen;
            };
            spin(lock, Clock::now() + patience, has_news);
            ++waiting_;
            Watch* const watch = Watch::current();
            if (watch == nullptr || !watch->is_own()) {
                progress_.wait(lock, has_news);
            } else if (!progress_.wait_for(lock, Watch::period, has_news)) {
                lock.unlock();
                watch->ask_if_due();
                acquire(lock);
            }
            --waiting_;
        }
    }

    /// Signals are for the host's threads. If the system refuses a thread, loops do without.
    void start_helper() {
        sigset_t all;
        sigset_t before;
        sigfillset(&all);
        for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGPROF}) {
            sigdelset(&all, fault);
        }
        pthread_sigmask(SIG_BLOCK, &all, &before);
        try {
            std::thread([this] { serve(); }).detach();
        } catch (const std::exception&) {
            const std::scoped_lock lock(guard_);
            --looking_;
        }
        pthread_sigmask(SIG_SETMASK, &before, nullptr);
    }

    [[noreturn]] void serve() {
        Lock lock(guard_);
        for (Clock::time_point bedtime = Clock::now() + patience;;) {
            if (SharedLoop* const loop = busy_ < thread_count() ? find_loop(nullptr) : nullptr) {
                --looking_;
                ++busy_;
                help(*loop, lock);
                --busy_;
                ++looking_;
            } else if (Clock::now() < bedtime) {
                spin(lock, bedtime, [&, seen = offers_.load()] { return offers_ != seen; });
                continue;
            } else {
                --looking_;
                ++asleep_;
                call_.wait(lock, [&] { return calls_ > 0; });
                --calls_;
            }
            bedtime = Clock::now() + patience;
        }
    }

    std::mutex guard_;
    std::vector<SharedLoop*> open_;
    std::atomic<Index> offers_ = 0; ///< the loops so far
    Index started_ = 0;
    Index busy_ = 0;    ///< threads in loops, callers too
    Index looking_ = 0; ///< helpers that are awake and have no loop
    Index asleep_ = 0;
    Index calls_ = 0;   ///< to sleepers, and not yet answered
    Index waiting_ = 0; ///< callers that sleep until their helpers are done
    std::condition_variable call_;
    std::condition_variable progress_;
};

TUBAL_INLINE void run_shared(SharedLoop& loop) {
    thread_local Crowding crowding;
    loop.most_helpers =
        (loop.is_short() ? crowding.threads_for_loop(thread_count()) : thread_count()) - 1;
    if (loop.most_helpers == 0) {
        return loop.take_part(Role::caller);
    }
    per_process<ThreadPool>().run(loop);
    if (loop.is_short()) {
        crowding.note_end();
    }
}

TUBAL_INLINE Index claim_chunk(SharedLoop& loop) { return loop.claim(); }

} // namespace tubal::inline TUBAL_BUILD::detail
