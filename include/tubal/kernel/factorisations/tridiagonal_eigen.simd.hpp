/// Vectors go through a pass four packs at a time, unless wide packs would be mostly empty.
inline constexpr Index fewest_packs = pack_bytes == 64 ? 2 : 4;

/// The eigenvectors of values()[positions[j]], as the columns of z: rows of `Packs` packs.
template <Index Packs>
void rotated_vectors(const TridiagonalEigen& eigen, std::span<const Index> positions, double* z) {
    constexpr Index row = Packs * lanes<double>;
    std::fill_n(z, std::ssize(eigen.values()) * row, 0.0);
    for (Index j = 0; j < std::ssize(positions); ++j) {
        z[(positions[j] * row) + j] = 1;
    }
    const Index lowest_row = greatest(positions);
    for (std::size_t left = eigen.sweeps().size(); left > 0;) {
        const auto& pass = eigen.sweeps()[--left];
        if (pass.first > lowest_row) {
            continue; // it would rotate zeros
        }
        const auto* rotation = eigen.rotations().data() + pass.end;
        double* x = z + (pass.first * row);
        std::array<Pack<double>, Packs> upper;
        unrolled<Packs>([&](Index p) { upper[p] = load(x + (p * lanes<double>)); });
        for (const double* const end = z + (pass.last * row); x != end; x += row) {
            const auto turn = *--rotation;
            unrolled<Packs>([&](Index p) {
                const Pack<double> lower = load(x + row + (p * lanes<double>));
                store(x + (p * lanes<double>), (turn.cosine * upper[p]) + (turn.sine * lower));
                upper[p] = (-turn.sine * upper[p]) + (turn.cosine * lower);
            });
        }
        unrolled<Packs>([&](Index p) { store(x + (p * lanes<double>), upper[p]); });
    }
}

/// The same for a vector in each row of z, which has fewest_packs or four packs of rows.
inline void write_rotated_vectors(const TridiagonalEigen& eigen, std::span<const Index> positions,
                                  const MatrixView<double>& z) {
    z.rows == fewest_packs* lanes<double> ? rotated_vectors<fewest_packs>(eigen, positions, z.data)
                                          : rotated_vectors<4>(eigen, positions, z.data);
}
