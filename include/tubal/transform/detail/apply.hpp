#pragma once

// How the library calls a policy, its own or a user's.

#include <tubal/core/detail/access.hpp>
#include <tubal/core/detail/error.hpp>
#include <tubal/kernel/vectors/magnitude.hpp>
#include <tubal/transform/policy.hpp>

#include <type_traits>

namespace tubal::inline TUBAL_BUILD::detail {

enum class Direction : bool { forward, inverse };

/// The library's own policies have one private member for both directions, run(direction, in, out),
/// which may work in place and returns whether the result is finite. This makes the public two.
template <class Policy>
class ForwardAndInverse {
public:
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
        Access::run<Scalar>(static_cast<const Policy&>(*this), direction, view_of(in),
                            view_of(out));
    }
};

/// One of those. A user's class that derives from one is not, since it may do something else.
template <class Policy>
inline constexpr bool is_own_policy = std::is_base_of_v<ForwardAndInverse<Policy>, Policy>;

/// A reference to a policy of any type, so that what calls it is compiled once.
template <Real Scalar>
class TileTransform {
public:
    template <class Policy>
        requires(!std::same_as<Policy, TileTransform>) &&
                    (is_own_policy<Policy> || TransformsTubesOf<Policy, Scalar>)
    TileTransform(const Policy& policy) // NOLINT(*-explicit-*)
        : policy_(&policy), run_(&run<Policy>), works_in_place_(is_own_policy<Policy>) {}

    /// A tube in each row. Returns whether the result is finite.
    bool operator()(Direction direction, Input<Scalar> in, const MatrixView<Scalar>& out) const {
        return run_(policy_, direction, in, out);
    }

    /// Whether `out` may be `in`.
    bool works_in_place() const { return works_in_place_; }

private:
    template <class Policy>
    static bool run(const void* erased, Direction direction, const Input<Scalar>& in,
                    const MatrixView<Scalar>& out) {
        const Policy& policy = *static_cast<const Policy*>(erased);
        if constexpr (is_own_policy<Policy>) {
            return Access::run<Scalar>(policy, direction, in, out);
        } else {
            direction == Direction::forward ? policy.forward(as_eigen(in), as_eigen(out))
                                            : policy.inverse(as_eigen(in), as_eigen(out));
            return all_finite(out);
        }
    }

    const void* policy_;
    bool (*run_)(const void*, Direction, const Input<Scalar>&, const MatrixView<Scalar>&);
    bool works_in_place_;
};

/// A few tubes, one in each row, as a new matrix.
inline Dense<double> transformed(TileTransform<double> transform, Direction direction,
                                 Input<double> tubes) {
    Dense<double> result(tubes.rows, tubes.cols, false, Fill::zeros);
    transform(direction, tubes, result.view());
    return result;
}

} // namespace tubal::inline TUBAL_BUILD::detail
