#pragma once

#include <tubal/core/progress.hpp>
#include <tubal/kernel/search/nearest_set.hpp>
#include <tubal/kernel/search/sketch.hpp>

#include <algorithm>
#include <bit>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace tubal::detail {

/// An exact nearest-neighbour search. A float product of sketches rules most points out, with a
/// proven margin; the rest are measured in double. The answer is that of a brute-force search.
class NeighbourIndex {
public:
    /// One point in each column. Searches are tuned for `usual_count` neighbours.
    explicit NeighbourIndex(Dense<double> points, Index usual_count = 1)
        : points_(std::move(points)), count_(points_.cols()), usual_count_(usual_count) {}

    /// Makes the sketches now. Otherwise the first few queries go by brute force, which is cheaper.
    void prepare() const { screen_for(Lazy::patience + 1); }

    MatrixView<const double> points() const { return points_.view().columns(0, count_); }

    /// Changes nothing if it throws. Room grows by halves, so many small steps cost no more than
    /// one.
    void append(Input<double> more) {
        auto fresh = std::make_shared<Lazy>();
        if (count_ + more.cols > points_.cols()) {
            Dense<double> larger(more.rows, std::max(count_ + more.cols, count_ * 3 / 2));
            copy(points(), larger.view().columns(0, count_));
            points_ = std::move(larger);
        }
        copy(more, points_.view().columns(count_, more.cols));
        count_ += more.cols;
        lazy_ = std::move(fresh);
    }

    /// The `count` nearest points of each query in turn, nearest first; `count` is at most the
    /// number of points. `stage` advances by one for each query.
    std::vector<Neighbour> search(Input<double> queries, Index count,
                                  Stage* stage = nullptr) const {
        const Screen* const screen = screen_for(queries.cols);
        if (screen == nullptr) {
            if (stage != nullptr) {
                stage->advance(queries.cols);
            }
            return brute_force_search(points(), queries, count);
        }
        std::vector<Neighbour> found(queries.cols * count);
        const Index share = round_up(divide_up(queries.cols, available_threads()), lanes<float>);
        const Sketch::Set sketched = screen->sketch.of_queries(queries);
        const auto search_batch = [&, batch = Batch(points(), *screen)](Index first,
                                                                        Index size) mutable {
            batch.search(queries, sketched, first, size, count, found.data());
            if (stage != nullptr) {
                stage->advance(size);
            }
        };
        parallel_ranges(queries.cols, std::min(share, tile_rows<float>),
                        Work::product(count_, screen->sketch.stored_width(), 1), search_batch);
        return found;
    }

private:
    struct Screen {
        Sketch sketch;
        Sketch::Set points;
    };

    struct Lazy {
        static constexpr Index patience = 8;
        std::mutex guard;
        Index queries = 0;
        std::unique_ptr<const Screen> screen;
    };

    const Screen* screen_for(Index queries) const {
        const std::scoped_lock lock(lazy_->guard);
        lazy_->queries += queries;
        if (!lazy_->screen && lazy_->queries > Lazy::patience) {
            const Sketch sketch(points(), usual_count_);
            lazy_->screen =
                std::make_unique<const Screen>(Screen{sketch, sketch.of_points(points())});
        }
        return lazy_->screen.get();
    }

    /// One register tile of queries, one in each lane, on its way past all the points.
    class Batch {
    public:
        Batch(Input<double> points, const Screen& screen) : points_(points), screen_(&screen) {}

        /// For `size` queries from `first` on, in the order of their sketches.
        void search(Input<double> queries, const Sketch::Set& sketched, Index first, Index size,
                    Index count, Neighbour* found) {
            const std::span places = std::span(sketched.order).subspan(first, size);
            const MatrixView<float> panel =
                panel_.reshape(tile_rows<float>, screen_->sketch.stored_width());
            set_zero(panel);
            least_scores_.fill(std::numeric_limits<float>::infinity());
            for (Index q = 0; q < size; ++q) {
                for (Index i = 0; i < panel.cols; ++i) {
                    panel(q, i) = sketched.sketches.view()(i, first + q);
                }
                queries_[q].nearest.reset(queries.column(places[q]), count);
                queries_[q].waiting.clear();
                queries_[q].scores.clear();
                queries_[q].patience = 4 * queries_[q].few();
                bases_[q] = sketched.bases[places[q]];
                raise_least_score(q);
            }
            // The queries' own cells come first, so that the radii are small from the start.
            const Index start =
                screen_->points.first_of_cell[sketched.cells[places[0]]] / tile_cols * tile_cols;
            with_constant<tile_packs>(divide_up(size, lanes<float>), [&]<Index Packs> {
                screen_->sketch.is_in_pairs() ? scan<Packs, has_short_floats>(start)
                                              : scan<Packs, false>(start);
            });
            for (Index q = 0; q < size; ++q) {
                measure_likeliest(q);
                measure_all(q);
                std::ranges::copy(queries_[q].nearest.nearest(), found + (places[q] * count));
            }
        }

    private:
        /// Candidates wait, because a nearer point found later rules most of them out for free.
        struct Query {
            NearestSet nearest;
            std::vector<float> scores;
            std::vector<Index> waiting;
            Index patience = 0;

            Index few() const { return nearest.wanted() + 1; }
        };

