#pragma once

#include <tubal/algebra/arithmetic.hpp>

#include <utility>

namespace tubal::inline TUBAL_BUILD {

namespace detail {

template <Real Scalar>
void cholesky_of_slices(Slices<Scalar>& slices);

} // namespace detail

/// The Cholesky factor L of an n x n x depth operand: A = L * transpose(L). In the spectrum, each
/// slice of L is lower triangular, with a positive diagonal. Throws std::invalid_argument unless A
/// is square, finite, equal to its transpose and positive definite; the message names the slice.
template <Operand A>
ResultOf<A> cholesky(const A& a) {
    detail::require_square("cholesky", a.shape());
    auto slices = detail::to_slices(a, "cholesky");
    detail::cholesky_of_slices(slices);
    return detail::same_kind_as(a, std::move(slices), "cholesky");
}

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

#include <tubal/algebra/detail/hermitian_slices.hpp>
#include <tubal/kernel/factorisations/cholesky.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

template <Real Scalar>
void cholesky_of_slices(Slices<Scalar>& slices) {
    rewrite_slices(slices, [&, test = SymmetryTest(slices, "cholesky"),
                            factors = Cholesky()](Index f, const MatrixView<double>& a) mutable {
        test.symmetrise(f, a);
        const double root = unit_scale(std::sqrt(test.largest(f)));
        copy(a, a, root);                  // the square of the root may overflow
        factors.factor(a.adjoint(), root); // the same matrix, which it then copies by columns
        copy(factors.lower(), a, 1 / root);
        if (!all_finite(a) || !(a(a.rows - 1, a.rows - 1) > 0)) {
            refuse("cholesky", "slice ", slices.layout()[f].index,
                   " of the spectrum is not positive definite, but every slice must be");
        }
    });
}
TUBAL_INSTANTIATE(cholesky_of_slices);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
