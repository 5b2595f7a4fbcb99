#pragma once

// What a Classifier and `cluster` choose among.

#include <tubal/core/types.hpp>

#include <array>
#include <cstdint>
#include <string_view>

namespace tubal {

/// What is made of an image before it is projected.
enum class Representation : std::uint8_t {
    pixels,       ///< its values
    standardised, ///< each value over its deviation among the samples, for a table of measurements
    contrast,     ///< local contrast, which hardly depends on the light
    edges,        ///< gradients by direction, pooled on a grid
    edges_tones,  ///< those, and the greys and the colours of each region
    combined      ///< edges, tones and contrast
};

/// How a Classifier scores the classes. Each is least squares on the labels.
enum class Rule : std::uint8_t {
    ridge,        ///< linear
    kernel_ridge, ///< under a rational quadratic kernel
    local         ///< the same, fitted for each query to its nearest samples alone
};

/// In the order of the enumerators.
inline constexpr std::array<std::string_view, 6> representation_names{
    "pixels", "standardised", "contrast", "edges", "edges-tones", "combined"};
inline constexpr std::array<std::string_view, 3> rule_names{"ridge", "kernel-ridge", "local"};

inline std::string_view name_of(Representation representation) {
    return representation_names.at(static_cast<std::size_t>(representation));
}

inline std::string_view name_of(Rule rule) { return rule_names.at(static_cast<std::size_t>(rule)); }

/// The settings of a Classifier. Its points are scaled to a mean squared length of 1.
struct Choice {
    Representation representation = Representation::pixels;
    Rule rule = Rule::ridge;
    /// Whether it also learns from each image with left and right swapped.
    bool mirror = false;
    /// What is added to the diagonal of the kernel matrix.
    double penalty = 0.04;
    /// The b of the kernel 1 + (1 + |x - y|^2 / b)^-2.
    double bandwidth = 2.5;

    bool operator==(const Choice&) const = default;
};

/// A number of clusters that was read off the gaps between a graph's eigenvalues.
struct Proposal {
    Index clusters = 0;
    Index runner_up = 0;
    /// 1 less the runner-up's gap over the winner's: near 0 it was a toss-up, and above 0.5 clear.
    double clarity = 0;
};

} // namespace tubal
