/// Solves for `Cols` columns from `first` on, one after another. One product gives the fit of all,
/// and each column's change then corrects that of the next ones.
template <Real Scalar, Index Cols>
[[gnu::always_inline]] inline void update_columns(const MatrixView<Scalar>& rows,
                                                  const Scalar* target, Input<Scalar> gram,
                                                  Index first) {
    constexpr Scalar least = 1e-12F; // a column of exact zeros could never return
    auto fitted = tile_product<Scalar, tile_packs, Cols>(
        {rows.data, rows.rows, gram.column(first), 1, gram.col_stride, rows.cols});
    unrolled<Cols>([&](Index c) __attribute__((always_inline)) {
        const Index j = first + c;
        const Scalar step = 1 / gram(j, j);
        unrolled<tile_packs>([&](Index p) __attribute__((always_inline)) {
            const Index place = (j * rows.rows) + (p * lanes<Scalar>);
            const Pack<Scalar> before = load(rows.data + place);
            const Pack<Scalar> best = before + ((load(target + place) - fitted[c][p]) * step);
            const Pack<Scalar> after = best > least ? best : least;
            store(rows.data + place, after);
            unrolled<Cols>([&](Index later) __attribute__((always_inline)) {
                if (later > c) {
                    fitted[later][p] += (after - before) * gram(j, first + later);
                }
            });
        });
    });
}

/// `rows` is one register tile of the factor, and `target` has the same layout.
template <Real Scalar>
void sweep_columns(MatrixView<Scalar> rows, const Scalar* target, Input<Scalar> gram,
                   Index sweeps) {
    constexpr Index block = 5;
    for (Index sweep = 0; sweep < sweeps; ++sweep) {
        Index j = 0;
        for (; j + block <= rows.cols; j += block) {
            update_columns<Scalar, block>(rows, target, gram, j);
        }
        for (; j < rows.cols; ++j) {
            update_columns<Scalar, 1>(rows, target, gram, j);
        }
    }
}
