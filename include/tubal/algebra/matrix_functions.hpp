#pragma once

// Matrix functions of each square slice of the spectrum.

#include <tubal/algebra/arithmetic.hpp>

#include <cmath>
#include <functional>
#include <utility>

namespace tubal::inline TUBAL_BUILD {

namespace detail {

template <Real Scalar>
void exponentiate_slices(Slices<Scalar>& slices);

/// Each eigenvalue becomes function(value, slice, noise, allowance): one within `noise` of zero is
/// rounding alone, and one within `allowance` may be.
template <Real Scalar>
void map_slice_eigenvalues(Slices<Scalar>& slices, std::string_view caller,
                           const std::function<double(double, Index, double, double)>& function);

template <Operand A, class Function>
ResultOf<A> with_eigenvalues(std::string_view caller, const A& a, const Function& function) {
    require_square(caller, a.shape());
    auto slices = to_slices(a, caller);
    map_slice_eigenvalues(slices, caller, function);
    return same_kind_as(a, std::move(slices), caller);
}

template <Operand A>
ResultOf<A> raised(std::string_view caller, const A& a, double power) {
    if (!std::isfinite(power)) {
        refuse(caller, "the power is ", power, ", but must be finite");
    }
    return with_eigenvalues(caller, a, [=](double value, Index k, double noise, double allowance) {
        const bool is_whole = power == std::round(power);
        if (!is_whole && value < -allowance) {
            refuse(caller, "slice ", k, " of the spectrum has the eigenvalue ", value,
                   ", but for a root or a fractional power none may be negative");
        }
        const double base = is_whole || value > noise ? value : 0;
        if (power < 0 && std::abs(base) <= noise) {
            refuse(caller, "slice ", k,
                   " of the spectrum is singular to working precision, but for "
                   "a negative power every slice must be invertible");
        }
        return std::pow(base, power);
    });
}

} // namespace detail

/// The matrix exponential I + A + A * A / 2 + ... of any n x n x depth operand. Throws
/// std::invalid_argument for another shape and for NaN or infinity, and std::overflow_error.
template <Operand A>
ResultOf<A> matrix_exp(const A& a) {
    detail::require_square("matrix_exp", a.shape());
    auto slices = detail::to_slices(a, "matrix_exp");
    detail::exponentiate_slices(slices);
    return detail::same_kind_as(a, std::move(slices), "matrix_exp");
}

/// Q * function(D) * Q^T, where A = Q * D * Q^T is the symmetric_eigen() of an n x n x depth
/// operand. Many threads call the function at once. Throws as symmetric_eigen() does, and
/// std::invalid_argument if the function returns NaN or infinity.
template <Operand A, std::invocable<double> Function>
ResultOf<A> map_eigenvalues(const A& a, const Function& function) {
    constexpr std::string_view caller = "map_eigenvalues";
    return detail::with_eigenvalues(
        caller, a, [&](double value, Index k, double /*noise*/, double /*allowance*/) {
            const double result = function(value);
            if (!std::isfinite(result)) {
                detail::refuse(caller, "the function gives NaN or infinity for ", value,
                               " in slice ", k, ", but must give a finite number");
            }
            return result;
        });
}

/// A symmetric n x n x depth operand to any real power. For a fractional power, eigenvalues at the
/// rounding level of the largest count as zero, so that a root keeps the rank. Throws as
/// symmetric_eigen() does; and std::invalid_argument, naming the slice, for a negative power of a
/// singular slice or a fractional power of a negative eigenvalue.
template <Operand A>
ResultOf<A> matrix_power(const A& a, double power) {
    return detail::raised("matrix_power", a, power);
}

/// The symmetric, positive semidefinite R with R * R = A. Throws as matrix_power() does.
template <Operand A>
ResultOf<A> matrix_sqrt(const A& a) {
    return detail::raised("matrix_sqrt", a, 0.5);
}

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

#include <tubal/algebra/detail/hermitian_slices.hpp>
#include <tubal/algebra/detail/truncation.hpp>
#include <tubal/kernel/factorisations/exponential.hpp>
#include <tubal/kernel/factorisations/hermitian_eigen.hpp>

#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

template <Real Scalar>
void exponentiate_slices(Slices<Scalar>& slices) {
    rewrite_slices(slices,
                   [exponential = Exponential<double>()](
                       Index /*f*/, const MatrixView<double>& a) mutable { exponential(a); });
}
TUBAL_INSTANTIATE(exponentiate_slices);

template <Real Scalar>
void map_slice_eigenvalues(Slices<Scalar>& slices, std::string_view caller,
                           const std::function<double(double, Index, double, double)>& function) {
    rewrite_slices(slices, [&, test = SymmetryTest(slices, caller),
                            values = std::vector<double>(slices.rows())](
                               Index f, const MatrixView<double>& a) mutable {
        test.symmetrise(f, a);
        const HermitianEigen eigen(a);
        const double size = std::max({eigen.value(0), -eigen.value(a.rows - 1), test.largest(f)});
        if (std::isinf(size)) {
            overflow<Scalar>(caller);
        }
        for (Index j = 0; j < a.rows; ++j) {
            values[j] = function(eigen.value(j), slices.layout()[f].index,
                                 rounding_level<Scalar> * size, symmetry_tolerance<Scalar> * size);
        }
        const Dense<double> q = eigen.vectors(a.rows);
        Dense<double> scaled = q;
        scale_columns<double>(scaled.view(), values);
        multiply<double>(scaled.view(), q.view().adjoint(), a, Update::assign, Region::upper);
        mirror_upper(a);
    });
}
TUBAL_INSTANTIATE(map_slice_eigenvalues);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
