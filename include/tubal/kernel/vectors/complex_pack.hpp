#pragma once

#include <tubal/core/detail/matrix_view.hpp>
#include <tubal/kernel/vectors/simd.hpp>

#include <complex>

namespace tubal::detail {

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

/// A pack of complex numbers, or of real ones at no extra cost: one loop serves both fields.
/// In memory the imaginary parts lie `gap` elements after the real ones.
template <bool IsComplex>
struct ComplexPack {
    Pack<double> re{};
    Pack<double> im{};

    static ComplexPack load(const double* source, Index gap) {
        return {detail::load(source), IsComplex ? detail::load(source + gap) : Pack<double>{}};
    }

    static ComplexPack load(const double* source, Index gap, Index count) {
        return {detail::load(source, count),
                IsComplex ? detail::load(source + gap, count) : Pack<double>{}};
    }

    static ComplexPack broadcast(const double* source, Index gap) {
        return {detail::broadcast(*source), detail::broadcast(IsComplex ? source[gap] : 0.0)};
    }

    static ComplexPack broadcast(Complex value) {
        return {detail::broadcast(value.real()), detail::broadcast(value.imag())};
    }

    void store(double* target, Index gap, Index count = lanes<double>) const {
        detail::store(target, re, count);
        if constexpr (IsComplex) {
            detail::store(target + gap, im, count);
        }
    }

    ComplexPack conj() const { return {re, -im}; }
    ComplexPack operator-() const { return {-re, -im}; }
    ComplexPack operator+(const ComplexPack& other) const { return {re + other.re, im + other.im}; }

    ComplexPack operator*(const ComplexPack& other) const {
        if constexpr (IsComplex) {
            return {(re * other.re) - (im * other.im), (re * other.im) + (im * other.re)};
        } else {
            return {re * other.re};
        }
    }

    void add_product(const ComplexPack& a, const ComplexPack& b) {
        re += a.re * b.re;
        if constexpr (IsComplex) {
            re -= a.im * b.im;
            im += a.re * b.im;
            im += a.im * b.re;
        }
    }

    Complex sum() const { return {sum_lanes<double>(re), IsComplex ? sum_lanes<double>(im) : 0}; }
};

} // namespace tubal::detail
