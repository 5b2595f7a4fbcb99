#pragma once

#include <tubal/kernel/vectors/columns.hpp>
#include <tubal/kernel/vectors/magnitude.hpp>

#include <cmath>

namespace tubal::inline TUBAL_BUILD::detail {

/// Estimates the norm of A^-1 in the course of a solve: for a random column r,
/// E |A^-1 r|^2 = |A^-1|^2 / 3. Keep one for each thread.
class InverseNormProbe {
public:
    static constexpr Index columns = 3;

    /// Calls solver.solve(b), whose last `columns` are scratch, and returns the estimate.
    template <class Solver>
    double solve(const Solver& solver, const MatrixView<double>& b) {
        if (random_.rows() != b.rows) {
            set_random(random_.reshape(b.rows, columns), 1);
        }
        const MatrixView<double> probed = b.columns(b.cols - columns, columns);
        set_zero(probed);
        copy(random_.view(), probed.real_part());
        solver.solve(b);
        return std::sqrt(squared_norm(probed));
    }

private:
    Dense<double> random_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
