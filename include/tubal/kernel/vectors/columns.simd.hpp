/// Column i's conjugate times column j.
template <bool IsComplex>
Complex column_dot(const MatrixView<double>& a, Index i, Index j) {
    using Packed = ComplexPack<IsComplex>;
    const Index gap = gap_of(a);
    Packed sum;
    Packed other_sum;
    for_each_pack<double>(a.rows, [&, x = a.column(i), y = a.column(j)](Index k, Index count) {
        sum.add_product(Packed::read(x + k, gap, count).conj(), Packed::read(y + k, gap, count));
        take_turns(sum, other_sum);
    });
    return (sum + other_sum).sum();
}

/// Column `target` += factor * column `source`.
template <bool IsComplex>
void add_column(const MatrixView<double>& a, Index target, Index source, Complex factor) {
    using Packed = ComplexPack<IsComplex>;
    for_each_pack<double>(a.rows, [to = a.column(target), from = a.column(source), gap = gap_of(a),
                                   times = Packed::repeat(factor)](Index k, Index count) {
        Packed x = Packed::read(to + k, gap, count);
        x.add_product(times, Packed::read(from + k, gap, count));
        x.write(to + k, gap, count);
    });
}

template <bool IsComplex>
[[gnu::noinline]] void multiply_column(const MatrixView<double>& a, Index j, Complex factor) {
    using Packed = ComplexPack<IsComplex>;
    for_each_pack<double>(a.rows, [column = a.column(j), gap = gap_of(a),
                                   times = Packed::repeat(factor)](Index i, Index count) {
        (times * Packed::read(column + i, gap, count)).write(column + i, gap, count);
    });
}

/// The first row of the entry with the largest real or imaginary part.
template <bool IsComplex>
Index place_of_largest(const MatrixView<double>& column) {
    Pack<double> largest{};
    Pack<double> starts{};
    for_each_pack<double>(column.rows, [&](Index i, Index count) {
        const auto x = ComplexPack<IsComplex>::read(column.data + i, gap_of(column), count);
        const Pack<double> size = larger_magnitude(larger_magnitude(Pack<double>{}, x.re), x.im);
        starts = size > largest ? broadcast(static_cast<double>(i)) : starts;
        largest = size > largest ? size : largest;
    });
    Index best = 0;
    for (Index lane = 1; lane < lanes<double>; ++lane) {
        best = largest[lane] > largest[best] ? lane : best;
    }
    return static_cast<Index>(starts[best]) + best;
}
