// Every size is a whole number of packs.

inline void apply_wedge(Wedge wedge, const float* x, const float* y, float* out, Index size) {
    for (Index i = 0; i < size; i += lanes<float>) {
        const auto side = [=](const Wedge::Side& s) {
            return (s.x * load(x + i)) + (s.y * load(y + i)) + s.constant;
        };
        const Pack<float> one = side(wedge.one);
        const Pack<float> other = side(wedge.other);
        const Pack<float> least = one < other ? one : other;
        store(out + i, least > 0 ? least : Pack<float>{});
    }
}

inline void take_roots(float* x, Index size) {
    for (Index i = 0; i < size; i += lanes<float>) {
        store(x + i, square_root(load(x + i)));
    }
}

inline void take_squares(const float* x, float* out, Index size) {
    for (Index i = 0; i < size; i += lanes<float>) {
        store(out + i, load(x + i) * load(x + i));
    }
}

/// x /= sqrt(variance) + floor.
inline void divide_by_deviation(float* x, const float* variance, float floor, Index size) {
    for (Index i = 0; i < size; i += lanes<float>) {
        store(x + i, load(x + i) / (square_root(load(variance + i)) + floor));
    }
}
