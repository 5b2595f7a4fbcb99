#pragma once

// The distance from a query to the affine hull of a few points: the K-local hyperplane rule of
// Vincent and Bengio (2001), with the one-sided tangent distance of Simard, LeCun and Denker
// (1993).

#include <tubal/kernel/factorisations/cholesky.hpp>
#include <tubal/kernel/products/multiply.hpp>
#include <tubal/kernel/search/nearest_set.hpp>
#include <tubal/kernel/vectors/magnitude.hpp>

#include <cmath>
#include <span>

namespace tubal::inline TUBAL_BUILD::detail {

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
        if (!std::isfinite(furthest)) {
            return furthest;
        }
        if (furthest <= 0x1p-46 * squared_norm(MatrixView<const double>{query, points.rows, 1})) {
            return 0; // they are the query itself, rounded to float
        }
        const double scale = 1 / std::sqrt(furthest);
        const MatrixView<double> x = columns_.reshape(points.rows, size);
        copy(tangents, x.columns(0, first));
        double sum = 0;
        for (Index j = first; j < size; ++j) {
            const Neighbour& neighbour = neighbours[j - first];
            scaled_difference(points.column(neighbour.index), query, scale, x.column(j), x.rows);
            sum += neighbour.squared_distance / furthest;
        }
        // With G = X^T X + the ridges and e = (0 for tangents, 1 for points), it is 1 / e^T G^-1 e.
        const MatrixView<double> g = gram_.reshape(round_up(size + 1, most_lanes<double>), size);
        set_zero(g);
        multiply(x.transposed(), x, g.row_range(0, size));
        for (Index j = 0; j < size; ++j) {
            g(j, j) += j < first ? mu : ridge * sum / static_cast<double>(size - first);
            g(size, j) = j < first ? 0 : 1;
        }
        factor_cholesky(g); // the row of e becomes L^-1 e
        double form = 0;
        for (Index j = 0; j < size; ++j) {
            form += g(size, j) * g(size, j);
        }
        return std::sqrt(furthest / form);
    }

private:
    Dense<double> columns_;
    Dense<double> gram_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
