/// The squared distances from a patch of `planes` planes to those whose corners fill a square of
/// `window` x `window`, a whole number of packs, column after column.
inline void measure_patches(const float* patch, const float* corner, PatchShape shape, Index window,
                            float* distances) {
    constexpr Index together = 4;
    for (Index left = 0; left < window; left += together) {
        for (Index top = 0; top < window; top += lanes<float>) {
            std::array<Pack<float>, together> sums{};
            for (Index column = 0; column < shape.planes * shape.side; ++column) {
                const Index start = (column / shape.side * shape.plane_stride) +
                                    (column % shape.side * shape.col_stride);
                for (Index i = start; i < start + shape.side; ++i) {
                    unrolled<together>([&](Index n) {
                        const Pack<float> gap =
                            load(corner + i + top + ((left + n) * shape.col_stride)) - patch[i];
                        sums[n] += gap * gap;
                    });
                }
            }
            unrolled<together>(
                [&](Index n) { store(distances + ((left + n) * window) + top, sums[n]); });
        }
    }
}

/// How many of the values, a whole number of packs, are at most `bound`.
inline Index count_up_to(const float* values, Index size, float bound) {
    Pack<float> counts{};
    for (Index i = 0; i < size; i += lanes<float>) {
        counts += load(values + i) <= bound ? broadcast(1.0F) : Pack<float>{};
    }
    return static_cast<Index>(sum_lanes<float>(counts));
}
