#pragma once

#include <tubal/core/detail/access.hpp>
#include <tubal/core/detail/window.hpp>
#include <tubal/core/indices.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>
#include <type_traits>

namespace tubal::inline TUBAL_BUILD::detail {

/// Runs through a window in the order of a Tensor. Like a pointer, it may outlive the view.
template <class T>
class WindowIterator {
public:
    using value_type = std::remove_const_t<T>;
    using difference_type = std::ptrdiff_t;

    WindowIterator() = default;
    WindowIterator(Window<T> window, Index k) : window_(std::move(window)), place_{0, 0, k} {}

    T& operator*() const { return window_(place_[0], place_[1], place_[2]); }
    bool operator==(const WindowIterator& other) const { return place_ == other.place_; }

    WindowIterator& operator++() {
        for (Index axis = 0; ++place_[axis] == window_.sizes()[axis] && axis < 2; ++axis) {
            place_[axis] = 0;
        }
        return *this;
    }

    WindowIterator operator++(int) {
        WindowIterator before = *this;
        ++*this;
        return before;
    }

private:
    Window<T> window_{};
    Triple place_{};
};

/// The parts of a view, each a view of the same type. They throw std::invalid_argument for a
/// position outside it.
class Slicing {
public:
    /// A view of `count` horizontal slices from `first` on: count x cols x depth. Throws
    /// std::invalid_argument if the range is empty or out of bounds.
    auto horizontals(this const auto& self, Index first, Index count) {
        return with(self, range("horizontals", Access::state(self), 0, first, count));
    }

    /// A view of `count` lateral slices from `first` on: rows x count x depth. Throws
    /// std::invalid_argument if the range is empty or out of bounds.
    auto laterals(this const auto& self, Index first, Index count) {
        return with(self, range("laterals", Access::state(self), 1, first, count));
    }

    /// A view of `count` frontal slices from `first` on: rows x cols x count. Throws
    /// std::invalid_argument if the range is empty or out of bounds.
    auto frontals(this const auto& self, Index first, Index count) {
        return with(self, range("frontals", Access::state(self), 2, first, count));
    }

    /// A view of the listed horizontal slices, in that order. Throws std::invalid_argument for an
    /// empty list or a position out of bounds.
    auto horizontals(this const auto& self, const Indices& list) {
        return with(self, listed("horizontals", Access::state(self), 0, list));
    }

    /// A view of the listed lateral slices, in that order. Throws std::invalid_argument for an
    /// empty list or a position out of bounds.
    auto laterals(this const auto& self, const Indices& list) {
        return with(self, listed("laterals", Access::state(self), 1, list));
    }

    /// A view of the listed frontal slices, in that order. Throws std::invalid_argument for an
    /// empty list or a position out of bounds.
    auto frontals(this const auto& self, const Indices& list) {
        return with(self, listed("frontals", Access::state(self), 2, list));
    }

    /// A view of the part of this shape whose first element is at `corner`. Throws
    /// std::invalid_argument if it is empty or out of bounds.
    auto block(this const auto& self, const std::array<Index, 3>& corner, const Shape& shape) {
        const auto rows = range("block", Access::state(self), 0, corner[0], shape.rows);
        const auto cols = range("block", rows, 1, corner[1], shape.cols);
        return with(self, range("block", cols, 2, corner[2], shape.depth));
    }

    /// A view of the tubes A(i, i, :), as one lateral slice: min(rows, cols) x 1 x depth.
    auto diagonal(this const auto& self) {
        const auto& all = Access::state(self);
        std::vector<Index> offsets(std::min(all.shape.rows, all.shape.cols));
        for (Index i = 0; i < std::ssize(offsets); ++i) {
            offsets[i] = all.offset(0, i) + all.offset(1, i);
        }
        auto result = all.resized(0, std::ssize(offsets)).resized(1, 1);
        result.lists[0] = result.lists[1] = nullptr;
        result.strides[0] = all.has_lists() ? 1 : all.strides[0] + all.strides[1];
        return with(self, all.has_lists() ? result.listed(0, offsets) : result);
    }

private:
    template <class Viewed, class T>
    static Viewed with(Viewed view, Window<T> part) {
        Access::state(view) = std::move(part);
        return view;
    }

    template <class T>
    static Window<T> range(std::string_view caller, const Window<T>& all, Index axis, Index first,
                           Index count) {
        constexpr std::array<const char*, 3> counts{"the row count", "the column count",
                                                    "the frontal slice count"};
        require_range(caller, axis_names[axis], first, 0, all.sizes()[axis] - 1);
        require_range(caller, counts[axis], count, 1, all.sizes()[axis] - first);
        return all.range(axis, first, count);
    }

    template <class T>
    static Window<T> listed(std::string_view caller, const Window<T>& all, Index axis,
                            const Indices& list) {
        const Index last = all.sizes()[axis] - 1;
        if (list.positions().empty()) {
            refuse(caller, "the list is empty, but must hold positions from 0 to ", last);
        }
        for (const Index position : list.positions()) {
            require_range(caller, axis_names[axis], position, 0, last);
        }
        return all.listed(axis, list.positions());
    }
};

} // namespace tubal::inline TUBAL_BUILD::detail
