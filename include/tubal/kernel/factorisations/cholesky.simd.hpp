template <bool IsComplex>
void factor_cholesky(MatrixView<double> g) {
    using Packed = ComplexPack<IsComplex>;
    const Index gap = gap_of(g);
    for (Index k = 0; k < g.cols; ++k) {
        double* const pivots = g.column(k);
        const double reciprocal = 1 / pivots[k];
        for (Index j = k + 1; j < g.cols; ++j) {
            const Packed factor = Packed::repeat(
                {-pivots[j] * reciprocal, IsComplex ? pivots[j + gap] * reciprocal : 0});
            double* const column = g.column(j);
            for (Index i = j / lanes<double> * lanes<double>; i < g.rows; i += lanes<double>) {
                Packed x = Packed::read(column + i, gap);
                x.add_product(factor, Packed::read(pivots + i, gap));
                x.write(column + i, gap);
            }
        }
        const Pack<double> root = broadcast(std::sqrt(reciprocal));
        for (Index i = k / lanes<double> * lanes<double>; i < g.rows; i += lanes<double>) {
            const Packed x = Packed::read(pivots + i, gap);
            Packed{x.re * root, x.im * root}.write(pivots + i, gap);
        }
        if constexpr (IsComplex) {
            pivots[k + gap] = 0;
        }
    }
}
