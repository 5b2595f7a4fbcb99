#pragma once

// The innermost loop of every product: a tile of the result that lives in registers.

#include <tubal/kernel/vectors/simd.hpp>

#include <algorithm>
#include <array>
#include <cstring>

namespace tubal::detail {

inline constexpr Index tile_packs = pack_registers / 8;
inline constexpr Index tile_cols = 6;

template <Real T>
inline constexpr Index tile_rows = tile_packs * lanes<T>;

/// How many of the `left` columns the next tile takes: the last two share theirs evenly, since a
/// narrow tile waits on its loads.
constexpr Index tile_width(Index left) {
    return left <= tile_cols ? left : std::min(tile_cols, (left + 1) / 2);
}

template <Real T>
struct TileOperands {
    const T* a; ///< contiguous columns, readable up to a whole number of packs
    Index a_col_stride;
    const T* b;
    Index b_row_stride;
    Index b_col_stride;
    Index inner;
};

/// The Packs * lanes x Cols product a * b, as tile[column][pack]. Every element is summed in the
/// same order, so equal inputs give equal bits wherever they stand. With `InPairs`, each
/// element is a pair_of_shorts().
template <Real T, Index Packs, Index Cols, int Bytes = pack_bytes, bool InPairs = false>
[[gnu::always_inline]] inline auto tile_product(const TileOperands<T>& operands) {
    using Packed = typename PackOf<T, Bytes>::Type;
    auto [a, a_col_stride, b, b_row_stride, b_col_stride, inner] = operands;
    std::array<std::array<Packed, Packs>, Cols> tile;
#pragma GCC unroll 8
    for (Index j = 0; j < Cols; ++j) {
        unrolled<Packs>([&](Index i) { tile[j][i] = Packed{}; });
    }
    for (Index k = 0; k < inner; ++k) {
        const T* const source = a + (k * a_col_stride);
        std::array<Packed, Packs> column;
#pragma GCC unroll 8
        for (Index i = 0; i < Packs; ++i) {
            Packed loaded;
            std::memcpy(&loaded, source + (i * Bytes / bytes_of<T>), Bytes);
            column[i] = loaded;
        }
#pragma GCC unroll 8
        for (Index j = 0; j < Cols; ++j) {
            const T factor = b[(k * b_row_stride) + (j * b_col_stride)];
#pragma GCC unroll 8
            for (Index i = 0; i < Packs; ++i) {
                if constexpr (InPairs) {
                    tile[j][i] = plus_pair_products(tile[j][i], column[i], broadcast(factor));
                } else {
                    tile[j][i] += column[i] * factor;
                }
            }
        }
    }
    return tile;
}

/// Calls action.operator()<N>() for the N from 1 to Most that equals `value`.
template <Index Most, class Action>
[[gnu::always_inline]] inline void with_constant(Index value, Action action) {
    if constexpr (Most > 1) {
        if (value < Most) {
            return with_constant<Most - 1>(value, action);
        }
    }
    action.template operator()<Most>();
}

} // namespace tubal::detail
