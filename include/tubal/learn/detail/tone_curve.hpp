#pragma once

#include <tubal/learn/batches.hpp>

#include <algorithm>
#include <cmath>

namespace tubal::inline TUBAL_BUILD::detail {

/// Maps a pixel to t, from 0 at the end of the range where most pixels lie to 1 at the other, and
/// then to a blend of t and its square root. The more the pixels crowd at one end, the more of the
/// root is used, which spreads them out. Scaling or shifting the pixels does not change the result.
///
/// The range leaves out a lone value far beyond the rest, and t is cut off at -1 and at 2.
struct ToneCurve {
    double dark = 0;
    double gain = 1;
    double root_share = 0;

    /// Refuses NaN, infinity and wild values in the name of `caller`. Sets `values`, if given.
    static ToneCurve fit(const Batches& samples, std::string_view caller,
                         ValueRange* values = nullptr);

    void operator()(double* pixels, Index size) const;

private:
    /// Of share * pixel, so that it cannot overflow.
    static double sum_of(const Samples& samples, double share);
};

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/vectors/simd.hpp>
#include <tubal/learn/detail/screening_pass.hpp>

#define TUBAL_SIMD_FILE "tubal/learn/detail/tone_curve.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE ToneCurve ToneCurve::fit(const Batches& samples, std::string_view caller,
                                      ValueRange* values) {
    require_some(caller, samples.count());
    const double share =
        1 / static_cast<double>(samples.count() * samples.height() * samples.width());
    double mean = 0;
    FitSurvey survey;
    screening_pass(samples, survey, caller, [&](Index /*first*/, const Samples& batch) {
        mean += sum_of(batch, share);
        if (!std::isfinite(mean)) {
            refuse_not_finite(caller, batch);
        }
    });
    if (values != nullptr) {
        *values = survey.range();
    }
    const Extent range = survey.without_outliers();
    if (!std::isfinite(range.width())) {
        overflow<double>(caller);
    }
    const ToneCurve plain{range.lowest, 1 / range.width()};
    if (!std::isfinite(plain.gain)) {
        return {range.lowest};
    }
    double level = (mean - plain.dark) * plain.gain;
    if (range.lowest > survey.range().lowest || range.highest < survey.range().highest) {
        level = 0;
        with_curve(samples, plain).for_each([&](Index /*first*/, const Samples& batch) {
            level += sum_of(batch, share);
        });
    }
    const double root_share = std::min(1.0, std::abs(level - 0.5) / 0.2);
    return level <= 0.5 + 1e-6 ? ToneCurve{range.lowest, plain.gain, root_share}
                               : ToneCurve{range.highest, -plain.gain, root_share};
}

TUBAL_INLINE void ToneCurve::operator()(double* pixels, Index size) const {
    TUBAL_AT_LEVEL(apply_tone(*this, pixels, size));
}

TUBAL_INLINE double ToneCurve::sum_of(const Samples& samples, double share) {
    return sum_over_ranges(
        samples.count(), 64, Work::pass(samples.pixels()),
        [&](Index first, Index size) {
            double sum = 0;
            Buffer<double> image(samples.pixels());
            for (Index j = first; j < first + size; ++j) {
                samples.read(j, image.data());
                sum += TUBAL_AT_LEVEL(scaled_sum(image.data(), share, image.size()));
            }
            return sum;
        },
        [](double& sum, double term) { sum += term; });
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
