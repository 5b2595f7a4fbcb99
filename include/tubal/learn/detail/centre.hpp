#pragma once

#include <tubal/learn/samples.hpp>
#include <tubal/learn/value_range.hpp>

#include <algorithm>
#include <vector>

namespace tubal::detail {

/// One image, row after row, aligned for vector loads.
using Pixels = std::vector<double, Eigen::aligned_allocator<double>>;

/// The mean image, and the scale at which to work on the differences from it.
///
/// The mean is one of the images plus an offset, so data far from the origin loses no digits to
/// it, and equal images have differences of exactly zero.
struct Centre {
    Pixels origin;
    Pixels offset;
    double spread = 0;     ///< the size of the largest difference, roughly
    ValueRange range = {}; ///< of the images as the caller stored them

    Index pixels() const { return std::ssize(origin); }
    double scale() const { return unit_scale(spread); }

    /// The size of the largest pixel, roughly.
    double magnitude() const { return std::max(spread, largest_magnitude(view_of(origin))); }

    Pixels mean() const {
        Pixels result = origin;
        add_to(result.data(), offset.data(), pixels());
        return result;
    }

    /// This mean less the other's, to the digits of the difference.
    Pixels mean_less(const Centre& other, std::string_view caller) const {
        Pixels gap(pixels());
        for (Index i = 0; i < pixels(); ++i) {
            gap[i] = (origin[i] - other.origin[i]) + (offset[i] - other.offset[i]);
        }
        if (!all_finite(view_of(gap))) {
            overflow<double>(caller);
        }
        return gap;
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

/// sum += share * (image - origin). Returns the larger of `spread` and the differences' sizes.
inline Pack<double> add_differences(const double* image, const Pixels& origin, double share,
                                    double* sum, Pack<double> spread) {
    Pack<double> other{}; // two chains of comparisons run at once
    for_each_pack<double>(
        std::ssize(origin),
        [&, from = origin.data()](Index i, Index count) __attribute__((always_inline)) {
            const Pack<double> gap = load(image + i, count) - load(from + i, count);
            store(sum + i, load(sum + i, count) + (gap * share), count);
            spread = std::exchange(other, larger_magnitude(spread, gap));
        });
    return larger_magnitude(spread, other);
}

/// Reads the samples once, and refuses NaN and infinity in the name of `caller`.
inline Centre centre_of(const Samples& samples, std::string_view caller) {
    const Index pixels = samples.pixels();
    Centre centre{Pixels(pixels), Pixels(pixels), 0};
    samples.read(0, centre.origin.data());

    const Index step = std::max<Index>(64, divide_up(samples.count(), 256));
    const double share = 1 / static_cast<double>(samples.count()); // so that no sum overflows
    Dense<double> sums(pixels, divide_up(samples.count(), step), false, Fill::zeros);
    std::vector<double> spreads(sums.cols());
    parallel_ranges(samples.count(), step, Work::pass(pixels), [&](Index first, Index size) {
        Buffer<double> image(pixels);
        double* const sum = sums.view().column(first / step);
        Pack<double> spread{};
        for (Index j = first; j < first + size; ++j) {
            samples.read(j, image.data());
            spread = add_differences(image.data(), centre.origin, share, sum, spread);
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
