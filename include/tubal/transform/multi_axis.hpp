#pragma once

#include <tubal/transform/dct.hpp>
#include <tubal/transform/detail/axis_passes.hpp>

#include <memory>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

/// Treats each tube as an array of several axes, and transforms along each: the algebra of tensors
/// of order above three. The first axis runs fastest, as in MATLAB, so rows x cols x 3 x frames
/// numbers are a tensor of depth 3 * frames under `MultiAxis({3, frames})`. It has the `forward`
/// and `inverse` of a TransformPolicy.
/// \snippet examples.cpp MultiAxis
template <TransformPolicy Axis = Dct>
class MultiAxis : public detail::ForwardAndInverse<MultiAxis<Axis>> {
public:
    /// Whether it satisfies OrthogonalTransform: it does if `Axis` does.
    static constexpr bool orthogonal_rows = OrthogonalTransform<Axis>;
    /// Whether it satisfies RealTransform: it does if `Axis` does.
    static constexpr bool real_spectrum = RealTransform<Axis>;

    /// The same transform along every axis. Throws std::invalid_argument unless there are 1 to 32
    /// axes, whose lengths are positive and multiply to at most 2^28.
    explicit MultiAxis(const std::vector<Index>& shape, const Axis& axis = {})
        : MultiAxis(shape, std::vector<Axis>(shape.size(), axis)) {}

    /// One transform for each axis. Also throws std::invalid_argument if their numbers differ.
    MultiAxis(std::vector<Index> shape, std::vector<Axis> axes) {
        using namespace detail;
        require_range(caller, "the number of axes", std::ssize(shape), 1, 32);
        require_range(caller, "the number of transforms", std::ssize(axes), std::ssize(shape),
                      std::ssize(shape));
        State state{{std::move(shape)}, std::move(axes)};
        Index depth = 1;
        for (const Index size : state.plan.shape) {
            require_range(caller, "an axis's length", size, 1, (Index{1} << 28) / depth);
            depth *= size;
        }
        Layout before(std::vector<Frequency>{{0, 0, 1}}, 1);
        for (std::size_t a = 0; a < state.plan.shape.size(); ++a) {
            const PlaneMix& mix =
                state.plan.mixes.emplace_back(before, Layout(state.axes[a], state.plan.shape[a]));
            before = Layout(mix.frequencies(), mix.depth());
        }
        state_ = std::make_shared<const State>(std::move(state));
    }

    /// The lengths of a tube's axes, the fastest first.
    const std::vector<Index>& shape() const { return state_->plan.shape; }

    /// The transform of each axis.
    const std::vector<Axis>& axes() const { return state_->axes; }

    /// Whether the shapes and the transforms of the axes are equal.
    bool operator==(const MultiAxis& other) const {
        if constexpr (std::is_empty_v<Axis>) {
            return shape() == other.shape();
        } else {
            return shape() == other.shape() && axes() == other.axes();
        }
    }

    /// The stored slices. Throws std::invalid_argument unless the depth is the product of shape().
    std::vector<Frequency> frequencies(Index depth) const {
        require_depth(depth);
        return state_->plan.mixes.back().frequencies();
    }

    /// The position to which entry k of a tube must move to conjugate the tube's spectrum. Throws
    /// as frequencies() does.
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

private:
    static constexpr std::string_view caller = "MultiAxis";

    friend struct detail::Access;

    struct State {
        detail::AxesPlan plan;
        std::vector<Axis> axes;
    };

    template <Real Scalar>
    bool run(detail::Direction direction, detail::Input<Scalar> in,
             const detail::MatrixView<Scalar>& out) const {
        require_depth(in.cols);
        const std::vector<detail::TileTransform<Scalar>> each(axes().begin(), axes().end());
        return detail::transform_axes<Scalar>(state_->plan, each, direction, in, out);
    }

    void require_depth(Index depth) const {
        if (depth != state_->plan.mixes.back().depth()) {
            detail::refuse(caller, "the tubes have length ", depth, ", but must have the ",
                           state_->plan.mixes.back().depth(), " entries of the shape");
        }
    }

    std::shared_ptr<const State> state_;
};

/// With a user's policy on its axes it is held to what a user's is.
template <class Axis>
inline constexpr bool detail::is_own_policy<MultiAxis<Axis>> = detail::is_own_policy<Axis>;

} // namespace tubal::inline TUBAL_BUILD
