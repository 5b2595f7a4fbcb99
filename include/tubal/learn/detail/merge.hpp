#pragma once

// Scatters of many batches.

#include <tubal/algebra/detail/truncation.hpp>
#include <tubal/learn/batches.hpp>
#include <tubal/learn/detail/scatter.hpp>

#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The joint scatter is the sum of the two, and n1 n2 / n times the square of the means' gap.
Scatter merged(const Scatter& a, const Scatter& b, std::string_view caller);

/// Every image so far counts `factor` times as much.
void fade(Scatter& scatter, double factor);

/// Of any number of images, among which it refuses a wild value. One batch is reduced only as far
/// as `rule` needs.
Scatter scatter_of(const Batches& samples, const ImageTransform& transform, const Truncation& rule,
                   const ProgressCallback& progress, std::string_view caller);

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/learn/detail/scatter_builder.hpp>
#include <tubal/learn/detail/screening_pass.hpp>

#include <cmath>

namespace tubal::inline TUBAL_BUILD::detail {

/// Moves the mean by share * gap. What the sum's rounding loses stays in the offset (Knuth's
/// two-sum), so a mean that drifts far keeps the digits of the differences from it.
inline void move_mean(Centre& centre, const Pixels& gap, double share) {
    for (Index i = 0; i < centre.pixels(); ++i) {
        const double step = centre.offset[i] + (share * gap[i]);
        const double sum = centre.origin[i] + step;
        const double taken = sum - centre.origin[i];
        centre.offset[i] = (centre.origin[i] - (sum - taken)) + (step - taken);
        centre.origin[i] = sum;
    }
}

TUBAL_INLINE Scatter merged(const Scatter& a, const Scatter& b, std::string_view caller) {
    if (b.weight > a.weight) {
        return merged(b, a, caller);
    }
    if (b.weight == 0) {
        Scatter same = a.count > 0 ? a : b;
        same.count = a.count + b.count;
        return same;
    }
    const Pixels gap = b.centre.mean_less(a.centre, caller);
    Scatter joint{a.transform, a.height, a.count + b.count, a.centre};
    joint.weight = a.weight + b.weight;
    joint.centre.range = a.centre.range.merged(b.centre.range);
    move_mean(joint.centre, gap, b.weight / joint.weight);
    const double gap_weight = std::sqrt(a.weight * (b.weight / joint.weight));
    const double gap_size = largest_magnitude(view_of(gap));
    joint.centre.spread =
        std::max({a.centre.spread, b.centre.spread, std::min(gap_weight, 1.0) * gap_size});

    const Slices<double> gap_slices = spectrum_of_image(gap, a.height, gap_size, a.transform);
    const auto rescaled = [&](Input<double> factor, double spread, double times) {
        return copy_of(factor,
                       spread > 0 ? times * (joint.centre.scale() / unit_scale(spread)) : 0);
    };
    joint.factors.resize(a.factors.size());
    const Index added = std::min(b.count, a.height);
    parallel_for(gap_slices.count(), Work::product(a.height + 16, a.height + 16, 8 * (added + 2)),
                 [&](Index f) {
                     const Dense<double> rows =
                         stacked({rescaled(b.factors[f].view(), b.centre.spread, 1).view(),
                                  rescaled(gap_slices[f].adjoint(), gap_size, gap_weight).view()});
                     joint.factors[f] = merged_factor(
                         rescaled(a.factors[f].view(), a.centre.spread, 1).view(), rows.view());
                 });
    return joint;
}

TUBAL_INLINE void fade(Scatter& scatter, double factor) {
    const double before = scatter.centre.scale();
    scatter.weight *= factor;
    scatter.centre.spread *= std::sqrt(factor);
    const double ratio =
        scatter.centre.spread > 0 ? std::sqrt(factor) * (scatter.centre.scale() / before) : 0;
    for (Dense<double>& r : scatter.factors) {
        copy(r.view(), r.view(), ratio);
    }
}

TUBAL_INLINE Scatter scatter_of(const Batches& samples, const ImageTransform& transform,
                                const Truncation& rule, const ProgressCallback& progress,
                                std::string_view caller) {
    Scatter all{transform, samples.height()};
    FitSurvey survey;
    screening_pass(samples, survey, caller, [&](Index first, const Samples& batch) {
        Scatter part = ScatterBuilder::build(
            batch, transform, batch.count() == samples.count() ? rule : Truncation(),
            progress_within(progress, first, samples.count()), caller);
        all = first == 0 ? std::move(part) : merged(all, part, caller);
    });
    all.centre.range = survey.range();
    return all;
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
