#pragma once

#include <tubal/core/detail/buffer.hpp>

#include <span>
#include <type_traits>

namespace tubal::inline TUBAL_BUILD::detail {

/// A strided matrix, real or complex. The two parts of a complex one lie apart, so that real
/// vector code serves both kinds and a real slice of a complex spectrum needs no special case.
template <class T>
struct MatrixView {
    T* data;
    Index rows;
    Index cols;
    Index row_stride = 1;
    Index col_stride = rows;
    T* imag = nullptr;       ///< null for a real matrix
    bool conjugated = false; ///< the imaginary part is minus what `imag` holds

    bool is_complex() const { return imag != nullptr; }
    bool has_unit_stride() const { return row_stride == 1 || col_stride == 1; }
    T& operator()(Index i, Index j) const { return data[(i * row_stride) + (j * col_stride)]; }
    T* column(Index j) const { return data + (j * col_stride); }

    MatrixView real_part() const { return {data, rows, cols, row_stride, col_stride}; }
    MatrixView stored_imag() const { return {imag, rows, cols, row_stride, col_stride}; }
    int imag_sign() const { return conjugated ? -1 : 1; }

    MatrixView block(Index i, Index j, Index height, Index width) const {
        const Index offset = (i * row_stride) + (j * col_stride);
        T* const moved = is_complex() ? imag + offset : nullptr;
        return {data + offset, height, width, row_stride, col_stride, moved, conjugated};
    }

    MatrixView row_range(Index first, Index count) const { return block(first, 0, count, cols); }

    /// Columns first, first + step, ...
    MatrixView columns(Index first, Index count, Index step = 1) const {
        MatrixView result = block(0, count > 0 ? first : 0, rows, count);
        result.col_stride *= step;
        return result;
    }

    MatrixView transposed() const {
        return {data, cols, rows, col_stride, row_stride, imag, conjugated};
    }

    MatrixView adjoint() const {
        return {data, cols, rows, col_stride, row_stride, imag, !conjugated};
    }

    // NOLINTNEXTLINE(*-explicit-*): as a pointer converts to a pointer to const
    operator MatrixView<const T>() const
        requires(!std::is_const_v<T>)
    {
        return {data, rows, cols, row_stride, col_stride, imag, conjugated};
    }
};

/// A read-only parameter that takes no part in deducing T.
template <class T>
using Input = std::type_identity_t<MatrixView<const T>>;

/// Calls `action` on the real part and, if there is one, on the stored imaginary part.
template <class T, class Action>
void for_each_part(const MatrixView<T>& matrix, Action action) {
    action(matrix.real_part());
    if (matrix.is_complex()) {
        action(matrix.stored_imag());
    }
}

/// A column-major Eigen matrix or map as a view, or a std::vector as one column.
template <class Dense>
auto view_of(Dense& matrix) {
    using T = std::remove_pointer_t<decltype(matrix.data())>;
    if constexpr (requires { matrix.outerStride(); }) {
        return MatrixView<T>{matrix.data(), matrix.rows(), matrix.cols(), 1, matrix.outerStride()};
    } else {
        return MatrixView<T>{matrix.data(), std::ssize(matrix), 1};
    }
}

/// The real part of a view whose columns are contiguous, as an Eigen map.
template <class T>
auto as_eigen(const MatrixView<T>& view) {
    using Plain = Matrix<std::remove_const_t<T>>;
    using Mapped = std::conditional_t<std::is_const_v<T>, const Plain, Plain>;
    return Eigen::Map<Mapped, 0, Eigen::OuterStride<>>(view.data, view.rows, view.cols,
                                                       Eigen::OuterStride<>(view.col_stride));
}

/// The owner of a column-major matrix, real or complex.
template <class T>
class Dense {
public:
    Dense() = default;

    Dense(Index rows, Index cols, bool is_complex = false, Fill fill = Fill::none)
        : values_(rows * cols * (is_complex ? 2 : 1), fill), rows_(rows), cols_(cols),
          is_complex_(is_complex) {}

    Index rows() const { return rows_; }
    Index cols() const { return cols_; }
    bool is_complex() const { return is_complex_; }
    MatrixView<T> view() { return view_at(values_.data()); }
    MatrixView<const T> view() const { return view_at(values_.data()); }

    /// Of the real part.
    T& operator()(Index i, Index j) { return values_.data()[i + (j * rows_)]; }
    const T& operator()(Index i, Index j) const { return values_.data()[i + (j * rows_)]; }

    /// The real parts and then the imaginary ones.
    std::span<T> values() {
        return {values_.data(), static_cast<std::size_t>(rows_ * cols_ * (is_complex_ ? 2 : 1))};
    }

    /// For scratch space: takes a new shape, in the same memory if that is large enough.
    MatrixView<T> reshape(Index rows, Index cols, bool is_complex = false) {
        values_.at_least(rows * cols * (is_complex ? 2 : 1));
        rows_ = rows;
        cols_ = cols;
        is_complex_ = is_complex;
        return view();
    }

private:
    template <class U>
    MatrixView<U> view_at(U* data) const {
        return {data, rows_, cols_, 1, rows_, is_complex_ ? data + (rows_ * cols_) : nullptr};
    }

    Buffer<T> values_;
    Index rows_ = 0;
    Index cols_ = 0;
    bool is_complex_ = false;
};

} // namespace tubal::inline TUBAL_BUILD::detail
