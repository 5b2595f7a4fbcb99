#pragma once

#include <tubal/core/detail/ordering.hpp>
#include <tubal/learn/samples.hpp>
#include <tubal/learn/value_range.hpp>

#include <algorithm>
#include <new>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// Starts an array on a cache line, so that no vector load straddles two.
template <class T>
struct LineAllocator {
    using value_type = T;
    static constexpr std::align_val_t line{64};

    static T* allocate(std::size_t size) {
        return static_cast<T*>(operator new(size * sizeof(T), line));
    }
    static void deallocate(T* start, std::size_t /*size*/) { operator delete(start, line); }
    bool operator==(const LineAllocator&) const = default;
};

/// One image, row after row.
using Pixels = std::vector<double, LineAllocator<double>>;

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
        add_multiple(result.data(), offset.data(), pixels());
        return result;
    }

    /// This mean less the other's, to the digits of the difference.
    Pixels mean_less(const Centre& other, std::string_view caller) const;

    /// image = (image - mean) * scale.
    void apply(double* image) const;
};

/// Reads the samples once, and refuses NaN and infinity in the name of `caller`.
Centre centre_of(const Samples& samples, std::string_view caller);

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#define TUBAL_SIMD_FILE "tubal/learn/detail/centre.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE Pixels Centre::mean_less(const Centre& other, std::string_view caller) const {
    Pixels gap(pixels());
    for (Index i = 0; i < pixels(); ++i) {
        gap[i] = (origin[i] - other.origin[i]) + (offset[i] - other.offset[i]);
    }
    if (!all_finite(view_of(gap))) {
        overflow<double>(caller);
    }
    return gap;
}

TUBAL_INLINE void Centre::apply(double* image) const {
    TUBAL_AT_LEVEL(subtract_mean(image, origin.data(), offset.data(), scale(), pixels()));
}

TUBAL_INLINE Centre centre_of(const Samples& samples, std::string_view caller) {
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
        double spread = 0;
        for (Index j = first; j < first + size; ++j) {
            samples.read(j, image.data());
            TUBAL_AT_LEVEL(
                add_differences(image.data(), centre.origin.data(), share, sum, spread, pixels));
        }
        spreads[first / step] = spread;
    });
    for (Index j = 0; j < sums.cols(); ++j) {
        add_multiple(centre.offset.data(), sums.view().column(j), pixels);
    }
    if (!all_finite(view_of(centre.offset))) {
        refuse_not_finite(caller, samples);
    }
    centre.spread = greatest(spreads);
    return centre;
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
