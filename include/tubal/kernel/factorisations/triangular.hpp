#pragma once

#include <tubal/kernel/products/multiply.hpp>
#include <tubal/kernel/vectors/columns.hpp>

#include <array>

namespace tubal::detail {

/// A lower triangle has ones on its diagonal, whatever is stored there.
enum class Triangle : bool { unit_lower, upper };

inline constexpr Index smallest_triangle = 16;

/// Substitution on rows held as columns, so that a pack solves several right-hand sides at once.
template <bool IsComplex>
void substitute(Input<double> t, Triangle triangle, const MatrixView<double>& b) {
    using Packed = ComplexPack<IsComplex>;
    constexpr Index most = smallest_triangle;
    constexpr Index packs = 4;
    constexpr Index width = packs * lanes<double>;
    constexpr Index gap = width * most;
    const auto place = [&](Index step) {
        return triangle == Triangle::upper ? t.rows - 1 - step : step;
    };
    std::array<Complex, most * most>
        factors; // those of each step, and then the diagonal's reciprocal
    Complex* next = factors.data();
    for (Index j = 0; j < t.rows; ++j) {
        for (Index k = 0; k < j; ++k) {
            *next++ = -element(t, place(j), place(k));
        }
        *next++ = triangle == Triangle::upper ? 1.0 / element(t, place(j), place(j)) : 1;
    }
    alignas(pack_bytes) std::array<double, 2 * gap> room{};
    const MatrixView<double> x{room.data(), width, t.rows,
                               1,           width, IsComplex ? &room[gap] : nullptr};
    for (Index first = 0; first < b.cols; first += width) {
        const MatrixView<double> part =
            b.columns(first, std::min(width, b.cols - first)).transposed();
        copy(part, x.row_range(0, part.rows));
        const Complex* factor = factors.data();
        for (Index j = 0; j < t.rows; ++j) {
            const auto at = [&](Index step, Index p) {
                return x.column(place(step)) + (p * lanes<double>);
            };
            std::array<Packed, packs> sum;
            unrolled<packs>([&](Index p) { sum[p] = Packed::load(at(j, p), gap); });
            for (Index k = 0; k < j; ++k) {
                const Packed times = Packed::broadcast(*factor++);
                unrolled<packs>(
                    [&](Index p) { sum[p].add_product(times, Packed::load(at(k, p), gap)); });
            }
            const Packed times = Packed::broadcast(*factor++);
            unrolled<packs>([&](Index p) { (times * sum[p]).store(at(j, p), gap); });
        }
        copy(x.row_range(0, part.rows), part);
    }
}

/// Where a recursion halves `size`: at a whole number of the smallest blocks.
inline Index split_point(Index size, Index smallest) { return round_up(size / 2, smallest); }

/// b = T^-1 b, for a triangle T of `t`. By halves, so that most of the work is products.
inline void solve_triangle(Input<double> t, Triangle triangle, const MatrixView<double>& b) {
    if (t.rows <= smallest_triangle) {
        return with_field(b.is_complex(),
                          [&]<bool IsComplex> { substitute<IsComplex>(t, triangle, b); });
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

} // namespace tubal::detail