        /// Numbers `from` to `to` of the sketches: of the queries from `lane` on, and of a tile of
        /// points.
        template <Index Packs, bool InPairs>
        [[gnu::always_inline]] auto tile_scores(Index lane, Index j, Index from, Index to) const {
            const MatrixView<const float> points = screen_->points.sketches.view();
            return tile_product<float, Packs, tile_cols, pack_bytes, InPairs>(
                {&panel_.view()(lane, from), tile_rows<float>, &points(from, j), 1, points.rows,
                 to - from});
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

        template <Index Packs, bool InPairs>
        [[gnu::noinline]] void scan(Index start) {
            const Index end = screen_->points.sketches.cols();
            const Index rough_end = screen_->sketch.rough_end();
            for (Index done = 0; done < end; done += tile_cols) {
                const Index j = start + done - (start + done < end ? 0 : end);
                if (rough_end == 0) {
                    screen_tile<Packs, InPairs>(0, j);
                    continue;
                }
                for (unsigned packs =
                         passing_packs(tile_scores<Packs, InPairs>(0, j, 0, rough_end), 0);
                     packs != 0; packs &= packs - 1) {
                    screen_tile<1, InPairs>(std::countr_zero(packs) * lanes<float>, j);
                }
            }
        }

        template <Index Packs, bool InPairs>
        [[gnu::always_inline]] void screen_tile(Index lane, Index j) {
            const auto tile =
                tile_scores<Packs, InPairs>(lane, j, screen_->sketch.fine_start(), panel_.cols());
            if (passing_packs(tile, lane) == 0) {
                return;
            }
            std::array<std::array<float, Packs * lanes<float>>, tile_cols> scores;
            std::array<std::uint64_t, tile_cols> passed{};
#pragma GCC unroll 8
            for (Index c = 0; c < tile_cols; ++c) {
#pragma GCC unroll 8
                for (Index p = 0; p < Packs; ++p) {
                    const Index q = p * lanes<float>;
                    store(&scores[c][q], tile[c][p]);
                    passed[c] |=
                        std::uint64_t{at_least_mask(tile[c][p], load(&least_scores_[lane + q]))}
                        << q;
                }
            }
            for (Index c = 0; c < std::min(tile_cols, points_.cols - j); ++c) {
                for (std::uint64_t bits = passed[c]; bits != 0; bits &= bits - 1) {
                    const Index q = std::countr_zero(bits);
                    add_candidate(lane + q, scores[c][q], screen_->points.order[j + c]);
                }
            }
        }

        [[gnu::noinline]] void add_candidate(Index q, float score, Index index) {
            Query& query = queries_[q];
            query.scores.push_back(score);
            query.waiting.push_back(index);
            if (std::ssize(query.waiting) >= query.patience) {
                measure_likeliest(q);
                if (std::ssize(query.waiting) > 1024 + query.few()) {
                    measure_all(q);
                }
                query.patience = (2 * std::ssize(query.waiting)) + (4 * query.few());
            }
        }

        /// A score that a little more than `few` of these reach, by bisection.
        static float score_of_best(const std::vector<float>& scores, Index few) {
            const Eigen::Map<const Vector<float>> all(scores.data(), std::ssize(scores));
            float low = all.minCoeff();
            float high = all.maxCoeff();
            for (int step = 0; step < 8; ++step) {
                const float middle = (low / 2) + (high / 2);
                Index count = 0;
                for_each_pack<float>(all.size(), [&](Index i, Index size) {
                    const unsigned used = (1U << static_cast<unsigned>(size)) - 1;
                    count += std::popcount(
                        at_least_mask(load(all.data() + i, size), broadcast(middle)) & used);
                });
                low = count >= few ? middle : low;
                high = count >= few ? high : middle;
            }
            return low;
        }

        /// Measures the candidates of highest score, and drops those that this rules out. Few
        /// branches depend on the data, and so the points' cache misses overlap.
        [[gnu::noinline]] void measure_likeliest(Index q) {
            auto& [nearest, scores, waiting, patience] = queries_[q];
            if (waiting.empty()) {
                return;
            }
            const float cut = score_of_best(scores, queries_[q].few());
            chosen_.resize(waiting.size());
            std::size_t count = 0;
            for (std::size_t i = 0; i < waiting.size(); ++i) {
                chosen_[count].index = waiting[i];
                count += scores[i] >= cut ? 1 : 0;
            }
            for (Neighbour& point : std::span(chosen_).first(count)) {
                point = nearest.measured(points_, point.index);
            }
            for (const Neighbour& point : std::span(chosen_).first(count)) {
                nearest.offer(point);
            }
            raise_least_score(q);
            count = 0;
            for (std::size_t i = 0; i < waiting.size(); ++i) {
                const float score = scores[count] = scores[i];
                waiting[count] = waiting[i];
                count += static_cast<std::size_t>(score < cut) &
                         static_cast<std::size_t>(score >= least_scores_[q]);
            }
            scores.resize(count);
            waiting.resize(count);
        }

        void measure_all(Index q) {
            auto& [nearest, scores, waiting, patience] = queries_[q];
            for (std::size_t i = 0; i < waiting.size(); ++i) {
                if (scores[i] >= least_scores_[q]) {
                    nearest.measure(points_, waiting[i]);
                    raise_least_score(q);
                }
            }
            scores.clear();
            waiting.clear();
        }

        void raise_least_score(Index q) {
            least_scores_[q] =
                screen_->sketch.least_score(bases_[q], queries_[q].nearest.squared_radius());
        }

        MatrixView<const double> points_;
        const Screen* screen_;
        Dense<float> panel_;
        std::array<double, tile_rows<float>> bases_{};
        std::vector<Neighbour> chosen_;
        std::array<float, tile_rows<float>> least_scores_{};
        std::array<Query, tile_rows<float>> queries_;
    };

    Dense<double> points_;
    Index count_;
    Index usual_count_;
    std::shared_ptr<Lazy> lazy_ = std::make_shared<Lazy>(); ///< copies have the same points
};

} // namespace tubal::detail
