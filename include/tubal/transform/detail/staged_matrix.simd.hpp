template <Real Scalar>
class StageRunner {
public:
    explicit StageRunner(const StagedMatrix<Scalar>& plan) : plan_(&plan) {}

    /// `room` holds two strips.
    [[gnu::noinline]] bool run(Direction direction, Input<Scalar> in, const MatrixView<Scalar>& out,
                               Scalar* room) const {

        // The processor follows a few planes by itself.
        const auto is_far = [&](Index stride) {
            return plan_->depth > 16 && stride * plan_->depth * bytes_of<Scalar> > (1 << 20);
        };
        bool is_finite = true;
        for (Index first = 0; first < in.rows; first += plan_->strip_rows) {
            const Index count = std::min(plan_->strip_rows, in.rows - first);
            const Index rows = round_up(count, line);
            const Index ahead = std::min(plan_->strip_rows, in.rows - first - count);
            Strip strip{in.row_range(first, count),
                        out.row_range(first, count),
                        {room, rows, plan_->depth},
                        {room + (plan_->strip_rows * plan_->depth), rows, plan_->depth},
                        is_far(in.col_stride) ? ahead : 0,
                        is_far(out.col_stride) && out.data != in.data ? ahead : 0};
            strip.fetched = strip.ahead_in + strip.ahead_out > 0 ? 0 : plan_->depth;
            if (count < rows) { // the spare lanes must not hold slow subnormals
                std::fill_n(room, rows * plan_->depth, Scalar{0});
            }
            direction == Direction::forward ? forward(strip) : inverse(strip);
            is_finite &=
                sum_lanes<Scalar>(strip.squares) < plan_->safe_square || all_finite(strip.out);
        }
        return is_finite;
    }

private:
    static constexpr Index line = StagedMatrix<Scalar>::line;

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
        for (const BlockFactors::Fold& fold : plan_->folds) {
            strip.butterfly(strip.in.column(fold.entry), strip.in.column(fold.mirror),
                            strip.now.column(fold.sum), strip.now.column(fold.difference));
        }
        run_blocks<true>(strip, strip.now, plan_->plane_of_row.empty() ? strip.out : strip.next);
        for (Index row = 0; row < std::ssize(plan_->plane_of_row); ++row) {
            strip.move(strip.now.column(row), strip.out.column(plan_->plane_of_row[row]));
        }
    }

    [[gnu::noinline]] void inverse(Strip& strip) const {
        const bool is_direct = plan_->plane_of_row.empty() && strip.in.rows == strip.now.rows;
        for (Index row = 0; !is_direct && row < plan_->depth; ++row) {
            strip.move(
                strip.in.column(plan_->plane_of_row.empty() ? row : plan_->plane_of_row[row]),
                strip.now.column(row));
        }
        run_blocks<false>(strip, is_direct ? strip.in : strip.now, strip.next);
        for (const BlockFactors::Fold& fold : plan_->folds) {
            strip.butterfly(strip.now.column(fold.sum), strip.now.column(fold.difference),
                            strip.out.column(fold.entry), strip.out.column(fold.mirror));
        }
    }

    /// The first stage to run reads `from` and writes `to`; the result is left in strip.now.
    template <bool IsForward>
    void run_blocks(Strip& strip, Input<Scalar> from, MatrixView<Scalar> to) const {

        const Index count = std::ssize(plan_->blocks);
        const auto block_at = [&](Index i) -> const BlockFactors::Block& {
            return plan_->blocks[IsForward ? i : count - 1 - i];
        };
        for (Index i = 0; i < count;) {
            const Index length = block_at(i).length;
            const Index sequences = plan_->depth / length;
            const Index in_stride = from.col_stride * sequences;
            const Index out_stride = to.col_stride * sequences;
            for (; i < count && block_at(i).length == length; ++i) {
                const BlockFactors::Block& block = block_at(i);
                multiply_block({from.data + (in_stride * (IsForward ? block.from : block.to)),
                                in_stride * (IsForward ? 1 : block.step),
                                (IsForward ? plan_->forward : plan_->inverse).data() + block.start,
                                1, block.size, block.size},
                               {to.data + (out_stride * (IsForward ? block.to : block.from)),
                                out_stride * (IsForward ? block.step : 1), to.rows * sequences},
                               strip);
            }
            std::swap(strip.now, strip.next);
            from = strip.now;
            to = strip.next;
        }
    }

    [[gnu::always_inline]] void multiply_block(const TileOperands<Scalar>& whole,
                                               const TileTarget<Scalar>& result,
                                               Strip& strip) const {
        constexpr Index height = tile_rows<Scalar>;
        const Index size = whole.inner;
        TileOperands<Scalar> operands = whole;
        for (Index i = 0; i < result.rows; i += height) {
            operands.a = whole.a + i;
            for (Index j = 0, cols = 0; j < size; j += cols) {
                cols = tile_width(size - j);
                operands.b = whole.b + (j * size);
                strip.fetch(plan_->planes_per_tile);
                update_tile<Scalar>(operands,
                                    {result.c + i + (j * result.col_stride), result.col_stride,
                                     std::min(height, result.rows - i)},
                                    cols);
            }
        }
    }

    const StagedMatrix<Scalar>* plan_;
};
