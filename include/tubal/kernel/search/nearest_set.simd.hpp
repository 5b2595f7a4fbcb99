inline double squared_distance(const double* a, const double* b, Index size) {
    constexpr Index width = lanes<double>;
    std::array<Pack<double>, 4> sums{};
    Index i = 0;
    for (; i + (4 * width) <= size; i += 4 * width) {
        unrolled<4>([&](Index p) {
            const Pack<double> gap = load(a + i + (p * width)) - load(b + i + (p * width));
            sums[p] += gap * gap;
        });
    }
    for_each_pack<double>(size - i, [&](Index first, Index count) {
        const Pack<double> gap = load(a + i + first, count) - load(b + i + first, count);
        sums[0] += gap * gap;
    });
    return sum_lanes<double>((sums[0] + sums[1]) + (sums[2] + sums[3]));
}
