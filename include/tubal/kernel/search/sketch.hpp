#pragma once

#include <tubal/core/detail/level.hpp>
#include <tubal/kernel/products/tile.hpp>
#include <tubal/kernel/search/sketch_design.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// Two values, rounded to the 8 digits of bfloat16, in the room of one float.
inline float bfloat16_pair(float low, float high) {
    const auto rounded = [](float x) {
        return (__builtin_bit_cast(std::uint32_t, x) + 0x8000U) >> 16U;
    };
    return __builtin_bit_cast(float, rounded(low) | (rounded(high) << 16U));
}

/// Short float summaries of points, whose dot products bound the points' distances from below.
///
/// With P a few principal directions and t(x) the length of what they leave of x, the sketch
/// s(x) = (P x, t(x)) has |s(a) - s(b)| <= |a - b|. So with m a margin for rounding,
///
///     |a - b|^2 >= (1 - m) |b|^2 - 2 score,   score = s(a) . s(b) - (1 - m) |a|^2 / 2,
///
/// and a last coordinate makes the score of a point a for a query b one dot product. A rough
/// sketch is the same with fewer directions. It shares them, and has its last two numbers in front.
class Sketch {
public:
    /// The sketches of some points, sorted by similarity.
    struct Set {
        Dense<float> sketches; ///< column i is that of point order[i]; zeros fill the last tile
        std::vector<Index> order;
        std::vector<Index> cells;         ///< of each point: the signs of its leading coordinates
        std::vector<Index> first_of_cell; ///< a column
        std::vector<double>
            bases; ///< (1 - m) |b|^2 of each point; minus infinity if too far out for float
    };

    /// Chooses the directions that make a search for `neighbours` of these points cheapest.
    Sketch(Input<double> points, Index neighbours) : dimension_(points.rows), centre_(dimension_) {
        const Index count = std::min<Index>(points.cols, 4096);
        const MatrixView<const double> chosen = points.columns(0, count, points.cols / count);
        for (Index j = 0; j < count; ++j) {
            add_multiple(centre_.data(), chosen.column(j), dimension_,
                         1 / static_cast<double>(count));
        }
        Dense<double> sample = centred(chosen);
        scale_ = unit_scale(largest_magnitude(sample.view()));
        copy(sample.view(), sample.view(), scale_);
        // Otherwise finding the directions costs more than they are likely to save.
        if (dimension_ > 32 && dimension_ <= 1024 && points.cols >= 16 * dimension_) {
            design_ = SketchDesign(points, chosen, sample.view(), scale_, neighbours);
        }
        // Use bfloat16 when its rounding error is small beside the distance to a neighbour.
        uses_bfloat16_ = has_bfloat16() && 2 * bfloat16_margin < 0.1 * design_.relative_radius();
        const auto cells = static_cast<std::size_t>(std::min<Index>(points.cols / 16, 2048));
        cell_bits_ = std::min<Index>(kept(), static_cast<Index>(std::bit_width(cells)));
    }

    /// Whether sketches are stored as bfloat16_pair(), which halves the cost of a product.
    bool uses_bfloat16() const { return uses_bfloat16_; }

    /// The floats that hold one sketch. The first rough_end() are the rough one, and those from
    /// fine_start() on the whole.
    Index stored_width() const { return stored(width()); }
    Index rough_end() const { return stored(front() + design_.rough()); }
    Index fine_start() const { return stored(front()); }

    Set of_points(Input<double> points) const { return sketch_all(points, true); }

    /// A query too far out for float gets a sketch of zeros: nothing is ruled out for it.
    Set of_queries(Input<double> queries) const { return sketch_all(queries, false); }

    /// A point within this squared distance of the query has at least this score.
    float least_score(double base, double squared_distance) const {
        const double underflow = static_cast<double>(width()) * 0x1p-80;
        const double score = (base - (squared_distance * scale_ * scale_) - underflow) / 2;
        return score > -0x1p120 ? static_cast<float>(score - (std::abs(score) * 0x1p-22))
                                : -std::numeric_limits<float>::infinity();
    }

private:
    /// A bfloat16 is off by at most 2^-8 of itself. So twice the score is off by 2^-7 of
    /// |a|^2 + |b|^2 through the sketches, and by 2^-8 of |a|^2 through the last coordinate.
    static constexpr double bfloat16_margin = 3 * 0x1p-8 * 1.01;

