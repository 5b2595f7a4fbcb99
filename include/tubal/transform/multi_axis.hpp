#pragma once

#include <tubal/transform/dct.hpp>
#include <tubal/transform/plane_mix.hpp>

#include <memory>
#include <utility>
#include <vector>

namespace tubal {

/// Tubes that have a shape of their own, each axis of which is transformed: the algebra of tensors
/// of order above three. The first axis runs fastest, as in MATLAB, so rows x cols x 3 x frames
/// numbers are a tensor of depth 3 * frames under MultiAxis({3, frames}).
template <TransformPolicy Axis = Dct>
class MultiAxis {
public:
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
    void forward(ConstTubes<Scalar> in, Tubes<Scalar> out) const {
        Passes<Scalar> passes(*this, in, out);
        for (std::size_t a = 0; a < shape().size(); ++a) {
            passes.along(a, [&](auto from, auto to) { axes()[a].forward(from, to); });
            passes.across(a, [&](auto from, auto to) { state_->mixes[a].forward(from, to); });
        }
        passes.write(out);
    }

    template <Real Scalar>
    void inverse(ConstTubes<Scalar> in, Tubes<Scalar> out) const {
        Passes<Scalar> passes(*this, in, out);
        for (std::size_t a = shape().size(); a-- > 0;) {
            passes.across(a, [&](auto from, auto to) { state_->mixes[a].inverse(from, to); });
            passes.along(a, [&](auto from, auto to) { axes()[a].inverse(from, to); });
        }
        passes.write(out);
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
        Passes(const MultiAxis& owner, const ConstTubes<Scalar>& in, const Tubes<Scalar>& out)
            : state_(owner.state_.get()), from_(in.rows(), in.cols()), to_(in.rows(), in.cols()) {
            owner.require_depth(in.cols());
            detail::require_same_shape(caller, {in.rows(), 1, in.cols()},
                                       {out.rows(), 1, out.cols()});
            detail::copy(detail::view_of(in), from_.view());
        }

        template <class Step>
        void along(std::size_t a, Step step) {
            const Index length = state_->shape[a];
            pass(from_.rows() * (state_->mixes[a].depth() / length), length,
                 [&](auto from, auto to) { step(detail::as_eigen(from), detail::as_eigen(to)); });
        }

        template <class Step>
        void across(std::size_t a, Step step) {
            if (a > 0 && !state_->mixes[a].is_identity()) {
                pass(from_.rows(), state_->mixes[a].depth(), step);
            }
        }

        void write(Tubes<Scalar>& out) const { detail::copy(from_.view(), detail::view_of(out)); }

    private:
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
