#pragma once

// Arithmetic on flat arrays, for tensors and spectra alike.

#include <tubal/core/detail/error.hpp>
#include <tubal/core/detail/parallel.hpp>
#include <tubal/kernel/vectors/magnitude.hpp>

#include <atomic>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

inline constexpr Index elements_per_task = 16384;

enum class Operation : std::uint8_t { add, subtract, multiply, divide };

/// out = a + b, a - b, a * factor or a / factor; the last two do not read b. Returns whether every
/// result is finite.
template <Real Scalar>
bool map_elements(Operation operation, const Scalar* a, const Scalar* b, Scalar factor, Scalar* out,
                  Index size);

/// The Euclidean norm of a flat array, in double; not finite if an element is not.
template <Real Scalar>
double norm_of(const Scalar* values, Index size);

/// The sum of a[i] * b[i], in double, on the calling thread.
template <Real Scalar>
double dot_of(const Scalar* a, const Scalar* b, Index size);

/// Whether a[i] == b[i] throughout, on the calling thread.
template <Real Scalar>
bool are_equal(const Scalar* a, const Scalar* b, Index size);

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

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#define TUBAL_SIMD_FILE "tubal/algebra/detail/elementwise.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

template <Real Scalar>
bool map_elements(Operation operation, const Scalar* a, const Scalar* b, Scalar factor, Scalar* out,
                  Index size) {
    std::atomic<bool> is_finite = true;
    parallel_ranges(size, elements_per_task, Work::pass(1), [&](Index first, Index length) {
        if (!TUBAL_AT_LEVEL(
                map_elements(operation, a + first, b + first, factor, out + first, length))) {
            is_finite = false;
        }
    });
    return is_finite;
}
TUBAL_INSTANTIATE(map_elements);

template <Real Scalar>
double norm_of(const Scalar* values, Index size) {
    if (size <= elements_per_task) {
        if constexpr (std::same_as<Scalar, float>) {
            if (const double square = TUBAL_AT_LEVEL(quick_squared_norm(values, size));
                square > 1e-25 && square < 1e35) {
                return std::sqrt(square);
            }
        }
        return frobenius_norm(MatrixView<const Scalar>{values, size, 1});
    }
    std::vector<double> parts(divide_up(size, elements_per_task));
    parallel_ranges(size, elements_per_task, Work::pass(1), [&](Index first, Index length) {
        parts[first / elements_per_task] = norm_of(values + first, length);
    });
    return norm_of(parts.data(), std::ssize(parts));
}
TUBAL_INSTANTIATE(norm_of);

template <Real Scalar>
double dot_of(const Scalar* a, const Scalar* b, Index size) {
    return TUBAL_AT_LEVEL(dot_of(a, b, size));
}
TUBAL_INSTANTIATE(dot_of);

template <Real Scalar>
bool are_equal(const Scalar* a, const Scalar* b, Index size) {
    return TUBAL_AT_LEVEL(are_equal(a, b, size));
}
TUBAL_INSTANTIATE(are_equal);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
