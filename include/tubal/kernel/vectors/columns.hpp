#pragma once

// Operations on whole columns of a matrix whose columns are contiguous, real or complex.

#include <tubal/core/detail/random.hpp>
#include <tubal/kernel/vectors/complex_pack.hpp>
#include <tubal/kernel/vectors/copy.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

namespace tubal::detail {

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

/// Column i's conjugate times column j.
template <bool IsComplex>
Complex column_dot(const MatrixView<double>& a, Index i, Index j) {
    using Packed = ComplexPack<IsComplex>;
    const Index gap = gap_of(a);
    Packed sum;
    Packed other_sum; // two chains of additions run at once
    for_each_pack<double>(a.rows, [&, x = a.column(i), y = a.column(j)](Index k, Index count) {
        sum.add_product(Packed::load(x + k, gap, count).conj(), Packed::load(y + k, gap, count));
        std::swap(sum, other_sum);
    });
    return (sum + other_sum).sum();
}

/// Column `target` += factor * column `source`.
template <bool IsComplex>
void add_column(const MatrixView<double>& a, Index target, Index source, Complex factor) {
    using Packed = ComplexPack<IsComplex>;
    for_each_pack<double>(a.rows, [to = a.column(target), from = a.column(source), gap = gap_of(a),
                                   times = Packed::broadcast(factor)](Index k, Index count) {
        Packed x = Packed::load(to + k, gap, count);
        x.add_product(times, Packed::load(from + k, gap, count));
        x.store(to + k, gap, count);
    });
}

inline void scale_column(const MatrixView<double>& matrix, Index j, Complex factor) {
    with_field(matrix.is_complex(), [&]<bool IsComplex> {
        using Packed = ComplexPack<IsComplex>;
        for_each_pack<double>(
            matrix.rows, [column = matrix.column(j), gap = gap_of(matrix),
                          times = Packed::broadcast(factor)](Index i, Index count) {
                (times * Packed::load(column + i, gap, count)).store(column + i, gap, count);
            });
    });
}

/// Turns column j so that its largest entry is real and positive, and returns the factor used.
/// Entries that differ only by rounding count as tied, and the first of them decides.
inline Complex fix_phase(const MatrixView<double>& vectors, Index j) {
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

inline void set_identity(const MatrixView<double>& matrix) {
    set_zero(matrix);
    for (Index j = 0; j < std::min(matrix.rows, matrix.cols); ++j) {
        matrix(j, j) = 1;
    }
}

/// Uniform on [-1, 1).
inline void set_random(const MatrixView<double>& matrix, std::uint64_t seed) {
    Random random(seed);
    for_each_part(matrix, [&](const MatrixView<double>& part) {
        for (Index j = 0; j < part.cols; ++j) {
            std::generate_n(part.column(j), part.rows, [&] { return random.symmetric(); });
        }
    });
}

} // namespace tubal::detail
