/// `rows` is one register tile of the factor, of which `target` has the rows that are in use.
template <Real Scalar>
void sweep_columns(MatrixView<Scalar> rows, Input<Scalar> target, Input<Scalar> gram,
                   Index sweeps) {
    constexpr Scalar least = 1e-12F; // a column of exact zeros could never return
    for (Index step = 0; step < sweeps * rows.cols; ++step) {
        const Index j = step % rows.cols;
        const auto fitted = tile_product<Scalar, tile_packs, 1>(
            {rows.data, rows.rows, gram.column(j), 1, 0, rows.cols});
        for_each_pack<Scalar>(target.rows, [&](Index i, Index count) {
            const Pack<Scalar> gap =
                load(target.column(j) + i, count) - fitted[0][i / lanes<Scalar>];
            const Pack<Scalar> value = load(rows.column(j) + i) + (gap / gram(j, j));
            store(rows.column(j) + i, value > least ? value : least, count);
        });
    }
}
