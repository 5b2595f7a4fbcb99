#pragma once

#include <tubal/learn/detail/merge.hpp>

#include <cmath>
#include <utility>

namespace tubal {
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
        : transform_(transform), scatter_(empty(height, width, transform)) {}

    Accumulator(detail::Scatter scatter, Transform transform)
        : transform_(std::move(transform)), scatter_(std::move(scatter)) {}

    Index count() const { return scatter_.count; }
    /// The count, less what has been forgotten.
    double weight() const { return scatter_.weight; }
    Index height() const { return scatter_.height; }
    Index width() const { return scatter_.layout.depth(); }
    const Transform& transform() const { return transform_; }

    /// Of the images so far, for screened().
    const ValueRange& value_range() const { return scatter_.centre.range; }

    /// height x 1 x width.
    Tensor<Scalar, Transform> mean() const {
        detail::require_some("Accumulator::mean", count());
        return detail::mean_tensor<Scalar>(scatter_.centre, height(), transform_);
    }

    void add(const Batches& batch, const ProgressCallback& progress = nullptr) {
        constexpr std::string_view caller = "Accumulator::add";
        detail::require_image_size(caller, batch, height(), width());
        scatter_ = merged(scatter_, detail::scatter_of(batch, transform_, {}, progress, caller),
                          transform_, caller);
    }

    /// Every image so far counts `factor` times as much from now on. Called before each batch, it
    /// makes a fit follow data that drifts.
    void forget(double factor) {
        if (std::isnan(factor) || factor <= 0 || factor > 1) {
            detail::refuse("Accumulator::forget", "the factor is ", factor,
                           ", but must be above 0 and at most 1");
        }
        fade(scatter_, factor);
    }

    /// Takes in the images that `other` has seen.
    void merge(const Accumulator& other) {
        constexpr std::string_view caller = "Accumulator::merge";
        if (other.height() != height() || other.width() != width()) {
            detail::refuse(caller, "the other's images are ", other.height(), " x ", other.width(),
                           ", but must be ", height(), " x ", width());
        }
        detail::require_same_transform(caller, transform_, other.transform_);
        scatter_ = merged(scatter_, other.scatter_, transform_, caller);
    }

private:
    friend const detail::Scatter& state_of(const Accumulator& seen) { return seen.scatter_; }

    static detail::Scatter empty(Index height, Index width, const Transform& transform) {
        detail::checked_size("Accumulator", {height, 1, width});
        return {detail::Layout(transform, width), height};
    }

    [[no_unique_address]] Transform transform_;
    detail::Scatter scatter_;
};

} // namespace tubal