    Index kept() const {
        return design_.directions().rows > 0 ? design_.directions().rows : dimension_;
    }
    Index front() const { return design_.rough() > 0 ? 2 : 0; }
    Index width() const { return front() + kept() + 2; }
    Index stored(Index numbers) const { return uses_bfloat16_ ? divide_up(numbers, 2) : numbers; }

    Set sketch_all(Input<double> points, bool as_points) const {
        Set set{Dense<float>(stored_width(), round_up(points.cols, tile_cols)),
                std::vector<Index>(points.cols), std::vector<Index>(points.cols),
                std::vector<Index>(Index{1} << cell_bits_), std::vector<double>(points.cols)};
        Dense<float> unsorted(stored_width(), points.cols);
        parallel_ranges(points.cols, 96, Work::product(dimension_, width() + 32, 1),
                        [&](Index first, Index count) {
                            write(points.columns(first, count), as_points,
                                  unsorted.view().columns(first, count), &set.bases[first],
                                  &set.cells[first]);
                        });
        for (const Index cell : set.cells) {
            ++set.first_of_cell[cell];
        }
        std::partial_sum(set.first_of_cell.begin(), set.first_of_cell.end(),
                         set.first_of_cell.begin());
        const MatrixView<float> sorted = set.sketches.view();
        set_zero(sorted.columns(points.cols, sorted.cols - points.cols));
        for (Index j = points.cols - 1; j >= 0; --j) {
            const Index place = --set.first_of_cell[set.cells[j]];
            set.order[place] = j;
            std::copy_n(unsorted.view().column(j), sorted.rows, sorted.column(place));
        }
        return set;
    }

    void write(Input<double> points, bool as_points, const MatrixView<float>& out, double* bases,
               Index* cells) const {
        Dense<double> whole = centred(points);
        Dense<double> rotated;
        if (design_.directions().rows > 0) {
            rotated = product_of(design_.directions(), whole.view());
        }
        const MatrixView<double> leading = rotated.rows() > 0 ? rotated.view() : whole.view();
        std::vector<float> sketch(width() + 1);
        for (Index j = 0; j < points.cols; ++j) {
            double square = squared_norm(whole.view().columns(j, 1));
            bases[j] = (1 - margin()) * square;
            if (!(square < 0x1p80)) {
                set_zero(leading.columns(j, 1));
                square = 0;
                bases[j] = -std::numeric_limits<double>::infinity();
            }
            const auto write_end = [&](Index place, Index directions) {
                const double left_over = square - squared_norm(leading.block(0, j, directions, 1));
                sketch[place] = static_cast<float>(std::sqrt(std::max(0.0, left_over)));
                sketch[place + 1] =
                    as_points ? static_cast<float>(std::min(-bases[j] / 2, 0x1p120)) : 1;
            };
            write_end(0, design_.rough());
            std::copy_n(leading.column(j), kept(), sketch.begin() + front());
            write_end(front() + kept(), kept());
            for (Index i = 0; i < out.rows; ++i) {
                out(i, j) =
                    uses_bfloat16_ ? bfloat16_pair(sketch[2 * i], sketch[(2 * i) + 1]) : sketch[i];
            }
            for (Index i = 0; i < cell_bits_;
                 ++i) { // a Gray code: the next cell differs in one sign
                cells[j] =
                    (2 * cells[j]) + static_cast<Index>((leading(i, j) > 0) != (cells[j] % 2 == 1));
            }
        }
    }

    /// Relative to |a|^2 + |b|^2: the rounding of a float dot product and of its inputs, and 2^-17
    /// for the cancellation in t(x) and all rounding in double.
    double margin() const {
        return (2 * static_cast<double>(width() + 8) * 0x1p-24 * 1.01) + 0x1p-17 +
               (uses_bfloat16_ ? bfloat16_margin : 0) + (width() > (1 << 16) ? 1 : 0);
    }

    Dense<double> centred(Input<double> points) const {
        Dense<double> result(dimension_, points.cols);
        for (Index j = 0; j < points.cols; ++j) {
            scaled_difference(points.column(j), centre_.data(), scale_, result.view().column(j),
                              dimension_);
        }
        return result;
    }

    Index dimension_;
    std::vector<double> centre_;
    double scale_ = 1;
    bool uses_bfloat16_ = false;
    Index cell_bits_ = 0;
    SketchDesign design_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
