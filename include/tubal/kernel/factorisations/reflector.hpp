#pragma once

#include <tubal/kernel/vectors/elements.hpp>

#include <cmath>

namespace tubal::inline TUBAL_BUILD::detail {

/// The Householder reflection H = I - v v^H that takes a vector x to -phase |x| times the unit
/// vector of one of its entries, the pivot. v is x, with `head` in the pivot's place, times
/// `scale`.
struct Reflector {
    Reflector(Complex pivot, double length) {
        constexpr double negligible = 1e-60; // far below rounding, far above underflow
        const double size = std::sqrt(std::norm(pivot));
        phase = size > negligible * negligible ? pivot / size : 1;
        head = pivot + (phase * length);
        scale = length > negligible ? 1 / std::sqrt(length * (length + size)) : 0;
    }

    Complex phase; ///< that of the pivot, so that nothing cancels
    Complex head;
    double scale; ///< 0 if x counts as zero, and H is the identity
};

} // namespace tubal::inline TUBAL_BUILD::detail
