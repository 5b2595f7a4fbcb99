#pragma once

// State that outlives a call. The host may call from atexit or from a destructor, after the statics
// and a thread's own variables are gone, so none of it may rely on those.

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

namespace tubal::detail {

/// The process's one T for this `Tag`, which is never destroyed.
template <class T, class Tag = void>
T& per_process() {
    static auto* const only = new T(); // NOLINT(*-non-const-global-variables)
    return *only;
}

/// This thread's T for this `Tag`. It is freed when the thread ends, and made again for a call that
/// comes later than that.
template <class T, class Tag = void>
T& per_thread() {
    thread_local T* own = nullptr; // NOLINT(*-non-const-global-variables)
    thread_local bool has_owner = false;
    if (own == nullptr) {
        if (!std::exchange(has_owner, true)) {
            const auto destroy = [](T** place) { delete std::exchange(*place, nullptr); };
            thread_local const std::unique_ptr<T*, decltype(destroy)> owner(&own, destroy);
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

} // namespace tubal::detail
