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

/// The last square along a side overlaps the one before, so only a side shorter than a pack needs
/// masks.
template <Real T>
void copy_transposing(MatrixView<const T> from, MatrixView<T> to, T factor,
                      PlaneSteps planes = {}) {
    constexpr Index band = 64; // rows whose cache lines stay put while their columns are written
    const auto copy_squares = [&](Index rows, Index cols) __attribute__((always_inline)) {
        for (Index top = 0; top < to.rows; top += band) {
            for (Index left = 0; left < to.cols; left += cols) {
                const Index j = std::min(left, to.cols - cols);
                for (Index first = top; first < std::min(top + band, to.rows); first += rows) {
                    const Index i = std::min(first, to.rows - rows);
                    copy_square(from.data + (i * from.row_stride) + j, from.row_stride,
                                to.column(j) + i, to.col_stride, rows, cols, factor);
                }
            }
        }
    };
    for (Index k = 0; k < planes.count; ++k) {
        from.data += k > 0 ? planes.from_stride : 0;
        to.data += k > 0 ? planes.to_stride : 0;
        if (to.rows >= lanes<T> && to.cols >= lanes<T>) {
            copy_squares(lanes<T>, lanes<T>);
        } else {
            copy_squares(std::min(to.rows, lanes<T>), std::min(to.cols, lanes<T>));
        }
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
