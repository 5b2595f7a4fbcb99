template <bool IsComplex>
void reflect_columns(const MatrixView<double>& panel, const MatrixView<double>& r,
                     Complex* phases) {
    for (Index j = 0; j < panel.cols; ++j) {
        const MatrixView<double> x = panel.block(j, j, panel.rows - j, panel.cols - j);
        const double length = std::sqrt(column_dot<IsComplex>(x, 0, 0).real());
        const Reflector h(element(x, 0, 0), length);
        set_element(x, 0, 0, h.head);
        multiply_column<IsComplex>(x, 0, h.scale);
        phases[j] = h.scale == 0 ? 1 : -h.phase;
        set_element(r, j, j, h.scale == 0 ? 0 : -h.phase * length);
        for (Index k = 1; k < x.cols; ++k) {
            add_column<IsComplex>(x, k, 0, -column_dot<IsComplex>(x, 0, k));
            set_element(r, j, j + k, element(x, 0, k));
            set_element(x, 0, k, 0);
        }
    }
}
