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

/// Sufficient statistics of a stream of images, from which a Projection can be fitted. Its memory
/// does not grow with their count: it holds the count, the mean, a power-of-two scale, and a factor
/// of each slice's scatter matrix.
///
/// It keeps factors and not Gram matrices, which would lose every singular value below 1e-8 of the
/// largest. The state is in double for either Scalar. A call that throws leaves it as it was.
/// \snippet examples.cpp Accumulator
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
class Accumulator {
public:
    /// Starts with no images. Throws std::invalid_argument for a size below 1, or a width that the
    /// transform cannot serve.
    Accumulator(Index height, Index width, const Transform& transform = {})
        : state_(empty(height, width, transform)) {}

    /// The number of images added so far.
    Index count() const { return state_.count; }

    /// The effective number of images: the count, discounted by forget().
    double weight() const { return state_.weight; }

    /// The height of each image.
    Index height() const { return state_.height; }

    /// The width of each image.
    Index width() const { return state_.layout().depth(); }

    /// The transform along the rows of the images.
    const Transform& transform() const { return state_.transform.template policy<Transform>(); }

    /// The range of the values seen so far, for screened().
    const ValueRange& value_range() const { return state_.centre.range; }

    /// The mean image, height x 1 x width. Throws std::invalid_argument if there are no images.
    Tensor<Scalar, Transform> mean() const {
        detail::require_some("Accumulator::mean", count());
        return detail::mean_tensor<Scalar>(state_.centre, height(), transform());
    }

    /// Adds images. Throws std::invalid_argument for another size, for NaN or infinity, and for an
    /// extreme outlier.
    void add(const Batches& batch, const ProgressCallback& progress = nullptr) {
        constexpr std::string_view caller = "Accumulator::add";
        detail::require_image_size(caller, batch, height(), width());
        state_ = merged(state_, detail::scatter_of(batch, state_.transform, {}, progress, caller),
                        caller);
    }

    /// Multiplies the weight of every image so far by `factor`. Calling it before each batch makes
    /// a fit follow data that drifts. Throws std::invalid_argument unless the factor is above 0 and
    /// at most 1.
    void forget(double factor) {
        if (std::isnan(factor) || factor <= 0 || factor > 1) {
            detail::refuse("Accumulator::forget", "the factor is ", factor,
                           ", but must be above 0 and at most 1");
        }
        const detail::WatchScope uninterrupted(nullptr);
        fade(state_, factor);
    }

    /// Adds the images that `other` has seen. Throws std::invalid_argument if its image size or its
    /// transform differs.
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
