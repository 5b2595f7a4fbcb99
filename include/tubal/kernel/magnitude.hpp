#pragma once

// Sizes of matrices whose columns are contiguous, safe from overflow and underflow.

#include <tubal/core/matrix_view.hpp>
#include <tubal/kernel/simd.hpp>

#include <algorithm>
#include <cmath>
#include <type_traits>

namespace tubal::detail {

template <class T>
bool all_finite(const MatrixView<T>& matrix) {
    using Scalar = std::remove_const_t<T>;
    // x - x is +0, with no bit set, unless x is NaN or infinite.
    decltype(Pack<Scalar>{} < 0) bits{};
    for_each_part(matrix, [&](MatrixView<T> part) {
        for (Index j = 0; j < part.cols; ++j) {
            for_each_pack<Scalar>(part.rows, [&](Index i, Index count) {
                const Pack<Scalar> x = load<Scalar>(part.column(j) + i, count);
                bits |= __builtin_bit_cast(decltype(bits), x - x); // NOLINT(*-redundant-expression)
            });
        }
    });
    return !std::isnan(sum_lanes<Scalar>(__builtin_bit_cast(Pack<Scalar>, bits)));
}

/// The largest magnitude of a real or an imaginary part.
template <class T>
double largest_magnitude(const MatrixView<T>& matrix) {
    double largest = 0;
    if (matrix.rows > 0 && matrix.cols > 0) {
        for_each_part(matrix.row_stride == 1 ? matrix : matrix.transposed(), [&](auto part) {
            largest = std::max<double>(largest, as_eigen(part).cwiseAbs().maxCoeff());
        });
    }
    return largest;
}

/// The power of two that brings `magnitude` near 1. Scaling by it is exact.
inline double unit_scale(double magnitude) {
    constexpr int widest = 1000;
    return magnitude > 0 ? std::ldexp(1.0, -std::clamp(std::ilogb(magnitude), -widest, widest)) : 1;
}

/// The sum of the squares of scale * matrix, in double.
template <class T>
double squared_norm(const MatrixView<T>& matrix, double scale = 1) {
    double sum = 0;
    for_each_part(matrix, [&](MatrixView<T> part) {
        for (Index j = 0; j < part.cols; ++j) {
            const Eigen::Map<const Vector<std::remove_const_t<T>>> column(part.column(j),
                                                                          part.rows);
            sum += (column.template cast<double>() * scale).squaredNorm();
        }
    });
    return sum;
}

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

} // namespace tubal::detail
