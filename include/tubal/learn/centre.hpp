#pragma once

#include <tubal/learn/samples.hpp>

#include <algorithm>
#include <vector>

namespace tubal::detail {

/// The mean image, and the scale at which to work on the differences from it.
///
/// The mean is one of the images plus an offset, so data far from the origin loses no digits to
/// it, and equal images have differences of exactly zero. Pixels go row after row.
struct Centre {
    std::vector<double> origin;
    std::vector<double> offset;
    double spread = 0; ///< the size of the largest difference, roughly

    Index pixels() const { return std::ssize(origin); }
    double scale() const { return unit_scale(spread); }

    std::vector<double> mean() const {
        std::vector<double> result = origin;
        add_to(result.data(), offset.data(), pixels());
        return result;
    }

    /// image = (image - mean) * scale.
    void apply(double* image) const {
        const double* const first = origin.data();
        const double* const second = offset.data();
        for_each_pack<double>(pixels(), [=, factor = scale()](Index i, Index count) {
            const Pack<double> near = load(image + i, count) - load(first + i, count);
            store(image + i, (near - load(second + i, count)) * factor, count);
        });
    }
};

/// Reads the samples once, and refuses NaN and infinity in the name of `caller`.
inline Centre centre_of(const Samples& samples, std::string_view caller) {
    const Index pixels = samples.pixels();
    Centre centre{std::vector<double>(pixels), std::vector<double>(pixels), 0};
    samples.read(0, centre.origin.data());

    const Index step = std::max<Index>(64, divide_up(samples.count(), 256));
    const double share = 1 / static_cast<double>(samples.count()); // so that no sum overflows
    Dense<double> sums(pixels, divide_up(samples.count(), step), false, Fill::zeros);
    std::vector<double> spreads(sums.cols());
    parallel_ranges(samples.count(), step, Work::pass(pixels), [&](Index first, Index size) {
        Buffer<double> image(pixels);
        const double* const origin = centre.origin.data();
        double* const sum = sums.view().column(first / step);
        Pack<double> spread{};
        for (Index j = first; j < first + size; ++j) {
            samples.read(j, image.data());
            for_each_pack<double>(pixels, [&, x = image.data()](Index i, Index count) {
                const Pack<double> gap = load(x + i, count) - load(origin + i, count);
                store(sum + i, load(sum + i, count) + (gap * share), count);
                spread = larger_magnitude(spread, gap);
            });
        }
        spreads[first / step] = largest_lane<double>(spread);
    });
    for (Index j = 0; j < sums.cols(); ++j) {
        add_to(centre.offset.data(), sums.view().column(j), pixels);
    }
    if (!all_finite(view_of(centre.offset))) {
        refuse_not_finite(caller, samples);
    }
    centre.spread = std::ranges::max(spreads);
    return centre;
}

} // namespace tubal::detail
