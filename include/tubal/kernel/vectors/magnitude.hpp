#pragma once

// Sizes of matrices that are contiguous along one axis, safe from overflow and underflow.

#include <tubal/kernel/vectors/copy.hpp>

#include <algorithm>
#include <cmath>
#include <type_traits>
#include <utility>

namespace tubal::detail {

/// Calls action(pack) on every value, real or imaginary; zeros fill the lanes left over.
template <Real T, class Action>
[[gnu::always_inline]] inline void for_each_pack_of(MatrixView<const T> matrix, Action action) {
    matrix = matrix.row_stride == 1 ? matrix : matrix.transposed();
    if (matrix.col_stride == matrix.rows) {
        matrix.rows *= std::exchange(matrix.cols, 1); // one long column
    }
    for (const T* const part : {matrix.data, matrix.imag}) {
        for (Index j = 0; part != nullptr && j < matrix.cols; ++j) {
            const T* const column = part + (j * matrix.col_stride);
            for_each_pack<T>(matrix.rows,
                             [&](Index i, Index count) { action(load(column + i, count)); });
        }
    }
}

/// x - x is +0, with no bit set, unless x is NaN or infinite.
template <Real T>
class FiniteCheck {
public:
    void take(Pack<T> x) {
        bits_ |= __builtin_bit_cast(Bits, x - x); // NOLINT(*-redundant-expression)
    }
    bool passed() const { return !std::isnan(sum_lanes<T>(__builtin_bit_cast(Pack<T>, bits_))); }

private:
    using Bits = decltype(Pack<T>{} < 0);
    Bits bits_{};
};

template <class T>
bool all_finite(const MatrixView<T>& matrix) {
    using Scalar = std::remove_const_t<T>;
    FiniteCheck<Scalar> check;
    for_each_pack_of<Scalar>(matrix, [&](Pack<Scalar> x) { check.take(x); });
    return check.passed();
}

/// The largest magnitude of a real or an imaginary part.
template <class T>
double largest_magnitude(const MatrixView<T>& matrix) {
    using Scalar = std::remove_const_t<T>;
    Pack<Scalar> largest{};
    for_each_pack_of<Scalar>(matrix,
                             [&](Pack<Scalar> x) { largest = larger_magnitude(largest, x); });
    return largest_lane<Scalar>(largest);
}

/// The power of two that brings `magnitude` near 1. Scaling by it is exact.
inline double unit_scale(double magnitude) {
    constexpr int widest = 1000;
    return magnitude > 0 ? std::ldexp(1.0, -std::clamp(std::ilogb(magnitude), -widest, widest)) : 1;
}

/// The sum of the squares of scale * matrix, in double.
template <class T>
double squared_norm(const MatrixView<T>& matrix, double scale = 1) {
    Pack<double> sum{};
    Pack<double> other_sum{}; // two chains of additions run at once
    const auto add = [&](Pack<double> x) {
        x *= scale;
        sum = std::exchange(other_sum, sum + (x * x));
    };
    for_each_pack_of<std::remove_const_t<T>>(matrix, [&](auto x) { for_each_wide_pack(x, add); });
    return sum_lanes<double>(sum + other_sum);
}

/// sums[i] += weight * |row i|^2, for a matrix whose columns are contiguous.
inline void add_row_squares(Input<double> matrix, double weight, double* sums) {
    for_each_part(matrix, [&](const MatrixView<const double>& part) {
        for_each_pack<double>(part.rows, [&](Index i, Index count) {
            Pack<double> sum{};
            Pack<double> other_sum{};
            for (Index j = 0; j < part.cols; ++j) {
                const Pack<double> x = load(part.column(j) + i, count);
                sum = std::exchange(other_sum, sum + (x * x));
            }
            store(sums + i, load(sums + i, count) + (weight * (sum + other_sum)), count);
        });
    });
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

/// Scales each column to length 1, or to zero if no entry is larger than `negligible`.
inline void normalise_columns(const MatrixView<double>& points, double negligible = 0) {
    for (Index j = 0; j < points.cols; ++j) {
        const MatrixView<double> point = points.columns(j, 1);
        const double largest = largest_magnitude(point);
        copy(point, point, unit_scale(largest));
        copy(point, point, largest > negligible ? 1 / std::sqrt(squared_norm(point)) : 0);
    }
}

} // namespace tubal::detail
