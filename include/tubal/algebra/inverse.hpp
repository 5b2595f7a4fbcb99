#pragma once

#include <tubal/algebra/operand.hpp>
#include <tubal/kernel/factorisations/lu.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

namespace tubal {
namespace detail {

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

} // namespace detail

/// The X with A * X = X * A = I. Throws, naming the slice, if there is none.
template <Operand A>
A inverse(const A& a) {
    using namespace detail;
    require_square("inverse", a.shape(), ". Try pinv");
    auto slices = to_slices(a, "inverse");
    const SingularityTest test(slices, "inverse");
    const auto invert = [&, lu = Lu(), room = Dense<double>()](Index f) mutable {
        lu.factor(slices[f], test.scale(f));
        write_in_double(slices[f], room, [&](const MatrixView<double>& x) {
            lu.invert(x);
            test.check(f, std::sqrt(squared_norm(x)));
            copy(x, x, test.scale(f));
        });
    };
    parallel_for(slices.count(), factoring_work(a.shape()), invert);
    return like(a, std::move(slices), "inverse");
}

/// The X with A * X = B, for a square A. Throws, naming the slice, if A is singular.
template <Operand A>
A solve(const A& a, const A& b) {
    using namespace detail;
    require_square("solve", a.shape(), ". Try least_squares");
    require_same_rows("solve", a, b);
    const auto& left = to_slices(a, "solve", "the left tensor");
    auto right = to_slices(b, "solve", "the right tensor");
    const SingularityTest test(left, "solve");
    const auto solve_slice = [&, lu = Lu(), room = Dense<double>()](Index f) mutable {
        const MatrixView<double> both =
            room.reshape(a.rows(), b.cols() + Lu::probes, left[f].is_complex());
        const MatrixView<double> x = both.columns(0, b.cols());

        copy(right[f], x, test.scale(f));

        lu.factor(left[f], test.scale(f));
        test.check(f, lu.solve_and_probe(both));
        copy(x, right[f]);
    };
    parallel_for(left.count(), factoring_work({a.rows(), a.cols() + b.cols(), 1}), solve_slice);
    return like(a, std::move(right), "solve");
}

} // namespace tubal
