#pragma once

#if __cplusplus <= 202002L
#error "tubal is written in C++23: compile it with -std=c++23"
#endif

#include <tubal/core/detail/linkage.hpp>

#include <Eigen/Core>

#include <complex>
#include <concepts>
#include <ostream>

#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
#error "tubal relies on NaN and infinity: compile it without -ffast-math and -Ofast"
#endif

namespace tubal {

/// The signed type of every size and position.
using Index = Eigen::Index;
static_assert(sizeof(Index) == 8, "tubal needs Eigen's indices to have 64 bits");

/// The element types of a real tensor.
template <class T>
concept Real = std::same_as<T, float> || std::same_as<T, double>;

/// The element types of any tensor.
template <class T>
concept RealOrComplex =
    Real<T> || std::same_as<T, std::complex<float>> || std::same_as<T, std::complex<double>>;

/// The real type behind a scalar: `float` for `std::complex<float>`, and a real type itself.
template <class T>
using RealOf = Eigen::NumTraits<T>::Real;

/// A dynamic Eigen matrix. It is column-major, whatever Eigen's default is.
template <class Scalar>
using Matrix = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::ColMajor>;

/// A dynamic Eigen column vector.
template <class Scalar>
using Vector = Eigen::Matrix<Scalar, Eigen::Dynamic, 1>;

/// The sizes of a tensor. It prints as "2 x 3 x 4".
struct Shape {
    Index rows;  ///< the number of horizontal slices
    Index cols;  ///< the number of lateral slices
    Index depth; ///< the number of frontal slices, which is the length of a tube

    /// Whether all three sizes are equal.
    bool operator==(const Shape&) const = default;

    /// Prints the three sizes, as "2 x 3 x 4".
    friend std::ostream& operator<<(std::ostream& out, const Shape& shape) {
        return out << shape.rows << " x " << shape.cols << " x " << shape.depth;
    }
};

inline namespace TUBAL_BUILD {
namespace detail {

template <class T>
inline constexpr Index bytes_of = sizeof(T);

/// 2 for a complex type, and else 1.
template <class T>
inline constexpr Index parts_of = Eigen::NumTraits<T>::IsComplex != 0 ? 2 : 1;

/// Complex numbers as their parts, side by side.
template <RealOrComplex T>
RealOf<T>* as_reals(T* values) {
    return reinterpret_cast<RealOf<T>*>(values); // NOLINT(*-reinterpret-cast)
}

template <RealOrComplex T>
const RealOf<T>* as_reals(const T* values) {
    return reinterpret_cast<const RealOf<T>*>(values); // NOLINT(*-reinterpret-cast)
}

/// The reverse.
template <class T, class Part>
T* as_numbers(Part* parts) {
    return reinterpret_cast<T*>(parts); // NOLINT(*-reinterpret-cast)
}

/// For C interfaces, which take bytes under other types, and often without const.
template <class To, class From>
To* c_pointer(const From* pointer) {
    return reinterpret_cast<To*>(const_cast<From*>(pointer)); // NOLINT(*-reinterpret-cast)
}

constexpr Index divide_up(Index count, Index step) { return (count + step - 1) / step; }

constexpr Index round_up(Index count, Index step) { return divide_up(count, step) * step; }

} // namespace detail
} // namespace TUBAL_BUILD
} // namespace tubal
