#pragma once

// Between a stored slice, whose parts lie apart, and a user's Eigen matrix.

#include <tubal/algebra/as_tensor.hpp>
#include <tubal/kernel/vectors/magnitude.hpp>

#include <complex>

namespace tubal::inline TUBAL_BUILD::detail {

/// A real `matrix` takes the real part.
template <class T, class Scalar>
void read_slice(const MatrixView<T>& slice, Matrix<Scalar>& matrix) {
    matrix.resize(slice.rows, slice.cols);
    if constexpr (Real<Scalar>) {
        copy(slice, view_of(matrix));
    } else {
        for (Index i = 0; i < matrix.size(); ++i) {
            matrix.data()[i] = {slice.data[i], slice.is_complex() ? slice.imag[i] : 0};
        }
    }
}

/// Writes a plain Eigen matrix or array to stored slice f. Refuses another shape, values that are
/// not finite, and an imaginary part that the slice has no room for.
template <class Plain, Real Part>
void write_slice(std::string_view caller, Index f, const Plain& matrix,
                 const MatrixView<Part>& slice) {
    using Scalar = Plain::Scalar;
    if (matrix.rows() != slice.rows || matrix.cols() != slice.cols) {
        refuse(caller, "the matrix for slice ", f, " is ", matrix.rows(), " x ", matrix.cols(),
               ", but every slice must be ", slice.rows, " x ", slice.cols);
    }
    bool is_finite = true; // NOLINT(*-const-correctness): a complex matrix may clear it
    if constexpr (parts_of<Scalar> == 1) {
        copy(MatrixView<const Scalar>{matrix.data(), slice.rows, slice.cols, matrix.rowStride(),
                                      matrix.colStride()},
             slice.real_part());
        if (slice.is_complex()) {
            set_zero(slice.stored_imag());
        }
    } else {
        Dense<Part> dropped;
        const MatrixView<Part> imag =
            slice.is_complex() ? slice.stored_imag() : dropped.reshape(slice.rows, slice.cols);
        for (Index j = 0; j < slice.cols; ++j) {
            for (Index i = 0; i < slice.rows; ++i) {
                slice.column(j)[i] = static_cast<Part>(matrix(i, j).real());
                imag.column(j)[i] = static_cast<Part>(matrix(i, j).imag());
            }
        }
        if (!slice.is_complex()) {
            is_finite = all_finite(imag);
            const bool has_floats =
                std::same_as<Part, float> || std::same_as<RealOf<Scalar>, float>;
            if (const double size = largest_magnitude(imag);
                is_finite && size > (has_floats ? 1e-4 : 1e-10) * largest_magnitude(slice)) {
                refuse(caller, "the matrix for slice ", f, " has an imaginary part of ", size,
                       ", but in the spectrum of a real tensor this slice must be real");
            }
        }
    }
    if (!is_finite || !all_finite(slice)) {
        refuse(caller, "the matrix for slice ", f,
               " holds NaN, infinity or a number too large for the tensor's type, but every value "
               "must be finite");
    }
}

} // namespace tubal::inline TUBAL_BUILD::detail
