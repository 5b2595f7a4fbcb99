#pragma once

#include <tubal/core/detail/error.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// One number for each of the rows, the columns and the depth.
using Triple = std::array<Index, 3>;

inline constexpr std::array<const char*, 3> axis_names{"the row", "the column",
                                                       "the frontal slice"};

inline void require_inside(std::string_view caller, const Shape& shape, Index i, Index j, Index k) {
    require_range(caller, axis_names[0], i, 0, shape.rows - 1);
    require_range(caller, axis_names[1], j, 0, shape.cols - 1);
    require_range(caller, axis_names[2], k, 0, shape.depth - 1);
}

/// Where the elements of a three-way array lie. Position i of an axis is strides[axis] * i elements
/// from `data`, or strides[axis] * lists[axis][i] if the axis has a list.
template <class T>
struct Window {
    T* data;
    Shape shape;
    Triple strides{1, shape.rows, shape.rows* shape.cols};
    std::array<const Index*, 3> lists{};
    std::shared_ptr<const void> owner{}; ///< of the lists

    Triple sizes() const { return {shape.rows, shape.cols, shape.depth}; }
    Index size() const { return shape.rows * shape.cols * shape.depth; }
    bool has_lists() const { return lists != std::array<const Index*, 3>{}; }

    Index place(Index axis, Index i) const { return lists[axis] != nullptr ? lists[axis][i] : i; }
    Index offset(Index axis, Index i) const { return place(axis, i) * strides[axis]; }

    T& operator()(Index i, Index j, Index k) const {
        return data[offset(0, i) + offset(1, j) + offset(2, k)];
    }

    /// The axes by rising stride, with those of length 1 last.
    [[gnu::noinline]] Triple memory_order() const {
        const auto key = [&, n = sizes()](Index axis) {
            return std::pair(n[axis] == 1, std::abs(strides[axis]));
        };
        Triple order{0, 1, 2};
        for (const Index i : {0, 1, 0}) {
            if (key(order[i + 1]) < key(order[i])) {
                std::swap(order[i], order[i + 1]);
            }
        }
        return order;
    }

    /// Axis n of the result is axis order[n] of this.
    Window permuted(const Triple& order) const {
        const auto [a, b, c] = order;
        const Triple n = sizes();
        return {data,
                {n[a], n[b], n[c]},
                {strides[a], strides[b], strides[c]},
                {lists[a], lists[b], lists[c]},
                owner};
    }

    Window range(Index axis, Index first, Index count) const {
        Window result = resized(axis, count);
        if (lists[axis] != nullptr) {
            result.lists[axis] += first;
        } else {
            result.data += first * strides[axis];
        }
        return result;
    }

    Window listed(Index axis, std::span<const Index> positions) const {
        using Kept = std::pair<std::vector<Index>, std::shared_ptr<const void>>;
        const auto kept = std::make_shared<Kept>(std::vector<Index>(), owner);
        for (const Index i : positions) {
            kept->first.push_back(place(axis, i));
        }
        Window result = resized(axis, std::ssize(positions));
        result.lists[axis] = kept->first.data();
        result.owner = kept;
        return result;
    }

    Window resized(Index axis, Index count) const {
        Triple n = sizes();
        n[axis] = count;
        return {data, {n[0], n[1], n[2]}, strides, lists, owner};
    }
};

} // namespace tubal::inline TUBAL_BUILD::detail
