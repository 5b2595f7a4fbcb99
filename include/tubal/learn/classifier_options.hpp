#pragma once

#include <tubal/core/progress.hpp>
#include <tubal/learn/choice.hpp>

#include <optional>

namespace tubal::inline TUBAL_BUILD {

/// None is needed. Each of the first five pins what a Classifier would otherwise choose.
struct ClassifierOptions {
    std::optional<Representation> representation = std::nullopt;
    std::optional<Rule> rule = std::nullopt;
    std::optional<bool> mirror = std::nullopt;
    std::optional<double> penalty = std::nullopt;
    std::optional<double> bandwidth = std::nullopt;
    /// The most coefficients of each feature. By default they are fewer for more images.
    std::optional<Index> coefficients = std::nullopt;
    /// 3 if each row holds red, green and blue side by side. By default that of a MultiAxis, or 1.
    std::optional<Index> channels = std::nullopt;
    ProgressCallback progress = nullptr;
};

/// A label, and its probability for some image.
struct Guess {
    int label;
    double probability;
};

} // namespace tubal::inline TUBAL_BUILD
