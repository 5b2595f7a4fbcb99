// The matrix product, blocked for the caches as in Goto and van de Geijn (2008).

/// c = sign * a * b, or c += that. The columns of c are contiguous. A complex product is four real
/// ones, of which each two share a part of `a`.
template <Real T>
struct BlockedProduct {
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

    /// Too few blocks for the threads are cut narrower. No sum depends on where the cuts fall.
    void run() const {
        const bool is_small =
            Work::product(c.rows, c.cols, a.cols * (c.is_complex() ? 4 : 1)).operations < 2e6;
        if (is_small && c.rows <= block_rows) {
            return run_block(0, 0, c.cols);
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
            run_block(task % down * block_rows, left, std::min(left + step, c.cols));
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
        auto& scratch = per_thread<Buffer<T>, BlockedProduct>();
        T* const packed = scratch.at_least(round_up(block.rows, tile_rows<T>) * block.cols);
        for (Index i = 0; i < block.rows; i += tile_rows<T>) {
            const Index rows = std::min(tile_rows<T>, block.rows - i);
            const MatrixView<T> panel{packed + (i * block.cols), rows, block.cols, 1, tile_rows<T>};
            if (rows % lanes<T> != 0) { // the lanes past the end must not hold slow subnormals
                for (Index k = 0; k < block.cols; ++k) {
                    store(panel.column(k) + (rows / lanes<T> * lanes<T>), Pack<T>{});
                }
            }
            copy_parts<T, T>(block.row_range(i, rows), panel, 1);
        }
        return {packed, tile_rows<T> * block.cols, tile_rows<T>};
    }

    [[gnu::noinline]] void run_block(Index top, Index left, Index right) const {
        const Index bottom = std::min(top + block_rows, c.rows);
        if (region == Region::upper) {
            left = std::max(left, top);
        }
        for (Index k = 0; k < a.cols && left < right; k += block_inner) {
            const Index inner = std::min(block_inner, a.cols - k);
            const MatrixView<const T> block = a.block(top, k, bottom - top, inner);
            for (int part = 0; part < (c.is_complex() ? 2 : 1); ++part) {
                const Panels panels =
                    panels_of(part == 0 ? block.real_part() : block.stored_imag(), right - left);
                const bool add = accumulate || k > 0 || part > 0;
                for (Index j = left, cols = 0; j < right; j += cols) {
                    cols = tile_width(right - j);
                    const Index end = region == Region::upper
                                          ? std::min(bottom, round_up(j + cols, lanes<T>))
                                          : bottom;
                    add_terms(panels, part, b.block(k, j, inner, cols),
                              c.block(top, j, end - top, cols), add);
                }
            }
        }
    }

    /// The real part of `a` times a strip of `b`, or i times its imaginary part.
    [[gnu::always_inline]] void add_terms(const Panels& panels, int part,
                                          const MatrixView<const T>& strip,
                                          const MatrixView<T>& result, bool add) const {
        for (int other = 0; other < (c.is_complex() ? 2 : 1); ++other) {
            const int factor = (part == 0 ? 1 : a.imag_sign()) * (other == 0 ? 1 : b.imag_sign()) *
                               (part != other ? c.imag_sign() : 1 - (2 * part));
            TileOperands<T> operands{
                panels.data,      panels.col_stride, other == 0 ? strip.data : strip.imag,
                strip.row_stride, strip.col_stride,  strip.rows};
            T* const sum = part == other ? result.data : result.imag;
            for (Index i = 0; i < result.rows; i += tile_rows<T>) {
                operands.a = panels.data + (i / tile_rows<T> * panels.panel_stride);
                update_tile<T>(operands,
                               {sum + i, result.col_stride, std::min(tile_rows<T>, result.rows - i),
                                sign * static_cast<T>(factor), add},
                               result.cols);
            }
        }
    }
};
