#pragma once

#include <tubal/core/types.hpp>

#include <algorithm>
#include <array>
#include <memory>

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
    thread_local std::array<Entry, 4> recent;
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

} // namespace tubal::detail
