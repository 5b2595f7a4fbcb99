#pragma once

#include <tubal/core/progress.hpp>
#include <tubal/learn/choice.hpp>

#include <optional>

namespace tubal::inline TUBAL_BUILD {

/// The options of a Classifier. None is needed: each of the first five fixes a part of the Choice
/// that it would otherwise make itself.
struct ClassifierOptions {
    std::optional<Representation> representation = std::nullopt; ///< the features
    std::optional<Rule> rule = std::nullopt;                     ///< how the classes are scored
    std::optional<bool> mirror = std::nullopt;      ///< whether to train on mirror images too
    std::optional<double> penalty = std::nullopt;   ///< see Choice::penalty; from 1e-6 to 1e6
    std::optional<double> bandwidth = std::nullopt; ///< see Choice::bandwidth; from 1e-6 to 1e6
    /// The most coefficients to keep of each feature. The default is lower for larger training
    /// sets.
    std::optional<Index> coefficients = std::nullopt;
    /// 3 if each row holds red, green and blue side by side. By default it is taken from the shape
    /// of a MultiAxis transform, and is otherwise 1.
    std::optional<Index> channels = std::nullopt;
    ProgressCallback progress = nullptr; ///< reports progress, and can cancel
};

/// A label, and its probability for some image.
struct Guess {
    int label;          ///< one of Classifier::classes()
    double probability; ///< from 0 to 1
};

} // namespace tubal::inline TUBAL_BUILD
