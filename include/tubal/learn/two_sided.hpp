#pragma once

#include <tubal/learn/features.hpp>

#include <optional>
#include <type_traits>
#include <utility>

namespace tubal::inline TUBAL_BUILD {

/// The two bases of two_sided_features(), kept so that new images get features too.
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
class TwoSidedFeatures {
public:
    /// Takes and throws what two_sided_features() does, and gives its result to `features` unless
    /// that is null.
    TwoSidedFeatures(const Batches& samples, const FeatureOptions& options,
                     const Transform& transform = {},
                     const std::type_identity_t<std::optional<Transform>>& second_transform = {},
                     Matrix<Scalar>* features = nullptr)
        : state_(detail::fit_two_sides(detail::OneProcess(), samples, options, transform,
                                       second_transform, features)) {}

    Index height() const { return state_.first.height(); }
    Index width() const { return state_.first.width(); }
    Index rank() const { return state_.second.width(); }
    Index second_rank() const { return state_.second.basis().cols(); }
    bool is_weighted() const { return state_.weighted; }

    /// Of the training images, for screened().
    const ValueRange& value_range() const { return state_.first.centre().range; }

    /// second_rank() * rank() numbers in a column for each image. Throws std::invalid_argument for
    /// images of another size, and for NaN and infinity.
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
