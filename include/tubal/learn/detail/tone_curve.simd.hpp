inline void apply_tone(ToneCurve curve, double* pixels, Index size) {
    for_each_pack<double>(size, [=](Index i, Index count) {
        Pack<double> t = (load(pixels + i, count) - curve.dark) * curve.gain;
        t = t < -1 ? broadcast(-1.0) : t; // NaN passes
        t = t > 2 ? broadcast(2.0) : t;
        const Pack<double> root = square_root(t < 0 ? -t : t);
        store(pixels + i, t + (curve.root_share * ((t < 0 ? -root : root) - t)), count);
    });
}

inline double scaled_sum(const double* values, double scale, Index size) {
    Pack<double> sum{};
    Pack<double> other_sum{};
    for_each_pack<double>(size, [&](Index i, Index count) {
        sum += scale * load(values + i, count);
        take_turns(sum, other_sum);
    });
    return sum_lanes<double>(sum + other_sum);
}
