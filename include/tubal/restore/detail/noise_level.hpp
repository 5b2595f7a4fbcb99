#pragma once

// Estimates of the deviation of white noise.

#include <tubal/core/detail/ordering.hpp>
#include <tubal/kernel/factorisations/cholesky.hpp>
#include <tubal/kernel/products/gram.hpp>
#include <tubal/restore/detail/planes.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The covariance of the rows, in its upper triangle.
inline Dense<double> covariance_of(Dense<double> samples) {
    for (Index j = 0; j < samples.cols(); ++j) {
        double* const column = samples.view().column(j);
        const double mean =
            std::reduce(column, column + samples.rows()) / static_cast<double>(samples.rows());
        std::for_each(column, column + samples.rows(), [=](double& x) { x -= mean; });
    }
    return copy_of(gram_of(samples.view()).view(), 1 / static_cast<double>(samples.rows()));
}

/// From the eigenvalues of the covariance of a plane's patches. The smallest are noise alone, and
/// they are those whose mean is their median (Chen, Zhu and Heng, 2015). Flat patches, which a
/// border or clipping leaves, are passed over. A plane that is too small to tell gives 0.
inline double noise_in_patches(Input<float> plane) {
    const Index side = plane.rows * plane.cols >= 2500 ? 7 : 4;
    const Index cols = std::min(plane.cols, side * side / std::min(plane.rows, side));
    const Index rows = std::min(plane.rows, side * side / cols);
    const Index down = plane.rows - rows + 1;
    const Index corners = down * (plane.cols - cols + 1);
    const Index step = divide_up(corners, 20'000) | 1;
    Dense<double> patches(rows * cols, divide_up(corners, step));
    Index count = 0;
    for (Index corner = 0; corner < corners; corner += step) {
        double* const patch = patches.view().column(count);
        copy(plane.block(corner % down, corner / down, rows, cols),
             MatrixView<double>{patch, rows, cols});
        count += 2 * std::count(patch, patch + patches.rows(), patch[patches.rows() / 2]) <
                         patches.rows()
                     ? 1
                     : 0;
    }
    if (count < 4 * patches.rows() || 4 * count < patches.cols()) {
        return 0;
    }
    const HermitianEigen eigen(
        covariance_of(copy_of(patches.view().columns(0, count).transposed())).view());
    double sum = 0;
    double variance = 0;
    for (Index tail = 1; tail <= eigen.size(); ++tail) {
        sum += eigen.value(eigen.size() - tail);
        const double median = (eigen.value(eigen.size() - 1 - (tail / 2)) +
                               eigen.value(eigen.size() - 1 - ((tail - 1) / 2))) /
                              2;
        variance = sum / static_cast<double>(tail) <= 1.005 * median
                       ? sum / static_cast<double>(tail)
                       : variance;
    }
    return std::sqrt(std::max(variance, 0.0));
}

/// The same in the smoothest twelfth of the plane's squares, where little texture can pass for
/// noise. Clipping thins noise out, so squares that often reach an end of the range are passed
/// over.
inline double noise_in_smooth_parts(Input<float> plane) {
    constexpr Index side = 24;
    const Index down = plane.rows / side;
    const auto [darkest, brightest] =
        std::minmax_element(plane.data, plane.data + (plane.rows * plane.cols));
    const auto square = [&](Index n) {
        return plane.block(n % down * side, n / down * side, side, side);
    };
    std::vector<double> roughness(down * (plane.cols / side));
    std::vector<Index> usable;
    for (Index n = 0; n < std::ssize(roughness); ++n) {
        const MatrixView<const float> x = square(n);
        Index clipped = 0;
        for (Index j = 1; j < side; ++j) {
            for (Index i = 1; i < side; ++i) {
                roughness[n] += std::abs(x(i, j) - x(i - 1, j)) + std::abs(x(i, j) - x(i, j - 1));
                clipped += x(i, j) == *darkest || x(i, j) == *brightest ? 1 : 0;
            }
        }
        if (clipped < side / 2 && roughness[n] > 0) {
            usable.push_back(n);
        }
    }
    const Index count = std::max<Index>(8, std::ssize(usable) / 12);
    if (std::ssize(usable) < 2 * count) {
        return noise_in_patches(plane);
    }
    sort_places(usable, [&](Index a, Index b) {
        return std::pair(roughness[a], a) < std::pair(roughness[b], b);
    });
    Dense<float> strip(side, side * count);
    for (Index n = 0; n < count; ++n) {
        copy(square(usable[n]), strip.view().columns(n * side, side));
    }
    return 1.03 * noise_in_patches(strip.view()); // the smoothest are so by chance, in part
}

/// What is left of each plane after regression on the others (Roger, 1996).
inline std::vector<double> noise_across_planes(Input<float> tubes) {
    const Index step = divide_up(tubes.rows, 40'000) | 1;
    Dense<double> covariance =
        covariance_of(copy_of(tubes.transposed().columns(0, tubes.rows / step, step).transposed()));
    const double ridge = 1e-12 * (trace_of(covariance.view()) + 1e-12);
    for (Index k = 0; k < tubes.cols; ++k) {
        covariance(k, k) += ridge;
    }
    Cholesky cholesky;
    cholesky.factor(covariance.view());
    set_identity(covariance.view());
    cholesky.solve(covariance.view());
    std::vector<double> levels;
    // the regression takes up a degree of freedom for each plane
    for (Index k = 0; k < tubes.cols; ++k) {
        levels.push_back(1 /
                         std::sqrt(covariance(k, k) * (1 - (static_cast<double>(tubes.cols * step) /
                                                            static_cast<double>(tubes.rows)))));
    }
    return levels;
}

/// For each plane. Detail can only add to either estimate, so the lesser is taken. Levels near the
/// median are taken to be that.
inline std::vector<double> noise_levels(const Planes& noisy) {
    std::vector<double> levels(noisy.depth());
    parallel_for(noisy.depth(), Work::pass(64 * noisy.pixels()), [&](Index k) {
        const double whole = noise_in_patches(noisy[k]);
        const double smooth = noise_in_smooth_parts(noisy[k]);
        levels[k] = smooth < 0.92 * whole ? smooth : whole;
    });
    const Index step = divide_up(noisy.depth(), divide_up(noisy.depth(), 256));
    for (Index first = 0; noisy.depth() > 8 && noisy.pixels() > 4 * step && first < noisy.depth();
         first += step) {
        for (Index k = first; const double level : noise_across_planes(noisy.values.view().columns(
                                  first, std::min(step, noisy.depth() - first)))) {
            // A frame that stands twice explains its own noise.
            levels[k] = level > 1e-3 * levels[k] && (levels[k] == 0 || level < levels[k])
                            ? level
                            : levels[k];
            ++k;
        }
    }
    std::vector<double> sorted = levels;
    std::sort(sorted.begin(), sorted.end()); // NOLINT(*-use-ranges)
    const double median = sorted[(sorted.size() - 1) / 2];
    for (double& level : levels) {
        level = std::abs(level - median) < 0.12 * median ? median : level;
    }
    return levels;
}

} // namespace tubal::inline TUBAL_BUILD::detail
