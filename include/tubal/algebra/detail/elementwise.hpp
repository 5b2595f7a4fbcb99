#pragma once

// Arithmetic on flat arrays, for tensors and spectra alike.

#include <tubal/core/detail/error.hpp>
#include <tubal/core/detail/parallel.hpp>
#include <tubal/kernel/vectors/magnitude.hpp>

#include <atomic>
#include <cmath>
#include <limits>

namespace tubal::detail {

inline constexpr Index elements_per_task = 16384;

/// out[i] = operation(in[i]...), on packs. Returns whether every result is finite.
template <Real Scalar, class Operation, class... In>
bool map_elements(Index size, Scalar* out, Operation operation, const In*... in) {
    std::atomic<bool> is_finite = true;
    parallel_ranges(size, elements_per_task, Work::pass(1), [&](Index first, Index length) {
        FiniteCheck<Scalar> check;
        for_each_pack<Scalar>(length, [=, &check](Index i, Index count) {
            const Pack<Scalar> x = operation(load(in + first + i, count)...);
            store(out + first + i, x, count);
            check.take(x);
        });
        if (!check.passed()) {
            is_finite = false;
        }
    });
    return is_finite;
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

/// The Euclidean norm of a flat array, in double; not finite if an element is not.
template <Real Scalar>
double norm_of(const Scalar* values, Index size) {
    if (size <= elements_per_task) {
        if constexpr (std::same_as<Scalar, float>) {
            if (const double square = quick_squared_norm(values, size);
                square > 1e-25 && square < 1e35) {
                return std::sqrt(square);
            }
        }
        return frobenius_norm(MatrixView<const Scalar>{values, size, 1});
    }
    Vector<double> parts(divide_up(size, elements_per_task));
    parallel_ranges(size, elements_per_task, Work::pass(1), [&](Index first, Index length) {
        parts[first / elements_per_task] = norm_of(values + first, length);
    });
    return norm_of(parts.data(), parts.size());
}

template <Real Scalar>
bool fits_in(double value) {
    return std::abs(value) <= static_cast<double>(std::numeric_limits<Scalar>::max());
}

/// factor * values, as the user's type.
template <Real Scalar>
Matrix<Scalar> to_matrix(Input<double> values, double factor, std::string_view caller) {
    Matrix<Scalar> result(values.rows, values.cols);
    copy(values, view_of(result), factor);
    if (!all_finite(view_of(result))) {
        overflow<Scalar>(caller);
    }
    return result;
}

template <Real Scalar>
Scalar narrowed_result(double value, std::string_view caller) {
    if (!fits_in<Scalar>(value)) {
        overflow<Scalar>(caller);
    }
    return static_cast<Scalar>(value);
}

template <Real Scalar>
Scalar checked_factor(std::string_view caller, double factor) {
    if (!fits_in<Scalar>(factor)) {
        refuse(caller, "the factor is ", factor, ", but must be finite in the tensor's type");
    }
    if (std::same_as<Scalar, float> && factor != 0 &&
        std::abs(factor) < std::numeric_limits<float>::min()) {
        refuse(caller, "the factor is ", factor,
               ", but must be large enough for float to hold its digits");
    }
    return static_cast<Scalar>(factor);
}

} // namespace tubal::detail
