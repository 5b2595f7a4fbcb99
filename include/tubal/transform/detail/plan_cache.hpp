#pragma once

// Plans for tubes of one depth. A plan never changes, and threads share it. Each `Make` is a type
// of its own, and so has a cache of its own.

#include <tubal/core/detail/lifetime.hpp>
#include <tubal/core/types.hpp>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace tubal::detail {

/// make(depth), or the same plan if anyone still holds it.
template <class Make>
auto shared_plan(Index depth, Make make) {
    using Plan = const decltype(make(depth));
    struct InUse {
        std::mutex guard;
        std::map<Index, std::weak_ptr<Plan>> plans;
    };
    auto& [guard, plans] = per_process<InUse>();
    const std::scoped_lock lock(guard);
    std::erase_if(plans, [](const auto& entry) { return entry.second.expired(); });
    std::shared_ptr<Plan> plan = plans[depth].lock();
    if (!plan) {
        plans[depth] = plan = std::make_shared<Plan>(make(depth));
    }
    return plan;
}

/// The same, held until the present loop ends.
template <class Make>
auto loop_plan(Index depth, Make make) {
    auto plan = shared_plan(depth, make);
    LoopScope::keep(plan);
    return plan;
}

inline constexpr Index most_cached_depth = 1 << 17;

/// The same, which each thread holds for its last few depths, so that a look-up takes no lock.
/// Plans grow with their depth, so those add up to at most most_cached_depth. The reference lasts
/// until this thread's next call with the same `Make`.
template <class Make>
const auto& recent_plan(Index depth, Make make) {
    constexpr Index most_plans = 8;
    using Entry = std::pair<Index, decltype(shared_plan(depth, make))>;
    auto& recent = per_thread<std::vector<Entry>, Make>();
    if (const auto entry = std::ranges::find(recent, depth, &Entry::first); entry != recent.end()) {
        std::rotate(recent.begin(), entry, entry + 1);
    } else {
        recent.emplace(recent.begin(), depth, shared_plan(depth, make));
        Index kept = 1;
        for (Index sum = depth; kept < std::min(most_plans, std::ssize(recent)) &&
                                sum + recent[kept].first <= most_cached_depth;) {
            sum += recent[kept++].first;
        }
        recent.resize(kept);
    }
    return recent.front().second;
}

/// The one or the other, for any depth.
template <class Make>
auto cached_plan(Index depth, Make make) {
    return depth > most_cached_depth ? loop_plan(depth, make) : recent_plan(depth, make);
}

} // namespace tubal::detail
