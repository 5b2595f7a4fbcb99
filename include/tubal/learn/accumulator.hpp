#pragma once

#include <tubal/learn/scatter.hpp>

#include <algorithm>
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
    Accumulator(Index height, Index width, Transform transform = {})
        : transform_(std::move(transform)), scatter_(empty(height, width, transform_)) {}

    Index count() const { return scatter_.count; }
    Index height() const { return scatter_.height; }
    Index width() const { return scatter_.layout.depth(); }
    const Transform& transform() const { return transform_; }
    const detail::Scatter& scatter() const { return scatter_; }

    /// height x 1 x width.
    Tensor<Scalar, Transform> mean() const {
        if (count() == 0) {
            detail::refuse("Accumulator::mean", "there are no samples, but must be at least 1");
        }
        return detail::mean_tensor<Scalar>(scatter_.centre, height(), transform_);
    }

    void add(const Samples& batch, const ProgressCallback& progress = nullptr) {
        constexpr std::string_view caller = "Accumulator::add";
        detail::require_image_size(caller, batch, height(), width());
        absorb(detail::ScatterBuilder<Transform>::build(batch, transform_, {}, progress, caller),
               caller);
    }

    /// Takes in the images that `other` has seen.
    void merge(const Accumulator& other) {
        constexpr std::string_view caller = "Accumulator::merge";
        if (other.height() != height() || other.width() != width()) {
            detail::refuse(caller, "the other's images are ", other.height(), " x ", other.width(),
                           ", but must be ", height(), " x ", width());
        }
        detail::require_same_transform(caller, transform_, other.transform_);
        absorb(other.scatter_, caller);
    }

private:
    friend struct detail::Archivist;

    static detail::Scatter empty(Index height, Index width, const Transform& transform) {
        detail::checked_size("Accumulator", {height, 1, width});
        return {detail::Layout(transform, width), height};
    }

    /// The joint scatter is the sum of the two, and n1 n2 / n times the square of the means' gap.
    void absorb(detail::Scatter other, std::string_view caller) {
        using namespace detail;
        if (other.count == 0 || count() == 0) {
            if (other.count > 0) {
                scatter_ = std::move(other);
            }
            return;
        }
        const Centre& own = scatter_.centre;
        const Pixels gap = other.centre.mean_less(own, caller);
        const Index total = count() + other.count;
        const double share = static_cast<double>(other.count) / static_cast<double>(total);
        const double spread =
            std::max({own.spread, other.centre.spread, largest_magnitude(view_of(gap))});
        Scatter joint{scatter_.layout, height(), total, {own.origin, own.offset, spread}};
        add_to(joint.centre.offset.data(), gap.data(), own.pixels(), share);

        const Slices<double> gap_slices = spectrum_of_image(gap, height(), spread, transform_);
        const auto rescaled = [&](const Scatter& part, Index f) {
            const double ratio =
                part.centre.spread > 0 ? joint.centre.scale() / part.centre.scale() : 0;
            return copy_of(part.factors[f].view(), ratio);
        };
        joint.factors.resize(scatter_.factors.size());
        parallel_for(
            gap_slices.count(), Work::product(height(), height(), 16 * height()), [&](Index f) {
                const Dense<double> gap_row = copy_of(
                    gap_slices[f].adjoint(), std::sqrt(share * static_cast<double>(count())));
                joint.factors[f] = shortened(stacked(
                    {rescaled(scatter_, f).view(), rescaled(other, f).view(), gap_row.view()}));
            });
        scatter_ = std::move(joint);
    }

    [[no_unique_address]] Transform transform_;
    detail::Scatter scatter_;
};

} // namespace tubal
