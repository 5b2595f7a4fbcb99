#pragma once

// Copies between three-way arrays of one shape, in any two orders.

#include <tubal/core/detail/parallel.hpp>
#include <tubal/core/detail/window.hpp>
#include <tubal/kernel/vectors/copy.hpp>

#include <algorithm>

namespace tubal::inline TUBAL_BUILD::detail {

template <class To, class From>
To converted(From value) {
    static_assert(parts_of<From> <= parts_of<To>,
                  "tubal: a complex tensor does not convert to a real one. Take a part of it, as "
                  "in Tensor<>(z.shape(), z.array().real())");
    if constexpr (parts_of<From> == 2) {
        return To(value);
    } else {
        return To(static_cast<RealOf<To>>(value));
    }
}

template <class From, class To>
inline constexpr bool narrows =
    std::same_as<RealOf<To>, float> && std::floating_point<RealOf<From>> &&
    !std::same_as<RealOf<From>, float>;

/// Throws std::overflow_error if a finite value would become infinite as a To.
template <class To, class From>
void require_in_range(std::string_view caller, const Window<const From>& from) {
    if constexpr (narrows<From, To>) {
        const auto overflows = [](auto x) {
            return std::isinf(static_cast<float>(x)) && std::isfinite(x);
        };
        for (Index k = 0; k < from.shape.depth; ++k) {
            for (Index j = 0; j < from.shape.cols; ++j) {
                for (Index i = 0; i < from.shape.rows; ++i) {
                    if (overflows(std::real(from(i, j, k))) ||
                        overflows(std::imag(from(i, j, k)))) {
                        overflow<float>(caller);
                    }
                }
            }
        }
    }
}

template <class From, class To>
void copy_plane(const MatrixView<const From>& from, const MatrixView<To>& to) {
    if constexpr (Real<To> && parts_of<From> == 1) {
        copy(from, to);
    } else {
        constexpr Index band = 32; // rows whose cache lines stay put, if `from` lies by rows
        const Index step = from.row_stride == 1 ? to.rows : band;
        for (Index top = 0; top < to.rows; top += step) {
            for (Index j = 0; j < to.cols; ++j) {
                for (Index i = top; i < std::min(top + step, to.rows); ++i) {
                    to(i, j) = converted<To>(from(i, j));
                }
            }
        }
    }
}

/// The axis along which the target runs; that of the source, or else the target's next; and the
/// third. In planes of the first two, each cache line of either is met once.
template <class From, class To>
Triple copying_order(const Window<const From>& from, const Window<To>& to) {
    const Triple order = to.memory_order();
    return from.memory_order()[0] == order[2] ? Triple{order[0], order[2], order[1]} : order;
}

/// On the calling thread, for windows whose axes are in copying order.
template <class From, class To>
[[gnu::noinline]] void copy_in_order(const Window<const From>& from, const Window<To>& to) {
    const Index rows = to.shape.rows;
    if constexpr (Real<To> && std::same_as<From, To>) {
        if (to.strides[0] == 1 && from.strides[1] == 1 && from.strides[0] != 1 && rows > 1 &&
            !from.has_lists() && !to.has_lists()) {
            return transpose_planes<To>({from.data, rows, to.shape.cols, from.strides[0], 1},
                                        {to.data, rows, to.shape.cols, 1, to.strides[1]},
                                        {to.shape.depth, from.strides[2], to.strides[2]});
        }
    }
    const bool by_elements = from.lists[0] != nullptr || to.lists[0] != nullptr;
    const Index width =
        by_elements || from.lists[1] != nullptr || to.lists[1] != nullptr ? 1 : to.shape.cols;
    for (Index k = 0; k < to.shape.depth; ++k) {
        for (Index j = 0; j < to.shape.cols; j += width) {
            const From* const source = from.data + from.offset(1, j) + from.offset(2, k);
            To* const target = to.data + to.offset(1, j) + to.offset(2, k);
            if (!by_elements) {
                copy_plane<From, To>({source, rows, width, from.strides[0], from.strides[1]},
                                     {target, rows, width, to.strides[0], to.strides[1]});
            }
            for (Index i = 0; by_elements && i < rows; ++i) {
                target[to.offset(0, i)] = converted<To>(source[from.offset(0, i)]);
            }
        }
    }
}

/// On the calling thread.
template <class From, class To>
void copy_block(const Window<const From>& from, const Window<To>& to) {
    const Triple order = copying_order(from, to);
    copy_in_order(from.permuted(order), to.permuted(order));
}

/// On all threads. The two must not overlap.
template <class From, class To>
void copy_window(const Window<const From>& from, const Window<To>& to) {
    const Triple order = copying_order(from, to);
    const Window<const From> source = from.permuted(order);
    const Window<To> target = to.permuted(order);
    const Triple n = target.sizes();
    const Index longer = n[1] >= n[0] ? 1 : 0;
    const Index axis = n[2] >= 8 ? 2 : longer;
    const Index each = to.size() / n[axis];
    const Index step = round_up(divide_up(32768, each), axis == 2 ? 1 : 64);
    parallel_ranges(n[axis], step, Work::pass(each), [&](Index first, Index count) {
        copy_in_order(source.range(axis, first, count), target.range(axis, first, count));
    });
}

} // namespace tubal::inline TUBAL_BUILD::detail
