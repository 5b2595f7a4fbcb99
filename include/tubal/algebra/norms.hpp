#pragma once

// The norms that need singular values. The Frobenius norm is in reductions.hpp.

#include <tubal/algebra/rank.hpp>

namespace tubal::inline TUBAL_BUILD {

/// The largest singular value of any slice of the spectrum. Throws std::invalid_argument for NaN or
/// infinity, and std::overflow_error.
template <Operand A>
RealOf<ScalarOf<A>> spectral_norm(const A& a) {
    constexpr std::string_view caller = "spectral_norm";
    return detail::narrowed_result<RealOf<ScalarOf<A>>>(
        detail::largest_magnitude(
            detail::singular_values_of(detail::to_slices(a, caller), caller, 0.5).view()),
        caller);
}

/// The sum over the slices f of the spectrum of w_f times their singular values, where w_f = 1 /
/// |row f of M|^2. Throws std::invalid_argument for NaN or infinity, and std::overflow_error.
template <Operand A>
RealOf<ScalarOf<A>> nuclear_norm(const A& a) {
    constexpr std::string_view caller = "nuclear_norm";
    const auto& slices = detail::to_slices(a, caller);
    const detail::Dense<double> sigma = detail::singular_values_of(slices, caller);
    double sum = 0;
    for (const Frequency& frequency : slices.layout().frequencies()) {
        for (Index i = 0; i < sigma.rows(); ++i) {
            sum += frequency.energy_weight() * sigma(i, frequency.index);
        }
    }
    return detail::narrowed_result<RealOf<ScalarOf<A>>>(sum, caller);
}

} // namespace tubal::inline TUBAL_BUILD
