#pragma once

#include <tubal/learn/batches.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace tubal::detail {

/// Maps a pixel to t, from 0 at the end of the range where most pixels lie to 1 at the other, and
/// then to a blend of t and its square root. The more the pixels crowd at one end, the more of the
/// root is used, which spreads them out. Scaling or shifting the pixels does not change the result.
struct ToneCurve {
    double dark = 0;
    double gain = 1;
    double root_share = 0;

    /// Refuses NaN and infinity in the name of `caller`.
    static ToneCurve fit(const Batches& samples, std::string_view caller) {
        require_some(caller, samples.count());
        Summary all{HUGE_VAL, -HUGE_VAL, 0};
        samples.for_each([&](Index /*first*/, const Samples& batch) {
            all = summarise(batch, 1 / static_cast<double>(samples.count() * batch.pixels()), all);
            if (!std::isfinite(all.mean) || !std::isfinite(all.highest - all.lowest)) {
                refuse_not_finite(caller, batch);
            }
        });
        const double gain = 1 / (all.highest - all.lowest);
        if (!std::isfinite(gain)) {
            return {all.lowest};
        }
        const double level = (all.mean - all.lowest) * gain;
        const double root_share = std::min(1.0, std::abs(level - 0.5) / 0.2);
        return level <= 0.5 + 1e-6 ? ToneCurve{all.lowest, gain, root_share}
                                   : ToneCurve{all.highest, -gain, root_share};
    }

    void operator()(double* pixels, Index size) const {
        for_each_pack<double>(size, [pixels, *this](Index i, Index count) {
            const Pack<double> t = (load(pixels + i, count) - dark) * gain;
            const Pack<double> root = square_root(t < 0 ? -t : t);
            store(pixels + i, t + (root_share * ((t < 0 ? -root : root) - t)), count);
        });
    }

private:
    struct Summary {
        double lowest;
        double highest;
        double mean;
    };

    /// Adds to `all`, in whose mean each pixel has this share.
    static Summary summarise(const Samples& samples, double share, Summary all) {
        constexpr Index step = 64;
        std::vector<Summary> parts(divide_up(samples.count(), step), {HUGE_VAL, -HUGE_VAL, 0});
        parallel_ranges(samples.count(), step, Work::pass(samples.pixels()),
                        [&](Index first, Index size) {
                            Summary part = parts[first / step];
                            Vector<double> image(samples.pixels());
                            for (Index j = first; j < first + size; ++j) {
                                samples.read(j, image.data());
                                part = {std::min(part.lowest, image.minCoeff()),
                                        std::max(part.highest, image.maxCoeff()),
                                        part.mean + (share * image).sum()};
                            }
                            parts[first / step] = part;
                        });
        for (const Summary& part : parts) {
            all = {std::min(all.lowest, part.lowest), std::max(all.highest, part.highest),
                   all.mean + part.mean};
        }
        return all;
    }
};

} // namespace tubal::detail
