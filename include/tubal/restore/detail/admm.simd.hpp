inline Pack<double> or_zero(Pack<double> x) {
    return x == x ? x : Pack<double>{}; // NOLINT(*-redundant-expression): false for NaN
}

/// U from Z. With a bound on |U|, g is a multiple of the 1-norm, and otherwise E is zero. Either
/// way it is free where A is missing.
template <bool HasBound>
Pack<double> multiplier_of(Pack<double> z, Pack<double> a, double bound) {
    if constexpr (HasBound) {
        const Pack<double> most = broadcast(bound);
        z = z < most ? z : most;
        z = z > -most ? z : -most;
    }
    return a == a ? z : Pack<double>{}; // NOLINT(*-redundant-expression): false for NaN
}

/// out = scale * a, with zeros for NaN.
inline void scale_known(Input<double> a, double scale, const MatrixView<double>& out) {
    for (Index k = 0; k < a.cols; ++k) {
        for_each_pack<double>(a.rows,
                              [=, from = a.column(k), to = out.column(k)](Index i, Index count) {
                                  store(to + i, or_zero(load(from + i, count)) * scale, count);
                              });
    }
}

/// Steps Z, and turns the L in `tile` into the next A - E + U.
template <bool HasBound>
AdmmSums step_tile(Input<double> a, const MatrixView<double>& z, const MatrixView<double>& tile,
                   const AdmmStep& step) {
    const double bound = step.lambda / step.mu;
    const double bound_before = step.lambda / step.mu_before;
    const double fading = step.mu_before / step.mu;
    const double next_fading = 1 / step.growth;
    const double scale = step.scale;
    std::array<Pack<double>, 3> sums{};
    for (Index k = 0; k < tile.cols; ++k) {
        for_each_pack<double>(tile.rows, [&, from = a.column(k), state = z.column(k),
                                          to = tile.column(k)](
                                             Index i, Index count) __attribute__((always_inline)) {
            const Pack<double> raw = load(from + i, count);
            const Pack<double> value = or_zero(raw) * scale;
            const Pack<double> z_before = load(state + i, count);
            const Pack<double> split_before = multiplier_of<HasBound>(z_before, raw, bound_before);
            const Pack<double> u_before = split_before * fading;
            const Pack<double> z_now = value - load(to + i, count) + u_before;
            const Pack<double> u = multiplier_of<HasBound>(z_now, raw, bound);
            const Pack<double> e = z_now - u;
            const Pack<double> change = e - (z_before - split_before);
            sums[0] += (u - u_before) * (u - u_before);
            sums[1] += change * change;
            sums[2] += u * u;
            store(state + i, z_now, count);
            store(to + i, value - e + (u * next_fading), count);
        });
    }
    return {0, sum_lanes<double>(sums[0]), sum_lanes<double>(sums[1]), sum_lanes<double>(sums[2])};
}
