#pragma once

#include <tubal/algebra/operand.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

template <Real Scalar>
void invert_slices(Slices<Scalar>& slices);

/// Writes the solutions over `right`.
template <Real Scalar>
void solve_slices(const Slices<Scalar>& left, Slices<Scalar>& right);

} // namespace detail

/// The X with A * X = X * A = I, for an n x n x depth operand. Throws std::invalid_argument for
/// another shape, for NaN or infinity, and for a slice that is singular to working precision, which
/// it names; and std::overflow_error.
template <Operand A>
ResultOf<A> inverse(const A& a) {
    using namespace detail;
    require_square("inverse", a.shape(), ". Try pinv");
    auto slices = to_slices(a, "inverse");
    invert_slices(slices);
    return same_kind_as(a, std::move(slices), "inverse");
}

/// The n x m x depth X with A * X = B, for A of n x n x depth and B of n x m x depth. Throws as
/// inverse() does, and std::invalid_argument if B's shape or transform does not match.
template <Operand A, SameKindAs<A> B>
ResultOf<A> solve(const A& a, const B& b) {
    using namespace detail;
    require_square("solve", a.shape(), ". Try least_squares");
    require_same_rows("solve", a, b);
    const auto& left = to_slices(a, "solve", "the left tensor");
    auto right = to_slices(b, "solve", "the right tensor");
    solve_slices(left, right);
    return same_kind_as(a, std::move(right), "solve");
}

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/factorisations/norm_probe.hpp>

#include <tubal/kernel/factorisations/lu.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

/// Tells the slices of a square tensor that are singular to working precision. A slice that is
/// only the rounding of the others may be well conditioned in itself, so all are held to one scale.
template <Real Scalar>
class SingularityTest {
public:
    SingularityTest(const Slices<Scalar>& a, std::string_view caller)
        : layout_(a.layout()), caller_(caller), norms_(slice_norms(a)),
          noise_(largest_weighted(layout_, [&](Index f) { return norms_[f]; })) {
        if (!std::isfinite(noise_)) {
            overflow<double>(caller);
        }
        // Elimination in double, and the rounding of the input.
        noise_ *= 0x1p-47 + (4 * std::numeric_limits<Scalar>::epsilon() / std::sqrt(a.rows()));
    }

    /// What brings slice f near 1.
    double scale(Index f) const { return unit_scale(norms_[f]); }

    /// Takes the norm of the inverse of the scaled slice.
    void check(Index f, double inverse_norm) const {
        if (!(layout_.row_scale(f) / inverse_norm > noise_ * scale(f))) {
            refuse(caller_, "slice ", layout_[f].index,
                   " of the spectrum is singular to working precision, but every slice must be "
                   "invertible. Try pinv or least_squares");
        }
    }

private:
    Layout layout_;
    std::string_view caller_;
    std::vector<double> norms_;
    double noise_;
};

template <Real Scalar>
void invert_slices(Slices<Scalar>& slices) {
    const SingularityTest test(slices, "inverse");
    const auto invert = [&, lu = Lu(), room = Dense<double>()](Index f) mutable {
        lu.factor(slices[f], test.scale(f));
        write_in_double(slices[f], room, [&](const MatrixView<double>& x) {
            lu.invert(x);
            test.check(f, std::sqrt(squared_norm(x)));
            copy(x, x, test.scale(f));
        });
    };
    parallel_for(slices.count(), factoring_work(slices.shape()), invert);
}
TUBAL_INSTANTIATE(invert_slices);

template <Real Scalar>
void solve_slices(const Slices<Scalar>& left, Slices<Scalar>& right) {
    const SingularityTest test(left, "solve");
    const auto solve_slice = [&, lu = Lu(), probe = InverseNormProbe(),
                              room = Dense<double>()](Index f) mutable {
        const MatrixView<double> both = room.reshape(
            left.rows(), right.cols() + InverseNormProbe::columns, left[f].is_complex());
        const MatrixView<double> x = both.columns(0, right.cols());

        copy(right[f], x, test.scale(f));

        lu.factor(left[f], test.scale(f));
        test.check(f, probe.solve(lu, both));
        copy(x, right[f]);
    };
    parallel_for(left.count(), factoring_work({left.rows(), left.cols() + right.cols(), 1}),
                 solve_slice);
}
TUBAL_INSTANTIATE(solve_slices);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
