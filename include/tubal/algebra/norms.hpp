#pragma once

// The norms that need singular values. That of Frobenius is with Tensor.

#include <tubal/algebra/rank.hpp>

namespace tubal {

/// The largest singular value of any slice.
template <Operand A>
typename A::scalar_type spectral_norm(const A& a) {
    constexpr std::string_view caller = "spectral_norm";
    return detail::narrowed_result<typename A::scalar_type>(
        detail::singular_values_of(detail::to_slices(a, caller), caller, 0.5).maxCoeff(), caller);
}

/// The sum over the slices of w_f times their singular values, where w_f = 1 / |row f of M|^2.
template <Operand A>
typename A::scalar_type nuclear_norm(const A& a) {
    constexpr std::string_view caller = "nuclear_norm";
    const auto& slices = detail::to_slices(a, caller);
    const Matrix<double> sigma = detail::singular_values_of(slices, caller);
    double sum = 0;
    for (const Frequency& frequency : slices.layout().frequencies()) {
        sum += (frequency.energy_weight() * sigma.col(frequency.index)).sum();
    }
    return detail::narrowed_result<typename A::scalar_type>(sum, caller);
}

} // namespace tubal
