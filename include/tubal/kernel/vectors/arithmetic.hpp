#pragma once

// Sums and scalings of arrays, and of matrices whose columns are contiguous.

#include <tubal/kernel/vectors/copy.hpp>

#include <span>
#include <type_traits>

namespace tubal::inline TUBAL_BUILD::detail {

/// out = alpha * a + beta * b.
template <Real T>
void combine(const T* a, T alpha, const T* b, T beta, T* out, Index size);

/// sum += factor * term.
template <Real T>
void add_multiple(T* sum, const T* term, Index size, T factor = 1);

/// The same for matrices.
template <Real T>
void add_to(const MatrixView<T>& sum, Input<T> term, std::type_identity_t<T> factor = 1);

/// out = (a - b) * factor, which keeps the digits of a small difference.
void scaled_difference(const double* a, const double* b, double factor, double* out, Index size);

/// Multiplies row i of a real matrix by factors[i].
void scale_rows(const MatrixView<double>& matrix, std::span<const double> factors);

/// Multiplies column j by factors[j].
template <Real T>
void scale_columns(const MatrixView<T>& matrix, std::span<const T> factors);

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/vectors/simd.hpp>

#define TUBAL_SIMD_FILE "tubal/kernel/vectors/arithmetic.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

template <Real T>
[[gnu::noinline]] void combine(const T* a, T alpha, const T* b, T beta, T* out, Index size) {
    TUBAL_AT_LEVEL(combine(a, alpha, b, beta, out, size));
}
TUBAL_INSTANTIATE(combine);

template <Real T>
[[gnu::noinline]] void add_multiple(T* sum, const T* term, Index size, T factor) {
    TUBAL_AT_LEVEL(add_multiple(sum, term, size, factor));
}
TUBAL_INSTANTIATE(add_multiple);

template <Real T>
[[gnu::noinline]] void add_to(const MatrixView<T>& sum, Input<T> term,
                              std::type_identity_t<T> factor) {
    TUBAL_AT_LEVEL(add_to(sum, term, factor));
}
TUBAL_INSTANTIATE(add_to);

TUBAL_INLINE void scaled_difference(const double* a, const double* b, double factor, double* out,
                                    Index size) {
    TUBAL_AT_LEVEL(scaled_difference(a, b, factor, out, size));
}

TUBAL_INLINE void scale_rows(const MatrixView<double>& matrix, std::span<const double> factors) {
    TUBAL_AT_LEVEL(scale_rows(matrix, factors));
}

template <Real T>
void scale_columns(const MatrixView<T>& matrix, std::span<const T> factors) {
    for_each_part(matrix, [&](const MatrixView<T>& part) {
        TUBAL_AT_LEVEL(scale_columns(part, factors.data()));
    });
}
TUBAL_INSTANTIATE(scale_columns);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
