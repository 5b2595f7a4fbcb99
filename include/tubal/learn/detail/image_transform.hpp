#pragma once

#include <tubal/transform/detail/layout.hpp>

#include <functional>
#include <memory>
#include <stdexcept>

namespace tubal::inline TUBAL_BUILD::detail {

/// The values of one pixel or frame: all of a tube's axes but the last.
template <class Policy>
Index channels_of(const Policy& policy, [[maybe_unused]] Index length) {
    if constexpr (requires { policy.shape().back(); }) {
        return policy.shape().empty() ? 1 : length / policy.shape().back();
    } else {
        return 1;
    }
}

/// A copy of a policy of any type, for images of one width. Learning is written against this, and
/// so is compiled once.
class ImageTransform {
public:
    template <OrthogonalTransform Policy>
    ImageTransform(const Policy& policy, Index width)
        : layout_(policy, width), policy_(std::make_shared<const Policy>(policy)),
          run_(this->policy<Policy>()), channels_(channels_of(policy, width)) {}

    /// Of the type that it was made from.
    template <class Policy>
    const Policy& policy() const {
        if (!policy_) {
            refuse_moved_from();
        }
        return *static_cast<const Policy*>(policy_.get());
    }

    const Layout& layout() const { return layout_; }
    TileTransform<double> tiles() const { return run_; }

    Index channels() const { return channels_; }

private:
    Layout layout_;
    std::shared_ptr<const void> policy_;
    TileTransform<double> run_;
    Index channels_;
};

/// A policy for tubes of the length asked for, or else of the images' own width.
using ImageTransforms = std::function<ImageTransform(Index)>;

/// A matrix or a shape fixes the length, and a user's policy is not known to serve any other.
template <OrthogonalTransform Policy>
ImageTransforms transforms_of(const Policy& policy, Index width) {
    return [own = ImageTransform(policy, width)]([[maybe_unused]] Index length) {
        if constexpr (is_own_policy<Policy>) {
            try {
                return length == own.layout().depth()
                           ? own
                           : ImageTransform(own.policy<Policy>(), length);
            } catch (const std::invalid_argument&) {
                return own;
            }
        } else {
            return own;
        }
    };
}

} // namespace tubal::inline TUBAL_BUILD::detail
