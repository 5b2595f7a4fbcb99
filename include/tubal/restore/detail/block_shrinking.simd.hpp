// Every size is a whole number of packs.

/// z *= z^2 / (z^2 + level * weight), where the weights repeat.
inline void shrink_coefficients(float* z, Index size, const float* weights, Index period,
                                float level) {
    for (Index start = 0; start < size; start += period) {
        for (Index i = 0; i < period; i += lanes<float>) {
            const Pack<float> x = load(z + start + i);
            const Pack<float> square = (x * x) + 1e-20F;
            store(z + start + i, x * (square / (square + (level * load(weights + i)))));
        }
    }
}

/// Sets x to the known entries, and elsewhere to `ahead`; and then `ahead` to a step beyond that.
inline void put_back_and_lead(const float* known, float* x, float* ahead, float momentum,
                              Index size) {
    for (Index i = 0; i < size; i += lanes<float>) {
        const Pack<float> given = load(known + i);
        // NOLINTNEXTLINE(*-redundant-expression): false for NaN
        const Pack<float> now = given == given ? given : load(ahead + i);
        store(ahead + i, now + (momentum * (now - load(x + i))));
        store(x + i, now);
    }
}
