#pragma once

#include <tubal/transform/dct.hpp>
#include <tubal/transform/detail/plane_mix.hpp>

#include <memory>
#include <utility>
#include <vector>

namespace tubal {

/// Tubes that have a shape of their own, each axis of which is transformed: the algebra of tensors
/// of order above three. The first axis runs fastest, as in MATLAB, so rows x cols x 3 x frames
/// numbers are a tensor of depth 3 * frames under MultiAxis({3, frames}).
template <TransformPolicy Axis = Dct>
class MultiAxis : public detail::ForwardAndInverse<MultiAxis<Axis>> {
public:
    using InPlace = std::conditional_t<detail::InPlaceTransform<Axis>, MultiAxis, void>;
    static constexpr bool orthogonal_rows = OrthogonalTransform<Axis>;

    /// The same transform along every axis.
    explicit MultiAxis(const std::vector<Index>& shape, const Axis& axis = {})
        : MultiAxis(shape, std::vector<Axis>(shape.size(), axis)) {}

    /// A transform for each.
    MultiAxis(std::vector<Index> shape, std::vector<Axis> axes) {
        using namespace detail;
        require_range(caller, "the number of axes", std::ssize(shape), 1, 32);
        require_range(caller, "the number of transforms", std::ssize(axes), std::ssize(shape),
                      std::ssize(shape));
        State state{std::move(shape), std::move(axes)};
        Index depth = 1;
        for (const Index size : state.shape) {
            require_range(caller, "an axis's length", size, 1, (Index{1} << 28) / depth);
            depth *= size;
        }
        Layout before(std::vector<Frequency>{{0, 0, 1}}, 1);
        for (std::size_t a = 0; a < state.shape.size(); ++a) {
            const PlaneMix& mix =
                state.mixes.emplace_back(before, Layout(state.axes[a], state.shape[a]));
            before = Layout(mix.frequencies(), mix.depth());
        }
        state_ = std::make_shared<const State>(std::move(state));
    }

    const std::vector<Index>& shape() const { return state_->shape; }
    const std::vector<Axis>& axes() const { return state_->axes; }

    bool operator==(const MultiAxis& other) const {
        if constexpr (std::is_empty_v<Axis>) {
            return shape() == other.shape();
        } else {
            return shape() == other.shape() && axes() == other.axes();
        }
    }

    std::vector<Frequency> frequencies(Index depth) const {
        require_depth(depth);
        return state_->mixes.back().frequencies();
    }

    Index reflected(Index k, Index depth) const
        requires requires(const Axis& axis) { axis.reflected(k, depth); }
    {
        require_depth(depth);
        Index result = 0;
        for (Index a = 0, stride = 1; a < std::ssize(shape()); stride *= shape()[a++]) {
            result += stride * axes()[a].reflected(k / stride % shape()[a], shape()[a]);
        }
        return result;
    }

    template <Real Scalar>
    bool run(detail::Direction direction, detail::Input<Scalar> in,
             const detail::MatrixView<Scalar>& out) const {
        using namespace detail;
        require_depth(in.cols);
        const Index step =
            round_up(divide_up(65536 / bytes_of<Scalar>, in.cols), 512 / bytes_of<Scalar>);
        Passes<Scalar> passes(*state_);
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

private:
    static constexpr std::string_view caller = "MultiAxis";

    struct State {
        std::vector<Index> shape;
        std::vector<Axis> axes;
        std::vector<detail::PlaneMix> mixes = {}; ///< of each axis with those before it
    };

    /// The tubes on their way between two buffers that have no gaps. Seen in blocks of some height
    /// and width, any axis of theirs runs along the rows.
    template <Real Scalar>
    class Passes {
    public:
        explicit Passes(const State& state) : state_(&state) {}

        void forward(detail::Input<Scalar> in, const detail::MatrixView<Scalar>& out) {
            to_.reshape(in.rows, in.cols);
            along_first(detail::Direction::forward, in, from_.reshape(in.rows, in.cols));
            for (std::size_t a = 1; a < state_->shape.size(); ++a) {
                along(a, detail::Direction::forward);
                across(a, [&](auto from, auto to) { state_->mixes[a].forward(from, to); });
            }
            detail::copy(from_.view(), out);
        }

        void inverse(detail::Input<Scalar> in, const detail::MatrixView<Scalar>& out) {
            to_.reshape(in.rows, in.cols);
            detail::copy(in, from_.reshape(in.rows, in.cols));
            for (std::size_t a = state_->shape.size() - 1; a > 0; --a) {
                across(a, [&](auto from, auto to) { state_->mixes[a].inverse(from, to); });
                along(a, detail::Direction::inverse);
            }
            along_first(detail::Direction::inverse, from_.view(), out);
        }

    private:
        /// The first axis needs no buffer without gaps.
        void along_first(detail::Direction direction, detail::Input<Scalar> in,
                         const detail::MatrixView<Scalar>& out) const {
            const Index length = state_->shape[0];
            for (Index k = 0; k < in.cols; k += length) {
                detail::transform_tile(state_->axes[0], direction, in.columns(k, length),
                                       out.columns(k, length));
            }
        }

        void along(std::size_t a, detail::Direction direction) {
            const Index length = state_->shape[a];
            pass(from_.rows() * (state_->mixes[a].depth() / length), length,
                 [&](auto from, auto to) {
                     detail::transform_tile(state_->axes[a], direction, from, to);
                 });
        }

        template <class Step>
        void across(std::size_t a, Step step) {
            if (!state_->mixes[a].is_identity()) {
                pass(from_.rows(), state_->mixes[a].depth(), step);
            }
        }

        template <class Step>
        void pass(Index rows, Index cols, Step step) {
            for (Index first = 0; first < from_.rows() * from_.cols(); first += rows * cols) {
                step(detail::MatrixView<const Scalar>{from_.view().data + first, rows, cols},
                     detail::MatrixView<Scalar>{to_.view().data + first, rows, cols});
            }
            std::swap(from_, to_);
        }

        const State* state_;
        detail::Dense<Scalar> from_;
        detail::Dense<Scalar> to_;
    };

    void require_depth(Index depth) const {
        if (depth != state_->mixes.back().depth()) {
            detail::refuse(caller, "the tubes have length ", depth, ", but must have the ",
                           state_->mixes.back().depth(), " entries of the shape");
        }
    }

    std::shared_ptr<const State> state_;
};

} // namespace tubal
