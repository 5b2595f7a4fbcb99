#pragma once

// The matrix product, blocked for the caches as in Goto and van de Geijn (2008).

#include <tubal/core/parallel.hpp>
#include <tubal/kernel/copy.hpp>
#include <tubal/kernel/tile_product.hpp>

#include <algorithm>
#include <cstdint>

namespace tubal::detail {

enum class Update : std::uint8_t { assign, add, subtract };

/// `upper` promises only the upper triangle of the result, at about half the cost.
enum class Region : bool { whole, upper };

template <Real T>
struct TileTarget {
    T* c;
    Index col_stride;
    Index rows;
    T sign;
    bool accumulate;
};

template <Real T, Index Packs, Index Cols>
[[gnu::noinline]] void update_tile(const TileOperands<T>& operands, const TileTarget<T>& target) {
    const auto tile = tile_product<T, Packs, Cols>(operands);
    const auto [c, col_stride, rows, sign, accumulate] = target;
#pragma GCC unroll 8
    for (Index j = 0; j < Cols; ++j) {
#pragma GCC unroll 8
        for (Index i = 0; i < Packs; ++i) {
            T* const place = c + (j * col_stride) + (i * lanes<T>);
            const Index count = i + 1 < Packs ? lanes<T> : rows - (i * lanes<T>);
            const Pack<T> before = accumulate ? load(place, count) : Pack<T>{};
            store(place, before + (sign * tile[j][i]), count);
        }
    }
}

/// c = sign * a * b, or c += that, on real matrices. The columns of c are contiguous.
template <Real T>
struct RealProduct {
    MatrixView<const T> a;
    MatrixView<const T> b;
    MatrixView<T> c;
    T sign;
    bool accumulate;
    Region region;

    // A block of `a` fills part of the level 2 cache, and a strip of `b` part of level 1.
    static constexpr Index block_inner = 256;
    static constexpr Index block_rows = 2048 / bytes_of<T>;
    static constexpr Index block_cols = 128 * tile_cols;

    [[gnu::noinline]] void run() const {
        if (c.rows <= block_rows && c.cols <= block_cols) {
            return run_block(0, 0);
        }
        const Index down = divide_up(c.rows, block_rows);
        const Work each =
            Work::product(std::min(c.rows, block_rows), std::min(c.cols, block_cols), a.cols + 16);
        parallel_for(down * divide_up(c.cols, block_cols), each, [&](Index task) {
            run_block(task % down * block_rows, task / down * block_cols);
        });
    }

private:
    /// Rows of `a` in panels of one tile's height; panel p starts at data + p * panel_stride.
    struct Panels {
        const T* data;
        Index panel_stride;
        Index col_stride;
    };

    /// Copying pays unless the block is small and compact, or is read only a few times.
    static Panels panels_of(const MatrixView<const T>& block, Index cols) {
        const bool is_compact = block.cols * block.col_stride * bytes_of<T> <= 32768;
        if (block.row_stride == 1 && block.rows % lanes<T> == 0 &&
            (is_compact || cols <= 3 * tile_cols)) {
            return {block.data, tile_rows<T>, block.col_stride};
        }
        thread_local Buffer<T> scratch;
        T* const packed = scratch.at_least(round_up(block.rows, tile_rows<T>) * block.cols);
        for (Index i = 0; i < block.rows; i += tile_rows<T>) {
            const Index rows = std::min(tile_rows<T>, block.rows - i);
            const MatrixView<T> panel{packed + (i * block.cols), rows, block.cols, 1, tile_rows<T>};
            if (rows % lanes<T> != 0) { // the lanes past the end must not hold slow subnormals
                for (Index k = 0; k < block.cols; ++k) {
                    store(panel.column(k) + (rows / lanes<T> * lanes<T>), Pack<T>{});
                }
            }
            copy_real<T, T>(block.row_range(i, rows), panel, 1);
        }
        return {packed, tile_rows<T> * block.cols, tile_rows<T>};
    }

