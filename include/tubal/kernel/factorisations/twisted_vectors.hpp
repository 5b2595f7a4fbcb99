#pragma once

// Eigenvectors of a symmetric tridiagonal matrix in linear time each, from the twisted
// factorisations of T - lambda (Parlett and Dhillon, 1997), with an eigenvalue in each lane.
// Such a vector is off by epsilon over the gap to its neighbours, and towards them; so it is made
// orthogonal to those that are near.

#include <tubal/kernel/products/multiply.hpp>
#include <tubal/kernel/vectors/columns.hpp>

#include <algorithm>
#include <atomic>
#include <optional>
#include <span>
#include <vector>

#define TUBAL_SIMD_FILE "tubal/kernel/factorisations/twisted_vectors.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

/// Each vector against the earlier ones whose eigenvalues are within `reach` of its own.
inline void orthonormalise_twisted(const MatrixView<double>& z, std::span<const double> values,
                                   double reach) {
    constexpr Index block = 16;
    for (Index first = 0, near = 0; first < z.cols; first += block) {
        const MatrixView<double> fresh = z.columns(first, std::min(block, z.cols - first));
        while (values[near] - values[first] > reach) {
            ++near;
        }
        if (const MatrixView<double> earlier = z.columns(near, first - near); earlier.cols > 0) {
            multiply(earlier, product_of(fresh.transposed(), earlier).view().transposed(), fresh,
                     Update::subtract);
        }
        TUBAL_AT_LEVEL(orthonormalise_near(fresh, &values[first], reach));
    }
}

/// For these descending eigenvalues of a matrix of this norm; nothing if they lie too close.
inline std::optional<Dense<double>> twisted_vectors(const std::vector<double>& diagonal,
                                                    const std::vector<double>& off_diagonal,
                                                    std::span<const double> values, double norm) {
    const auto are_close = [=](double a, double b) { return a - b <= 1e-12 * norm; };
    if (std::ranges::adjacent_find(values, are_close) != values.end()) {
        return std::nullopt;
    }
    const Index n = std::ssize(diagonal);
    Dense<double> vectors(n, std::ssize(values));
    std::atomic<bool> is_sound = true;
    const auto solve = [&, room = Dense<double>()](Index first, Index count) mutable {
        if (!TUBAL_AT_LEVEL(
                TwistedSolver(diagonal.data(), off_diagonal.data(), n, room)
                    .write(&values[first], norm, vectors.view().columns(first, count)))) {
            is_sound = false;
        }
    };
    parallel_ranges(vectors.cols(), lane_count<double>(), Work::product(n, 256, 1), solve);
    if (!is_sound) {
        return std::nullopt;
    }
    orthonormalise_twisted(vectors.view(), values, 1e-2 * norm);
    return vectors;
}

} // namespace tubal::inline TUBAL_BUILD::detail
