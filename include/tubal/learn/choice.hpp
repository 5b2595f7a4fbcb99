#pragma once

// The options among which a Classifier and cluster() choose.

#include <tubal/core/types.hpp>

#include <array>
#include <cstdint>
#include <string_view>

namespace tubal {

/// The features that are extracted from an image before it is projected.
enum class Representation : std::uint8_t {
    pixels,       ///< its values
    standardised, ///< each value divided by its standard deviation, for tables of measurements
    contrast,     ///< local contrast, which hardly depends on the light
    edges,        ///< gradients by direction, pooled on a grid
    edges_tones,  ///< edges, with a grey histogram and the colours of each region
    combined      ///< edges, tones and contrast
};

/// How a Classifier scores the classes. Each is least squares on the labels.
enum class Rule : std::uint8_t {
    ridge,        ///< linear
    kernel_ridge, ///< under a rational quadratic kernel
    local         ///< kernel ridge, fitted for each query to its nearest samples alone
};

/// The name of each Representation, in the order of the enumerators.
inline constexpr std::array<std::string_view, 6> representation_names{
    "pixels", "standardised", "contrast", "edges", "edges-tones", "combined"};
/// The name of each Rule, in the order of the enumerators.
inline constexpr std::array<std::string_view, 3> rule_names{"ridge", "kernel-ridge", "local"};

/// The name of a representation, such as "edges-tones".
inline std::string_view name_of(Representation representation) {
    return representation_names.at(static_cast<std::size_t>(representation));
}

/// The name of a rule, such as "kernel-ridge".
inline std::string_view name_of(Rule rule) { return rule_names.at(static_cast<std::size_t>(rule)); }

/// The settings that a Classifier chose. They apply to feature vectors scaled to a mean squared
/// length of 1.
struct Choice {
    Representation representation = Representation::pixels; ///< the features
    Rule rule = Rule::ridge;                                ///< how the classes are scored
    /// Whether it also learns from each image with left and right swapped.
    bool mirror = false;
    /// The ridge penalty, which is added to the diagonal of the kernel matrix.
    double penalty = 0.04;
    /// The b of the kernel 1 + (1 + |x - y|^2 / b)^-2.
    double bandwidth = 2.5;

    /// Whether all settings are equal.
    bool operator==(const Choice&) const = default;
};

/// A number of clusters estimated from the gaps between the eigenvalues of the neighbour graph.
struct Proposal {
    Index clusters = 0;  ///< the number with the largest gap
    Index runner_up = 0; ///< the number with the second largest
    /// 1 minus the ratio of the runner-up's gap to the winner's. Near 0 the choice is ambiguous,
    /// and above 0.5 it is clear.
    double clarity = 0;
};

} // namespace tubal
