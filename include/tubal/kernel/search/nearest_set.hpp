#pragma once

#include <tubal/core/detail/matrix_view.hpp>
#include <tubal/core/detail/parallel.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

struct Neighbour {
    double squared_distance;
    Index index;

    /// A tie goes to the earlier point.
    bool is_before(const Neighbour& other) const {
        return squared_distance < other.squared_distance ||
               (squared_distance == other.squared_distance && index < other.index);
    }
};

/// Summed from differences, so that nothing cancels, and in an order that depends only on `size`.
double squared_distance(const double* a, const double* b, Index size);

/// The nearest points to one query among those measured so far.
class NearestSet {
public:
    void reset(const double* query, Index wanted) {
        query_ = query;
        nearest_.assign(wanted, {HUGE_VAL, std::numeric_limits<Index>::max()});
    }

    Index wanted() const { return std::ssize(nearest_); }

    /// Nearest first. Places that no point has taken yet are infinitely far.
    std::span<const Neighbour> nearest() const { return nearest_; }

    /// A point further than this cannot join.
    double squared_radius() const { return nearest_.back().squared_distance; }

    Neighbour measured(const MatrixView<const double>& points, Index j) const {
        return {squared_distance(query_, points.column(j), points.rows), j};
    }

    void offer(Neighbour point) {
        if (point.is_before(nearest_.back())) {
            Neighbour* place = &nearest_.back();
            for (const Neighbour* const first = nearest_.data();
                 place != first && point.is_before(place[-1]); --place) {
                place[0] = place[-1];
            }
            *place = point;
        }
    }

    void measure(const MatrixView<const double>& points, Index j) { offer(measured(points, j)); }

private:
    const double* query_ = nullptr;
    std::vector<Neighbour> nearest_;
};

/// The `count` nearest points of each of a few queries in turn, by measuring them all.
std::vector<Neighbour> brute_force_search(Input<double> points, Input<double> queries, Index count);

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/vectors/simd.hpp>

#define TUBAL_SIMD_FILE "tubal/kernel/search/nearest_set.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE double squared_distance(const double* a, const double* b, Index size) {
    return TUBAL_AT_LEVEL(squared_distance(a, b, size));
}

TUBAL_INLINE std::vector<Neighbour> brute_force_search(Input<double> points, Input<double> queries,
                                                       Index count) {
    std::vector<Neighbour> found(queries.cols * count);
    const Index share = divide_up(queries.cols, available_threads());
    parallel_ranges(
        queries.cols, share, Work::pass(points.rows * points.cols), [&](Index first, Index size) {
            std::vector<NearestSet> sets(size);
            for (Index q = 0; q < size; ++q) {
                sets[q].reset(queries.column(first + q), count);
            }
            for (Index j = 0; j < points.cols; ++j) {
                for (NearestSet& set : sets) {
                    set.measure(points, j);
                }
            }
            for (Index q = 0; q < size; ++q) {
                std::copy_n(sets[q].nearest().data(), count, &found[(first + q) * count]);
            }
        });
    return found;
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
