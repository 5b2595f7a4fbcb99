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

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

namespace tubal {

struct RestoreOptions {
    /// Stop once A - L - E and the last step are this small beside A. By default 1e-8, or 1e-7 in
    /// float.
    std::optional<double> tolerance = std::nullopt;
    /// Past this many, NotConverged is thrown.
    Index max_iterations = 5000;
    /// Gets the iterations so far and their residual.
    ProgressCallback progress = nullptr;
};

namespace detail {

template <class Packed>
Packed or_zero(Packed x) {
    return x == x ? x : Packed{}; // NOLINT(*-redundant-expression): false for NaN
}

/// The mean over the full spectrum of w_f = 1 / |row f of M|^2.
inline double mean_weight(const Layout& layout) {
    double mean = 0;
    for (const Frequency& frequency : layout.frequencies()) {
        mean += frequency.energy_weight() / static_cast<double>(layout.depth());
    }
    return mean;
}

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

/// `split(z, a, mu)` gives U from Z, on packs. A NaN in A counts as zero. The work is in double, on
/// A scaled to near 1.
template <Real Scalar, OrthogonalTransform Transform, class Split>
class Admm {
public:
    Admm(const Tensor<Scalar, Transform>& a, Split split, const RestoreOptions& options,
         std::string_view caller)
        : a_(&a), split_(split), caller_(caller), scale_(unit_scale(largest_known(a))),
          spectrum_(Layout(a.transform(), a.depth()), a.rows(), a.cols(), Fill::zeros),
          z_(a.size(), Fill::zeros) {
        const double tolerance =
            options.tolerance.value_or(std::same_as<Scalar, float> ? 1e-7 : 1e-8);
        if (std::isnan(tolerance) || tolerance < 1e-13 || tolerance >= 1) {
            refuse(caller, "the tolerance is ", tolerance,
                   ", but must be at least 1e-13 and below 1");
        }
        require_range(caller, "max_iterations", options.max_iterations, 1, 1'000'000'000);
        slack_ = std::max(1.0, 3e11 * tolerance);
        iterate(tolerance, options);
    }

    /// L. Either result can be taken once.
    Tensor<Scalar, Transform> take_low_rank() {
        transform_back(spectrum_, a_->transform(), spectrum_.values().data(), caller_);
        return unscaled(std::move(spectrum_.values()));
    }

    /// E, for a `split` that does not look at A.
    Tensor<Scalar, Transform> take_rest() {
        map_elements(
            z_.size(), z_.data(), [&](Pack<double> z) { return z - split_(z, z, mu_before_); },
            z_.data());
        return unscaled(std::move(z_));
    }

private:
    /// Sums of squares over one pass.
    struct Sums {
        double data = 0;
        double residual = 0;   ///< of A - L - E
        double change = 0;     ///< of the step in E
        double multiplier = 0; ///< of U
    };

    static double largest_known(const Tensor<Scalar, Transform>& a) {
        Pack<Scalar> largest{};
        for_each_pack<Scalar>(a.size(), [&](Index i, Index count) {
            largest = larger_magnitude(largest, or_zero(load(a.data() + i, count)));
        });
        return largest_lane<Scalar>(largest);
    }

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
        const Matrix<double> sigma = singular_values_of(spectrum_, caller_, 0.5);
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
            const Sums sums = pass(growth);
            residual = std::sqrt(std::max(sums.residual, sums.change)) / size;
            const double dual = sums.change > 0 ? std::sqrt(sums.change / sums.multiplier) : 0;
            growth = dual < std::max(0.01, 3 * std::sqrt(sums.residual) / size) ? usual_growth : 1;
            stage.report_residual(done + 1, residual);
        }
    }

