#pragma once

#include <tubal/core/types.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <mutex>

namespace tubal::detail {

/// make(depth), kept for the last few depths. Each thread has its own, so a look-up takes no lock.
/// The reference lasts until this thread's next call with the same `Make`.
template <class Make>
const auto& cached_plan(Index depth, Make make) {
    using Plan = decltype(make(depth));
    struct Entry {
        Index depth = 0;
        std::unique_ptr<const Plan> plan;
    };
    thread_local std::array<Entry, 8> recent;
    if (recent.front().depth != depth) {
        const auto entry =
            std::ranges::find(recent.begin(), recent.end() - 1, depth, &Entry::depth);
        if (entry->depth != depth) {
            *entry = {depth, std::make_unique<const Plan>(make(depth))};
        }
        std::rotate(recent.begin(), entry, entry + 1);
    }
    return *recent.front().plan;
}

/// The same for a plan that never changes, of which all threads share one copy.
template <class Make>
const auto& shared_plan(Index depth, Make make) {
    using Plan = const decltype(make(depth));
    return *cached_plan(depth, [&](Index n) {
        static std::mutex guard;
        static std::map<Index, std::weak_ptr<Plan>> in_use;
        const std::scoped_lock lock(guard);
        std::erase_if(in_use, [](const auto& entry) { return entry.second.expired(); });
        std::shared_ptr<Plan> plan = in_use[n].lock();
        if (!plan) {
            in_use[n] = plan = std::make_shared<Plan>(make(n));
        }
        return plan;
    });
}

} // namespace tubal::detail
