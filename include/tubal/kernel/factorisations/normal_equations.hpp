#pragma once

#include <tubal/kernel/factorisations/cholesky.hpp>
#include <tubal/kernel/factorisations/norm_probe.hpp>
#include <tubal/kernel/products/gram.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

/// Least squares from A^H A, corrected on the true residual (Bjorck, 1987). Once a correction is
/// small the solution is as good as that of a QR factorisation. Keep one for each thread.
class NormalEquations {
public:
    /// For results that are rounded to float, a first solution is often exact enough.
    explicit NormalEquations(bool is_for_float) : is_for_float_(is_for_float) {}

    /// Sets x, unless `a` is ill conditioned or may have a singular value near `floor`.
    bool solve(Input<double> a, Input<double> b, double floor, const MatrixView<double>& x) {
        const Dense<double> gram = gram_of(a);
        const double trace = trace_of(gram.view());
        if (!is_safe_square(trace) || !is_safe_square(squared_norm(b))) {
            return false;
        }

        const double scale = unit_scale(trace);
        cholesky_.factor(gram.view(), scale);
        const MatrixView<double> both =
            step_.reshape(x.rows, x.cols + InverseNormProbe::columns, x.is_complex());
        const MatrixView<double> step = both.columns(0, x.cols);
        const MatrixView<double> residual = residual_.reshape(b.rows, b.cols, b.is_complex());
        copy(b, residual);
        set_zero(x);
        for (int round = 0; round < 3; ++round) {
            copy(product_of(residual.adjoint(), a).view().adjoint(), step, scale);
            const double inverse_norm = probe_.solve(cholesky_, both);
            // The factor of 100 is for the estimate's bad luck.
            const bool is_sound =
                inverse_norm < 1e11 && 100 * inverse_norm * scale * floor * floor < 1;
            if (!is_sound) {
                return false;
            }
            add_to(x, step);
            if (round > 0 ? is_negligible(step, x) : is_for_float_ && inverse_norm < 1e6) {
                return true;
            }
            copy(b, residual);
            multiply(a, x, residual, Update::subtract);
        }
        return false;
    }

private:
    static bool is_negligible(Input<double> step, Input<double> x) {
        for (Index j = 0; j < x.cols; ++j) {
            if (!(frobenius_norm(step.columns(j, 1)) <= 1e-9 * frobenius_norm(x.columns(j, 1)))) {
                return false;
            }
        }
        return true;
    }

    bool is_for_float_;
    Cholesky cholesky_;
    InverseNormProbe probe_;
    Dense<double> step_;
    Dense<double> residual_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
