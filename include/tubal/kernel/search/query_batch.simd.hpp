/// One register tile of queries, one in each lane, on its way past the sketches of all the points.
template <class Batch>
class SketchScan {
public:
    /// `panel` has tile_rows rows. Any score that reaches its query's least goes to the batch.
    SketchScan(Batch& batch, Input<float> panel, const float* least_scores, const Sketch& sketch,
               const Sketch::Set& points)
        : batch_(&batch), panel_(panel), least_scores_(least_scores),
          sketches_(points.sketches.view()), count_(std::ssize(points.order)),
          rough_end_(sketch.rough_end()), fine_start_(sketch.fine_start()),
          uses_bfloat16_(sketch.uses_bfloat16()) {}

    /// For the first `queries` rows, from point `start` on and round again.
    void run(Index queries, Index start) const {
        if (queries <= lanes<float>) {
            uses_bfloat16_ ? scan<1, pack_bytes == 64>(start) : scan<1, false>(start);
        } else {
            uses_bfloat16_ ? scan<tile_packs, pack_bytes == 64>(start)
                           : scan<tile_packs, false>(start);
        }
    }

private:
    /// Numbers `from` to `to` of the sketches: of the queries from `lane` on, and of a tile of
    /// points.
    template <Index Packs, bool IsBfloat16>
    [[gnu::always_inline]] auto tile_scores(Index lane, Index j, Index from, Index to) const {
        const MatrixView<const float> points = sketches_;
        return tile_product<float, Packs, tile_cols, IsBfloat16>(
            {&panel_(lane, from), tile_rows<float>, &points(from, j), 1, points.rows, to - from});
    }

    /// Bit p is set if any score in pack p reaches its query's least.
    template <std::size_t Packs>
    [[gnu::always_inline]] unsigned
    passing_packs(const std::array<std::array<Pack<float>, Packs>, tile_cols>& tile,
                  Index lane) const {
        unsigned passing = 0;
#pragma GCC unroll 8
        for (std::size_t p = 0; p < Packs; ++p) {
            Pack<float> best = tile[0][p];
#pragma GCC unroll 8
            for (Index c = 1; c < tile_cols; ++c) {
                best = best > tile[c][p] ? best : tile[c][p];
            }
            passing |=
                static_cast<unsigned>(
                    at_least_mask(best, load(&least_scores_[lane + (p * lanes<float>)])) != 0)
                << p;
        }
        return passing;
    }

    template <Index Packs, bool IsBfloat16>
    [[gnu::noinline]] void scan(Index start) const {
        const Index end = sketches_.cols;
        const Index rough_end = rough_end_;
        for (Index done = 0; done < end; done += tile_cols) {
            const Index j = start + done - (start + done < end ? 0 : end);
            if (rough_end == 0) {
                screen_tile<Packs, IsBfloat16>(0, j);
                continue;
            }
            for (unsigned packs =
                     passing_packs(tile_scores<Packs, IsBfloat16>(0, j, 0, rough_end), 0);
                 packs != 0; packs &= packs - 1) {
                screen_tile<1, IsBfloat16>(std::countr_zero(packs) * lanes<float>, j);
            }
        }
    }

    template <Index Packs, bool IsBfloat16>
    [[gnu::always_inline]] void screen_tile(Index lane, Index j) const {
        const auto tile = tile_scores<Packs, IsBfloat16>(lane, j, fine_start_, panel_.cols);
        if (passing_packs(tile, lane) == 0) {
            return;
        }
        std::array<float, tile_rows<float> * tile_cols> scores;
#pragma GCC unroll 8
        for (Index c = 0; c < tile_cols; ++c) {
#pragma GCC unroll 8
            for (Index p = 0; p < Packs; ++p) {
                store(&scores[((c * Packs) + p) * lanes<float>], tile[c][p]);
            }
        }
        hand_over(scores.data(), Packs, lane, j);
    }

    /// The scores that pass, of a tile that is stored point after point.
    [[gnu::noinline]] void hand_over(const float* scores, Index packs, Index lane, Index j) const {
        for (Index point = j; point < std::min(j + tile_cols, count_);
             ++point, scores += packs * lanes<float>) {
            std::uint64_t passed = 0;
            for (Index q = 0; q < packs * lanes<float>; q += lanes<float>) {
                passed |=
                    std::uint64_t{at_least_mask(load(scores + q), load(least_scores_ + lane + q))}
                    << q;
            }
            for (; passed != 0; passed &= passed - 1) {
                const Index q = std::countr_zero(passed);
                batch_->add_candidate(lane + q, scores[q], point);
            }
        }
    }

    Batch* batch_;
    MatrixView<const float> panel_;
    const float* least_scores_;
    MatrixView<const float> sketches_;
    Index count_;
    Index rough_end_;
    Index fine_start_;
    bool uses_bfloat16_;
};

/// A score that a little more than `few` of these reach, by bisection.
inline float score_of_best(const float* scores, Index size, Index few) {
    const Extent all = extent_of(scores, size);
    auto low = static_cast<float>(all.lowest);
    auto high = static_cast<float>(all.highest);
    for (int step = 0; step < 8; ++step) {
        const float middle = (low / 2) + (high / 2);
        Index reached = 0;
        for_each_pack<float>(size, [&](Index i, Index count) {
            const unsigned used = (1U << static_cast<unsigned>(count)) - 1;
            reached +=
                std::popcount(at_least_mask(load(scores + i, count), broadcast(middle)) & used);
        });
        low = reached >= few ? middle : low;
        high = reached >= few ? high : middle;
    }
    return low;
}
