template <bool IsComplex>
void eliminate(const MatrixView<double>& panel, Index first, Index* pivots) {
    for (Index j = 0; j < panel.cols; ++j) {
        const Index row = first + j;
        const Index pivot =
            row + place_of_largest<IsComplex>(panel.block(row, j, panel.rows - row, 1));
        pivots[row] = pivot;
        for (Index k = 0; k < panel.cols; ++k) {
            std::swap(panel(row, k), panel(pivot, k));
            if constexpr (IsComplex) {
                std::swap(panel.stored_imag()(row, k), panel.stored_imag()(pivot, k));
            }
        }
        const MatrixView<double> below = panel.row_range(row + 1, panel.rows - row - 1);
        multiply_column<IsComplex>(below, j,
                                   IsComplex ? 1.0 / element(panel, row, j) : 1 / panel(row, j));
        for (Index k = j + 1; k < panel.cols; ++k) {
            add_column<IsComplex>(below, k, j, -element(panel, row, k));
        }
    }
}
