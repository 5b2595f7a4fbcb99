#pragma once

#include <tubal/kernel/factorisations/triangular.hpp>
#include <tubal/kernel/vectors/elements.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

/// Turns the lower triangle of a Hermitian G into the L with L L^H = G, and any rows B below it
/// into B L^-H. The rows are a multiple of most_lanes, and the upper triangle is finite scratch. If
/// G is not positive definite, L is not finite.
void factor_cholesky(const MatrixView<double>& g);

/// G = L L^H. Keep one for each thread.
class Cholesky {
public:
    /// Factors scale * G, given its upper triangle and finite values below that.
    void factor(Input<double> upper, double scale = 1) {
        const MatrixView<double> padded =
            storage_.reshape(round_up(upper.rows, 16) + 8, upper.cols, upper.is_complex());
        set_zero(padded);
        l_ = padded.row_range(0, upper.rows);
        copy(upper.adjoint(), l_, scale);
        factor_cholesky(padded.row_range(0, round_up(upper.rows, most_lanes<double>)));
        for (Index j = 1; j < l_.cols; ++j) {
            set_zero(l_.block(0, j, j, 1));
        }
    }

    MatrixView<const double> lower() const { return l_; }

    /// b = (scale * G)^-1 b.
    void solve(const MatrixView<double>& b) const {
        solve_triangle(l_, Triangle::lower, b);
        solve_triangle(l_.adjoint(), Triangle::upper, b);
    }

private:
    Dense<double> storage_;
    MatrixView<double> l_{};
};

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#define TUBAL_SIMD_FILE "tubal/kernel/factorisations/cholesky.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE void factor_cholesky(const MatrixView<double>& g) {
    constexpr Index narrowest = most_lanes<double>;
    if (g.cols <= (g.rows <= 8 * narrowest ? 4 : 1) * narrowest) {
        return g.is_complex() ? TUBAL_AT_LEVEL(factor_cholesky<true>(g))
                              : TUBAL_AT_LEVEL(factor_cholesky<false>(g));
    }
    const Index left = split_point(g.cols, narrowest);
    const MatrixView<double> done = g.block(left, 0, g.rows - left, left);
    const MatrixView<double> rest = g.block(left, left, g.rows - left, g.cols - left);
    factor_cholesky(g.columns(0, left));
    // In panels from the diagonal down, so that little of the upper triangle is computed.
    const Index step = std::max<Index>(192, round_up(rest.cols / 8, 48));
    for (Index j = 0; j < rest.cols; j += step) {
        const Index cols = std::min(step, rest.cols - j);
        multiply(done.row_range(j, rest.rows - j), done.row_range(j, cols).adjoint(),
                 rest.block(j, j, rest.rows - j, cols), Update::subtract);
    }
    factor_cholesky(rest);
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
