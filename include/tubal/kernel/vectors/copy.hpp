#pragma once

#include <tubal/core/detail/matrix_view.hpp>

#include <algorithm>
#include <cstdint>
#include <span>
#include <type_traits>

namespace tubal::inline TUBAL_BUILD::detail {

/// to = factor * from for real matrices, element by element.
template <class From, Real To>
void copy_elements(MatrixView<const From> from, MatrixView<To> to, double factor) {
    for (Index j = 0; j < to.cols; ++j) {
        for (Index i = 0; i < to.rows; ++i) {
            to(i, j) = static_cast<To>(factor * static_cast<double>(from(i, j)));
        }
    }
}

/// The types that images usually come in.
template <class T>
concept UsualElement = Real<T> || std::same_as<T, std::uint8_t> || std::same_as<T, std::uint16_t> ||
                       std::same_as<T, std::int16_t> || std::same_as<T, std::int32_t>;

/// The same on vectors, wherever the strides allow, and for complex matrices too.
template <UsualElement From, Real To>
void copy_parts(const MatrixView<const From>& from, const MatrixView<To>& to, double factor);

/// Matrices of one shape, at even distances in the source and in the target.
struct PlaneSteps {
    Index count = 1;
    Index from_stride = 0;
    Index to_stride = 0;
};

/// From contiguous rows to contiguous columns, for many small matrices in one call.
template <Real T>
void transpose_planes(Input<T> from, const MatrixView<T>& to, const PlaneSteps& planes);

/// to = factor * from, for any strides and any source type. Both are real or both are complex.
/// They may be the very same view, but must not overlap otherwise.
template <class From, Real To>
void copy(const MatrixView<From>& from, const MatrixView<To>& to, double factor = 1) {
    using Source = std::remove_const_t<From>;
    if constexpr (UsualElement<Source>) {
        copy_parts<Source, To>(from, to, factor);
    } else {
        copy_elements<Source, To>(from, to, factor);
    }
}

template <Real T>
[[gnu::noinline]] void set_zero(const MatrixView<T>& matrix) {
    for_each_part(matrix, [](MatrixView<T> part) {
        part = part.row_stride == 1 ? part : part.transposed();
        for (Index j = 0; j < part.cols; ++j) {
            std::fill_n(part.column(j), part.rows, T{0});
        }
    });
}

/// Sets the lower triangle of a square matrix to the adjoint of the upper one.
template <Real T>
void mirror_upper(const MatrixView<T>& matrix) {
    const Index top = matrix.rows / 2;
    const Index rest = matrix.rows - top;
    if (top > 0) {
        copy(matrix.block(0, top, top, rest).adjoint(), matrix.block(top, 0, rest, top));
        mirror_upper(matrix.block(0, 0, top, top));
        mirror_upper(matrix.block(top, top, rest, rest));
    }
}

/// The view that shows column j of `matrix` `count` times.
template <class T>
MatrixView<T> repeated_column(const MatrixView<T>& matrix, Index j, Index count) {
    return matrix.columns(j, count, 0);
}

/// A column-major copy in double.
template <class From>
[[gnu::noinline]] Dense<double> copy_of(const MatrixView<From>& from, double factor = 1) {
    Dense<double> result(from.rows, from.cols, from.is_complex());
    copy(from, result.view(), factor);
    return result;
}

/// The matrix itself if it is of double, and else a copy in `room`.
template <class T>
auto in_double(const MatrixView<T>& matrix, Dense<double>& room) {
    if constexpr (std::same_as<std::remove_const_t<T>, double>) {
        return matrix;
    } else {
        copy(matrix, room.reshape(matrix.rows, matrix.cols, matrix.is_complex()));
        return room.view();
    }
}

/// Calls write(view) to set `matrix` from a view of double: its own memory, or else `room`.
template <Real T, class Write>
void write_in_double(const MatrixView<T>& matrix, Dense<double>& room, Write write) {
    if constexpr (std::same_as<T, double>) {
        write(matrix);
    } else {
        write(room.reshape(matrix.rows, matrix.cols, matrix.is_complex()));
        copy(room.view(), matrix);
    }
}

/// These columns of a real matrix.
template <Real T = double>
Dense<T> gathered(Input<T> from, std::span<const Index> places) {
    Dense<T> result(from.rows, std::ssize(places));
    for (Index j = 0; j < result.cols(); ++j) {
        copy(from.columns(places[j], 1), result.view().columns(j, 1));
    }
    return result;
}

/// Two matrices side by side.
inline Dense<double> joined(Input<double> left, Input<double> right) {
    Dense<double> result(right.rows, left.cols + right.cols, right.is_complex());
    copy(left, result.view().columns(0, left.cols));
    copy(right, result.view().columns(left.cols, right.cols));
    return result;
}

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/vectors/simd.hpp>

#define TUBAL_SIMD_FILE "tubal/kernel/vectors/copy.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

template <UsualElement From, Real To>
[[gnu::always_inline]] inline void copy_real(MatrixView<const From> from, MatrixView<To> to,
                                             double factor) {
    if (to.rows == 0 || to.cols == 0) {
        return;
    }
    if (to.row_stride != 1 || (to.rows == 1 && to.col_stride == 1)) {
        from = from.transposed();
        to = to.transposed();
    }
    if (from.row_stride == 1 && to.row_stride == 1) {
        if (from.col_stride == to.rows && to.col_stride == to.rows) {
            to.rows *= std::exchange(to.cols, 1); // one long column
        }
        return TUBAL_AT_LEVEL(copy_columns(from, to, factor));
    }
    if constexpr (std::same_as<From, To>) {
        if (to.row_stride == 1 && from.col_stride == 1) {
            return TUBAL_AT_LEVEL(copy_transposing(from, to, static_cast<To>(factor)));
        }
    }
    copy_elements(from, to, factor);
}

template <Real T>
void transpose_planes(Input<T> from, const MatrixView<T>& to, const PlaneSteps& planes) {
    TUBAL_AT_LEVEL(copy_transposing<T>(from, to, 1, planes));
}
TUBAL_INSTANTIATE(transpose_planes);

template <UsualElement From, Real To>
[[gnu::noinline]] void copy_parts(const MatrixView<const From>& from, const MatrixView<To>& to,
                                  double factor) {
    copy_real(from.real_part(), to.real_part(), factor);
    if (to.is_complex()) {
        copy_real(from.stored_imag(), to.stored_imag(), factor * from.imag_sign() * to.imag_sign());
    }
}
TUBAL_INSTANTIATE_FOR(copy_parts, float, float);
TUBAL_INSTANTIATE_FOR(copy_parts, float, double);
TUBAL_INSTANTIATE_FOR(copy_parts, double, float);
TUBAL_INSTANTIATE_FOR(copy_parts, double, double);
TUBAL_INSTANTIATE_FOR(copy_parts, std::uint8_t, float);
TUBAL_INSTANTIATE_FOR(copy_parts, std::uint8_t, double);
TUBAL_INSTANTIATE_FOR(copy_parts, std::uint16_t, float);
TUBAL_INSTANTIATE_FOR(copy_parts, std::uint16_t, double);
TUBAL_INSTANTIATE_FOR(copy_parts, std::int16_t, float);
TUBAL_INSTANTIATE_FOR(copy_parts, std::int16_t, double);
TUBAL_INSTANTIATE_FOR(copy_parts, std::int32_t, float);
TUBAL_INSTANTIATE_FOR(copy_parts, std::int32_t, double);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
