#pragma once

#include <tubal/kernel/factorisations/householder.hpp>
#include <tubal/kernel/factorisations/triangular.hpp>
#include <tubal/kernel/vectors/magnitude.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// Gaussian elimination on a few columns, from row `first` down. Row i changes places with row
/// pivots[i].
void eliminate(const MatrixView<double>& panel, Index first, Index* pivots);

/// P A = L U with partial pivoting, by halves (Toledo, 1997). The solutions for a singular matrix
/// are huge or not finite: callers judge by their size. Keep one for each thread.
///
/// The error grows with U, which on rare matrices doubles in every step. Those go by A = Q R.
class Lu {
public:
    /// Factors scale * a, which is square and has entries of size at most 2.
    template <class T>
    void factor(const MatrixView<T>& a, double scale) {
        size_ = a.rows;
        // An odd number of cache lines from column to column spreads a row over the cache.
        lu_ = storage_.reshape(round_up(size_, 16) + 8, size_, a.is_complex()).row_range(0, size_);
        copy(a, lu_, scale);
        pivots_.resize(size_);
        factor_columns(0, size_);
        // The entries of L are at most sqrt(2), and those of U are usually smaller.
        is_by_qr_ =
            size_ > narrowest && !(squared_norm(lu_) < static_cast<double>(8 * size_ * size_));
        if (is_by_qr_) {
            copy(a, lu_, scale);
            HouseholderQr qr;
            qr.factor(lu_);
            qr.write_r(lu_);
            qr.write_q(q_.reshape(size_, size_, a.is_complex()));
        }
    }

    /// b = (scale * a)^-1 b.
    void solve(const MatrixView<double>& b) const {
        if (is_by_qr_) {
            copy(product_of(q_.view().adjoint(), b).view(), b);
        } else {
            swap_rows(b, 0, size_);
            solve_triangle(lu_, Triangle::unit_lower, b);
        }
        solve_triangle(lu_, Triangle::upper, b);
    }

    /// x = (scale * a)^-1, as U^-1 L^-1 P.
    void invert(const MatrixView<double>& x) const {
        set_identity(x);
        if (is_by_qr_) {
            return solve(x);
        }
        invert_lower(x);
        solve_triangle(lu_, Triangle::upper, x);
        for_each_part(x, [&](const MatrixView<double>& part) {
            for (Index j = size_ - 1; j >= 0; --j) {
                if (pivots_[j] != j) {
                    std::swap_ranges(part.column(j), part.column(j) + size_,
                                     part.column(pivots_[j]));
                }
            }
        });
    }

private:
    static constexpr Index narrowest = 8;

    void factor_columns(Index first, Index count) {
        if (count <= narrowest) {
            return eliminate(lu_.columns(first, count), first, pivots_.data());
        }
        const Index left = split_point(count, narrowest);
        const Index middle = first + left;
        const Index right = count - left;
        factor_columns(first, left);
        swap_rows(lu_.columns(middle, right), first, left);
        const MatrixView<double> corner = lu_.block(first, middle, left, right);
        solve_triangle(lu_.block(first, first, left, left), Triangle::unit_lower, corner);
        multiply(lu_.block(middle, first, size_ - middle, left), corner,
                 lu_.block(middle, middle, size_ - middle, right), Update::subtract);
        factor_columns(middle, right);
        swap_rows(lu_.columns(first, left), middle, right);
    }

    /// The exchanges of `count` steps from `first` on.
    void swap_rows(const MatrixView<double>& matrix, Index first, Index count) const {
        for_each_part(matrix, [&](const MatrixView<double>& part) {
            for (Index j = 0; j < part.cols; ++j) {
                double* const column = part.column(j);
                for (Index i = first; i < first + count; ++i) {
                    std::swap(column[i], column[pivots_[i]]);
                }
            }
        });
    }

    /// The inverse is lower too, so a column needs only the rows from its diagonal down.
    void invert_lower(const MatrixView<double>& x) const {
        const Index step = std::max<Index>(32, round_up(size_ / 8, 32));
        parallel_ranges(size_, step, Work::product(size_, size_, 1), [&](Index start, Index cols) {
            const Index rows = size_ - start;
            solve_triangle(lu_.block(start, start, rows, rows), Triangle::unit_lower,
                           x.block(start, start, rows, cols));
        });
    }

    Index size_ = 0;
    Dense<double> storage_;

    MatrixView<double> lu_{};
    std::vector<Index> pivots_;
    bool is_by_qr_ = false; ///< `lu_` then holds R
    Dense<double> q_;
};

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#define TUBAL_SIMD_FILE "tubal/kernel/factorisations/lu.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE void eliminate(const MatrixView<double>& panel, Index first, Index* pivots) {
    panel.is_complex() ? TUBAL_AT_LEVEL(eliminate<true>(panel, first, pivots))
                       : TUBAL_AT_LEVEL(eliminate<false>(panel, first, pivots));
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
