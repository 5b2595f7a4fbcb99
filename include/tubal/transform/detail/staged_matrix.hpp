#pragma once

#include <tubal/kernel/products/tile_update.hpp>
#include <tubal/kernel/vectors/magnitude.hpp>
#include <tubal/transform/detail/apply.hpp>
#include <tubal/transform/detail/block_factors.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

namespace tubal::detail {

/// Runs BlockFactors as small matrix products, with a tube in each lane: so nothing is transposed,
/// and equal tubes give equal bits. A strip of tubes goes through all the stages in the cache,
/// while the next is fetched.
template <Real Scalar>
class StagedMatrix {
public:
    explicit StagedMatrix(BlockFactors factors)
        : folds_(std::move(factors.folds)), blocks_(std::move(factors.blocks)),
          plane_of_row_(std::move(factors.plane_of_row)),
          forward_(factors.forward.begin(), factors.forward.end()),
          inverse_(factors.inverse.begin(), factors.inverse.end()), depth_(blocks_.back().length),
          strip_((depth_ <= 128 ? 8 : 4) * line) {
        Index tiles = 0;
        for (const BlockFactors::Block& block : blocks_) {
            tiles += divide_up(block.size, tile_cols) *
                     divide_up(depth_ / block.length * strip_, tile_rows<Scalar>);
        }
        planes_per_tile_ = divide_up(depth_, tiles);
        const double growth =
            std::max(1.0, largest_magnitude(view_of(forward_))) * static_cast<double>(4 * depth_);
        safe_square_ = std::min(1e300, std::pow(std::numeric_limits<Scalar>::max() / growth, 2));
    }

    /// `out` may be `in`. Returns whether the result is finite.
    [[gnu::noinline]] bool run(Direction direction, Input<Scalar> in,
                               const MatrixView<Scalar>& out) const {
        Scalar* const room =
            per_thread<Buffer<Scalar>, StagedMatrix>().at_least(2 * strip_ * depth_);
        // The processor follows a few planes by itself.
        const auto is_far = [&](Index stride) {
            return depth_ > 16 && stride * depth_ * bytes_of<Scalar> > (1 << 20);
        };
        bool is_finite = true;
        for (Index first = 0; first < in.rows; first += strip_) {
            const Index count = std::min(strip_, in.rows - first);
            const Index rows = round_up(count, line);
            const Index ahead = std::min(strip_, in.rows - first - count);
            Strip strip{in.row_range(first, count),
                        out.row_range(first, count),
                        {room, rows, depth_},
                        {room + (strip_ * depth_), rows, depth_},
                        is_far(in.col_stride) ? ahead : 0,
                        is_far(out.col_stride) && out.data != in.data ? ahead : 0};
            strip.fetched = strip.ahead_in + strip.ahead_out > 0 ? 0 : depth_;
            if (count < rows) { // the spare lanes must not hold slow subnormals
                std::fill_n(room, rows * depth_, Scalar{0});
            }
            direction == Direction::forward ? forward(strip) : inverse(strip);
            is_finite &= sum_lanes<Scalar>(strip.squares) < safe_square_ || all_finite(strip.out);
        }
        return is_finite;
    }

private:
    static constexpr Index line = 64 / bytes_of<Scalar>;

    struct Strip {
        MatrixView<const Scalar> in;
        MatrixView<Scalar> out;
        MatrixView<Scalar> now; ///< the working array, in whole cache lines
        MatrixView<Scalar> next;
        Index ahead_in = 0; ///< how many tubes of the next strip to fetch
        Index ahead_out = 0;
        Index fetched = 0; ///< in so many planes
        Pack<Scalar> squares{};

        void move(const Scalar* from, Scalar* to) const {
            for_each_pack<Scalar>(in.rows, [=](Index i, Index count) {
                store(to + i, load(from + i, count), count);
            });
        }

        /// Where b is a, so is the sum.
        [[gnu::always_inline]] void butterfly(const Scalar* a, const Scalar* b, Scalar* sum,
                                              Scalar* difference) {
            Pack<Scalar> seen{};
            for_each_pack<Scalar>(in.rows, [=, &seen](Index i, Index count) {
                const Pack<Scalar> x = load(a + i, count);
                const Pack<Scalar> y = b != a ? load(b + i, count) : Pack<Scalar>{};
                store(sum + i, x + y, count);
                if (b != a) {
                    store(difference + i, x - y, count);
                }
                seen += (x * x) + (y * y);
            });
            squares += seen;
        }

