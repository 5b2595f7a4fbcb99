#pragma once

#include <tubal/learn/features.hpp>

#include <optional>
#include <type_traits>
#include <utility>

namespace tubal::inline TUBAL_BUILD {

/// The two bases of two_sided_features(), kept so that new images get features too.
/// \snippet examples.cpp TwoSidedFeatures
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
class TwoSidedFeatures {
public:
    /// Fits both bases, with the arguments and the exceptions of two_sided_features(). Unless
    /// `features` is null, it receives the training images' features.
    TwoSidedFeatures(const Batches& samples, const FeatureOptions& options,
                     const Transform& transform = {},
                     const std::type_identity_t<std::optional<Transform>>& second_transform = {},
                     Matrix<Scalar>* features = nullptr)
        : state_(detail::fit_two_sides(detail::OneProcess(), samples, options, transform,
                                       second_transform, features)) {}

    /// The height of each image.
    Index height() const { return state_.first.height(); }

    /// The width of each image.
    Index width() const { return state_.first.width(); }

    /// The rank k of the first SVD.
    Index rank() const { return state_.second.width(); }

    /// The rank k2 of the second SVD.
    Index second_rank() const { return state_.second.basis().cols(); }

    /// Whether FeatureOptions::weighted was set.
    bool is_weighted() const { return state_.weighted; }

    /// The range of the training images' values, for screened().
    const ValueRange& value_range() const { return state_.first.centre().range; }

    /// The features of any images, (second_rank() * rank()) x count. Throws std::invalid_argument
    /// for images of another size, and for NaN or infinity.
    Matrix<Scalar> features(const Batches& samples,
                            const ProgressCallback& progress = nullptr) const {
        constexpr std::string_view caller = "TwoSidedFeatures::features";
        detail::require_image_size(caller, samples, height(), width());
        const FeatureOptions options{.weighted = state_.weighted, .progress = progress};
        return detail::features_under<Scalar>(
            state_.second, detail::swapped_features(state_.first, samples, options, caller),
            {.progress = progress}, caller);
    }

private:
    friend struct detail::Access;

    TwoSidedFeatures(detail::Access /*key*/, detail::TwoSides state) : state_(std::move(state)) {}

    detail::TwoSides state_;
};

} // namespace tubal::inline TUBAL_BUILD
