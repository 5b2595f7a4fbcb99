#pragma once

#include <tubal/kernel/products/multiply.hpp>
#include <tubal/kernel/vectors/columns.hpp>

#include <array>
#include <cstdint>

namespace tubal::inline TUBAL_BUILD::detail {

/// A unit triangle has ones on its diagonal, whatever is stored there.
enum class Triangle : std::uint8_t { unit_lower, lower, upper };

inline constexpr Index smallest_triangle = 16;

/// Where a recursion halves `size`: at a whole number of the smallest blocks.
inline Index split_point(Index size, Index smallest) { return round_up(size / 2, smallest); }

/// b = T^-1 b, for a triangle T of `t`. By halves, so that most of the work is products.
void solve_triangle(Input<double> t, Triangle triangle, const MatrixView<double>& b);

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/vectors/simd.hpp>

#define TUBAL_SIMD_FILE "tubal/kernel/factorisations/triangular.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE void solve_triangle(Input<double> t, Triangle triangle, const MatrixView<double>& b) {
    if (t.rows <= smallest_triangle) {
        return b.is_complex() ? TUBAL_AT_LEVEL(substitute<true>(t, triangle, b))
                              : TUBAL_AT_LEVEL(substitute<false>(t, triangle, b));
    }
    const Index top = split_point(t.rows, smallest_triangle);
    const bool is_upper = triangle == Triangle::upper;
    const Index known = is_upper ? top : 0; // the half that is solved first
    const Index other = is_upper ? 0 : top;
    const Index size = is_upper ? t.rows - top : top;
    const Index rest = t.rows - size;
    solve_triangle(t.block(known, known, size, size), triangle, b.row_range(known, size));
    multiply(t.block(other, known, rest, size), b.row_range(known, size), b.row_range(other, rest),
             Update::subtract);
    solve_triangle(t.block(other, other, rest, rest), triangle, b.row_range(other, rest));
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
