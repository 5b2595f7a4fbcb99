/// Writes whole steps, leaning toward zero since zeros are cheap.
inline RoundingCost round_row(std::span<const double> row, double step, double* out) {
    using Words = PackOf<std::uint64_t>::Type;
    constexpr double shift = 0x1.8p52; // adding it rounds to a whole number
    const double per_step = 1 / step;
    Pack<double> error{};
    Words digits{};
    for_each_pack<double>(
        std::ssize(row), [&](Index i, Index count) __attribute__((always_inline)) {
            const Pack<double> x = load(row.data() + i, count) * per_step;
            const Pack<double> whole = ((x > 0 ? x - 0.1 : x + 0.1) + shift) - shift;
            store(out + i, whole, count);
            error += (x - whole) * (x - whole);
            // From the exponent of |whole| + 1/2.
            digits += (__builtin_bit_cast(Words, (whole > 0 ? whole : -whole) + 0.5) >> 52U) - 1022;
        });
    return {sum_lanes<double>(error) * step * step,
            sum_lanes<double>(__builtin_convertvector(digits, Pack<double>))};
}
