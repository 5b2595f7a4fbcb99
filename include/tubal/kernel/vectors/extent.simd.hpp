template <class T>
Extent extent_of(const T* values, Index size) {
    using Packed = PackOf<T>::Type;
    using Lanes = std::array<T, pack_bytes / sizeof(T)>;
    constexpr Index width = pack_bytes / sizeof(T);
    constexpr T top = Real<T> ? std::numeric_limits<T>::infinity() : std::numeric_limits<T>::max();
    Extent all;
    if (size < 2 * width) {
        for (Index i = 0; i < size; ++i) {
            all.take(static_cast<double>(values[i]));
        }
        return all;
    }
    // Two chains of comparisons run at once. The last step overlaps the one before.
    std::array<Packed, 2> low{top + Packed{}, top + Packed{}};
    std::array<Packed, 2> high{Real<T> ? -low[0] : Packed{}, Real<T> ? -low[0] : Packed{}};
    for (Index first = 0; first < size; first += 2 * width) {
        unrolled<2>([&](Index c) {
            Packed x;
            std::memcpy(&x, values + std::min(first, size - (2 * width)) + (c * width), sizeof x);
            low[c] = x < low[c] ? x : low[c];
            high[c] = x > high[c] ? x : high[c];
        });
    }
    const Packed lowest = low[0] < low[1] ? low[0] : low[1];
    const Packed highest = high[0] > high[1] ? high[0] : high[1];
    T least = top;
    T most = highest[0];
    for (const T value : __builtin_bit_cast(Lanes, lowest)) {
        least = value < least ? value : least;
    }
    for (const T value : __builtin_bit_cast(Lanes, highest)) {
        most = value > most ? value : most;
    }
    return {static_cast<double>(least), static_cast<double>(most)};
}
