#pragma once

// The matrix product, blocked for the caches as in Goto and van de Geijn (2008).

#include <tubal/core/parallel.hpp>
#include <tubal/kernel/copy.hpp>
#include <tubal/kernel/tile_product.hpp>

#include <algorithm>

namespace tubal::detail {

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

/// The innermost loop, on the vectors that the program is compiled for.
struct CompiledKernel {
    static constexpr int bytes = pack_bytes;

    template <Real T, Index Packs, Index Cols>
    [[gnu::noinline]] static void update(const TileOperands<T>& operands,
                                         const TileTarget<T>& target) {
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
};

#if defined(__x86_64__) && !defined(__AVX__)
/// A program built with no -march still gets AVX2 here, where the processor has it.
struct DetectedKernel {
    static constexpr int bytes = 32;

    static bool is_usable() {
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    }

    template <Real T, Index Packs, Index Cols>
    [[gnu::noinline, gnu::target("avx2,fma")]] static void update(const TileOperands<T>& operands,
                                                                  const TileTarget<T>& target) {
        const auto tile = tile_product<T, Packs, Cols, bytes>(operands);
        using Halves = std::array<std::array<Pack<T>, 2 * Packs>, Cols>;
        const auto halves = __builtin_bit_cast(Halves, tile);
        const auto [c, col_stride, rows, sign, accumulate] = target;
        for (Index j = 0; j < Cols; ++j) {
            for (Index i = 0; i < rows; i += lanes<T>) {
                T* const place = c + (j * col_stride) + i;
                const Index count = std::min(lanes<T>, rows - i);
                const Pack<T> before = accumulate ? load(place, count) : Pack<T>{};
                store(place, before + (sign * halves[j][i / lanes<T>]), count);
            }
        }
    }
};
#endif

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
#if defined(__x86_64__) && !defined(__AVX__)
        if (DetectedKernel::is_usable()) {
            return run_with<DetectedKernel>();
        }
#endif
        run_with<CompiledKernel>();
    }

private:
    template <class Kernel>
    static constexpr Index width = Kernel::bytes / bytes_of<T>;
    template <class Kernel>
    static constexpr Index height = tile_packs * width<Kernel>;

    /// Too few blocks for the threads are cut narrower. No sum depends on where the cuts fall.
    template <class Kernel>
    void run_with() const {
        const bool is_small = Work::product(c.rows, c.cols, a.cols).operations < 2e6;
        if (is_small && c.rows <= block_rows) {
            return run_block<Kernel>(0, 0, c.cols);
        }
        const Index down = divide_up(c.rows, block_rows);
        const Index threads = available_threads();
        const Index across = threads > 1 ? divide_up(4 * threads, down) : 1;
        const Index step =
            std::clamp(round_up(divide_up(c.cols, across), tile_cols), 12 * tile_cols, block_cols);
        const Work each =
            Work::product(std::min(c.rows, block_rows), std::min(c.cols, step), a.cols + 16);
        parallel_for(down * divide_up(c.cols, step), each, [&](Index task) {
            const Index left = task / down * step;
            run_block<Kernel>(task % down * block_rows, left, std::min(left + step, c.cols));
        });
    }

    /// Rows of `a` in panels of one tile's height; panel p starts at data + p * panel_stride.
    struct Panels {
        const T* data;
        Index panel_stride;
        Index col_stride;
    };

    /// Copying pays unless the block is small and compact, or is read only a few times.
    template <class Kernel>
    static Panels panels_of(const MatrixView<const T>& block, Index cols) {
        const bool is_compact = block.cols * block.col_stride * bytes_of<T> <= 32768;
        if (block.row_stride == 1 && block.rows % width<Kernel> == 0 &&
            (is_compact || cols <= 3 * tile_cols)) {
            return {block.data, height<Kernel>, block.col_stride};
        }
        thread_local Buffer<T> scratch;
        T* const packed = scratch.at_least(round_up(block.rows, height<Kernel>) * block.cols);
        for (Index i = 0; i < block.rows; i += height<Kernel>) {
            const Index rows = std::min(height<Kernel>, block.rows - i);
            const MatrixView<T> panel{packed + (i * block.cols), rows, block.cols, 1,
                                      height<Kernel>};
            if (rows % width<Kernel> != 0) { // the lanes past the end must not hold slow subnormals
                for (Index k = 0; k < block.cols; ++k) {
                    std::fill_n(panel.column(k) + (rows / width<Kernel> * width<Kernel>),
                                width<Kernel>, T{0});
                }
            }
            copy_real<T, T>(block.row_range(i, rows), panel, 1);
        }
        return {packed, height<Kernel> * block.cols, height<Kernel>};
    }

    template <class Kernel>
    void run_block(Index top, Index left, Index right) const {
        const Index bottom = std::min(top + block_rows, c.rows);
        if (region == Region::upper) {
            left = std::max(left, top);
        }
        for (Index k = 0; k < a.cols && left < right; k += block_inner) {
            const Index inner = std::min(block_inner, a.cols - k);
            const Panels panels =
                panels_of<Kernel>(a.block(top, k, bottom - top, inner), right - left);
            for (Index j = left; j < right; j += tile_cols) {
                const Index cols = std::min(tile_cols, right - j);
                const Index end = region == Region::upper
                                      ? std::min(bottom, round_up(j + cols, width<Kernel>))
                                      : bottom;
                run_strip<Kernel>(panels, b.block(k, j, inner, cols),
                                  c.block(top, j, end - top, cols), accumulate || k > 0);
            }
        }
    }

    template <class Kernel>
    void run_strip(const Panels& panels, const MatrixView<const T>& strip,
                   const MatrixView<T>& result, bool add) const {
        TileOperands<T> operands{panels.data,      panels.col_stride, strip.data,
                                 strip.row_stride, strip.col_stride,  strip.rows};
        for (Index i = 0; i < result.rows; i += height<Kernel>) {
            operands.a = panels.data + (i / height<Kernel> * panels.panel_stride);
            const TileTarget<T> target{result.data + i, result.col_stride,
                                       std::min(height<Kernel>, result.rows - i), sign, add};
            with_constant<tile_packs>(divide_up(target.rows, width<Kernel>), [&]<Index Packs> {
                with_constant<tile_cols>(result.cols, [&]<Index Cols> {
                    Kernel::template update<T, Packs, Cols>(operands, target);
                });
            });
        }
    }
};

} // namespace tubal::detail
