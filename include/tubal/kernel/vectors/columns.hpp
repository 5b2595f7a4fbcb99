#pragma once

// Operations on whole columns of a matrix whose columns are contiguous, real or complex.

#include <tubal/kernel/vectors/arithmetic.hpp>
#include <tubal/kernel/vectors/elements.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

namespace tubal::inline TUBAL_BUILD::detail {

/// Column i's conjugate times column j.
Complex dot_of_columns(const MatrixView<double>& matrix, Index i, Index j);

void scale_column(const MatrixView<double>& matrix, Index j, Complex factor);

/// Turns column j so that its largest entry is real and positive, and returns the factor used.
/// Entries that differ only by rounding count as tied, and the first of them decides.
Complex fix_phase(const MatrixView<double>& vectors, Index j);

inline void set_identity(const MatrixView<double>& matrix) {
    set_zero(matrix);
    for (Index j = 0; j < std::min(matrix.rows, matrix.cols); ++j) {
        matrix(j, j) = 1;
    }
}

/// Uniform on [-1, 1).
void set_random(const MatrixView<double>& matrix, std::uint64_t seed);

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/core/random.hpp>
#include <tubal/kernel/vectors/simd.hpp>

#define TUBAL_SIMD_FILE "tubal/kernel/vectors/columns.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE Complex dot_of_columns(const MatrixView<double>& matrix, Index i, Index j) {
    return matrix.is_complex() ? TUBAL_AT_LEVEL(column_dot<true>(matrix, i, j))
                               : TUBAL_AT_LEVEL(column_dot<false>(matrix, i, j));
}

TUBAL_INLINE void scale_column(const MatrixView<double>& matrix, Index j, Complex factor) {
    matrix.is_complex() ? TUBAL_AT_LEVEL(multiply_column<true>(matrix, j, factor))
                        : TUBAL_AT_LEVEL(multiply_column<false>(matrix, j, factor));
}

TUBAL_INLINE Complex fix_phase(const MatrixView<double>& vectors, Index j) {
    const auto square = [&](Index i) { return std::norm(element(vectors, i, j)); };
    Index largest = 0;
    double to_beat = 0;
    for (Index i = 0; i < vectors.rows; ++i) {
        if (square(i) > to_beat) {
            largest = i;
            to_beat = square(i) * (1 + 1e-13);
        }
    }
    const double size = std::sqrt(square(largest));
    const Complex factor = std::conj(element(vectors, largest, j)) / size;
    if (factor != 1.0) {
        scale_column(vectors, j, factor);
        set_element(vectors, largest, j, size);
    }
    return factor;
}

TUBAL_INLINE void set_random(const MatrixView<double>& matrix, std::uint64_t seed) {
    Random random(seed);
    for_each_part(matrix, [&](const MatrixView<double>& part) {
        for (Index j = 0; j < part.cols; ++j) {
            std::generate_n(part.column(j), part.rows, [&] { return random.symmetric(); });
        }
    });
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
