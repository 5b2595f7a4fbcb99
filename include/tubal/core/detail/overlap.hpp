#pragma once

// What must hold before a window is written to.

#include <tubal/core/detail/window.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The least and the greatest offset along an axis.
template <class T>
std::pair<Index, Index> reach_of(const Window<T>& window, Index axis) {
    Index least = window.offset(axis, 0);
    Index most = least;
    for (Index i = 1; i < window.sizes()[axis]; ++i) {
        least = std::min(least, window.offset(axis, i));
        most = std::max(most, window.offset(axis, i));
    }
    return {least, most};
}

/// For a window with lists, whose strides cannot tell.
template <class T>
bool has_distinct_offsets(const Window<T>& window) {
    std::vector<Index> offsets{0};
    for (const Index axis : {0, 1, 2}) {
        for (const Index before : std::exchange(offsets, {})) {
            for (Index i = 0; i < window.sizes()[axis]; ++i) {
                offsets.push_back(before + window.offset(axis, i));
            }
        }
    }
    std::ranges::sort(offsets);
    return std::ranges::adjacent_find(offsets) == offsets.end();
}

/// Refuses a window that may show one element in two places.
template <class T>
void require_distinct_elements(std::string_view caller, const Window<T>& window) {
    Index spanned = 0;
    for (const Index axis : window.memory_order()) {
        const Index size = window.sizes()[axis];
        if (size > 1 && std::abs(window.strides[axis]) <= spanned) {
            if (window.has_lists() && has_distinct_offsets(window)) {
                return;
            }
            refuse(caller, "the view overlaps itself: the stride of axis ", axis, " is ",
                   window.strides[axis], ", but to be written it must be at least ", spanned + 1);
        }
        if (const Index* const list = window.lists[axis]) {
            std::vector<Index> places(list, list + size);
            std::ranges::sort(places);
            if (const auto twice = std::ranges::adjacent_find(places); twice != places.end()) {
                refuse(caller, "the view overlaps itself: it lists ", axis_names[axis], ' ', *twice,
                       " twice, but to be written it must list each once");
            }
        }
        const auto [least, most] = reach_of(window, axis);
        spanned += most - least;
    }
}

/// The addresses of the first and of the last element in memory.
template <class T>
std::pair<Index, Index> address_range(const Window<T>& window) {
    const auto start = std::bit_cast<Index>(window.data);
    std::pair range(start, start);
    for (const Index axis : {0, 1, 2}) {
        const auto [least, most] = reach_of(window, axis);
        range.first += least * bytes_of<T>;
        range.second += most * bytes_of<T>;
    }
    return range;
}

/// Refuses a source that shares an element with its target, which has the same shape. Windows whose
/// elements only alternate, as those of two rows do, pass.
template <class From, class To>
void require_apart(std::string_view caller, const Window<From>& from, const Window<To>& to) {
    const auto [low, high] = address_range(to);
    if (const auto [first, last] = address_range(from);
        first >= high + bytes_of<To> || last + bytes_of<From> <= low) {
        return;
    }
    const auto for_each_slot = [&, start = low](const auto& window, const auto& take) {
        for (Index k = 0; k < to.shape.depth; ++k) {
            for (Index j = 0; j < to.shape.cols; ++j) {
                for (Index i = 0; i < to.shape.rows; ++i) {
                    if (const Index at = std::bit_cast<Index>(&window(i, j, k)) - start; at >= 0) {
                        take(at / bytes_of<To>, Triple{i, j, k});
                    }
                }
            }
        }
    };
    std::vector<bool> is_written(((high - low) / bytes_of<To>)+1);
    for_each_slot(to, [&](Index slot, const Triple& /*place*/) { is_written[slot] = true; });
    for_each_slot(from, [&](Index slot, const Triple& place) {
        if (slot < std::ssize(is_written) && is_written[slot]) {
            refuse(caller, "the views overlap: element (", place[0], ", ", place[1], ", ", place[2],
                   ") of the source lies in the target, but none may. Copy the source into a "
                   "Tensor first");
        }
    });
}

} // namespace tubal::inline TUBAL_BUILD::detail
