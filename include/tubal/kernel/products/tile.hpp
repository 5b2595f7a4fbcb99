#pragma once

// The size of the tile of a product that the registers hold.

#include <tubal/core/types.hpp>

#include <algorithm>

namespace tubal::inline TUBAL_BUILD::detail {

inline constexpr Index tile_cols = 6;

/// How many of the `left` columns the next tile takes: the last two share theirs evenly, since a
/// narrow tile waits on its loads.
constexpr Index tile_width(Index left) {
    return left <= tile_cols ? left : std::min(tile_cols, (left + 1) / 2);
}

/// The most rows at any level. Every level's rows divide it.
template <Real T>
inline constexpr Index most_tile_rows = 256 / bytes_of<T>;

/// The elements in one register at the chosen level. Only speed may depend on it.
template <Real T>
Index lane_count();

/// The rows of a tile at the chosen level.
template <Real T>
Index tile_height();

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/vectors/simd.hpp>

#define TUBAL_SIMD_FILE "tubal/kernel/products/tile.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

template <Real T>
[[gnu::noinline]] Index lane_count() {
    return TUBAL_AT_LEVEL(lanes<T>);
}
TUBAL_INSTANTIATE(lane_count);

template <Real T>
[[gnu::noinline]] Index tile_height() {
    return TUBAL_AT_LEVEL(tile_rows<T>);
}
TUBAL_INSTANTIATE(tile_height);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
