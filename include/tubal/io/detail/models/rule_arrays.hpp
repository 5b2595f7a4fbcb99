#pragma once

// The arrays of a Classifier's rule.

#include <tubal/io/detail/models/archive.hpp>
#include <tubal/learn/detail/ridge_rule.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

inline void write_rule(ArchiveWriter& out, const RidgeRule& rule) {
    out.text("representation", std::string(name_of(rule.choice.representation)));
    out.text("rule", std::string(name_of(rule.choice.rule)));
    out.number("mirror", Index{rule.choice.mirror});
    out.number("penalty", rule.choice.penalty);
    out.number("bandwidth", rule.choice.bandwidth);
    out.number("sharpness", rule.calibration.sharpness);
    out.number("accuracy", rule.calibration.accuracy.value_or(-1));
    out.list<int>("point_classes", rule.targets.classes);
    out.matrix("points", rule.points);
    if (rule.choice.rule != Rule::local) {
        out.matrix("score_weights", rule.weights);
    }
    if (rule.choice.rule == Rule::kernel_ridge) {
        out.list<std::int64_t>("landmarks", rule.landmark_places);
    }
    if (rule.residuals.cols() > 0) {
        out.matrix("residuals", rule.residuals);
    }
}

/// The enumerator whose name an array holds.
template <class Enum, class Names>
Enum read_named(const ArchiveReader& in, const std::string& array, const Names& names) {
    const auto found = std::ranges::find(names, in.text(array));
    in.require(found != names.end(), array, "holds an unknown name");
    return static_cast<Enum>(found - names.begin());
}

inline RidgeRule read_rule(const ArchiveReader& in, Index dimension, Index classes) {
    const Choice choice{read_named<Representation>(in, "representation", representation_names),
                        read_named<Rule>(in, "rule", rule_names), in.integer("mirror", 0, 1) == 1,
                        in.size("penalty"), in.size("bandwidth")};
    in.require(choice.penalty >= 1e-12, "penalty", "is too small");
    in.require(choice.bandwidth >= 1e-12, "bandwidth", "is too small");
    Targets targets(in.integers<int>("point_classes", {ArchiveReader::any}, 0, classes - 1));
    in.require(targets.class_count() == classes && std::ranges::min(targets.sizes) > 0,
               "point_classes", "leaves out a class");
    const Index count = (choice.mirror ? 2 : 1) * targets.images();
    RidgeRule rule{choice, in.matrix<float>("points", dimension, count), std::move(targets)};
    in.require(largest_magnitude(rule.points.view()) <= 1e15, "points",
               "holds a value out of range");
    if (choice.rule == Rule::kernel_ridge) {
        rule.landmark_places = in.integers("landmarks", {ArchiveReader::any}, 0, count - 1);
        in.require(std::ssize(rule.landmark_places) <= count, "landmarks", "is too long");
        if (std::ssize(rule.landmark_places) < count) {
            rule.residuals = in.matrix<float>("residuals", classes, count);
        }
    }
    if (choice.rule != Rule::local) {
        rule.weights = in.matrix<float>(
            "score_weights", classes,
            choice.rule == Rule::ridge ? dimension + 1 : std::ssize(rule.landmark_places));
    }
    rule.calibration.sharpness = in.size("sharpness");
    in.require(rule.calibration.sharpness <= 1e6, "sharpness", "is too large");
    const double accuracy = in.reals("accuracy", {})[0];
    rule.calibration.accuracy = accuracy >= 0 ? std::optional(accuracy) : std::nullopt;
    rule.prepare();
    return rule;
}

} // namespace tubal::inline TUBAL_BUILD::detail
