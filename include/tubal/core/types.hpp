#pragma once

#include <Eigen/Core>

#include <concepts>

#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
#error "tubal relies on NaN and infinity: compile it without -ffast-math and -Ofast"
#endif

namespace tubal {

/// The signed type of every size and position.
using Index = Eigen::Index;
static_assert(sizeof(Index) == 8, "tubal needs Eigen's indices to have 64 bits");

/// The element types of a tensor.
template <class T>
concept Real = std::same_as<T, float> || std::same_as<T, double>;

/// Column-major, whatever Eigen's default is.
template <class Scalar>
using Matrix = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::ColMajor>;

template <class Scalar>
using Vector = Eigen::Matrix<Scalar, Eigen::Dynamic, 1>;

namespace detail {

/// The friend of every model, which saves and restores its state. See io/model_arrays.hpp.
struct Archivist;

template <class T>
inline constexpr Index bytes_of = sizeof(T);

constexpr Index divide_up(Index count, Index step) { return (count + step - 1) / step; }

constexpr Index round_up(Index count, Index step) { return divide_up(count, step) * step; }

} // namespace detail
} // namespace tubal