    void run_block(Index top, Index left) const {
        const Index right = std::min(left + block_cols, c.cols);
        const Index bottom = std::min(top + block_rows, c.rows);
        if (region == Region::upper) {
            left = std::max(left, top);
        }
        for (Index k = 0; k < a.cols && left < right; k += block_inner) {
            const Index inner = std::min(block_inner, a.cols - k);
            const Panels panels = panels_of(a.block(top, k, bottom - top, inner), right - left);
            for (Index j = left; j < right; j += tile_cols) {
                const Index cols = std::min(tile_cols, right - j);
                const Index end = region == Region::upper
                                      ? std::min(bottom, round_up(j + cols, lanes<T>))
                                      : bottom;
                run_strip(panels, b.block(k, j, inner, cols), c.block(top, j, end - top, cols),
                          accumulate || k > 0);
            }
        }
    }

    void run_strip(const Panels& panels, const MatrixView<const T>& strip,
                   const MatrixView<T>& result, bool add) const {
        TileOperands<T> operands{panels.data,      panels.col_stride, strip.data,
                                 strip.row_stride, strip.col_stride,  strip.rows};
        for (Index i = 0; i < result.rows; i += tile_rows<T>) {
            operands.a = panels.data + (i / tile_rows<T> * panels.panel_stride);
            const TileTarget<T> target{result.data + i, result.col_stride,
                                       std::min(tile_rows<T>, result.rows - i), sign, add};
            with_constant<tile_packs>(divide_up(target.rows, lanes<T>), [&]<Index Packs> {
                with_constant<tile_cols>(result.cols, [&]<Index Cols> {
                    update_tile<T, Packs, Cols>(operands, target);
                });
            });
        }
    }
};

/// c = a * b, c += a * b or c -= a * b. All three are real or all are complex, c is contiguous
/// along one of its axes, and it overlaps neither operand.
template <Real T>
[[gnu::noinline]] void multiply(Input<T> a, Input<T> b, MatrixView<T> c,
                                Update update = Update::assign, Region region = Region::whole) {
    if (c.row_stride != 1) {
        return multiply<T>(b.transposed(), a.transposed(), c.transposed(), update);
    }
    if (a.cols == 0 && update == Update::assign) {
        return set_zero(c);
    }
    if (c.rows == 0 || c.cols == 0) {
        return;
    }
    const int sign = update == Update::subtract ? -1 : 1;
    const bool accumulate = update != Update::assign;
    const auto term = [&](Input<T> left, Input<T> right, MatrixView<T> sum, int factor, bool add) {
        RealProduct<T>{left, right, sum, static_cast<T>(sign * factor), add, region}.run();
    };
    term(a.real_part(), b.real_part(), c.real_part(), 1, accumulate);
    if (c.is_complex()) {
        const int a_sign = a.imag_sign();
        const int b_sign = b.imag_sign();
        term(a.real_part(), b.stored_imag(), c.stored_imag(), b_sign * c.imag_sign(), accumulate);
        term(a.stored_imag(), b.real_part(), c.stored_imag(), a_sign * c.imag_sign(), true);
        term(a.stored_imag(), b.stored_imag(), c.real_part(), -a_sign * b_sign, true);
    }
}

inline Dense<double> product_of(Input<double> a, Input<double> b) {
    Dense<double> result(a.rows, b.cols, a.is_complex());
    multiply(a, b, result.view());
    return result;
}

/// The upper triangle of x^H x. Long sums go by halves, which keeps their error from growing.
inline Dense<double> gram_of(Input<double> x) {
    constexpr Index longest_sum = 8192;
    if (x.rows <= std::max(longest_sum, 8 * x.cols)) {
        Dense<double> gram(x.cols, x.cols, x.is_complex(), Fill::zeros);
        multiply(x.adjoint(), x, gram.view(), Update::assign, Region::upper);
        return gram;
    }
    std::array<Dense<double>, 2> halves;
    const Index split = x.rows / 2;
    parallel_for(2, Work::product(split, x.cols, x.cols), [&](Index half) {
        halves[half] = gram_of(x.row_range(half * split, half == 0 ? split : x.rows - split));
    });
    add_to(halves[0].view(), halves[1].view());
    return std::move(halves[0]);
}

} // namespace tubal::detail
