#pragma once

// A transform along each axis of a tube in turn.

#include <tubal/transform/detail/plane_mix.hpp>

#include <span>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

struct AxesPlan {
    std::vector<Index> shape;
    std::vector<PlaneMix> mixes = {}; ///< of each axis with those before it
};

template <Real Scalar>
bool transform_axes(const AxesPlan& plan, std::span<const TileTransform<Scalar>> axes,
                    Direction direction, Input<Scalar> in, const MatrixView<Scalar>& out);

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

namespace tubal::inline TUBAL_BUILD::detail {

/// The tubes on their way between two buffers that have no gaps. Seen in blocks of some height
/// and width, any axis of theirs runs along the rows.
template <Real Scalar>
class AxisPasses {
public:
    AxisPasses(const AxesPlan& plan, std::span<const TileTransform<Scalar>> axes)
        : plan_(&plan), axes_(axes) {}

    void forward(Input<Scalar> in, const MatrixView<Scalar>& out) {
        to_.reshape(in.rows, in.cols);
        along_first(Direction::forward, in, from_.reshape(in.rows, in.cols));
        for (std::size_t a = 1; a < plan_->shape.size(); ++a) {
            along(a, Direction::forward);
            across(a, [&](auto from, auto to) { plan_->mixes[a].forward(from, to); });
        }
        copy(from_.view(), out);
    }

    void inverse(Input<Scalar> in, const MatrixView<Scalar>& out) {
        to_.reshape(in.rows, in.cols);
        copy(in, from_.reshape(in.rows, in.cols));
        for (std::size_t a = plan_->shape.size() - 1; a > 0; --a) {
            across(a, [&](auto from, auto to) { plan_->mixes[a].inverse(from, to); });
            along(a, Direction::inverse);
        }
        along_first(Direction::inverse, from_.view(), out);
    }

private:
    /// The first axis needs no buffer without gaps.
    void along_first(Direction direction, Input<Scalar> in, const MatrixView<Scalar>& out) const {
        const Index length = plan_->shape[0];
        for (Index k = 0; k < in.cols; k += length) {
            axes_[0](direction, in.columns(k, length), out.columns(k, length));
        }
    }

    void along(std::size_t a, Direction direction) {
        const Index length = plan_->shape[a];
        pass(from_.rows() * (plan_->mixes[a].depth() / length), length,
             [&](auto from, auto to) { axes_[a](direction, from, to); });
    }

    template <class Step>
    void across(std::size_t a, Step step) {
        if (!plan_->mixes[a].is_identity()) {
            pass(from_.rows(), plan_->mixes[a].depth(), step);
        }
    }

    template <class Step>
    void pass(Index rows, Index cols, Step step) {
        for (Index first = 0; first < from_.rows() * from_.cols(); first += rows * cols) {
            step(MatrixView<const Scalar>{from_.view().data + first, rows, cols},
                 MatrixView<Scalar>{to_.view().data + first, rows, cols});
        }
        std::swap(from_, to_);
    }

    const AxesPlan* plan_;
    std::span<const TileTransform<Scalar>> axes_;
    Dense<Scalar> from_;
    Dense<Scalar> to_;
};

template <Real Scalar>
bool transform_axes(const AxesPlan& plan, std::span<const TileTransform<Scalar>> axes,
                    Direction direction, Input<Scalar> in, const MatrixView<Scalar>& out) {
    const Index step =
        round_up(divide_up(65536 / bytes_of<Scalar>, in.cols), 512 / bytes_of<Scalar>);
    AxisPasses<Scalar> passes(plan, axes);
    bool is_finite = true;
    for (Index first = 0; first < in.rows; first += step) {
        const MatrixView<Scalar> result = out.row_range(first, std::min(step, in.rows - first));
        const MatrixView<const Scalar> tubes = in.row_range(first, result.rows);
        direction == Direction::forward ? passes.forward(tubes, result)
                                        : passes.inverse(tubes, result);
        is_finite &= all_finite(result);
    }
    return is_finite;
}
TUBAL_INSTANTIATE(transform_axes);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
