#pragma once

#include <tubal/kernel/hermitian_eigen.hpp>
#include <tubal/kernel/multiply.hpp>
#include <tubal/kernel/nearest_set.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

namespace tubal::detail {

/// Short float summaries of points, whose dot products bound the points' distances from below.
///
/// With P a few principal directions and t(x) the length of what they leave of x, the sketch
/// s(x) = (P x, t(x)) has |s(a) - s(b)| <= |a - b|. So with m a margin for rounding,
///
///     |a - b|^2 >= (1 - m) |b|^2 - 2 score,   score = s(a) . s(b) - (1 - m) |a|^2 / 2,
///
/// and a last coordinate makes the score of a point a for a query b one dot product.
class Sketch {
public:
    /// Chooses the directions that make a search for `neighbours` of these points cheapest.
    Sketch(Input<double> points, Index neighbours) : dimension_(points.rows), centre_(dimension_) {
        const Index count = std::min<Index>(points.cols, 4096);
        const MatrixView<const double> chosen = points.columns(0, count, points.cols / count);
        for (Index j = 0; j < count; ++j) {
            add_to(centre_.data(), chosen.column(j), dimension_, 1 / static_cast<double>(count));
        }
        Dense<double> sample = centred(chosen);
        scale_ = unit_scale(largest_magnitude(sample.view()));
        copy(sample.view(), sample.view(), scale_);
        // Otherwise finding the directions costs more than they are likely to save.
        if (dimension_ > 32 && dimension_ <= 1024 && points.cols >= 16 * dimension_) {
            const MatrixView<const double> probes =
                chosen.columns(0, probe_count, count / probe_count);
            choose_directions(sample.view(), brute_force_search(points, probes, neighbours + 1));
        }
    }

    /// Whether sketches are stored as pair_of_shorts(), which halves the cost of a product.
    bool is_in_pairs() const { return is_in_pairs_; }

    /// The floats that hold one sketch.
    Index stored_width() const { return is_in_pairs_ ? divide_up(width(), 2) : width(); }

    /// One column for each point.
    Dense<float> of_points(Input<double> points) const {
        constexpr Index step = 96;
        Dense<float> result(stored_width(), points.cols);
        parallel_ranges(points.cols, step, Work::product(dimension_, width() + 32, 1),
                        [&](Index first, Index count) {
                            write(points.columns(first, count), result.view().columns(first, count),
                                  true);
                        });
        return result;
    }

    /// Writes one column for each query, and returns each one's (1 - m) |b|^2. A query too far out
    /// for float gets a sketch of zeros and minus infinity: nothing is ruled out for it.
    std::vector<double> of_queries(Input<double> queries, const MatrixView<float>& out) const {
        return write(queries, out, false);
    }

    /// A point within this squared distance of the query has at least this score.
    float least_score(double base, double squared_distance) const {
        const double underflow = static_cast<double>(width()) * 0x1p-80;
        const double score = (base - (squared_distance * scale_ * scale_) - underflow) / 2;
        return score > -0x1p120 ? static_cast<float>(score - (std::abs(score) * 0x1p-22))
                                : -std::numeric_limits<float>::infinity();
    }

private:
    static constexpr Index probe_count = 16;

    /// A short is off by at most 2^-8 of itself. So twice the score is off by 2^-7 of
    /// |a|^2 + |b|^2 through the sketches, and by 2^-8 of |a|^2 through the last coordinate.
    static constexpr double short_margin = 3 * 0x1p-8 * 1.01;

    Index kept() const { return directions_.rows() > 0 ? directions_.rows() : dimension_; }

    Index width() const { return kept() + 2; }

    std::vector<double> write(Input<double> queries, const MatrixView<float>& out,
                              bool as_points) const {
        Dense<double> whole = centred(queries);
        Dense<double> rotated;
        if (directions_.rows() > 0) {
            rotated = product_of(directions_.view(), whole.view());
        }
        const MatrixView<double> leading = directions_.rows() > 0 ? rotated.view() : whole.view();
        std::vector<double> bases(queries.cols);
        std::vector<float> sketch(width() + 1);
        for (Index j = 0; j < queries.cols; ++j) {
            const double square = squared_norm(whole.view().columns(j, 1));
            double left_over = std::max(0.0, square - squared_norm(leading.columns(j, 1)));
            bases[j] = (1 - margin()) * square;
            if (!(square < 0x1p80)) {
                set_zero(leading.columns(j, 1));
                left_over = 0;
                bases[j] = -std::numeric_limits<double>::infinity();
            }
            std::copy_n(leading.column(j), kept(), sketch.begin());
            sketch[kept()] = static_cast<float>(std::sqrt(left_over));
            sketch[kept() + 1] =
                as_points ? static_cast<float>(std::min(-bases[j] / 2, 0x1p120)) : 1;
            for (Index i = 0; i < out.rows; ++i) {
                out(i, j) =
                    is_in_pairs_ ? pair_of_shorts(sketch[2 * i], sketch[(2 * i) + 1]) : sketch[i];
            }
        }
        return bases;
    }

