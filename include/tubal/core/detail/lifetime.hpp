#pragma once

// State that outlives a call. The host may call from atexit or from a destructor, after the statics
// and a thread's own variables are gone, so none of it may rely on those.

#include <tubal/core/detail/build_name.hpp>

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include <pthread.h>

namespace tubal::inline TUBAL_BUILD::detail {

/// The process's one T for this `Tag`, which is never destroyed. A forked child gets a new one,
/// since the threads that were using the old one are not there.
template <class T, class Tag = void>
[[gnu::noinline]] T& per_process() {
    static T* only = [] { // NOLINT(*-non-const-global-variables)
        pthread_atfork(nullptr, nullptr, [] { only = new T(); });
        return new T();
    }();
    return *only;
}

/// This thread's T for this `Tag`. It is freed when the thread ends, and made again for a call that
/// comes later than that.
template <class T, class Tag = void>
[[gnu::noinline]] T& per_thread() {
    thread_local T* own = nullptr; // NOLINT(*-non-const-global-variables)
    thread_local bool has_owner = false;
    if (own == nullptr) {
        if (!std::exchange(has_owner, true)) {
            struct Owner { // NOLINT(*-special-member-functions)
                ~Owner() { delete std::exchange(own, nullptr); }
            };
            thread_local const Owner owner;
        }
        own = new T();
    }
    return *own;
}

/// A thread's part in a loop. What keep() is given lives until the outermost part ends: long enough
/// to serve every task, but never past the user's call.
class LoopScope {
public:
    LoopScope() : is_outermost_(current() == nullptr) {
        if (is_outermost_) {
            current() = this;
        }
    }
    LoopScope(const LoopScope&) = delete;
    LoopScope(LoopScope&&) = delete;
    LoopScope& operator=(const LoopScope&) = delete;
    LoopScope& operator=(LoopScope&&) = delete;
    ~LoopScope() {
        if (is_outermost_) {
            current() = nullptr;
        }
    }

    /// Outside a loop it keeps nothing.
    static void keep(std::shared_ptr<const void> shared) {
        if (current() != nullptr && std::ranges::count(current()->kept_, shared) == 0) {
            current()->kept_.push_back(std::move(shared));
        }
    }

private:
    static LoopScope*& current() {
        thread_local LoopScope* outermost = nullptr; // NOLINT(*-non-const-global-variables)
        return outermost;
    }

    bool is_outermost_;
    std::vector<std::shared_ptr<const void>> kept_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
