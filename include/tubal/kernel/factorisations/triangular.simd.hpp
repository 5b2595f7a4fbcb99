/// Substitution on rows held as columns, so that a pack solves several right-hand sides at once.
template <bool IsComplex>
void substitute(Input<double> t, Triangle triangle, const MatrixView<double>& b) {
    using Packed = ComplexPack<IsComplex>;
    constexpr Index most = smallest_triangle;
    constexpr Index packs = 4;
    constexpr Index width = packs * lanes<double>;
    constexpr Index gap = width * most;
    const auto place = [&](Index step) {
        return triangle == Triangle::upper ? t.rows - 1 - step : step;
    };
    // Those of each step, and then the diagonal's reciprocal.
    std::array<Complex, most*(most + 1) / 2> factors;
    Complex* next = factors.data(); // NOLINT(*-const-correctness): it is written through
    for (Index j = 0; j < t.rows; ++j) {
        for (Index k = 0; k < j; ++k) {
            *next++ = -element(t, place(j), place(k));
        }
        *next++ = triangle != Triangle::unit_lower ? 1.0 / element(t, place(j), place(j)) : 1;
    }
    alignas(pack_bytes) std::array<double, 2 * gap> room{};
    const MatrixView<double> x{room.data(), width, t.rows,
                               1,           width, IsComplex ? &room[gap] : nullptr};
    for (Index first = 0; first < b.cols; first += width) {
        const MatrixView<double> part =
            b.columns(first, std::min(width, b.cols - first)).transposed();
        copy(part, x.row_range(0, part.rows));
        const Complex* factor = factors.data();
        for (Index j = 0; j < t.rows; ++j) {
            const auto at = [&](Index step, Index p) {
                return x.column(place(step)) + (p * lanes<double>);
            };
            std::array<Packed, packs> sum;
            unrolled<packs>([&](Index p) { sum[p] = Packed::read(at(j, p), gap); });
            for (Index k = 0; k < j; ++k) {
                const Packed times = Packed::repeat(*factor++);
                unrolled<packs>(
                    [&](Index p) { sum[p].add_product(times, Packed::read(at(k, p), gap)); });
            }
            const Packed times = Packed::repeat(*factor++);
            unrolled<packs>([&](Index p) { (times * sum[p]).write(at(j, p), gap); });
        }
        copy(x.row_range(0, part.rows), part);
    }
}