    /// Relative to |a|^2 + |b|^2: the rounding of a float dot product and of its inputs, and 2^-17
    /// for the cancellation in t(x) and all rounding in double.
    double margin() const {
        return (2 * static_cast<double>(width() + 8) * 0x1p-24 * 1.01) + 0x1p-17 +
               (is_in_pairs_ ? short_margin : 0) + (width() > (1 << 16) ? 1 : 0);
    }

    Dense<double> centred(Input<double> points) const {
        Dense<double> result(dimension_, points.cols);
        for (Index j = 0; j < points.cols; ++j) {
            const double* const from = points.column(j);
            double* const to = result.view().column(j);
            for_each_pack<double>(
                dimension_, [=, centre = centre_.data(), scale = scale_](Index i, Index count) {
                    store(to + i, (load(from + i, count) - load(centre + i, count)) * scale, count);
                });
        }
        return result;
    }

    /// Each direction costs every pair of points a little, and saves exact distances for a few.
    /// The probes, evenly spaced in `sample`, and their `nearest` points show how many.
    void choose_directions(Input<double> sample, std::span<const Neighbour> nearest) {
        const Dense<double> axes =
            HermitianEigen(gram_of(sample.transposed()).view()).vectors(dimension_);
        const Dense<double> rotated = product_of(sample.transposed(), axes.view());
        const MatrixView<const double> x = rotated.view();
        std::vector<double> left_over(x.rows);
        std::vector<double> tails(x.rows);
        for (Index i = 0; i < x.rows; ++i) {
            left_over[i] = squared_norm(sample.columns(i, 1));
        }
        Dense<double> seen(x.rows, probe_count, false, Fill::zeros);
        const double exact_cost = static_cast<double>(6 * lanes<float> * (dimension_ + 64)) /
                                  static_cast<double>(x.rows * probe_count);
        auto least_cost = static_cast<double>(dimension_);
        Index best = 0;
        for (Index kept = 1; static_cast<double>(kept) < least_cost; ++kept) {
            const double* const along = x.column(kept - 1);
            for (Index i = 0; i < x.rows; ++i) {
                left_over[i] -= along[i] * along[i];
                tails[i] = std::sqrt(std::max(0.0, left_over[i]));
            }
            Index survivors = -probe_count; // each finds itself
            for (Index probe = 0; probe < probe_count; ++probe) {
                const Index j = probe * (x.rows / probe_count);
                const Neighbour& last =
                    nearest[((probe + 1) * std::ssize(nearest) / probe_count) - 1];
                const double limit = last.squared_distance * scale_ * scale_;
                double* const sum = seen.view().column(probe);
                for (Index i = 0; i < x.rows; ++i) {
                    sum[i] += (along[i] - along[j]) * (along[i] - along[j]);
                    survivors += static_cast<Index>(
                        sum[i] + ((tails[i] - tails[j]) * (tails[i] - tails[j])) <= limit);
                }
            }
            if (const double cost =
                    static_cast<double>(kept) + (exact_cost * static_cast<double>(survivors));
                cost < least_cost) {
                least_cost = cost;
                best = kept;
            }
        }
        // Shorts pay if their margin is small beside the distance to a neighbour.
        double radii = 0;
        for (Index probe = 1; probe <= probe_count; ++probe) {
            radii += nearest[(probe * std::ssize(nearest) / probe_count) - 1].squared_distance *
                     scale_ * scale_;
        }
        is_in_pairs_ = has_short_floats &&
                       2 * short_margin * squared_norm(sample) / static_cast<double>(x.rows) <
                           0.1 * radii / probe_count;
        directions_ = copy_of(axes.view().columns(0, best).transposed());
    }

    Index dimension_;
    std::vector<double> centre_;
    double scale_ = 1;
    bool is_in_pairs_ = false;
    Dense<double> directions_; ///< as rows; none means that every coordinate is kept
};

} // namespace tubal::detail
