/// Calls action(pack) on every value, real or imaginary; zeros fill the lanes left over.
template <Real T, class Action>
[[gnu::always_inline]] inline void for_each_pack_of(MatrixView<const T> matrix, Action action) {
    matrix = matrix.row_stride == 1 ? matrix : matrix.transposed();
    if (matrix.col_stride == matrix.rows) {
        matrix.rows *= std::exchange(matrix.cols, 1); // one long column
    }
    for (const T* const part : {matrix.data, matrix.imag}) {
        for (Index j = 0; part != nullptr && j < matrix.cols; ++j) {
            const T* const column = part + (j * matrix.col_stride);
            for_each_pack<T>(matrix.rows,
                             [&](Index i, Index count) { action(load(column + i, count)); });
        }
    }
}

/// x - x is +0, with no bit set, unless x is NaN or infinite.
template <Real T>
class FiniteCheck {
public:
    void take(Pack<T> x) {
        bits_ |= __builtin_bit_cast(Bits, x - x); // NOLINT(*-redundant-expression)
    }
    bool passed() const { return !std::isnan(sum_lanes<T>(__builtin_bit_cast(Pack<T>, bits_))); }

private:
    using Bits = decltype(Pack<T>{} < 0);
    Bits bits_{};
};

template <Real T>
bool are_finite(const MatrixView<const T>& matrix) {
    FiniteCheck<T> check;
    for_each_pack_of<T>(matrix, [&](Pack<T> x) { check.take(x); });
    return check.passed();
}

template <Real T>
double largest_part(const MatrixView<const T>& matrix) {
    Pack<T> largest{};
    for_each_pack_of<T>(matrix, [&](Pack<T> x) { largest = larger_magnitude(largest, x); });
    return largest_lane<T>(largest);
}

template <Real T>
double sum_of_squares(const MatrixView<const T>& matrix, double scale) {
    Pack<double> sum{};
    Pack<double> other_sum{};
    const auto add = [&](Pack<double> x) {
        x *= scale;
        sum += x * x;
        take_turns(sum, other_sum);
    };
    for_each_pack_of<T>(matrix, [&](Pack<T> x) { for_each_wide_pack(x, add); });
    return sum_lanes<double>(sum + other_sum);
}

inline void add_row_squares(Input<double> part, double weight, double* sums) {
    for_each_pack<double>(part.rows, [&](Index i, Index count) {
        Pack<double> sum{};
        Pack<double> other_sum{};
        for (Index j = 0; j < part.cols; ++j) {
            const Pack<double> x = load(part.column(j) + i, count);
            sum += x * x;
            take_turns(sum, other_sum);
        }
        store(sums + i, load(sums + i, count) + (weight * (sum + other_sum)), count);
    });
}
