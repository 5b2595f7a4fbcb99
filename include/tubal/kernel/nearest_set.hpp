#pragma once

#include <tubal/core/matrix_view.hpp>
#include <tubal/core/parallel.hpp>
#include <tubal/kernel/simd.hpp>

#include <algorithm>
#include <array>
#include <compare>
#include <limits>
#include <vector>

namespace tubal::detail {

struct Neighbour {
    double squared_distance;
    Index index;

    /// By distance; a tie goes to the earlier point.
    auto operator<=>(const Neighbour&) const = default;
};

/// Summed from differences, so that nothing cancels, and in an order that depends only on `size`.
inline double squared_distance(const double* a, const double* b, Index size) {
    constexpr Index width = lanes<double>;
    std::array<Pack<double>, 4> sums{};
    Index i = 0;
    for (; i + (4 * width) <= size; i += 4 * width) {
        unrolled<4>([&](Index p) {
            const Pack<double> gap = load(a + i + (p * width)) - load(b + i + (p * width));
            sums[p] += gap * gap;
        });
    }
    for_each_pack<double>(size - i, [&](Index first, Index count) {
        const Pack<double> gap = load(a + i + first, count) - load(b + i + first, count);
        sums[0] += gap * gap;
    });
    return sum_lanes<double>((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

/// The nearest points to one query among those measured so far.
class NearestSet {
public:
    void reset(const double* query, Index wanted) {
        query_ = query;
        wanted_ = wanted;
        heap_.clear();
    }

    Index wanted() const { return wanted_; }

    /// A point further than this cannot join.
    double squared_radius() const {
        return std::ssize(heap_) < wanted_ ? std::numeric_limits<double>::infinity()
                                           : heap_.front().squared_distance;
    }

    void measure(const MatrixView<const double>& points, Index j) {
        const Neighbour point{squared_distance(query_, points.column(j), points.rows), j};
        if (std::ssize(heap_) == wanted_) {
            if (!(point < heap_.front())) {
                return;
            }
            std::ranges::pop_heap(heap_);
            heap_.pop_back();
        }
        heap_.push_back(point);
        std::ranges::push_heap(heap_);
    }

    /// Nearest first.
    void write_sorted(Neighbour* out) {
        std::ranges::sort_heap(heap_);
        std::ranges::copy(heap_, out);
    }

private:
    const double* query_ = nullptr;
    Index wanted_ = 0;
    std::vector<Neighbour> heap_;
};

/// How far each of a few queries is from its `count`-th nearest point, squared, by brute force.
inline std::vector<double> squared_radii(Input<double> points, Input<double> queries, Index count) {
    std::vector<double> radii(queries.cols);
    const Index share = divide_up(queries.cols, available_threads());
    parallel_ranges(
        queries.cols, share, Work::pass(points.rows * points.cols), [&](Index first, Index size) {
            std::vector<NearestSet> nearest(size);
            for (Index q = 0; q < size; ++q) {
                nearest[q].reset(queries.column(first + q), std::min(count, points.cols));
            }
            for (Index j = 0; j < points.cols; ++j) {
                for (NearestSet& set : nearest) {
                    set.measure(points, j);
                }
            }
            std::ranges::transform(nearest, &radii[first], &NearestSet::squared_radius);
        });
    return radii;
}

} // namespace tubal::detail
