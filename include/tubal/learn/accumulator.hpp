#pragma once

#include <tubal/learn/detail/merge.hpp>

#include <cmath>
#include <utility>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

/// The centre's mean image as a height x 1 x width tensor.
template <class Scalar, class Transform>
Tensor<Scalar, Transform> mean_tensor(const Centre& centre, Index height,
                                      const Transform& transform) {
    const Pixels mean = centre.mean();
    if (!fits_in<Scalar>(largest_magnitude(view_of(mean)))) {
        overflow<Scalar>("mean");
    }
    return Tensor<Scalar, Transform>(images(mean.data(), 1, height, centre.pixels() / height),
                                     transform);
}

} // namespace detail

/// All that a fit needs to know of the images seen so far, in memory that does not grow with their
/// count: the count, the mean, a power-of-two scale, and a factor of each slice's scatter.
///
/// It keeps factors and not Gram matrices, which would lose every singular value below 1e-8 of the
/// largest. The state is in double for either Scalar. A call that throws leaves it as it was.
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
class Accumulator {
public:
    Accumulator(Index height, Index width, const Transform& transform = {})
        : state_(empty(height, width, transform)) {}

    Index count() const { return state_.count; }
    /// The count, less what has been forgotten.
    double weight() const { return state_.weight; }
    Index height() const { return state_.height; }
    Index width() const { return state_.layout().depth(); }
    const Transform& transform() const { return state_.transform.template policy<Transform>(); }

    /// Of the images so far, for screened().
    const ValueRange& value_range() const { return state_.centre.range; }

    /// height x 1 x width.
    Tensor<Scalar, Transform> mean() const {
        detail::require_some("Accumulator::mean", count());
        return detail::mean_tensor<Scalar>(state_.centre, height(), transform());
    }

    void add(const Batches& batch, const ProgressCallback& progress = nullptr) {
        constexpr std::string_view caller = "Accumulator::add";
        detail::require_image_size(caller, batch, height(), width());
        state_ = merged(state_, detail::scatter_of(batch, state_.transform, {}, progress, caller),
                        caller);
    }

    /// Every image so far counts `factor` times as much from now on. Called before each batch, it
    /// makes a fit follow data that drifts.
    void forget(double factor) {
        if (std::isnan(factor) || factor <= 0 || factor > 1) {
            detail::refuse("Accumulator::forget", "the factor is ", factor,
                           ", but must be above 0 and at most 1");
        }
        const detail::WatchScope uninterrupted(nullptr);
        fade(state_, factor);
    }

    /// Takes in the images that `other` has seen.
    void merge(const Accumulator& other) {
        constexpr std::string_view caller = "Accumulator::merge";
        if (other.height() != height() || other.width() != width()) {
            detail::refuse(caller, "the other's images are ", other.height(), " x ", other.width(),
                           ", but must be ", height(), " x ", width());
        }
        detail::require_same_transform(caller, transform(), other.transform());
        state_ = merged(state_, other.state_, caller);
    }

private:
    friend struct detail::Access;

    Accumulator(detail::Access /*key*/, detail::Scatter scatter) : state_(std::move(scatter)) {}

    static detail::Scatter empty(Index height, Index width, const Transform& transform) {
        detail::checked_size("Accumulator", {height, 1, width});
        return {{transform, width}, height};
    }

    detail::Scatter state_;
};

} // namespace tubal::inline TUBAL_BUILD
