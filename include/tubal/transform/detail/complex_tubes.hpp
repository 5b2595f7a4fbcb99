#pragma once

// A policy transforms real tubes. By linearity, the spectrum of X + iY is that of X plus i times
// that of Y, so every policy serves complex tubes too.

#include <tubal/transform/detail/layout.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

/// Between `count` complex tubes, whose parts are alternate rows of a 2 count x depth matrix, and
/// the count x 2 depth planes of their spectrum. It refers to the policy.
template <Real Scalar>
class ComplexTubes {
public:
    template <TransformPolicy Transform>
    ComplexTubes(const Transform& transform, Index depth)
        : transform_(transform), layout_(transform, depth) {}

    template <std::same_as<Scalar>>
    bool run(Direction direction, Input<Scalar> in, const MatrixView<Scalar>& out) const {
        Dense<Scalar> room;
        if (direction == Direction::forward) {
            const MatrixView<Scalar> both =
                room.reshape(in.rows + 16, in.cols).row_range(0, in.rows);
            transform_(direction, in, both);
            return separate(both, out);
        }
        const MatrixView<Scalar> both =
            room.reshape(out.rows + 16, out.cols).row_range(0, out.rows);
        interleave(in, both);
        return transform_(direction, both, out);
    }

private:
    /// Where X has the slice a + ib and Y has c + id, X + iY has (a - d) + i(c + b), and at the
    /// conjugate's place (a + d) + i(c - b).
    bool separate(Input<Scalar> both, const MatrixView<Scalar>& planes) const {
        const Index n = layout_.depth();
        for (Index f = 0; f < layout_.slices(); ++f) {
            const auto [k, mirror] = layout_.places_of(f);
            const Scalar* const ac = both.column(f);
            const Scalar* const bd = both.column(k == mirror ? f : layout_.imag_plane(f));
            for (Index i = 0; k == mirror && i < planes.rows; ++i) {
                planes(i, k) = ac[2 * i];
                planes(i, n + k) = ac[(2 * i) + 1];
            }
            for (Index i = 0; k != mirror && i < planes.rows; ++i) {
                planes(i, k) = ac[2 * i] - bd[(2 * i) + 1];
                planes(i, n + k) = ac[(2 * i) + 1] + bd[2 * i];
                planes(i, mirror) = ac[2 * i] + bd[(2 * i) + 1];
                planes(i, n + mirror) = ac[(2 * i) + 1] - bd[2 * i];
            }
        }
        return all_finite(planes);
    }

    void interleave(Input<Scalar> planes, const MatrixView<Scalar>& both) const {
        const Index n = layout_.depth();
        for (Index f = 0; f < layout_.slices(); ++f) {
            const auto [k, mirror] = layout_.places_of(f);
            Scalar* const ac = both.column(f);
            Scalar* const bd = both.column(k == mirror ? f : layout_.imag_plane(f));
            for (Index i = 0; k == mirror && i < planes.rows; ++i) {
                ac[2 * i] = planes(i, k);
                ac[(2 * i) + 1] = planes(i, n + k);
            }
            for (Index i = 0; k != mirror && i < planes.rows; ++i) {
                ac[2 * i] = (planes(i, k) / 2) + (planes(i, mirror) / 2);
                ac[(2 * i) + 1] = (planes(i, n + k) / 2) + (planes(i, n + mirror) / 2);
                bd[2 * i] = (planes(i, n + k) / 2) - (planes(i, n + mirror) / 2);
                bd[(2 * i) + 1] = (planes(i, mirror) / 2) - (planes(i, k) / 2);
            }
        }
    }

    TileTransform<Scalar> transform_;
    Layout layout_;
};

template <Real Scalar>
inline constexpr bool is_own_policy<ComplexTubes<Scalar>> = true;

/// What transforms tubes of `Scalar`, in the precision `Part`: the policy itself if they are real.
template <RealOrComplex Scalar, Real Part = RealOf<Scalar>, TransformPolicy Transform>
decltype(auto) policy_for(const Transform& transform, [[maybe_unused]] Index depth) {
    if constexpr (Real<Scalar>) {
        return std::as_const(transform);
    } else {
        return ComplexTubes<Part>(transform, depth);
    }
}

template <RealOrComplex Scalar, TransformPolicy Transform>
Layout layout_for(const Transform& transform, Index depth) {
    if constexpr (Real<Scalar>) {
        return {transform, depth};
    } else {
        return Layout(transform, depth).for_complex_tubes();
    }
}

} // namespace tubal::inline TUBAL_BUILD::detail
