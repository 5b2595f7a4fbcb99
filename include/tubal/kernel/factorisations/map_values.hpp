#pragma once

// Changes the singular values of a matrix in place, as x W diag(f(sigma) / sigma) W^H for its tall
// side x. Only the vectors W that survive are computed.

#include <tubal/kernel/factorisations/matrix_svd.hpp>
#include <tubal/kernel/factorisations/singular_values.hpp>

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// x = x W diag(gains) W^H.
inline void rescale_along(const MatrixView<double>& x, Input<double> w,
                          std::span<const double> gains) {
    if (w.cols == 0) {
        return set_zero(x);
    }
    Dense<double> back = copy_of(w);
    scale_columns(back.view(), gains);
    const auto rebuild = [&, scratch = Dense<double>()](Index first, Index count) mutable {
        const MatrixView<double> rows = x.row_range(first, count);
        const MatrixView<double> along = scratch.reshape(count, w.cols, x.is_complex());
        multiply(rows, w, along);
        multiply(along, back.view().adjoint(), rows);
    };
    parallel_ranges(x.rows, 256, Work::product(x.cols, w.cols + 8, 2), rebuild);
}

/// Takes `threshold` off every singular value, down to zero.
inline void shrink_matrix(const MatrixView<double>& a, double threshold, double slack = 1) {
    const RightFactor factor(tall_side(a), {threshold, true, slack});
    std::vector<double> gains = factor.sigma();
    for (double& gain : gains) {
        if (std::isinf(gain)) {
            overflow<double>("shrink");
        }
        gain = 1 - (threshold / gain);
    }
    rescale_along(tall_side(a), factor.vectors(), gains);
}

/// Singular value i becomes map(sigma, i). Where that is not finite, refuse(sigma) throws.
///
/// Rounding is magnified by the greatest gain. So a map that lifts small values toward the largest,
/// as 1 / sigma does, goes through the whole SVD.
template <class Map, class Refuse>
void map_matrix_values(const MatrixView<double>& a, const Map& map, const Refuse& refuse) {
    const Index count = std::min(a.rows, a.cols);
    const auto is_wanted = [&](Index i, double least, double most) {
        // The interval of a tiny value spans many powers of two, and the map may pass only some.
        for (int halvings = 0; halvings < 30 && std::ldexp(most, -halvings) > least; ++halvings) {
            if (map(std::ldexp(most, -halvings), i) != 0) {
                return true;
            }
        }
        return map(least, i) != 0;
    };
    const RightFactor factor(tall_side(a), {.wants_vectors = true, .is_wanted = is_wanted});
    std::vector<double> gains = factor.sigma();
    double largest = 0;
    double most_gain = 0;
    bool is_safe = true;
    for (Index i = 0; i < std::ssize(gains); ++i) {
        if (std::isinf(gains[i])) {
            overflow<double>("map_singular_values");
        }
        const double value = map(gains[i], i);
        gains[i] = value / gains[i];
        largest = std::max(largest, std::abs(value));
        most_gain = std::max(most_gain, std::abs(gains[i]));
        is_safe = is_safe && (value == 0 || std::isnormal(gains[i]));
    }
    for (Index i = std::ssize(gains); i < factor.wanted(); ++i) { // those that are zero
        is_safe = is_safe && map(0, i) == 0;
    }
    if (is_safe && (gains.empty() || most_gain * factor.sigma()[0] <= 8 * largest)) {
        return rescale_along(tall_side(a), factor.vectors(), gains);
    }
    Dense<double> u(a.rows, count, a.is_complex());
    Dense<double> v(a.cols, count, a.is_complex());
    std::vector<double> values = MatrixSvd().operator()<double>(a, u.view(), v.view()).sigma;
    for (Index i = 0; i < count; ++i) {
        const double sigma = std::exchange(values[i], map(values[i], i));
        if (!std::isfinite(values[i])) {
            refuse(sigma);
        }
    }
    scale_columns<double>(v.view(), values);
    multiply<double>(u.view(), v.view().adjoint(), a);
}

} // namespace tubal::inline TUBAL_BUILD::detail
