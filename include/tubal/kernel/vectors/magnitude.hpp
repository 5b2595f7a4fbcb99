#pragma once

// Sizes of matrices that are contiguous along one axis, safe from overflow and underflow.

#include <tubal/kernel/vectors/arithmetic.hpp>

#include <algorithm>
#include <cmath>
#include <type_traits>
#include <utility>

namespace tubal::inline TUBAL_BUILD::detail {

template <Real T>
bool are_finite(Input<T> matrix);

template <class T>
bool all_finite(const MatrixView<T>& matrix) {
    return are_finite<std::remove_const_t<T>>(matrix);
}

template <Real T>
double largest_part(Input<T> matrix);

/// The largest magnitude of a real or an imaginary part. NaN does not count.
template <class T>
double largest_magnitude(const MatrixView<T>& matrix) {
    return largest_part<std::remove_const_t<T>>(matrix);
}

/// The power of two that brings `magnitude` near 1. Scaling by it is exact.
inline double unit_scale(double magnitude) {
    constexpr int widest = 1000;
    return magnitude > 0 ? std::ldexp(1.0, -std::clamp(std::ilogb(magnitude), -widest, widest)) : 1;
}

template <Real T>
double sum_of_squares(Input<T> matrix, double scale);

/// The sum of the squares of scale * matrix, in double.
template <class T>
double squared_norm(const MatrixView<T>& matrix, double scale = 1) {
    return sum_of_squares<std::remove_const_t<T>>(matrix, scale);
}

/// sums[i] += weight * |row i|^2, for a matrix whose columns are contiguous.
void add_row_squares(Input<double> matrix, double weight, double* sums);

/// Whether a sum of squares lost nothing to overflow or underflow, with room for 32 more digits.
inline bool is_safe_square(double square) { return square > 1e-200 && square < 1e200; }

template <class T>
double frobenius_norm(const MatrixView<T>& matrix) {
    if (const double square = squared_norm(matrix); is_safe_square(square)) {
        return std::sqrt(square);
    }
    const double scale = unit_scale(largest_magnitude(matrix));
    return std::sqrt(squared_norm(matrix, scale)) / scale;
}

/// Scales each column to length 1, or to zero if no entry is larger than `negligible`.
void normalise_columns(const MatrixView<double>& points, double negligible = 0);

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/vectors/simd.hpp>

#define TUBAL_SIMD_FILE "tubal/kernel/vectors/magnitude.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

template <Real T>
[[gnu::noinline]] bool are_finite(Input<T> matrix) {
    return TUBAL_AT_LEVEL(are_finite<T>(matrix));
}
TUBAL_INSTANTIATE(are_finite);

template <Real T>
[[gnu::noinline]] double largest_part(Input<T> matrix) {
    return TUBAL_AT_LEVEL(largest_part<T>(matrix));
}
TUBAL_INSTANTIATE(largest_part);

template <Real T>
[[gnu::noinline]] double sum_of_squares(Input<T> matrix, double scale) {
    return TUBAL_AT_LEVEL(sum_of_squares<T>(matrix, scale));
}
TUBAL_INSTANTIATE(sum_of_squares);

TUBAL_INLINE void add_row_squares(Input<double> matrix, double weight, double* sums) {
    for_each_part(matrix, [&](const MatrixView<const double>& part) {
        TUBAL_AT_LEVEL(add_row_squares(part, weight, sums));
    });
}

TUBAL_INLINE void normalise_columns(const MatrixView<double>& points, double negligible) {
    for (Index j = 0; j < points.cols; ++j) {
        const MatrixView<double> point = points.columns(j, 1);
        const double largest = largest_magnitude(point);
        copy(point, point, unit_scale(largest));
        copy(point, point, largest > negligible ? 1 / std::sqrt(squared_norm(point)) : 0);
    }
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
