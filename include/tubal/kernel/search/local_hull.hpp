#pragma once

// The distance from a query to the affine hull of a few points: the K-local hyperplane rule of
// Vincent and Bengio (2001), with the one-sided tangent distance of Simard, LeCun and Denker
// (1993).

#include <tubal/kernel/products/multiply.hpp>
#include <tubal/kernel/search/nearest_set.hpp>
#include <tubal/kernel/vectors/magnitude.hpp>

#include <cmath>
#include <span>

namespace tubal::detail {

/// The least |sum a_j z_j - b - T t|^2 + rho |a|^2 + mu |t|^2 over t and over a with sum a_j = 1,
/// for a query b, its tangents T of length 1, and points z_j. rho is `ridge` times the mean of
/// |z_j - b|^2. Holds scratch space, so keep one for each thread.
class LocalHull {
public:
    double residual(const double* query, Input<double> tangents, Input<double> points,
                    std::span<const Neighbour> neighbours) {
        constexpr double ridge = 0.3;
        constexpr double mu = 0.2;
        const Index first = tangents.cols;
        const Index size = first + std::ssize(neighbours);
        const double furthest = neighbours.back().squared_distance;
        if (furthest == 0 || !std::isfinite(furthest)) {
            return furthest;
        }
        const double scale = 1 / std::sqrt(furthest);
        const MatrixView<double> x = columns_.reshape(points.rows, size);
        copy(tangents, x.columns(0, first));
        double sum = 0;
        for (Index j = first; j < size; ++j) {
            const Neighbour& neighbour = neighbours[j - first];
            for_each_pack<double>(x.rows, [=, from = points.column(neighbour.index),
                                           to = x.column(j)](Index i, Index count) {
                store(to + i, (load(from + i, count) - load(query + i, count)) * scale, count);
            });
            sum += neighbour.squared_distance / furthest;
        }
        // With G = X^T X + the ridges and e = (0 for tangents, 1 for points), it is 1 / e^T G^-1 e.
        const MatrixView<double> g = gram_.reshape(round_up(size + 1, lanes<double>), size);
        set_zero(g);
        multiply(x.transposed(), x, g.row_range(0, size));
        for (Index j = 0; j < size; ++j) {
            g(j, j) += j < first ? mu : ridge * sum / static_cast<double>(size - first);
            g(size, j) = j < first ? 0 : 1;
        }
        return std::sqrt(furthest / inverse_form(g));
    }

private:
    /// e^T G^-1 e, where e is the row below G, by elimination: G = L D L^T.
    static double inverse_form(const MatrixView<double>& g) {
        double sum = 0;
        for (Index k = 0; k < g.cols; ++k) {
            const double* const pivots = g.column(k);
            const double reciprocal = 1 / pivots[k];
            sum += pivots[g.cols] * pivots[g.cols] * reciprocal;
            for (Index j = k + 1; j < g.cols; ++j) {
                const double factor = pivots[j] * reciprocal;
                double* const column = g.column(j);
                for (Index i = j / lanes<double> * lanes<double>; i < g.rows; i += lanes<double>) {
                    store(column + i, load(column + i) - (factor * load(pivots + i)));
                }
            }
        }
        return sum;
    }

    Dense<double> columns_;
    Dense<double> gram_;
};

} // namespace tubal::detail
