#pragma once

#include <tubal/kernel/search/nearest_set.hpp>
#include <tubal/kernel/search/sketch.hpp>
#include <tubal/kernel/vectors/extent.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#define TUBAL_SIMD_FILE "tubal/kernel/search/query_batch.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

struct SketchedPoints {
    Sketch sketch;
    Sketch::Set points;
};

/// The search for one register tile of queries. Holds scratch space, so keep one for each thread.
class QueryBatch {
public:
    QueryBatch(Input<double> points, const SketchedPoints& sketched)
        : points_(points), sketched_(&sketched) {}

    /// For `size` queries from `first` on, in the order of their sketches.
    void search(Input<double> queries, const Sketch::Set& sketched, Index first, Index size,
                Index count, Neighbour* found) {
        const std::span places = std::span(sketched.order).subspan(first, size);
        const MatrixView<float> panel =
            panel_.reshape(tile_height<float>(), sketched_->sketch.stored_width());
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
            sketched_->points.first_of_cell[sketched.cells[places[0]]] / tile_cols * tile_cols;
        TUBAL_AT_LEVEL(SketchScan<QueryBatch>(*this, panel, least_scores_.data(), sketched_->sketch,
                                              sketched_->points)
                           .run(size, start));
        for (Index q = 0; q < size; ++q) {
            measure_likeliest(q);
            measure_all(q);
            std::copy_n(queries_[q].nearest.nearest().data(), count, found + (places[q] * count));
        }
    }

    /// The point at this place in the sorted order may be among the nearest to query q.
    [[gnu::noinline]] void add_candidate(Index q, float score, Index place) {
        Query& query = queries_[q];
        query.scores.push_back(score);
        query.waiting.push_back(sketched_->points.order[place]);
        if (std::ssize(query.waiting) >= query.patience) {
            measure_likeliest(q);
            if (std::ssize(query.waiting) > 1024 + query.few()) {
                measure_all(q);
            }
            query.patience = (2 * std::ssize(query.waiting)) + (4 * query.few());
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

    /// Measures the candidates of highest score, and drops those that this rules out. Few
    /// branches depend on the data, and so the points' cache misses overlap.
    [[gnu::noinline]] void measure_likeliest(Index q) {
        auto& [nearest, scores, waiting, patience] = queries_[q];
        if (waiting.empty()) {
            return;
        }
        const float cut =
            TUBAL_AT_LEVEL(score_of_best(scores.data(), std::ssize(scores), queries_[q].few()));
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
            sketched_->sketch.least_score(bases_[q], queries_[q].nearest.squared_radius());
    }

    MatrixView<const double> points_;
    const SketchedPoints* sketched_;
    Dense<float> panel_;
    std::array<double, most_tile_rows<float>> bases_{};
    std::vector<Neighbour> chosen_;
    std::array<float, most_tile_rows<float>> least_scores_{};
    std::array<Query, most_tile_rows<float>> queries_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
