/// Up to one square of packs, from contiguous rows to contiguous columns.
template <Real T>
[[gnu::always_inline]] inline void copy_square(const T* from, Index row_stride, T* to,
                                               Index col_stride, Index rows, Index cols, T factor) {
    std::array<Pack<T>, lanes<T>> square;
    unrolled<lanes<T>>([&](Index i) {
        square[i] = i < rows ? factor * load(from + (i * row_stride), cols) : Pack<T>{};
    });
    transpose_packs<T>(square);
    unrolled<lanes<T>>([&](Index j) {
        if (j < cols) {
            store(to + (j * col_stride), square[j], rows);
        }
    });
}

template <Real T>
void copy_transposing(MatrixView<const T> from, MatrixView<T> to, T factor) {
    constexpr Index band = 64; // rows whose cache lines stay put while their columns are written
    for (Index top = 0; top < to.rows; top += band) {
        const Index bottom = std::min(top + band, to.rows);
        for_each_pack<T>(to.cols, [&](Index j, Index cols) __attribute__((always_inline)) {
            for_each_pack<T>(bottom - top, [&](Index i, Index rows) __attribute__((always_inline)) {
                copy_square(from.data + ((top + i) * from.row_stride) + j, from.row_stride,
                            to.column(j) + top + i, to.col_stride, rows, cols, factor);
            });
        });
    }
}

/// A loop of constant length, which compilers vectorise at -O2.
template <Index Size, class From, Real To>
void convert_block(const From* __restrict from, To* __restrict to, double factor) {
    for (Index i = 0; i < Size; ++i) {
        to[i] = static_cast<To>(factor * static_cast<double>(from[i]));
    }
}

template <class From, Real To>
void convert_column(const From* from, To* to, Index size, double factor) {
    const auto convert = [&]<Index Step> {
        for (; size >= Step; size -= Step, from += Step, to += Step) {
            convert_block<Step>(from, to, factor);
        }
    };
    convert.template operator()<pack_bytes>();
    convert.template operator()<16>();
    convert.template operator()<1>();
}

template <class From, Real To>
void copy_columns(const MatrixView<const From>& from, const MatrixView<To>& to, double factor) {
    for (Index j = 0; j < to.cols; ++j) {
        const From* const source = from.column(j);
        To* const target = to.column(j);
        if constexpr (std::same_as<From, To>) {
            for_each_pack<To>(to.rows, [=, by = static_cast<To>(factor)](Index i, Index count) {
                store(target + i, by * load(source + i, count), count);
            });
        } else {
            convert_column(source, target, to.rows, factor);
        }
    }
}
