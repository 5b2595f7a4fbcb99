#pragma once

// What std::ranges does too, but there each use adds noticeably to a user's build.

#include <tubal/core/types.hpp>

#include <algorithm>
#include <functional>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The greatest key(item) of a range that is not empty.
template <class Range, class Key = std::identity>
auto greatest(const Range& items, Key key = {}) {
    auto most = key(*items.begin());
    for (const auto& item : items) {
        most = std::max(most, key(item));
    }
    return most;
}

/// Sorts places by is_before(a, b), which must tell any two that differ apart.
inline void sort_places(std::vector<Index>& places,
                        const std::function<bool(Index, Index)>& is_before) {
    // NOLINTNEXTLINE(*-use-ranges)
    std::sort(places.begin(), places.end(), [&](Index a, Index b) { return is_before(a, b); });
}

} // namespace tubal::inline TUBAL_BUILD::detail
