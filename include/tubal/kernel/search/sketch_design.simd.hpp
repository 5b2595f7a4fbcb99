/// Takes one more direction off each point's squared length, and sets `tails` to what is left.
inline void shorten_tails(const double* along, double* squares, double* tails, Index size) {
    for_each_pack<double>(size, [=](Index i, Index count) {
        const Pack<double> x = load(along + i, count);
        const Pack<double> left = load(squares + i, count) - (x * x);
        store(squares + i, left, count);
        store(tails + i, square_root(left > 0 ? left : 0), count);
    });
}

/// Adds that direction to the squared distances from point j, and counts the points whose lower
/// bound stays within `limit`.
inline Index count_survivors(const double* along, const double* tails, Index j, double limit,
                             double* sums, Index size) {
    Pack<double> survivors{};
    for_each_pack<double>(size, [&](Index i, Index count) {
        const Pack<double> gap = load(along + i, count) - along[j];
        const Pack<double> tail_gap = load(tails + i, count) - tails[j];
        const Pack<double> sum = load(sums + i, count) + (gap * gap);
        const Pack<double> passed =
            sum + (tail_gap * tail_gap) <= limit ? broadcast(1.0) : Pack<double>{};
        store(sums + i, sum, count);
        survivors += count == lanes<double> ? passed : first_lanes(passed, count);
    });
    return static_cast<Index>(sum_lanes<double>(survivors));
}
