#pragma once

// Minimises nuclear(L) + g(E) with L + E = A, by the alternating direction method of multipliers.
// The norm is measured as if the rows of M had one length. With Y the multiplier and U = Y / mu, a
// step is
//
//     L = shrink(A - E + U, 1 / mu),   Z = A - L + U,   E = prox of g / mu at Z,   U = Z - E.
//
// E and U are both functions of Z. So the state is Z and one spectrum, and everything between two
// shrinks is one pass over tiles of tubes.

#include <tubal/algebra/norms.hpp>
#include <tubal/core/progress.hpp>
#include <tubal/restore/options.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The mean over the full spectrum of w_f = 1 / |row f of M|^2.
inline double mean_weight(const Layout& layout) {
    double mean = 0;
    for (const Frequency& frequency : layout.frequencies()) {
        mean += frequency.energy_weight() / static_cast<double>(layout.depth());
    }
    return mean;
}

/// With a lambda, g is that times the 1-norm, and without, E is zero. It is free where A is NaN.
template <Real Scalar>
struct Restoration {
    View<Scalar> a; ///< of a whole tensor; the parts of a complex one are alternate rows
    TileTransform<double> transform;
    Layout layout;
    std::optional<double> lambda;
    std::string_view caller;
};

/// Sums of squares over one pass.
struct AdmmSums {
    double data = 0;
    double residual = 0;   ///< of A - L - E
    double change = 0;     ///< of the step in E
    double multiplier = 0; ///< of U
};

struct AdmmStep {
    double lambda;
    double mu;
    double mu_before;
    double growth;
    double scale;
};

/// The values of L and, given a lambda, of E.
template <Real Scalar>
std::pair<Buffer<Scalar>, Buffer<Scalar>> minimise(const Restoration<Scalar>& problem,
                                                   const RestoreOptions& options);

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/factorisations/map_values.hpp>

#include <span>

#define TUBAL_SIMD_FILE "tubal/restore/detail/admm.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

/// What each slice's singular values count for if every row of M is scaled to the mean weight. With
/// rows of unequal lengths, errors in the slices of the long ones would cost next to nothing.
inline std::vector<double> prices_of(const Layout& layout) {
    const double mean = mean_weight(layout);
    std::vector<double> prices;
    for (const Frequency& frequency : layout.frequencies()) {
        prices.push_back(std::sqrt(mean / frequency.weight));
    }
    return prices;
}

