#pragma once

#include <tubal/kernel/hermitian_eigen.hpp>
#include <tubal/kernel/multiply.hpp>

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
    /// Chooses the directions that make a search among these points cheapest. `radius(point)` is
    /// the squared distance within which such a search would end.
    template <class Radius>
    Sketch(Input<double> points, Radius radius) : dimension_(points.rows) {
        const Index count = std::min<Index>(points.cols, 4096);
        Dense<double> sample = copy_of(points.columns(0, count, points.cols / count));
        auto centred = as_eigen(sample.view());
        centre_ = centred.rowwise().mean();
        centred.colwise() -= centre_;
        scale_ = unit_scale(largest_magnitude(sample.view()));
        centred *= scale_;
        // Otherwise finding the directions costs more than they are likely to save.
        if (dimension_ > 32 && dimension_ <= 1024 && points.cols >= 16 * dimension_) {
            std::vector<double> radii(probes);
            parallel_for(probes, Work::pass(points.rows * points.cols), [&](Index probe) {
                const Index j = probe * (count / probes) * (points.cols / count);
                radii[probe] = radius(points.column(j)) * scale_ * scale_;
            });
            choose_directions(sample.view(), radii);
        }
    }

    /// The floats in one sketch.
    Index width() const { return kept() + 2; }

    /// One column for each point.
    Dense<float> of_points(Input<double> points) const {
        constexpr Index step = 96;
        Dense<float> result(width(), points.cols);
        parallel_ranges(points.cols, step, Work::product(dimension_, width() + 32, 1),
                        [&](Index first, Index count) {
                            const auto out = result.view().columns(first, count);
                            const Vector<double> bases =
                                of_queries(points.columns(first, count), out);
                            for (Index j = 0; j < count; ++j) {
                                out(width() - 1, j) =
                                    static_cast<float>(std::min(-bases[j] / 2, 0x1p120));
                            }
                        });
        return result;
    }

    /// Writes one column for each query, and returns each one's (1 - m) |b|^2. A query too far out
    /// for float gets a sketch of zeros and minus infinity: nothing is ruled out for it.
    Vector<double> of_queries(Input<double> queries, const MatrixView<float>& out) const {
        Dense<double> centred(dimension_, queries.cols);
        as_eigen(centred.view()) = (as_eigen(queries).colwise() - centre_) * scale_;
        Dense<double> rotated;
        if (directions_.rows() > 0) {
            rotated = product_of(directions_.view(), centred.view());
        }
        const MatrixView<double> leading = directions_.rows() > 0 ? rotated.view() : centred.view();
        Vector<double> bases(queries.cols);
        for (Index j = 0; j < queries.cols; ++j) {
            const double square = squared_norm(centred.view().columns(j, 1));
            double left_over = std::max(0.0, square - squared_norm(leading.columns(j, 1)));
            bases[j] = (1 - margin()) * square;
            if (!(square < 0x1p80)) {
                set_zero(leading.columns(j, 1));
                left_over = 0;
                bases[j] = -std::numeric_limits<double>::infinity();
            }
            out(kept(), j) = static_cast<float>(std::sqrt(left_over));
            out(kept() + 1, j) = 1;
        }
        copy(leading, out.row_range(0, kept()));
        return bases;
    }

    /// A point within this squared distance of the query has at least this score.
    float least_score(double base, double squared_distance) const {
        const double underflow = static_cast<double>(width()) * 0x1p-80;
        const double score = (base - (squared_distance * scale_ * scale_) - underflow) / 2;
        return score > -0x1p120 ? static_cast<float>(score - (std::abs(score) * 0x1p-22))
                                : -std::numeric_limits<float>::infinity();
    }

private:
    static constexpr Index probes = 16;

    Index kept() const { return directions_.rows() > 0 ? directions_.rows() : dimension_; }

    /// Relative to |a|^2 + |b|^2: the rounding of a float dot product and of its inputs, and 2^-17
    /// for the cancellation in t(x) and all rounding in double.
    double margin() const {
        return (2 * static_cast<double>(width() + 8) * 0x1p-24 * 1.01) + 0x1p-17 +
               (width() > (1 << 16) ? 1 : 0);
    }

    /// Each direction costs every pair of points a little, and saves exact distances for a few.
    void choose_directions(Input<double> sample, std::span<const double> radii) {
        const Dense<double> axes =
            HermitianEigen(gram_of(sample.transposed()).view()).vectors(dimension_);
        const Dense<double> rotated = product_of(sample.transposed(), axes.view());
        const auto x = as_eigen(rotated.view()).array();
        Eigen::ArrayXd left_over = x.square().rowwise().sum();
        Eigen::ArrayXXd seen = Eigen::ArrayXXd::Zero(x.rows(), probes);
        const auto exact_cost = static_cast<double>((6 * lanes<float>)*(dimension_ + 64));
        double least_cost = static_cast<double>(dimension_);
        Index best = 0;
        for (Index kept = 1; static_cast<double>(kept) < least_cost; ++kept) {
            left_over -= x.col(kept - 1).square();
            const Eigen::ArrayXd tails = left_over.max(0).sqrt();
            Index survivors = 0;
            for (Index probe = 0; probe < probes; ++probe) {
                const Index j = probe * (x.rows() / probes);
                seen.col(probe) += (x.col(kept - 1) - x(j, kept - 1)).square();
                if (kept % 4 == 0) {
                    survivors +=
                        (seen.col(probe) + (tails - tails[j]).square() <= radii[probe]).count() - 1;
                }
            }
            const double cost =
                static_cast<double>(kept) +
                (exact_cost * static_cast<double>(survivors) / static_cast<double>(seen.size()));
            if (kept % 4 == 0 && cost < least_cost) {
                least_cost = cost;
                best = kept;
            }
        }
        directions_ = copy_of(axes.view().columns(0, best).transposed());
    }

    Index dimension_;
    Vector<double> centre_;
    double scale_ = 1;
    Dense<double> directions_; ///< as rows; none means that every coordinate is kept
};

} // namespace tubal::detail
