#pragma once

#include <tubal/kernel/simd.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <ostream>

namespace tubal::detail {

/// The least and the greatest of some values. NaN does not count.
struct Extent {
    double lowest = HUGE_VAL;
    double highest = -HUGE_VAL;

    bool is_empty() const { return lowest > highest; }
    double width() const { return highest - lowest; }

    void take(const Extent& other) {
        lowest = std::min(lowest, other.lowest);
        highest = std::max(highest, other.highest);
    }

    void take(double value) { take({value, value}); }

    static Extent of(const double* values, Index size) {
        constexpr Index chains = 2; // of comparisons, which run at once
        constexpr Index step = chains * lanes<double>;
        Extent all;
        if (size < step) {
            std::for_each_n(values, size, [&](double value) { all.take(value); });
            return all;
        }
        std::array<Pack<double>, chains> low{broadcast(all.lowest), broadcast(all.lowest)};
        std::array<Pack<double>, chains> high{broadcast(all.highest), broadcast(all.highest)};
        for (Index first = 0; first < size; first += step) {
            unrolled<chains>([&](Index c) { // the last step overlaps the one before
                const Pack<double> x =
                    load(values + std::min(first, size - step) + (c * lanes<double>));
                low[c] = x < low[c] ? x : low[c];
                high[c] = x > high[c] ? x : high[c];
            });
        }
        return {-largest_lane<double>(-(low[0] < low[1] ? low[0] : low[1])),
                largest_lane<double>(high[0] > high[1] ? high[0] : high[1])};
    }

    friend std::ostream& operator<<(std::ostream& out, const Extent& extent) {
        return out << extent.lowest << " to " << extent.highest;
    }
};

} // namespace tubal::detail
