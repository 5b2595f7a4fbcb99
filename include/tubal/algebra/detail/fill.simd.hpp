/// The mixing function of SplitMix64 (Steele, Lea and Flood, 2014), for one word or a pack of them.
template <class Words>
Words mixed(Words x) {
    x = (x ^ (x >> 30U)) * 0xBF58476D1CE4E5B9ULL;
    x = (x ^ (x >> 27U)) * 0x94D049BB133111EBULL;
    return x ^ (x >> 31U);
}

/// Elements first, first + 1, ... of the sequence of this seed. A float is the double, cut short.
template <Real Scalar>
void fill_hashed(Scalar* out, Index size, std::uint64_t seed, Index first) {
    using Words = PackOf<std::uint64_t>::Type;
    using Values = PackOf<Scalar, lanes<double> * sizeof(Scalar)>::Type;
    constexpr std::uint64_t step = 0x9E3779B97F4A7C15ULL;
    constexpr unsigned unused = 53 - std::numeric_limits<Scalar>::digits;
    Words state{};
    unrolled<lanes<double>>([&](Index i) { state[i] = mixed(seed) + ((first + i + 1) * step); });
    for_each_pack<double>(size, [&](Index i, Index count) __attribute__((always_inline)) {
        // Random digits under the exponent of 2 make a number in [2, 4).
        const Words bits = ((mixed(state) >> (12U + unused)) << unused) | 0x4000000000000000ULL;
        const Values x =
            __builtin_convertvector(__builtin_bit_cast(Pack<double>, bits) - 3, Values);
        std::memcpy(out + i, &x, count * sizeof(Scalar));
        state += lanes<double> * step;
    });
}
