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

/// A = Q * D * Q^T with Q^T * Q = I. In the spectrum, each slice of D is real and diagonal, and
/// descends; the largest entry of each vector is real and positive.
template <Operand A>
struct SymmetricEigen {
    A vectors;
    A values;
};

/// Refuses a tensor that differs from its transpose by more than rounding.
template <Operand A>
SymmetricEigen<A> symmetric_eigen(const A& a) {
    using namespace detail;
    using Scalar = typename A::scalar_type;
    constexpr std::string_view caller = "symmetric_eigen";
    require_square(caller, a.shape());
    Slices<Scalar> vectors = to_slices(a, caller);
    Slices<Scalar> values = diagonalise_slices(vectors, caller);
    return {same_kind_as(a, std::move(vectors), caller),
            same_kind_as(a, std::move(values), caller)};
}

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/factorisations/hermitian_eigen.hpp>
#include <tubal/kernel/vectors/columns.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

template <Real Scalar>
Slices<Scalar> diagonalise_slices(Slices<Scalar>& vectors, std::string_view caller) {
    Slices<Scalar> values(vectors.layout(), vectors.rows(), vectors.rows(), Fill::zeros);
    const double allowed =
        (std::same_as<Scalar, float> ? 1e-4 : 1e-10) *
        largest_weighted(vectors.layout(), [&](Index f) { return largest_magnitude(vectors[f]); });
    const auto decompose = [&, mean = Dense<double>(), gap = Dense<double>()](Index f) mutable {
        const MatrixView<Scalar> slice = vectors[f];
        copy(slice, mean.reshape(vectors.rows(), vectors.rows(), slice.is_complex()));
        copy(slice.adjoint(), gap.reshape(vectors.rows(), vectors.rows(), slice.is_complex()));
        add_to(gap.view(), mean.view(), -1);
        if (!(vectors.layout().row_scale(f) * largest_magnitude(gap.view()) <= allowed)) {
            refuse(caller, "slice ", vectors.layout()[f].index,
                   " of the spectrum is not Hermitian, but the tensor must equal its transpose");
        }
        add_to(mean.view(), gap.view(), 0.5);
        const HermitianEigen eigen(mean.view());
        Dense<double> found = eigen.vectors(vectors.rows());
        for (Index j = 0; j < vectors.rows(); ++j) {
            fix_phase(found.view(), j);
            values[f](j, j) = narrowed_result<Scalar>(eigen.value(j), caller);
        }
        copy(found.view(), slice);
    };
    parallel_for(vectors.count(), factoring_work(vectors.shape()), decompose);
    return values;
}
TUBAL_INSTANTIATE(diagonalise_slices);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
