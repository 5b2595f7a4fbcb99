#pragma once

#include <tubal/algebra/operand.hpp>

#include <cmath>
#include <utility>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

/// Turns each slice into its eigenvectors, and returns the eigenvalues.
template <Real Scalar>
Slices<Scalar> diagonalise_slices(Slices<Scalar>& vectors, std::string_view caller);

} // namespace detail

/// The result of symmetric_eigen(): A = Q * D * Q^T with Q^T * Q = I. In the spectrum, each slice
/// of D is real and diagonal, with descending eigenvalues, and the largest entry of each
/// eigenvector is real and positive.
template <Operand A>
struct SymmetricEigen {
    A vectors; ///< Q, n x n x depth
    A values;  ///< D, n x n x depth
};

/// The eigendecomposition of an n x n x depth operand: `auto [q, d] = symmetric_eigen(a)`. Throws
/// std::invalid_argument for another shape, for NaN or infinity, and if A differs from its
/// transpose by more than rounding; and std::overflow_error.
template <Operand A>
SymmetricEigen<ResultOf<A>> symmetric_eigen(const A& a) {
    using namespace detail;
    using Scalar = detail::PartOf<A>;
    constexpr std::string_view caller = "symmetric_eigen";
    require_square(caller, a.shape());
    Slices<Scalar> vectors = to_slices(a, caller);
    Slices<Scalar> values = diagonalise_slices(vectors, caller);
    return {same_kind_as(a, std::move(vectors), caller),
            same_kind_as(a, std::move(values), caller)};
}

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

#include <tubal/algebra/detail/hermitian_slices.hpp>
#include <tubal/kernel/factorisations/hermitian_eigen.hpp>
#include <tubal/kernel/vectors/columns.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

template <Real Scalar>
Slices<Scalar> diagonalise_slices(Slices<Scalar>& vectors, std::string_view caller) {
    Slices<Scalar> values(vectors.layout(), vectors.rows(), vectors.rows(), Fill::zeros);
    rewrite_slices(vectors, [&, test = SymmetryTest(vectors, caller)](
                                Index f, const MatrixView<double>& slice) mutable {
        test.symmetrise(f, slice);
        const HermitianEigen eigen(slice);
        Dense<double> found = eigen.vectors(slice.rows);
        for (Index j = 0; j < slice.rows; ++j) {
            fix_phase(found.view(), j);
            values[f](j, j) = narrowed_result<Scalar>(eigen.value(j), caller);
        }
        copy(found.view(), slice);
    });
    return values;
}
TUBAL_INSTANTIATE(diagonalise_slices);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
