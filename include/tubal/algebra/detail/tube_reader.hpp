#pragma once

#include <tubal/kernel/vectors/copy_window.hpp>
#include <tubal/kernel/vectors/elements.hpp>

#include <algorithm>
#include <type_traits>

namespace tubal::inline TUBAL_BUILD::detail {

template <Real Scalar>
Index tubes_per_tile(Index depth) {
    constexpr Index tile_bytes = 128 << 10;
    constexpr Index grain = 256 / bytes_of<Scalar>;
    return std::max(grain, tile_bytes / (depth * bytes_of<Scalar>) / (4 * grain) * (4 * grain));
}

/// Room for tubes, whose planes lie an odd number of cache lines apart and so spread over the
/// cache.
template <Real Scalar>
MatrixView<Scalar> padded_tile(Dense<Scalar>& scratch, Index count, Index depth) {
    return scratch.reshape(round_up(count, 2 * most_lanes<Scalar>) + most_lanes<Scalar>, depth)
        .row_range(0, count);
}

/// A tensor or a view as a real matrix with a tube in each row, or the two parts of a complex one
/// in two rows. Where memory does not lie like that, the rows that are asked for are gathered.
template <Real Scalar>
class TubeReader {
public:
    explicit TubeReader(const MatrixView<const Scalar>& tubes) : tubes_(tubes) {}

    /// It refers to `window`.
    template <class T>
    explicit TubeReader(const Window<const T>& window)
        : tubes_{nullptr, parts_of<T> * window.shape.rows * window.shape.cols, window.shape.depth},
          window_(&window), gather_(&gather<T>) {
        const auto [rows, cols, depth] = window.shape;
        if constexpr (std::same_as<RealOf<T>, Scalar>) {
            if (!window.has_lists() && (rows == 1 || window.strides[0] == 1) &&
                (cols == 1 || window.strides[1] == rows) &&
                (depth == 1 || window.strides[2] >= rows * cols)) {
                tubes_.data = as_reals(window.data);
                tubes_.col_stride = depth == 1 ? tubes_.rows : parts_of<T> * window.strides[2];
            }
        }
    }

    Index rows() const { return tubes_.rows; }
    Index depth() const { return tubes_.cols; }
    bool is_in_place() const { return tubes_.data != nullptr; }

    /// The values, if they are in the order of a Tensor with no gaps; else null.
    const Scalar* flat() const { return tubes_.col_stride == tubes_.rows ? tubes_.data : nullptr; }

    /// `count` rows from `first` on, in their own memory or in `room`.
    MatrixView<const Scalar> read(Index first, Index count, Dense<Scalar>& room) const {
        if (is_in_place()) {
            return tubes_.row_range(first, count);
        }
        const MatrixView<Scalar> tile = padded_tile(room, count, depth());
        gather_(window_, first, tile);
        return tile;
    }

private:
    /// The rest of one lateral slice, whole ones, and the start of another.
    template <class T>
    static void gather(const void* erased, Index first, const MatrixView<Scalar>& tile) {
        using Target = std::conditional_t<parts_of<T> == 2, T, Scalar>;
        const auto& window = *static_cast<const Window<const T>*>(erased);
        const Index height = window.shape.rows;
        for (Index done = 0, count = tile.rows / parts_of<T>; done < count;) {
            const Index tube = (first / parts_of<T>)+done;
            const Index rows = std::min(height - (tube % height), count - done);
            const Index cols = rows == height ? (count - done) / height : 1;
            copy_block(window.range(0, tube % height, rows).range(1, tube / height, cols),
                       Window<Target>{as_numbers<Target>(tile.data) + done,
                                      {rows, cols, tile.cols},
                                      {1, rows, tile.col_stride / parts_of<T>}});
            done += rows * cols;
        }
    }

    MatrixView<const Scalar> tubes_;
    const void* window_ = nullptr;
    void (*gather_)(const void*, Index, const MatrixView<Scalar>&) = nullptr;
};

} // namespace tubal::inline TUBAL_BUILD::detail
