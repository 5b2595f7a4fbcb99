#pragma once

#include <tubal/core/detail/linkage.hpp>

#include <Eigen/Core>

#include <concepts>
#include <ostream>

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

/// The sizes of a tensor. It prints as "2 x 3 x 4".
struct Shape {
    Index rows;
    Index cols;
    Index depth;

    bool operator==(const Shape&) const = default;

    friend std::ostream& operator<<(std::ostream& out, const Shape& shape) {
        return out << shape.rows << " x " << shape.cols << " x " << shape.depth;
    }
};

inline namespace TUBAL_BUILD {
namespace detail {

template <class T>
inline constexpr Index bytes_of = sizeof(T);

constexpr Index divide_up(Index count, Index step) { return (count + step - 1) / step; }

constexpr Index round_up(Index count, Index step) { return divide_up(count, step) * step; }

} // namespace detail
} // namespace TUBAL_BUILD
} // namespace tubal
