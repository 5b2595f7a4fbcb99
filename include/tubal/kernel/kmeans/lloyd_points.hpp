#pragma once

#include <tubal/core/detail/process_group.hpp>
#include <tubal/kernel/products/multiply.hpp>
#include <tubal/kernel/products/tile.hpp>
#include <tubal/kernel/vectors/magnitude.hpp>

#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// Turns the dot products of points and centres, a column for each centre, into squared distances.
/// The rows are a multiple of most_lanes.
void products_to_distances(const MatrixView<double>& products, const double* point_squares,
                           const double* centre_squares);

/// For the first `size` rows of those distances: the first least column and, unless null, its
/// value.
void find_least(Input<double> distances, Index size, int* places, double* values);

/// out = min(a, b).
void take_lesser(const double* a, const double* b, double* out, Index size);

/// This member's points, of size near 1, and what every run of k-means needs of them.
class LloydPoints {
public:
    /// On a sphere the points have length 1 or 0, and the centres are kept at length 1.
    LloydPoints(Dense<double> points, bool on_sphere, const ProcessGroup& processes)
        : points_(std::move(points)), on_sphere_(on_sphere), processes_(&processes) {
        const Index blocks = divide_up(count(), block);
        by_rows_ = Dense<double>(block, dimension() * blocks, false, Fill::zeros);
        squares_.resize(blocks * block);
        parallel_ranges(count(), block, Work::pass(dimension()), [&](Index first, Index size) {
            const auto rows =
                by_rows_.view().block(0, first / block * dimension(), size, dimension());
            copy(view().columns(first, size).transposed(), rows);
            add_row_squares(rows, 1, &squares_[first]);
        });
    }

    MatrixView<const double> view() const { return points_.view(); }
    Index dimension() const { return points_.rows(); }
    Index count() const { return points_.cols(); }
    const ProcessGroup& processes() const { return *processes_; }
    bool on_sphere() const { return on_sphere_; }
    double square(Index j) const { return squares_[j]; }

    /// Calls take(first, size, distances) for blocks of points: their squared distances to each
    /// centre, in a column for each, with rows up to a whole number of packs.
    template <class Take>
    void for_each_block(Input<double> centres, Take take) const {
        std::vector<double> centre_squares;
        for (Index c = 0; c < centres.cols; ++c) {
            centre_squares.push_back(on_sphere_ ? 1 : squared_norm(centres.columns(c, 1)));
        }
        const auto measure = [&, scratch = Dense<double>()](Index first, Index size) mutable {
            const MatrixView<double> distances = scratch.reshape(block, centres.cols);
            multiply(by_rows_.view().columns(first / block * dimension(), dimension()), centres,
                     distances);
            products_to_distances(distances, &squares_[first], centre_squares.data());
            take(first, size, distances);
        };
        parallel_ranges(count(), block, Work::product(dimension() + 16, centres.cols + 4, 1),
                        measure);
    }

    static constexpr Index block = most_tile_rows<double>;

private:
    Dense<double> points_;
    bool on_sphere_;
    const ProcessGroup* processes_;
    Dense<double> by_rows_; ///< each block of points, transposed
    std::vector<double> squares_;
};

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#define TUBAL_SIMD_FILE "tubal/kernel/kmeans/lloyd_points.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE void products_to_distances(const MatrixView<double>& products,
                                        const double* point_squares, const double* centre_squares) {
    TUBAL_AT_LEVEL(products_to_distances(products, point_squares, centre_squares));
}

TUBAL_INLINE void find_least(Input<double> distances, Index size, int* places, double* values) {
    TUBAL_AT_LEVEL(find_least(distances, size, places, values));
}

TUBAL_INLINE void take_lesser(const double* a, const double* b, double* out, Index size) {
    TUBAL_AT_LEVEL(take_lesser(a, b, out, size));
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
