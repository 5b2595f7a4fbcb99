#pragma once

#include <tubal/core/detail/matrix_view.hpp>
#include <tubal/kernel/vectors/simd.hpp>

#include <algorithm>
#include <array>
#include <span>
#include <type_traits>

namespace tubal::detail {

/// Up to one square of packs, from contiguous rows to contiguous columns.
template <Real T>
[[gnu::always_inline]] inline void copy_square(const T* from, Index row_stride, T* to,
                                               Index col_stride, Index rows, Index cols, T factor) {
    std::array<Pack<T>, lanes<T>> square;
    unrolled<lanes<T>>([&](Index i) {
        square[i] = i < rows ? factor * load(from + (i * row_stride), cols) : Pack<T>{};
    });
    transpose_packs<T>(square);
    unrolled<lanes<T>>([&](Index j) {
        if (j < cols) {
            store(to + (j * col_stride), square[j], rows);
        }
    });
}

template <Real T>
void copy_transposing(MatrixView<const T> from, MatrixView<T> to, T factor) {
    constexpr Index band = 64; // rows whose cache lines stay put while their columns are written
    for (Index top = 0; top < to.rows; top += band) {
        const Index bottom = std::min(top + band, to.rows);
        for (Index j = 0; j < to.cols; j += lanes<T>) {
            const Index cols = std::min(lanes<T>, to.cols - j);
            for_each_pack<T>(bottom - top, [&](Index i, Index rows) __attribute__((always_inline)) {
                copy_square(from.data + ((top + i) * from.row_stride) + j, from.row_stride,
                            to.column(j) + top + i, to.col_stride, rows, cols, factor);
            });
        }
    }
}

template <Real T>
void copy_columns(MatrixView<const T> from, MatrixView<T> to, T factor) {
    for (Index j = 0; j < to.cols; ++j) {
        const T* source = from.column(j);
        T* target = to.column(j);
        for_each_pack<T>(to.rows, [=](Index i, Index count) {
            store(target + i, factor * load(source + i, count), count);
        });
    }
}

template <class From, Real To>
[[gnu::noinline]] void copy_real(MatrixView<const From> from, MatrixView<To> to, double factor) {
    if (to.rows == 0 || to.cols == 0) {
        return;
    }
    if (to.row_stride != 1 || (to.rows == 1 && to.col_stride == 1)) {
        from = from.transposed();
        to = to.transposed();
    }
    if (from.row_stride == 1 && to.row_stride == 1 && from.col_stride == to.rows &&
        to.col_stride == to.rows) {
        to.rows *= std::exchange(to.cols, 1); // one long column
    }
    if constexpr (std::same_as<From, To>) {
        if (to.row_stride == 1 && from.row_stride == 1) {
            return copy_columns(from, to, static_cast<To>(factor));
        }
        if (to.row_stride == 1 && from.col_stride == 1) {
            return copy_transposing(from, to, static_cast<To>(factor));
        }
    }
    for (Index j = 0; j < to.cols; ++j) {
        const From* __restrict source = from.column(j);
        To* __restrict target = to.column(j);
        const auto convert = [&](Index from_step, Index to_step) {
            for (Index i = 0; i < to.rows; ++i) {
                target[i * to_step] =
                    static_cast<To>(factor * static_cast<double>(source[i * from_step]));
            }
        };
        if (from.row_stride == 1 && to.row_stride == 1) {
            convert(1, 1); // constant steps, which the compiler vectorises
        } else {
            convert(from.row_stride, to.row_stride);
        }
    }
}

/// to = factor * from, for any strides and any source type. Both are real or both are complex.
/// They may be the very same view, but must not overlap otherwise.
template <class From, Real To>
void copy(const MatrixView<From>& from, const MatrixView<To>& to, double factor = 1) {
    using Source = std::remove_const_t<From>;
    copy_real<Source, To>(from.real_part(), to.real_part(), factor);
    if (to.is_complex()) {
        copy_real<Source, To>(from.stored_imag(), to.stored_imag(),
                              factor * from.imag_sign() * to.imag_sign());
    }
}

template <Real T>
void set_zero(const MatrixView<T>& matrix) {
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

/// out = alpha * a + beta * b.
template <Real T>
void combine(const T* a, T alpha, const T* b, T beta, T* out, Index size) {
    for_each_pack<T>(size, [=](Index i, Index count) {
        store(out + i, (alpha * load(a + i, count)) + (beta * load(b + i, count)), count);
    });
}

/// sum += factor * term.
template <Real T>
void add_to(T* sum, const T* term, Index size, T factor = 1) {
    for_each_pack<T>(size, [=](Index i, Index count) {
        store(sum + i, load(sum + i, count) + (factor * load(term + i, count)), count);
    });
}

/// The same for matrices whose columns are contiguous.
template <Real T>
void add_to(const MatrixView<T>& sum, Input<T> term, std::type_identity_t<T> factor = 1) {
    for (Index j = 0; j < sum.cols; ++j) {
        add_to(sum.column(j), term.column(j), sum.rows, factor);
        if (sum.is_complex()) {
            add_to(sum.stored_imag().column(j), term.stored_imag().column(j), sum.rows, factor);
        }
    }
}

/// Multiplies row i of a real matrix, whose columns are contiguous, by factors[i].
inline void scale_rows(const MatrixView<double>& matrix, std::span<const double> factors) {
    for (Index j = 0; j < matrix.cols; ++j) {
        for_each_pack<double>(
            matrix.rows, [column = matrix.column(j), by = factors.data()](Index i, Index count) {
                store(column + i, load(column + i, count) * load(by + i, count), count);
            });
    }
}

/// Multiplies column j, which is contiguous, by factors[j].
template <Real Scalar>
void scale_columns(const MatrixView<Scalar>& matrix, std::span<const Scalar> factors) {
    for_each_part(matrix, [&](const MatrixView<Scalar>& part) {
        for (Index j = 0; j < part.cols; ++j) {
            for_each_pack<Scalar>(part.rows,
                                  [column = part.column(j), by = factors[j]](Index i, Index count) {
                                      store(column + i, load(column + i, count) * by, count);
                                  });
        }
    });
}

/// The view that shows column j of `matrix` `count` times.
template <class T>
MatrixView<T> repeated_column(const MatrixView<T>& matrix, Index j, Index count) {
    return matrix.columns(j, count, 0);
}

/// A column-major copy in double.
template <class From>
Dense<double> copy_of(const MatrixView<From>& from, double factor = 1) {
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
inline Dense<double> gathered(Input<double> from, std::span<const Index> places) {
    Dense<double> result(from.rows, std::ssize(places));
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

} // namespace tubal::detail
