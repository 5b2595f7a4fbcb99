#pragma once

// Plans for tubes of one depth. A plan never changes, and threads share it. Each `Make` is a type
// of its own, and so has a cache of its own.

#include <tubal/core/detail/lifetime.hpp>
#include <tubal/core/types.hpp>

#include <memory>
#include <mutex>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

using AnyPlan = std::shared_ptr<const void>;

struct PlanEntry {
    Index depth;
    std::weak_ptr<const void> plan;
    AnyPlan held = nullptr;
};

struct PlansInUse {
    std::mutex guard;
    std::vector<PlanEntry> entries;
};

/// make(depth) and its caches behind pointers.
struct PlanMaker {
    template <class Make>
    static PlanMaker of(const Make& make) {
        const auto call = [](const void* erased, Index depth) -> AnyPlan {
            using Plan = decltype(make(depth));
            return std::make_shared<const Plan>((*static_cast<const Make*>(erased))(depth));
        };
        return {&make, call, &per_process<PlansInUse, Make>,
                &per_thread<std::vector<PlanEntry>, Make>};
    }

    const void* make;
    AnyPlan (*call)(const void* make, Index depth);
    PlansInUse& (*in_use)();
    std::vector<PlanEntry>& (*recent)();
};

inline constexpr Index most_cached_depth = 1 << 17;

/// A plan that is held until the present loop ends.
AnyPlan loop_plan(Index depth, const PlanMaker& maker);

/// A plan that each thread holds for its last few depths, so that a look-up takes no lock. Plans
/// grow with their depth, so those add up to at most most_cached_depth. The reference lasts until
/// this thread's next call with the same `Make`.
const AnyPlan& recent_plan(Index depth, const PlanMaker& maker);

/// The one or the other, for any depth.
template <class Make>
auto cached_plan(Index depth, const Make& make) {
    const PlanMaker maker = PlanMaker::of(make);
    return std::static_pointer_cast<const decltype(make(depth))>(
        depth > most_cached_depth ? loop_plan(depth, maker) : recent_plan(depth, maker));
}

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <algorithm>
#include <utility>

namespace tubal::inline TUBAL_BUILD::detail {

/// A new plan, or the same if anyone still holds it.
inline AnyPlan shared_plan(Index depth, const PlanMaker& maker) {
    auto& [guard, entries] = maker.in_use();
    const std::scoped_lock lock(guard);
    PlanEntry* vacant = nullptr;
    for (PlanEntry& entry : entries) {
        if (AnyPlan plan = entry.depth == depth ? entry.plan.lock() : nullptr) {
            return plan;
        }
        vacant = entry.plan.expired() ? &entry : vacant;
    }
    AnyPlan plan = maker.call(maker.make, depth);
    (vacant != nullptr ? *vacant : entries.emplace_back()) = {depth, plan};
    return plan;
}

TUBAL_INLINE AnyPlan loop_plan(Index depth, const PlanMaker& maker) {
    AnyPlan plan = shared_plan(depth, maker);
    LoopScope::keep(plan);
    return plan;
}

TUBAL_INLINE const AnyPlan& recent_plan(Index depth, const PlanMaker& maker) {
    constexpr Index most_plans = 8;
    std::vector<PlanEntry>& recent = maker.recent();
    Index place = 0;
    while (place < std::ssize(recent) && recent[place].depth != depth) {
        ++place;
    }
    if (place == std::ssize(recent)) {
        AnyPlan plan = shared_plan(depth, maker);
        place = 0;
        for (Index sum = depth; place < std::min(most_plans - 1, std::ssize(recent)) &&
                                sum + recent[place].depth <= most_cached_depth;) {
            sum += recent[place++].depth;
        }
        recent.erase(recent.begin() + place, recent.end());
        recent.emplace_back() = {depth, {}, std::move(plan)};
    }
    for (; place > 0; --place) {
        std::swap(recent[place], recent[place - 1]);
    }
    return recent.front().held;
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
