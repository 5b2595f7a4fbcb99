#pragma once

// One tile of a product, written to memory, on the widest vectors that the program may use.

#include <tubal/kernel/products/tile_product.hpp>

#include <algorithm>
#include <array>

namespace tubal::detail {

template <Real T>
struct TileTarget {
    T* c;
    Index col_stride;
    Index rows;
    T sign = 1;
    bool accumulate = false;

    /// tile[column][pack]; only the last `Loose` packs of a column may reach past the rows.
    template <Index Loose, std::size_t Packs, std::size_t Cols>
    [[gnu::always_inline]] void
    write(const std::array<std::array<Pack<T>, Packs>, Cols>& tile) const {
        const TileTarget own = *this; // which no store can change
#pragma GCC unroll 8
        for (Index j = 0; j < Index{Cols}; ++j) {
#pragma GCC unroll 8
            for (Index i = 0; i < Index{Packs}; ++i) {
                const Index left = own.rows - (i * lanes<T>);
                if (Loose == 1 || i + 1 < Index{Packs} || left > 0) {
                    const Index count =
                        i + Loose < Index{Packs} ? lanes<T> : std::min(left, lanes<T>);
                    T* const place = own.c + (j * own.col_stride) + (i * lanes<T>);
                    const Pack<T> before = own.accumulate ? load(place, count) : Pack<T>{};
                    store(place, before + (own.sign * tile[j][i]), count);
                }
            }
        }
    }
};

/// The vectors that the program is compiled for.
struct CompiledKernel {
    static constexpr int bytes = pack_bytes;

    template <Real T, Index Packs, Index Cols>
    [[gnu::noinline]] static void update(const TileOperands<T>& operands,
                                         const TileTarget<T>& target) {
        target.template write<1>(tile_product<T, Packs, Cols>(operands));
    }
};

#if defined(__x86_64__) && !defined(__AVX__)
/// A program built with no -march still gets AVX2 here, where the processor has it.
struct DetectedKernel {
    static constexpr int bytes = 32;

    template <Real T, Index Packs, Index Cols>
    [[gnu::noinline, gnu::target("avx2,fma")]] static void update(const TileOperands<T>& operands,
                                                                  const TileTarget<T>& target) {
        using Halves = std::array<std::array<Pack<T>, 2 * Packs>, Cols>;
        const auto tile = tile_product<T, Packs, Cols, bytes>(operands);
        target.template write<2>(__builtin_bit_cast(Halves, tile));
    }
};
#endif

/// Calls action.operator()<Kernel>() for the fastest kernel that this processor can run.
template <class Action>
auto with_kernel(Action action) {
#if defined(__x86_64__) && !defined(__AVX__)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        return action.template operator()<DetectedKernel>();
    }
#endif
    return action.template operator()<CompiledKernel>();
}

template <class Kernel, Real T>
inline constexpr Index kernel_lanes = Kernel::bytes / bytes_of<T>;

template <class Kernel, Real T>
inline constexpr Index kernel_rows = tile_packs * kernel_lanes<Kernel, T>;

/// For a tile of at most kernel_rows x tile_cols.
template <class Kernel, Real T>
[[gnu::always_inline]] inline void update_tile(const TileOperands<T>& operands,
                                               const TileTarget<T>& target, Index cols) {
    with_constant<tile_packs>(divide_up(target.rows, kernel_lanes<Kernel, T>), [&]<Index Packs> {
        with_constant<tile_cols>(
            cols, [&]<Index Cols> { Kernel::template update<T, Packs, Cols>(operands, target); });
    });
}

} // namespace tubal::detail
