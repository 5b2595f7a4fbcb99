/// So many multiply-adds, in chains that do not wait for each other.
inline double multiply_add(Index seed, Index count) {
    constexpr Index chains = 12;
    std::array<Pack<double>, chains> sums{};
    const Pack<double> factor = broadcast(1 / static_cast<double>(seed + 2));
    unrolled<chains>([&](Index i) { sums[i] += static_cast<double>(i); });
    for (Index step = 0; step < count / (chains * lanes<double>); ++step) {
        unrolled<chains>([&](Index i) { sums[i] = (sums[i] * factor) + factor; });
    }
    unrolled<chains - 1>([&](Index i) { sums[0] += sums[i + 1]; });
    return sum_lanes<double>(sums[0]);
}
