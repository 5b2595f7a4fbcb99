template <Real Scalar>
bool map_elements(Operation operation, const Scalar* a, const Scalar* b, Scalar factor, Scalar* out,
                  Index size) {
    FiniteCheck<Scalar> check;
    const auto map = [&](auto result) __attribute__((always_inline)) {
        for_each_pack<Scalar>(size, [&](Index i, Index count) __attribute__((always_inline)) {
            const Pack<Scalar> x = result(load(a + i, count), i, count);
            store(out + i, x, count);
            check.take(x);
        });
    };
    switch (operation) {
    case Operation::add:
        map([=](Pack<Scalar> x, Index i, Index count) { return x + load(b + i, count); });
        break;
    case Operation::subtract:
        map([=](Pack<Scalar> x, Index i, Index count) { return x - load(b + i, count); });
        break;
    case Operation::multiply:
        map([=](Pack<Scalar> x, Index /*i*/, Index /*count*/) { return x * factor; });
        break;
    case Operation::divide:
        map([=](Pack<Scalar> x, Index /*i*/, Index /*count*/) { return x / factor; });
        break;
    }
    return check.passed();
}

/// A sum of squares whose first few additions are in float, since widening is slow. It is right
/// unless it is near the ends of float's range.
inline double quick_squared_norm(const float* values, Index size) {
    constexpr Index run = 8 * lanes<float>;
    Pack<double> sum{};
    const Index whole = size / run * run;
    for (Index first = 0; first < whole; first += run) {
        Pack<float> squares{};
        unrolled<8>([&](Index p) {
            const Pack<float> x = load(values + first + (p * lanes<float>));
            squares += x * x;
        });
        for_each_wide_pack(squares, [&](Pack<double> x) { sum += x; });
    }
    return sum_lanes<double>(sum) +
           squared_norm(MatrixView<const float>{values + whole, size - whole, 1});
}

template <Real Scalar>
double dot_of(const Scalar* a, const Scalar* b, Index size) {
    Pack<double> sum{};
    Pack<double> other{};
    for_each_pack<Scalar>(size, [&](Index i, Index count) __attribute__((always_inline)) {
        for_each_wide_pack(load(a + i, count) * load(b + i, count), [&](Pack<double> term) {
            sum += term;
            take_turns(sum, other);
        });
    });
    return sum_lanes<double>(sum + other);
}

template <Real Scalar>
bool are_equal(const Scalar* a, const Scalar* b, Index size) {
    Pack<Scalar> differs{};
    for_each_pack<Scalar>(size, [&](Index i, Index count) __attribute__((always_inline)) {
        differs = load(a + i, count) == load(b + i, count) ? differs : broadcast<Scalar>(1);
    });
    return sum_lanes<Scalar>(differs) == 0;
}