/// The work is in double, on A scaled to near 1.
template <Real Scalar>
class Admm {
public:
    Admm(const Restoration<Scalar>& problem, const RestoreOptions& options)
        : problem_(&problem), caller_(problem.caller),
          a_{problem.a.data(), problem.a.rows() * problem.a.cols(), problem.a.depth()},
          scale_(unit_scale(largest_magnitude(a_))),
          spectrum_(problem.layout, problem.a.rows() / problem.layout.parts(), problem.a.cols(),
                    Fill::zeros),
          z_(a_.rows * a_.cols, Fill::zeros) {
        const double tolerance =
            options.tolerance.value_or(std::same_as<Scalar, float> ? 1e-7 : 1e-8);
        if (std::isnan(tolerance) || tolerance < 1e-13 || tolerance >= 1) {
            refuse(caller_, "the tolerance is ", tolerance,
                   ", but must be at least 1e-13 and below 1");
        }
        require_range(caller_, "max_iterations", options.max_iterations, 1, 1'000'000'000);
        slack_ = std::max(1.0, 3e11 * tolerance);
        iterate(tolerance, options);
    }

    /// L. Either result can be taken once.
    Buffer<Scalar> take_low_rank() {
        Buffer<double>& room = problem_->lambda ? spectrum_.values() : z_;
        transform_back(spectrum_, problem_->transform, room.data(), caller_);
        return unscaled(std::move(room));
    }

    /// E, for a problem with a lambda.
    Buffer<Scalar> take_rest() {
        const double bound = problem_->lambda.value_or(0) / mu_before_;
        for (Index i = 0; double& z : std::span(z_.data(), z_.size())) {
            z = std::isnan(a_.data[i++]) ? 0 : z - std::clamp(z, -bound, bound);
        }
        return unscaled(std::move(z_));
    }

private:
    /// A growing mu soon makes L + E = A, but if it grows too fast it does so short of the minimum.
    /// So it waits while the dual residual, mu |step in E| / |Y|, is large.
    void iterate(double tolerance, const RestoreOptions& options) {
        constexpr double usual_growth = 1.2;
        Stage stage(options.progress, "iterating", options.max_iterations);
        const double size = std::sqrt(pass(std::nullopt).data);
        if (size == 0) {
            return stage.finish();
        }
        const Layout& layout = spectrum_.layout();
        const std::vector<double> prices = prices_of(layout);
        const Dense<double> sigma = singular_values_of(spectrum_, caller_, 0.5);
        double spectral_norm = 0;
        for (Index f = 0; f < layout.slices(); ++f) {
            spectral_norm = std::max(spectral_norm, sigma(0, layout[f].index) / prices[f]);
        }
        mu_ = mu_before_ = 1.25 / spectral_norm;
        double growth = usual_growth;
        double residual = 1;
        for (Index done = 0;; ++done) {
            parallel_for(spectrum_.count(), factoring_work(spectrum_.shape()),
                         [&](Index f) { shrink_matrix(spectrum_[f], prices[f] / mu_, slack_); });
            if (residual <= tolerance) {
                return stage.finish();
            }
            if (done == options.max_iterations) {
                throw NotConverged(join("tubal::", caller_, ": the residual is still ", residual,
                                        " after ", done, " iterations, but must reach ",
                                        tolerance));
            }
            const AdmmSums sums = pass(growth);
            residual = std::sqrt(std::max(sums.residual, sums.change)) / size;
            const double dual = sums.change > 0 ? std::sqrt(sums.change / sums.multiplier) : 0;
            growth = dual < std::max(0.01, 3 * std::sqrt(sums.residual) / size) ? usual_growth : 1;
            stage.report_residual(done + 1, residual);
        }
    }

    /// Takes L from the spectrum, steps Z, multiplies mu by `growth`, and leaves the spectrum of
    /// the next A - E + U. The first pass has no growth, and leaves that of A.
    AdmmSums pass(std::optional<double> growth) {
        const MatrixView<double> planes = spectrum_.tubes();

        const Index parts = spectrum_.layout().parts();
        const Index step = tubes_per_tile<double>(planes.cols);

        const auto work = [&, scratch = Dense<double>(),
                           wide = Dense<double>()](Index first, Index count) mutable {
            const MatrixView<double> tile = padded_tile(scratch, parts * count, a_.cols);
            const MatrixView<const double> a =
                in_double(a_.row_range(parts * first, parts * count), wide);
            AdmmSums sums;
            if (growth) {
                problem_->transform(Direction::inverse, planes.row_range(first, count), tile);
                const MatrixView<double> z{z_.data() + (parts * first), a.rows, a.cols, 1, a_.rows};
                const AdmmStep now{problem_->lambda.value_or(0), mu_, mu_before_, *growth, scale_};
                sums = problem_->lambda ? TUBAL_AT_LEVEL(step_tile<true>(a, z, tile, now))
                                        : TUBAL_AT_LEVEL(step_tile<false>(a, z, tile, now));
            } else {
                TUBAL_AT_LEVEL(scale_known(a, scale_, tile));
                sums.data = squared_norm(tile);
            }
            problem_->transform(Direction::forward, tile, planes.row_range(first, count));
            return sums;
        };
        const AdmmSums all =
            sum_over_ranges(planes.rows, step, Work::pass(6 * planes.cols), work,
                            [](AdmmSums& sum, const AdmmSums& term) {
                                sum = {sum.data + term.data, sum.residual + term.residual,
                                       sum.change + term.change, sum.multiplier + term.multiplier};
                            });
        mu_before_ = std::exchange(mu_, mu_ * growth.value_or(1));
        return all;
    }

    Buffer<Scalar> unscaled(Buffer<double> values) const {
        const MatrixView<double> from{values.data(), values.size(), 1};
        Buffer<Scalar> result;
        if constexpr (std::same_as<Scalar, double>) {
            std::swap(result, values);
        }
        const MatrixView<Scalar> to{result.at_least(from.rows), from.rows, 1};
        copy(from, to, 1 / scale_);
        if (!all_finite(to)) {
            overflow<Scalar>(caller_);
        }
        return result;
    }

    const Restoration<Scalar>* problem_;
    std::string_view caller_;
    MatrixView<const Scalar> a_; ///< a tube in each row
    double scale_;
    double slack_ = 1; ///< shrinking need be only as accurate as the tolerance
    double mu_ = 1;
    double mu_before_ = 1; ///< that under which Z was made
    Slices<double> spectrum_;
    Buffer<double> z_;
};

template <Real Scalar>
std::pair<Buffer<Scalar>, Buffer<Scalar>> minimise(const Restoration<Scalar>& problem,
                                                   const RestoreOptions& options) {
    Admm<Scalar> admm(problem, options);
    return {admm.take_low_rank(), problem.lambda ? admm.take_rest() : Buffer<Scalar>()};
}
TUBAL_INSTANTIATE(minimise);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
