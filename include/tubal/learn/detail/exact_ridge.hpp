#pragma once

#include <tubal/kernel/factorisations/cholesky.hpp>
#include <tubal/learn/detail/calibration.hpp>
#include <tubal/learn/detail/ridge_kernel.hpp>

#include <numeric>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// Kernel ridge regression on all the points: W = (K + penalty I)^-1 T. With H that inverse,
/// leaving out the points B of one image gives them the scores T_B - (H_BB)^-1 W_B, so one
/// factorisation serves every image's test.
class ExactRidge {
public:
    /// Takes the points' inner_products(). If rounding outweighs the penalty, nothing is finite.
    ExactRidge(Input<float> products, const Targets& targets, const Choice& choice)
        : weights_(products.cols, targets.class_count(), false, Fill::zeros) {
        const Index size = products.cols;
        const Index each = size / targets.images();
        const Dense<double> factor = factor_kernel(products, choice);
        const MatrixView<const double> l = factor.view().row_range(0, size);
        for (Index j = 0; j < size; ++j) {
            weights_(j, targets.classes[j / each]) = targets.heights[targets.classes[j / each]];
        }
        Dense<double> scores =
            copy_of(weights_.view().transposed().columns(0, targets.images(), each));
        solve_triangle(l, Triangle::lower, weights_.view());
        solve_triangle(l.transposed(), Triangle::upper, weights_.view());
        parallel_ranges(size, 96, Work::product(size, size, 1),
                        [&, x = Dense<double>()](Index first, Index count) mutable {
                            set_identity(x.reshape(size - first, count));
                            solve_triangle(l.block(first, first, size - first, size - first),
                                           Triangle::lower, x.view());
                            for (Index j = 0; j < count; j += each) { // H = L^-T L^-1
                                leave_out(x.view().columns(j, each),
                                          weights_.view().row_range(first + j, each),
                                          scores.view().column((first + j) / each));
                            }
                        });
        std::vector<Index> all(targets.images());
        std::ranges::iota(all, 0);
        calibration_ = calibrate(scores.view(), all, targets);
    }

    /// A row for each point, a column for each class.
    MatrixView<const double> weights() const { return weights_.view(); }
    const Calibration& calibration() const { return calibration_; }

private:
    static Dense<double> factor_kernel(Input<float> products, const Choice& choice) {
        const Index size = products.cols;
        std::vector<float> squares(size);
        for (Index j = 0; j < size; ++j) {
            squares[j] = products(j, j);
        }
        Dense<double> g(round_up(size, 16) + 8, size, false, Fill::zeros);
        parallel_ranges(size, 64, Work::pass(size),
                        [&, scratch = Dense<float>()](Index first, Index count) mutable {
                            const MatrixView<float> lower = scratch.reshape(size - first, count);
                            copy(products.block(first, first, count, size - first).transposed(),
                                 lower);
                            products_to_kernel(choice, lower, &squares[first], &squares[first]);
                            copy(lower, g.view().block(first, first, size - first, count));
                            for (Index j = first; j < first + count; ++j) {
                                g(j, j) += choice.penalty;
                            }
                        });
        factor_cholesky(g.view().row_range(0, round_up(size, most_lanes<double>)));
        return g;
    }

    /// Takes the first row of (X^T X)^-1 W from the scores. X has one column or two.
    static void leave_out(const MatrixView<double>& x, Input<double> w, double* scores) {
        const double share =
            x.cols > 1 ? dot_of_columns(x, 0, 1).real() / dot_of_columns(x, 1, 1).real() : 0;
        const double pivot = dot_of_columns(x, 0, 0).real() -
                             (x.cols > 1 ? share * dot_of_columns(x, 0, 1).real() : 0);
        for (Index c = 0; c < w.cols; ++c) {
            scores[c] -= (w(0, c) - (share * w(x.cols - 1, c))) / pivot;
        }
    }

    Dense<double> weights_;
    Calibration calibration_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
