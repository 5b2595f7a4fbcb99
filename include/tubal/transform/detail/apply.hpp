#pragma once

// How the library calls a policy, its own or a user's.

#include <tubal/core/detail/error.hpp>
#include <tubal/kernel/vectors/magnitude.hpp>
#include <tubal/transform/policy.hpp>

#include <concepts>

namespace tubal::detail {

enum class Direction : bool { forward, inverse };

/// The library's own policies have one member for both directions, run(direction, in, out), which
/// may work in place and returns whether the result is finite. This makes the public two of it.
template <class Policy>
struct ForwardAndInverse {
    template <Real Scalar>
    void forward(ConstTubes<Scalar> in, Tubes<Scalar> out) const {
        checked_run(Direction::forward, in, out);
    }

    template <Real Scalar>
    void inverse(ConstTubes<Scalar> in, Tubes<Scalar> out) const {
        checked_run(Direction::inverse, in, out);
    }

private:
    friend Policy;
    ForwardAndInverse() = default;

    template <Real Scalar>
    void checked_run(Direction direction, const ConstTubes<Scalar>& in, Tubes<Scalar>& out) const {
        checked_size("transform", {in.rows(), 1, in.cols()});
        require_same_shape("transform", {in.rows(), 1, in.cols()}, {out.rows(), 1, out.cols()});
        static_cast<const Policy&>(*this).template run<Scalar>(direction, view_of(in),
                                                               view_of(out));
    }
};

/// One of those. A user's class that derives from one is not, since it may do something else.
template <class Transform>
concept InPlaceTransform = std::same_as<Transform, typename Transform::InPlace>;

/// Returns whether the result is finite. `out` may be `in` only under an InPlaceTransform.
template <Real Scalar, class Transform>
bool transform_tile(const Transform& transform, Direction direction, Input<Scalar> in,
                    const MatrixView<Scalar>& out) {
    if constexpr (InPlaceTransform<Transform>) {
        return transform.run(direction, in, out);
    } else {
        direction == Direction::forward ? transform.forward(as_eigen(in), as_eigen(out))
                                        : transform.inverse(as_eigen(in), as_eigen(out));
        return all_finite(out);
    }
}

/// The same for a few tubes, one in each row, as a new matrix.
template <class Transform>
Matrix<double> transformed(const Transform& transform, Direction direction,
                           const Matrix<double>& tubes) {
    Matrix<double> result = Matrix<double>::Zero(tubes.rows(), tubes.cols());
    transform_tile(transform, direction, view_of(tubes), view_of(result));
    return result;
}

} // namespace tubal::detail
