// The innermost loop of every product: a tile of the result that lives in registers.

inline constexpr Index tile_packs = pack_registers / 8;

template <Real T>
inline constexpr Index tile_rows = tile_packs * lanes<T>;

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
/// same order, so equal inputs give equal bits wherever they stand. With `IsBfloat16`, each
/// element is a pair of bfloat16.
template <Real T, Index Packs, Index Cols, bool IsBfloat16 = false>
[[gnu::always_inline]] inline auto tile_product(const TileOperands<T>& operands) {
    using Packed = Pack<T>;
    auto [a, a_col_stride, b, b_row_stride, b_col_stride, inner] = operands;
    std::array<std::array<Packed, Packs>, Cols> tile;
#pragma GCC unroll 8
    for (Index j = 0; j < Cols; ++j) {

#pragma GCC unroll 8
        for (Index i = 0; i < Packs; ++i) {
            tile[j][i] = Packed{};
        }
    }
    for (Index k = 0; k < inner; ++k) {
        const T* const source = a + (k * a_col_stride);
        std::array<Packed, Packs> column;
#pragma GCC unroll 8
        for (Index i = 0; i < Packs; ++i) {
            column[i] = load(source + (i * lanes<T>));
        }
#pragma GCC unroll 8
        for (Index j = 0; j < Cols; ++j) {
            const T factor = b[(k * b_row_stride) + (j * b_col_stride)];
#pragma GCC unroll 8
            for (Index i = 0; i < Packs; ++i) {
                if constexpr (IsBfloat16) {
                    tile[j][i] = plus_pair_products(tile[j][i], column[i], broadcast(factor));
                } else {
                    tile[j][i] = multiply_add(column[i], broadcast(factor), tile[j][i]);
                }
            }
        }
    }
    return tile;
}

/// c = sign * tile, or c += that. The columns of c are contiguous.
template <Real T>
struct TileTarget {
    T* c;
    Index col_stride;
    Index rows;
    T sign = 1;
    bool accumulate = false;
};

/// Only the last pack of a column may reach past the rows.
template <Real T, Index Packs, Index Cols>
[[gnu::noinline]] void write_tile(const TileOperands<T>& operands, const TileTarget<T>& target) {
    const auto tile = tile_product<T, Packs, Cols>(operands);
    const TileTarget<T> own = target; // which no store can change
    const Index last = own.rows - ((Packs - 1) * lanes<T>);
#pragma GCC unroll 8
    for (Index j = 0; j < Cols; ++j) {
#pragma GCC unroll 8
        for (Index i = 0; i < Packs; ++i) {
            const Index count = i + 1 < Packs ? lanes<T> : last;
            T* const place = own.c + (j * own.col_stride) + (i * lanes<T>);
            const Pack<T> before = own.accumulate ? load(place, count) : Pack<T>{};
            store(place, before + (own.sign * tile[j][i]), count);
        }
    }
}

template <Real T, Index... Shape>
constexpr auto tile_writers(std::integer_sequence<Index, Shape...> /*shapes*/) {
    return std::array{&write_tile<T, (Shape / tile_cols) + 1, (Shape % tile_cols) + 1>...};
}

/// For a tile of at most tile_rows x tile_cols.
template <Real T>
[[gnu::always_inline]] inline void update_tile(const TileOperands<T>& operands,
                                               const TileTarget<T>& target, Index cols) {
    static constexpr auto writers =
        tile_writers<T>(std::make_integer_sequence<Index, tile_packs * tile_cols>());
    const std::size_t whole_packs = static_cast<std::size_t>(target.rows - 1) / lanes<T>;
    writers[(whole_packs * tile_cols) + cols - 1](operands, target);
}
