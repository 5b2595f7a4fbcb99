template <Real T>
void combine(const T* a, T alpha, const T* b, T beta, T* out, Index size) {
    for_each_pack<T>(size, [=](Index i, Index count) {
        store(out + i, (alpha * load(a + i, count)) + (beta * load(b + i, count)), count);
    });
}

template <Real T>
void add_multiple(T* sum, const T* term, Index size, T factor) {
    for_each_pack<T>(size, [=](Index i, Index count) {
        store(sum + i, load(sum + i, count) + (factor * load(term + i, count)), count);
    });
}

template <Real T>
void add_to(const MatrixView<T>& sum, Input<T> term, T factor) {
    for (Index j = 0; j < sum.cols; ++j) {
        add_multiple(sum.column(j), term.column(j), sum.rows, factor);
        if (sum.is_complex()) {
            add_multiple(sum.stored_imag().column(j), term.stored_imag().column(j), sum.rows,
                         factor);
        }
    }
}

inline void scaled_difference(const double* a, const double* b, double factor, double* out,
                              Index size) {
    for_each_pack<double>(size, [=](Index i, Index count) {
        store(out + i, (load(a + i, count) - load(b + i, count)) * factor, count);
    });
}

inline void scale_rows(const MatrixView<double>& matrix, std::span<const double> factors) {
    for (Index j = 0; j < matrix.cols; ++j) {
        for_each_pack<double>(
            matrix.rows, [column = matrix.column(j), by = factors.data()](Index i, Index count) {
                store(column + i, load(column + i, count) * load(by + i, count), count);
            });
    }
}

template <Real T>
void scale_columns(const MatrixView<T>& part, const T* factors) {
    for (Index j = 0; j < part.cols; ++j) {
        for_each_pack<T>(part.rows,
                         [column = part.column(j), by = factors[j]](Index i, Index count) {
                             store(column + i, load(column + i, count) * by, count);
                         });
    }
}
