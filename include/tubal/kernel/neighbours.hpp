#pragma once

#include <tubal/core/progress.hpp>
#include <tubal/kernel/nearest_set.hpp>
#include <tubal/kernel/sketch.hpp>

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

namespace tubal::detail {

/// An exact nearest-neighbour search. A float product of sketches rules most points out, with a
/// proven margin; the rest are measured in double. The answer is that of a brute-force search.
class NeighbourIndex {
public:
    /// One point in each column. Searches are tuned for `usual_count` neighbours.
    explicit NeighbourIndex(Dense<double> points, Index usual_count = 1)
        : points_(std::move(points)), sketch_(points_.view(), usual_count),
          sketches_(sketch_.of_points(points_.view())) {}

    MatrixView<const double> points() const { return points_.view(); }

    /// The `count` nearest points of each query in turn, nearest first; `count` is at most the
    /// number of points. `stage` advances by one for each query.
    std::vector<Neighbour> search(Input<double> queries, Index count, Stage& stage) const {
        std::vector<Neighbour> found(queries.cols * count);
        const Index share = round_up(divide_up(queries.cols, available_threads()), lanes<float>);
        const auto search_batch = [&, batch = Batch(*this)](Index first, Index size) mutable {
            batch.search(queries.columns(first, size), count, found.data() + (first * count));
            stage.advance(size);
        };
        parallel_ranges(queries.cols, std::min(share, tile_rows<float>),
                        Work::product(points_.cols(), sketch_.width(), 1), search_batch);
        return found;
    }

private:
    /// One register tile of queries, one in each lane, on its way past all the points.
    class Batch {
    public:
        explicit Batch(const NeighbourIndex& index) : index_(&index) {}

        void search(Input<double> queries, Index count, Neighbour* found) {
            const MatrixView<float> panel =
                panel_.reshape(tile_rows<float>, index_->sketch_.width());
            set_zero(panel);
            bases_ =
                index_->sketch_.of_queries(queries, panel.row_range(0, queries.cols).transposed());
            least_scores_.fill(std::numeric_limits<float>::infinity());
            for (Index q = 0; q < queries.cols; ++q) {
                queries_[q].nearest.reset(queries.column(q), count);
                queries_[q].waiting.clear();
                queries_[q].patience = count + 8;
                raise_least_score(q);
            }
            with_constant<tile_packs>(divide_up(queries.cols, lanes<float>), [&]<Index Packs> {
                const Index whole = index_->points_.cols() / tile_cols * tile_cols;
                scan<Packs, tile_cols>(0, whole);
                scan<Packs, 1>(whole, index_->points_.cols());
            });
            for (Index q = 0; q < queries.cols; ++q) {
                measure_likeliest(q);
                measure_all(q);
                queries_[q].nearest.write_sorted(found + (q * count));
            }
        }

    private:
        struct Candidate {
            float score;
            Index index;
        };

        /// Candidates wait, because a nearer point found later rules most of them out for free.
        struct Query {
            NearestSet nearest;
            std::vector<Candidate> waiting;
            Index patience = 0;
        };

        template <Index Packs, Index Cols>
        [[gnu::noinline]] void scan(Index first, Index end) {
            const MatrixView<const float> sketches = index_->sketches_.view();
            TileOperands<float> operands{panel_.view().data, tile_rows<float>, nullptr, 1,
                                         sketches.rows,      sketches.rows};
            for (Index j = first; j < end; j += Cols) {
                operands.b = sketches.column(j);
                const auto tile = tile_product<float, Packs, Cols>(operands);
                std::array<std::array<float, Packs * lanes<float>>, Cols> scores;
                std::array<std::uint64_t, Cols> passed{};
                std::uint64_t any = 0;
#pragma GCC unroll 8
                for (Index c = 0; c < Cols; ++c) {
#pragma GCC unroll 8
                    for (Index p = 0; p < Packs; ++p) {
                        const Index lane = p * lanes<float>;
                        store(&scores[c][lane], tile[c][p]);
                        passed[c] |=
                            std::uint64_t{at_least_mask(tile[c][p], load(&least_scores_[lane]))}
                            << lane;
                    }
                    any |= passed[c];
                }
                for (Index c = 0; any != 0 && c < Cols; ++c) {
                    for (std::uint64_t bits = passed[c]; bits != 0; bits &= bits - 1) {
                        const Index q = std::countr_zero(bits);
                        add_candidate(q, {scores[c][q], j + c});
                    }
                }
            }
        }

        [[gnu::noinline]] void add_candidate(Index q, Candidate candidate) {
            Query& query = queries_[q];
            query.waiting.push_back(candidate);
            if (std::ssize(query.waiting) >= query.patience) {
                measure_likeliest(q);
                if (std::ssize(query.waiting) > 1024 + query.nearest.wanted()) {
                    measure_all(q);
                }
                query.patience = (2 * std::ssize(query.waiting)) + query.nearest.wanted() + 8;
            }
        }

        /// Measures the candidates of highest score, and drops those that this rules out.
        [[gnu::noinline]] void measure_likeliest(Index q) {
            auto& [nearest, waiting, patience] = queries_[q];
            const auto likeliest =
                waiting.end() - std::min(std::ssize(waiting), nearest.wanted() + 1);
            std::ranges::nth_element(waiting, likeliest, {}, &Candidate::score);
            for (auto candidate = likeliest; candidate != waiting.end(); ++candidate) {
                nearest.measure(index_->points(), candidate->index);
            }
            waiting.erase(likeliest, waiting.end());
            raise_least_score(q);
            std::erase_if(waiting, [&](const Candidate& c) { return c.score < least_scores_[q]; });
        }

        void measure_all(Index q) {
            for (const Candidate& candidate : queries_[q].waiting) {
                if (candidate.score >= least_scores_[q]) {
                    queries_[q].nearest.measure(index_->points(), candidate.index);
                    raise_least_score(q);
                }
            }
            queries_[q].waiting.clear();
        }

        void raise_least_score(Index q) {
            least_scores_[q] =
                index_->sketch_.least_score(bases_[q], queries_[q].nearest.squared_radius());
        }

        const NeighbourIndex* index_;
        Dense<float> panel_;
        std::vector<double> bases_;
        std::array<float, tile_rows<float>> least_scores_{};
        std::array<Query, tile_rows<float>> queries_;
    };

    Dense<double> points_;
    Sketch sketch_;
    Dense<float> sketches_;
};

} // namespace tubal::detail
