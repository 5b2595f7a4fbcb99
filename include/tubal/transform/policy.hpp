#pragma once

#include <tubal/core/types.hpp>

#include <concepts>
#include <type_traits>
#include <vector>

namespace tubal {

/// One stored slice of a spectrum.
struct Frequency {
    Index index; ///< its position among the `depth` slices of the full spectrum
    /// The position of its complex conjugate, which is not stored; `index` if it is real. A complex
    /// tensor stores every slice, and has -1 here.
    Index conjugate;
    double weight; ///< 1 / |row `index` of M|^2

    /// Whether the slice is its own conjugate.
    bool is_real() const { return conjugate == index; }

    /// How many slices of the full spectrum it stands for.
    Index multiplicity() const { return is_real() || conjugate < 0 ? 1 : 2; }

    /// The weight times the multiplicity. If M has orthogonal rows, |A|^2 is the sum of this times
    /// |slice|^2 over the stored slices.
    double energy_weight() const { return weight * static_cast<double>(multiplicity()); }
};

/// A writable batch of tubes, one in each row: the output of a TransformPolicy.
template <class Scalar>
using Tubes = Eigen::Map<Matrix<Scalar>, 0, Eigen::OuterStride<>>;

/// A read-only batch of tubes, one in each row: the input of a TransformPolicy.
template <class Scalar>
using ConstTubes = Eigen::Map<const Matrix<Scalar>, 0, Eigen::OuterStride<>>;

inline namespace TUBAL_BUILD {
namespace detail {

template <class T, class Scalar>
concept TransformsTubesOf = requires(const T& transform, ConstTubes<Scalar> in, Tubes<Scalar> out) {
    transform.forward(in, out);
    transform.inverse(in, out);
};

} // namespace detail
} // namespace TUBAL_BUILD

/// An invertible linear map M of tubes, whose spectra are real or come in conjugate pairs.
///
/// - `frequencies(depth)` lists the stored slices: each real one, and one of each pair. It throws
///   std::invalid_argument for a depth that the transform cannot serve.
/// - `forward(in, out)` turns each row of `in` into `depth` real numbers: the real part of every
///   stored slice, in order, and then the imaginary part of every complex one.
/// - `inverse(in, out)` undoes that.
///
/// Both take float and double, are called from many threads at once, and get an `in` and an `out`
/// that do not overlap. A policy that has state needs `==`. Three members are optional:
///
/// - `reflected(k, depth)`: moving entry k of a tube to this place conjugates its spectrum, so
///   that `transpose` needs no transform.
/// - `static constexpr bool real_spectrum = true`: no slice is complex, so that a function for
///   `map_slices` need take only real matrices.
/// - `shape()`: the axes of a tube, the fastest first. The last is the width of an image.
template <class T>
concept TransformPolicy =
    std::copyable<T> && (std::is_empty_v<T> || std::equality_comparable<T>) &&
    detail::TransformsTubesOf<T, float> && detail::TransformsTubesOf<T, double> &&
    requires(const T& transform, Index depth) {
        { transform.frequencies(depth) } -> std::same_as<std::vector<Frequency>>;
    };

/// A transform that declares `static constexpr bool orthogonal_rows = true`. Distances can then be
/// measured in the spectrum and truncation is optimal, which learning relies on.
template <class T>
concept OrthogonalTransform = TransformPolicy<T> && T::orthogonal_rows;

/// A transform that declares `static constexpr bool real_spectrum = true`.
template <class T>
concept RealTransform = TransformPolicy<T> && T::real_spectrum;

} // namespace tubal
