#pragma once

// Single elements of real and complex matrices.

#include <tubal/core/detail/matrix_view.hpp>

#include <complex>

namespace tubal::inline TUBAL_BUILD::detail {

using Complex = std::complex<double>;

inline Complex element(const MatrixView<const double>& matrix, Index i, Index j) {
    return {matrix(i, j),
            matrix.is_complex() ? matrix.imag_sign() * matrix.stored_imag()(i, j) : 0};
}

/// Sets one element; a real matrix keeps only the real part.
inline void set_element(const MatrixView<double>& matrix, Index i, Index j, Complex value) {
    matrix(i, j) = value.real();
    if (matrix.is_complex()) {
        matrix.stored_imag()(i, j) = matrix.imag_sign() * value.imag();
    }
}

/// Calls action.operator()<IsComplex>().
template <class Action>
auto with_field(bool is_complex, Action action) {
    return is_complex ? action.template operator()<true>() : action.template operator()<false>();
}

/// How far the imaginary parts lie after the real ones.
template <class T>
Index gap_of(const MatrixView<T>& matrix) {
    return matrix.is_complex() ? matrix.imag - matrix.data : 0;
}

/// Columns padded to a multiple of this many elements hold whole packs at every level.
template <class T>
inline constexpr Index most_lanes = 64 / bytes_of<T>;

} // namespace tubal::inline TUBAL_BUILD::detail
