#pragma once

// Probabilities are the softmax of the scores times one number, which is fitted to the scores of
// images that the rule did not see (temperature scaling; Guo, Pleiss, Sun and Weinberger, 2017).

#include <tubal/core/detail/matrix_view.hpp>
#include <tubal/kernel/vectors/magnitude.hpp>
#include <tubal/learn/detail/targets.hpp>

#include <optional>
#include <span>

namespace tubal::inline TUBAL_BUILD::detail {

struct Calibration {
    double sharpness = 12;
    double loss = HUGE_VAL; ///< the cross-entropy, in which every class counts alike
    std::optional<double> accuracy = std::nullopt;
};

/// Column j of `scores` is that of the image at places[j]. One that is alone in its class tells
/// nothing, and if all are so the result is the default.
Calibration calibrate(Input<double> scores, std::span<const Index> places, const Targets& targets);

/// Turns scores into probabilities, and returns the logarithm of what they were divided by.
double apply_softmax(double* scores, Index count, double sharpness);

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE double apply_softmax(double* scores, Index count, double sharpness) {
    const double highest = *std::max_element(scores, scores + count);
    double sum = 0;
    for (Index c = 0; c < count; ++c) {
        sum += scores[c] = std::exp(sharpness * (scores[c] - highest));
    }
    for (Index c = 0; c < count; ++c) {
        scores[c] /= sum;
    }
    return std::log(sum) + (sharpness * highest);
}

TUBAL_INLINE Calibration calibrate(Input<double> scores, std::span<const Index> places,
                                   const Targets& targets) {
    std::vector<Index> columns;
    std::vector<double> seen(scores.rows);
    for (Index j = 0; j < scores.cols; ++j) {
        if (const int c = targets.classes[places[j]]; targets.sizes[c] > 1) {
            columns.push_back(j);
            ++seen[c];
        }
    }
    if (columns.empty() || !all_finite(scores)) {
        return {};
    }
    // As in Platt's scaling, the truth is doubted a little, so that no error gives no certainty.
    const double doubt = 1 / static_cast<double>(columns.size() + 2);
    double classes = 0;
    double images = 0;
    double right = 0;
    double aim = 0; // the mean score under the truth
    for (const Index j : columns) {
        const int c = targets.classes[places[j]];
        const double* const own = scores.column(j);
        const double weight = static_cast<double>(targets.sizes[c]) / seen[c];
        classes += 1 / seen[c];
        images += weight;
        right += std::max_element(own, own + scores.rows) == own + c ? weight : 0;
        aim += (((1 - doubt) * own[c]) +
                (doubt * std::reduce(own, own + scores.rows) / static_cast<double>(scores.rows))) /
               seen[c];
    }
    Calibration result{.accuracy = right / images};
    std::vector<double> p(scores.rows);
    for (int step = 0; step < 30; ++step) { // Newton's method: the loss is convex
        double loss = -result.sharpness * aim;
        double slope = -aim;
        double curvature = 1e-300;
        for (const Index j : columns) {
            const double weight = 1 / seen[targets.classes[places[j]]];
            std::copy_n(scores.column(j), scores.rows, p.data());
            loss += weight * apply_softmax(p.data(), scores.rows, result.sharpness);
            const double mean = std::inner_product(p.begin(), p.end(), scores.column(j), 0.0);
            slope += weight * mean;
            for (Index c = 0; c < scores.rows; ++c) {
                curvature += weight * p[c] * (scores(c, j) - mean) * (scores(c, j) - mean);
            }
        }
        result.loss = loss / classes;
        const double before = result.sharpness;
        result.sharpness =
            std::clamp(std::clamp(before - (slope / curvature), before / 2, 3 * before), 1e-3, 1e3);
        if (std::abs(result.sharpness - before) < 0.01 * before) {
            break;
        }
    }
    return result;
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
