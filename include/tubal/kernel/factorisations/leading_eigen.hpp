#pragma once

// The leading eigenvectors of a large symmetric operator, by subspace iteration with a Chebyshev
// filter (Zhou and Saad, 2007). It works on a whole block of vectors, so it finds every copy of a
// repeated eigenvalue, which Lanczos on one vector does not.

#include <tubal/core/detail/matrix_view.hpp>
#include <tubal/core/detail/ordering.hpp>
#include <tubal/core/progress.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

struct EigenProblem {
    /// out = A in, with one vector in each *row*. A has no negative eigenvalue.
    std::function<void(Input<double> in, const MatrixView<double>& out)> apply;
    Index size;
    Index count;
    double tolerance; ///< for each |A x - lambda x|, relative to the largest eigenvalue
};

struct LeadingEigenpairs {
    Dense<double> vectors;      ///< one in each row
    std::vector<double> values; ///< descending
};

LeadingEigenpairs leading_eigenpairs(const EigenProblem& problem, const ProgressCallback& progress);

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/factorisations/matrix_svd.hpp>

#define TUBAL_SIMD_FILE "tubal/kernel/factorisations/leading_eigen.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

class LeadingEigen {
public:
    LeadingEigen(const EigenProblem& problem, const ProgressCallback& progress)
        : problem_(&problem),
          block_(std::min(problem.size,
                          round_up(problem.count + std::max<Index>(6, problem.count / 5), 8))),
          x_(block_, problem.size), ax_(block_, problem.size), spare_(block_, problem.size),
          values_(block_) {
        set_random(spare_.view(), 1);
        constexpr Index most_rounds = 2000;
        Stage stage(progress, "finding eigenvectors", most_rounds);
        for (Index round = 0; !rayleigh_ritz(); ++round) {
            if (round == most_rounds) {
                throw NotConverged("tubal: the subspace iteration did not converge");
            }
            filter();
            stage.advance();
        }
        stage.finish();
    }

    LeadingEigenpairs pairs() const {
        return {copy_of(x_.view().row_range(0, problem_->count)),
                {values_.begin(), values_.begin() + problem_->count}};
    }

private:
    /// x = the best eigenvectors within the span of `spare_`. Returns whether they are good enough.
    bool rayleigh_ritz() {
        Dense<double> unused(block_, block_);
        const MatrixView<double> basis{x_.view().data, problem_->size, block_};
        matrix_svd_(spare_.view(), unused.view(), basis);
        copy(basis.transposed(), spare_.view());
        problem_->apply(spare_.view(), x_.view());
        const HermitianEigen small(product_of(spare_.view(), x_.view().transposed()).view());
        const Dense<double> rotation = small.vectors(block_);
        multiply(rotation.view().transposed(), x_.view(), ax_.view());
        multiply(rotation.view().transposed(), spare_.view(), x_.view());
        for (Index i = 0; i < block_; ++i) {
            values_[i] = small.value(i);
        }
        copy(x_.view(), spare_.view(), -1);
        scale_rows(spare_.view(), values_);
        add_to(spare_.view(), ax_.view());
        std::vector<double> residuals(problem_->count);
        add_row_squares(spare_.view().row_range(0, problem_->count), 1, residuals.data());
        return std::sqrt(greatest(residuals)) <= problem_->tolerance * values_.front();
    }

    /// spare = p(A) x, for the Chebyshev polynomial p that is small from 0 up to the block's last
    /// eigenvalue, and of a degree at which the first grows by at most 1e8.
    void filter() {
        constexpr double most_degree = 40;
        // The edge stays below a last wanted eigenvalue that repeats past the end of the block.
        const double wanted = values_[problem_->count - 1];
        const double half =
            std::max(std::min(values_.back(), wanted * 0.999), 1e-8 * values_.front()) / 2;
        const double top = std::max((values_.front() / half) - 1, 1.0001);
        const auto degree =
            static_cast<Index>(std::clamp(std::acosh(1e8) / std::acosh(top), 1.0, most_degree));
        // T_1 = (A / half - 1) x, and T_{n+1} = 2 (A / half - 1) T_n - T_{n-1}.
        combine(1 / half, -1, 0, x_, spare_);
        for (Index n = 1; n < degree; ++n) {
            problem_->apply(spare_.view(), ax_.view());
            combine(2 / half, -2, -1, spare_, x_);
            std::swap(x_, spare_);
        }
    }

    /// older = a * ax + b * newer + c * older.
    void combine(double a, double b, double c, const Dense<double>& newer,
                 Dense<double>& older) const {
        const double* const product = ax_.view().data;
        const double* const from = newer.view().data;
        double* const to = older.view().data;
        parallel_ranges(block_ * problem_->size, 16384, Work::pass(1),
                        [=](Index first, Index size) {
                            TUBAL_AT_LEVEL(chebyshev_step(a, product + first, b, from + first, c,
                                                          to + first, size));
                        });
    }

    const EigenProblem* problem_;
    Index block_;
    Dense<double> x_;
    Dense<double> ax_;
    Dense<double> spare_;
    std::vector<double> values_;
    MatrixSvd matrix_svd_;
};

TUBAL_INLINE LeadingEigenpairs leading_eigenpairs(const EigenProblem& problem,
                                                  const ProgressCallback& progress) {
    return LeadingEigen(problem, progress).pairs();
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