    /// Takes L from the spectrum, steps Z, multiplies mu by `growth`, and leaves the spectrum of
    /// the next A - E + U. The first pass has no growth, and leaves that of A.
    Sums pass(std::optional<double> growth) {
        const MatrixView<double> planes = spectrum_.tubes();
        const MatrixView<const Scalar> data{a_->data(), planes.rows, planes.cols};
        const Index step = tubes_per_tile<double>(planes.cols);

        const auto work = [&, scratch = Dense<double>(),
                           wide = Dense<double>()](Index first, Index count) mutable {
            const MatrixView<double> tile = padded_tile(scratch, count, planes.cols);
            const MatrixView<const double> a = in_double(data.row_range(first, count), wide);
            Sums sums;
            if (growth) {
                transform_tile(a_->transform(), Direction::inverse, planes.row_range(first, count),
                               tile);
                sums = step_tile(a, {z_.data() + first, count, planes.cols, 1, planes.rows}, tile,
                                 *growth);
            } else {
                as_eigen(tile) =
                    as_eigen(a).unaryExpr([&](double x) { return or_zero(x) * scale_; });
                sums.data = squared_norm(tile);
            }
            transform_tile(a_->transform(), Direction::forward, tile,
                           planes.row_range(first, count));
            return sums;
        };
        const Sums all = sum_over_ranges(
            planes.rows, step, Work::pass(6 * planes.cols), work, [](Sums& sum, const Sums& term) {
                sum = {sum.data + term.data, sum.residual + term.residual, sum.change + term.change,
                       sum.multiplier + term.multiplier};
            });
        mu_before_ = std::exchange(mu_, mu_ * growth.value_or(1));
        return all;
    }

    Sums step_tile(Input<double> a, const MatrixView<double>& z, const MatrixView<double>& tile,
                   double growth) const {
        std::array<Pack<double>, 3> sums{};
        for (Index k = 0; k < tile.cols; ++k) {
            for_each_pack<double>(
                tile.rows, [&, split = split_, mu = mu_, mu_before = mu_before_, scale = scale_,
                            from = a.column(k), state = z.column(k), to = tile.column(k)](
                               Index i, Index count) __attribute__((always_inline)) {
                    const Pack<double> raw = load(from + i, count);
                    const Pack<double> value = or_zero(raw) * scale;
                    const Pack<double> z_before = load(state + i, count);
                    const Pack<double> split_before = split(z_before, raw, mu_before);
                    const Pack<double> u_before = split_before * (mu_before / mu);
                    const Pack<double> z_now = value - load(to + i, count) + u_before;
                    const Pack<double> u = split(z_now, raw, mu);
                    const Pack<double> e = z_now - u;
                    const Pack<double> change = e - (z_before - split_before);
                    sums[0] += (u - u_before) * (u - u_before);
                    sums[1] += change * change;
                    sums[2] += u * u;
                    store(state + i, z_now, count);
                    store(to + i, value - e + (u * (1 / growth)), count);
                });
        }
        return {0, sum_lanes<double>(sums[0]), sum_lanes<double>(sums[1]),
                sum_lanes<double>(sums[2])};
    }

    Tensor<Scalar, Transform> unscaled(Buffer<double> values) const {
        const MatrixView<double> from{values.data(), a_->size(), 1};
        Buffer<Scalar> result;
        if constexpr (std::same_as<Scalar, double>) {
            std::swap(result, values);
        }
        const MatrixView<Scalar> to{result.at_least(from.rows), from.rows, 1};
        copy(from, to, 1 / scale_);
        if (!all_finite(to)) {
            overflow<Scalar>(caller_);
        }
        return {a_->shape(), std::move(result), a_->transform()};
    }

    const Tensor<Scalar, Transform>* a_;
    Split split_;
    std::string_view caller_;
    double scale_;
    double slack_ = 1; ///< shrinking need be only as accurate as the tolerance
    double mu_ = 1;
    double mu_before_ = 1; ///< that under which Z was made
    Slices<double> spectrum_;
    Buffer<double> z_;
};

} // namespace detail
} // namespace tubal
