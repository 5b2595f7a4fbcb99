#pragma once

// The light of a frame: a smooth gain on a still picture, and an offset.

#include <tubal/kernel/factorisations/cholesky.hpp>
#include <tubal/kernel/products/gram.hpp>
#include <tubal/kernel/vectors/arithmetic.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// Of those that are not NaN, which it reorders; NaN if all are.
inline double median_of(std::vector<double>& values) {
    std::erase_if(values, [](double x) { return std::isnan(x); });
    if (values.empty()) {
        return NAN;
    }
    const auto middle = values.begin() + (std::ssize(values) / 2);
    std::nth_element(values.begin(), middle, values.end()); // NOLINT(*-use-ranges)
    return values.size() % 2 == 1 ? *middle
                                  : (*middle + *std::max_element(values.begin(), middle)) / 2;
}

inline std::vector<double> row_medians(Input<double> x) {
    std::vector<double> medians(x.rows);
    parallel_for(x.rows, Work::pass(16 * x.cols),
                 [&, row = std::vector<double>()](Index i) mutable {
                     row.resize(x.cols);
                     for (Index j = 0; j < x.cols; ++j) {
                         row[j] = x(i, j);
                     }
                     medians[i] = median_of(row);
                 });
    return medians;
}

/// The gain is 1 plus a sum of products of Chebyshev polynomials, down and across.
class Lighting {
public:
    /// The terms of the gain, and then the offset. Empty if the light is that of the still picture.
    using Light = std::vector<double>;

    Lighting(Index height, Index width) : down_(polynomials(height)), across_(polynomials(width)) {}

    /// Least squares that gives ever less weight to pixels that fit badly, so that what moves plays
    /// no part. A light that explains little of the difference is taken for none.
    Light fit(const std::vector<double>& still, const double* frame) const {
        const Index terms = (down_.cols() * across_.cols()) + 1;
        const Index step = divide_up(std::ssize(still), 3000) | 1;
        Dense<double> design(terms, divide_up(std::ssize(still), step));
        std::vector<double> changes;
        for (Index p = 0; p < std::ssize(still); p += step) {
            if (!std::isnan(frame[p] - still[p])) {
                for (Index n = 0; n < terms; ++n) {
                    design(n, std::ssize(changes)) =
                        n + 1 < terms ? still[p] * down_(p % down_.rows(), n % down_.cols()) *
                                            across_(p / down_.rows(), n / down_.cols())
                                      : 1;
                }
                changes.push_back(frame[p] - still[p]);
            }
        }
        if (std::ssize(changes) < 2 * terms) {
            return {};
        }
        const MatrixView<const double> x = design.view().columns(0, std::ssize(changes));
        std::vector<double> residuals = changes;
        const double before = size_at(residuals, 0.7);
        Light light(terms);
        for (int round = 0; round < 10 && before > 1e-12; ++round) {
            const double scale = std::max(size_at(residuals, round < 4 ? 0.7 : 0.5), 1e-3 * before);
            Dense<double> weighted = copy_of(x);
            std::vector<double> weights = residuals;
            for (double& weight : weights) {
                weight = std::pow(1 + (weight * weight / (9 * scale * scale)), -2);
            }
            scale_columns<double>(weighted.view(), weights);
            Dense<double> gram = product_of(weighted.view(), x.transposed());
            const double ridge = 1e-7 * trace_of(gram.view());
            for (Index n = 0; n < terms; ++n) {
                gram(n, n) += ridge;
            }
            multiply(weighted.view(), view_of(changes), view_of(light));
            Cholesky cholesky;
            cholesky.factor(gram.view());
            cholesky.solve(view_of(light));
            residuals = changes;
            multiply(x.transposed(), view_of(light), view_of(residuals), Update::subtract);
        }
        return size_at(residuals, 0.7) < 0.8 * before ? light : Light();
    }

    void apply(const Light& light, double* picture) const {
        const Dense<double> gains = gains_of(light);
        for (Index p = 0; p < gains.rows() * gains.cols(); ++p) {
            picture[p] = (picture[p] * (1 + gains.view().data[p])) + light.back();
        }
    }

    /// Where the light is nearly out, it leaves NaN.
    void undo(const Light& light, double* frame) const {
        const Dense<double> gains = gains_of(light);
        for (Index p = 0; p < gains.rows() * gains.cols(); ++p) {
            const double gain = 1 + gains.view().data[p];
            frame[p] = gain > 0.05 ? (frame[p] - light.back()) / gain : NAN;
        }
    }

private:
    /// A column for each degree, of which a small picture has fewer.
    static Dense<double> polynomials(Index size) {
        Dense<double> values(size, std::clamp<Index>(size / 10, 1, 5));
        for (Index n = 0; n < values.cols(); ++n) {
            for (Index i = 0; i < size; ++i) {
                values(i, n) = std::cos(
                    static_cast<double>(n) *
                    std::acos((static_cast<double>((2 * i) + 1) / static_cast<double>(size)) - 1));
            }
        }
        return values;
    }

    /// The size that this share of the values do not exceed.
    static double size_at(std::vector<double> values, double share) {
        for (double& value : values) {
            value = std::abs(value);
        }
        const auto place =
            values.begin() + static_cast<Index>(share * static_cast<double>(values.size()));
        std::nth_element(values.begin(), place, values.end()); // NOLINT(*-use-ranges)
        return *place;
    }

    /// Less 1. Empty for no light.
    Dense<double> gains_of(const Light& light) const {
        if (light.empty()) {
            return {};
        }
        return product_of(
            product_of(down_.view(), {light.data(), down_.cols(), across_.cols()}).view(),
            across_.view().transposed());
    }

    Dense<double> down_;
    Dense<double> across_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
