#pragma once

// Products of real or complex matrices.

#include <tubal/kernel/vectors/arithmetic.hpp>

#include <algorithm>
#include <array>
#include <cstdint>

namespace tubal::inline TUBAL_BUILD::detail {

/// `upper` promises only the upper triangle of the result, at about half the cost.
enum class Region : bool { whole, upper };

enum class Update : std::uint8_t { assign, add, subtract };

/// c = a * b, c += a * b or c -= a * b. All three are real or all are complex, c is contiguous
/// along one of its axes, and it overlaps neither operand. Equal columns of b give equal bits,
/// whatever the shapes.
template <Real T>
void multiply_by_parts(Input<T> a, Input<T> b, MatrixView<T> c, Update update = Update::assign,
                       Region region = Region::whole);

/// The same, and faster for large complex matrices, which it takes in pieces that fit the cache.
template <Real T>
void multiply(Input<T> a, Input<T> b, MatrixView<T> c, Update update = Update::assign,
              Region region = Region::whole);

[[gnu::noinline]] inline Dense<double> product_of(Input<double> a, Input<double> b) {
    Dense<double> result(a.rows, b.cols, a.is_complex());
    multiply(a, b, result.view());
    return result;
}

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/core/detail/lifetime.hpp>
#include <tubal/kernel/products/tile.hpp>

#define TUBAL_SIMD_FILE "tubal/kernel/products/blocked_product.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

/// c = sign * a * b, or c += that. The columns of c are contiguous.
template <Real T>
[[gnu::noinline]] void blocked_product(Input<T> a, Input<T> b, const MatrixView<T>& c, T sign,
                                       bool accumulate, Region region) {
    TUBAL_AT_LEVEL(BlockedProduct<T>{a, b, c, sign, accumulate, region}.run());
}

template <Real T>
[[gnu::noinline]] void multiply_by_parts(Input<T> a, Input<T> b, MatrixView<T> c, Update update,
                                         Region region) {
    if (c.row_stride != 1) {
        return multiply_by_parts<T>(b.transposed(), a.transposed(), c.transposed(), update);
    }
    if (a.cols == 0 && update == Update::assign) {
        return set_zero(c);
    }
    if (c.rows == 0 || c.cols == 0) {
        return;
    }
    const T sign = update == Update::subtract ? -1 : 1;
    blocked_product<T>(a, b, c, sign, update != Update::assign, region);
}
TUBAL_INSTANTIATE(multiply_by_parts);

/// alpha Re(a) + beta Im(a) in `room`, contiguous along the same axis as `a`.
template <Real T>
MatrixView<T> blend_parts(Input<T> a, T alpha, T beta, Dense<T>& room) {
    if (a.row_stride != 1) {
        return blend_parts<T>(a.transposed(), alpha, beta, room).transposed();
    }
    const MatrixView<T> out = room.reshape(a.rows, a.cols);
    for (Index j = 0; j < a.cols; ++j) {
        combine<T>(a.column(j), alpha, a.stored_imag().column(j),
                   beta * static_cast<T>(a.imag_sign()), out.column(j), a.rows);
    }
    return out;
}

/// Gauss's three real products for four. With P = (Re a + Im a) Re b, the real part is
/// P - Im a (Re b + Im b), and the imaginary one P + Re a (Im b - Re b).
template <Real T>
void multiply_by_three(Input<T> a, Input<T> b, const MatrixView<T>& c, Update update,
                       Region region) {
    auto& room = per_thread<std::array<Dense<T>, 3>>();
    const T sign = update == Update::subtract ? -1 : 1;
    const T imag_sign = sign * static_cast<T>(c.imag_sign());
    const MatrixView<T> p =
        update == Update::assign ? c.real_part() : room[2].reshape(c.rows, c.cols);
    if (region == Region::upper && update != Update::assign) {
        set_zero(p);
    }
    blocked_product<T>(blend_parts<T>(a, 1, 1, room[0]), b.real_part(), p, 1, false, region);
    if (update == Update::assign) {
        copy(p, c.stored_imag(), imag_sign);
    } else {
        add_to(c.real_part(), p, sign);
        add_to(c.stored_imag(), p, imag_sign);
    }
    blocked_product<T>(a.stored_imag(), blend_parts<T>(b, 1, 1, room[1]), c.real_part(),
                       -sign * static_cast<T>(a.imag_sign()), true, region);
    blocked_product<T>(a.real_part(), blend_parts<T>(b, -1, 1, room[1]), c.stored_imag(), imag_sign,
                       true, region);
}

template <Real T>
[[gnu::noinline]] void multiply(Input<T> a, Input<T> b, MatrixView<T> c, Update update,
                                Region region) {
    constexpr Index most = 512;
    const bool is_upper = region == Region::upper;
    if (!c.is_complex() ||
        std::min({c.rows, c.cols, a.cols}) < (is_upper ? 18 : 12) * lane_count<T>() ||
        (is_upper && c.rows > most) || !a.has_unit_stride() || !b.has_unit_stride()) {
        return multiply_by_parts<T>(a, b, c, update, region);
    }
    if (c.row_stride != 1) {
        return multiply<T>(b.transposed(), a.transposed(), c.transposed(), update);
    }
    const auto step_for = [](Index size) {
        return round_up(divide_up(size, divide_up(size, most)), most_tile_rows<T>);
    };
    const Index down = divide_up(c.rows, step_for(c.rows));
    const auto run_piece = [&](Index piece) {
        const Index i = piece % down * step_for(c.rows);
        const Index j = piece / down * step_for(c.cols);
        const MatrixView<T> part = c.block(i, j, std::min(step_for(c.rows), c.rows - i),
                                           std::min(step_for(c.cols), c.cols - j));
        for (Index k = 0; k < a.cols; k += step_for(a.cols)) {
            const Index inner = std::min(step_for(a.cols), a.cols - k);
            multiply_by_three<T>(a.block(i, k, part.rows, inner), b.block(k, j, inner, part.cols),
                                 part, k > 0 && update == Update::assign ? Update::add : update,
                                 region);
        }
    };
    parallel_for(down * divide_up(c.cols, step_for(c.cols)), Work::product(most, most, a.cols),
                 run_piece);
}
TUBAL_INSTANTIATE(multiply);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