        [[gnu::always_inline]] void fetch(Index planes) {
            for (const Index end = std::min(fetched + planes, in.cols); fetched < end; ++fetched) {
                for (Index i = line - 1; i < ahead_in; i += line) {
                    __builtin_prefetch(in.column(fetched) + in.rows + i, 0, 2);
                }
                for (Index i = line - 1; i < ahead_out; i += line) {
                    __builtin_prefetch(out.column(fetched) + in.rows + i, 0, 2);
                }
            }
        }
    };

    [[gnu::noinline]] void forward(Strip& strip) const {
        for (const BlockFactors::Fold& fold : folds_) {
            strip.butterfly(strip.in.column(fold.entry), strip.in.column(fold.mirror),
                            strip.now.column(fold.sum), strip.now.column(fold.difference));
        }
        run_blocks<true>(strip, strip.now, plane_of_row_.empty() ? strip.out : strip.next);
        for (Index row = 0; row < std::ssize(plane_of_row_); ++row) {
            strip.move(strip.now.column(row), strip.out.column(plane_of_row_[row]));
        }
    }

    [[gnu::noinline]] void inverse(Strip& strip) const {
        const bool is_direct = plane_of_row_.empty() && strip.in.rows == strip.now.rows;
        for (Index row = 0; !is_direct && row < depth_; ++row) {
            strip.move(strip.in.column(plane_of_row_.empty() ? row : plane_of_row_[row]),
                       strip.now.column(row));
        }
        run_blocks<false>(strip, is_direct ? strip.in : strip.now, strip.next);
        for (const BlockFactors::Fold& fold : folds_) {
            strip.butterfly(strip.now.column(fold.sum), strip.now.column(fold.difference),
                            strip.out.column(fold.entry), strip.out.column(fold.mirror));
        }
    }

    /// The first stage to run reads `from` and writes `to`; the result is left in strip.now.
    template <bool IsForward>
    void run_blocks(Strip& strip, Input<Scalar> from, MatrixView<Scalar> to) const {
        with_kernel([&]<class Kernel> {
            const Index count = std::ssize(blocks_);
            const auto block_at = [&](Index i) -> const BlockFactors::Block& {
                return blocks_[IsForward ? i : count - 1 - i];
            };
            for (Index i = 0; i < count;) {
                const Index length = block_at(i).length;
                const Index sequences = depth_ / length;
                const Index in_stride = from.col_stride * sequences;
                const Index out_stride = to.col_stride * sequences;
                for (; i < count && block_at(i).length == length; ++i) {
                    const BlockFactors::Block& block = block_at(i);
                    multiply_block<Kernel>(
                        {from.data + (in_stride * (IsForward ? block.from : block.to)),
                         in_stride * (IsForward ? 1 : block.step),
                         (IsForward ? forward_ : inverse_).data() + block.start, 1, block.size,
                         block.size},
                        {to.data + (out_stride * (IsForward ? block.to : block.from)),
                         out_stride * (IsForward ? block.step : 1), to.rows * sequences},
                        strip);
                }
                std::swap(strip.now, strip.next);
                from = strip.now;
                to = strip.next;
            }
        });
    }

    template <class Kernel>
    [[gnu::always_inline]] void multiply_block(const TileOperands<Scalar>& whole,
                                               const TileTarget<Scalar>& result,
                                               Strip& strip) const {
        constexpr Index height = kernel_rows<Kernel, Scalar>;
        const Index size = whole.inner;
        TileOperands<Scalar> operands = whole;
        for (Index i = 0; i < result.rows; i += height) {
            operands.a = whole.a + i;
            for (Index j = 0, cols = 0; j < size; j += cols) {
                cols = tile_width(size - j);
                operands.b = whole.b + (j * size);
                strip.fetch(planes_per_tile_);
                update_tile<Kernel, Scalar>(operands,
                                            {result.c + i + (j * result.col_stride),
                                             result.col_stride, std::min(height, result.rows - i)},
                                            cols);
            }
        }
    }

    std::vector<BlockFactors::Fold> folds_;
    std::vector<BlockFactors::Block> blocks_;
    std::vector<Index> plane_of_row_;
    std::vector<Scalar> forward_;
    std::vector<Scalar> inverse_;
    Index depth_;
    Index strip_;
    Index planes_per_tile_;
    double safe_square_; ///< tubes with a smaller sum of squares cannot overflow
};

} // namespace tubal::detail
