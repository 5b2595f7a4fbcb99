inline void products_to_distances(MatrixView<double> products, const double* point_squares,
                                  const double* centre_squares) {
    for (Index c = 0; c < products.cols; ++c) {
        double* const column = products.column(c);
        const double own = centre_squares[c];
        for (Index i = 0; i < products.rows; i += lanes<double>) {
            const Pack<double> square = load(point_squares + i) + own - (2 * load(column + i));
            store(column + i, square > 0 ? square : 0);
        }
    }
}

inline void find_least(Input<double> distances, Index size, int* places, double* values) {
    for_each_pack<double>(size, [&](Index i, Index count) {
        Pack<double> least = broadcast(HUGE_VAL);
        Pack<double> place{};
        for (Index c = 0; c < distances.cols; ++c) {
            const Pack<double> square = load(distances.column(c) + i);
            place = square < least ? broadcast(static_cast<double>(c)) : place;
            least = square < least ? square : least;
        }
        if (values != nullptr) {
            store(values + i, least, count);
        }
        for (Index lane = 0; lane < count; ++lane) {
            places[i + lane] = static_cast<int>(place[lane]);
        }
    });
}

inline void take_lesser(const double* a, const double* b, double* out, Index size) {
    for_each_pack<double>(size, [=](Index i, Index count) {
        const Pack<double> x = load(a + i, count);
        const Pack<double> y = load(b + i, count);
        store(out + i, y < x ? y : x, count);
    });
}
