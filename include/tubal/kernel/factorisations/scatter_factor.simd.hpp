/// Rotates the columns after a lower triangle L into it, so that L L^H grows by their squares.
template <bool IsComplex>
void rotate_into_triangle(const MatrixView<double>& l) {
    using Packed = ComplexPack<IsComplex>;
    const Index n = l.rows;
    for (Index j = 0; j < n; ++j) {
        for (Index i = n; i < l.cols; ++i) {
            const Complex a = element(l, j, j);
            const Complex b = element(l, j, i);
            const double length = std::sqrt(std::norm(a) + std::norm(b));
            if (length < 1e-140) {
                continue;
            }
            const Packed c = Packed::repeat(a / length);
            const Packed s = Packed::repeat(b / length);
            for_each_pack<double>(
                n - j, [&, x = &l(j, j), y = &l(j, i), gap = gap_of(l)](Index k, Index count) {
                    const Packed p = Packed::read(x + k, gap, count);
                    const Packed q = Packed::read(y + k, gap, count);
                    ((c.conj() * p) + (s.conj() * q)).write(x + k, gap, count);
                    ((c * q) + (-s * p)).write(y + k, gap, count);
                });
        }
    }
}
