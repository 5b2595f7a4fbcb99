inline void subtract_mean(double* image, const double* origin, const double* offset, double scale,
                          Index size) {
    for_each_pack<double>(size, [=](Index i, Index count) {
        const Pack<double> near = load(image + i, count) - load(origin + i, count);
        store(image + i, (near - load(offset + i, count)) * scale, count);
    });
}

/// sum += share * (image - origin), and `spread` takes in the sizes of the differences.
inline void add_differences(const double* image, const double* origin, double share, double* sum,
                            double& spread, Index size) {
    Pack<double> largest = broadcast(spread);
    Pack<double> other{};
    for_each_pack<double>(size, [&](Index i, Index count) __attribute__((always_inline)) {
        const Pack<double> gap = load(image + i, count) - load(origin + i, count);
        store(sum + i, load(sum + i, count) + (gap * share), count);
        largest = larger_magnitude(largest, gap);
        take_turns(largest, other);
    });
    spread = largest_lane<double>(larger_magnitude(largest, other));
}
