/// out = half of column j, plus the columns that its edges lead to, by their weights.
template <class Edge>
void blend_with_neighbours(MatrixView<const double> in, Index j, std::span<const Edge> edges,
                           double* out) {
    constexpr Index packs = 4; // sums that do not wait for each other
    Index first = 0;
    for (; first + (packs * lanes<double>) <= in.rows; first += packs * lanes<double>) {
        std::array<Pack<double>, packs> sums;
        unrolled<packs>(
            [&](Index p) { sums[p] = load(in.column(j) + first + (p * lanes<double>)) / 2; });
        for (const Edge& edge : edges) {
            const double* const from = in.column(edge.to) + first;
            unrolled<packs>(
                [&](Index p) { sums[p] += edge.weight * load(from + (p * lanes<double>)); });
        }
        unrolled<packs>([&](Index p) { store(out + first + (p * lanes<double>), sums[p]); });
    }
    for_each_pack<double>(in.rows - first, [&](Index i, Index count) {
        Pack<double> sum = load(in.column(j) + first + i, count) / 2;
        for (const Edge& edge : edges) {
            sum += edge.weight * load(in.column(edge.to) + first + i, count);
        }
        store(out + first + i, sum, count);
    });
}
