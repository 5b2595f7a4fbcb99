#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <ostream>

namespace tubal::inline TUBAL_BUILD::detail {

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

    friend std::ostream& operator<<(std::ostream& out, const Extent& extent) {
        return out << extent.lowest << " to " << extent.highest;
    }
};

Extent extent_of(const double* values, Index size);

Extent extent_of(const std::uint8_t* values, Index size);

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/core/types.hpp>
#include <tubal/kernel/vectors/simd.hpp>

#include <limits>

#define TUBAL_SIMD_FILE "tubal/kernel/vectors/extent.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE Extent extent_of(const double* values, Index size) {
    return TUBAL_AT_LEVEL(extent_of(values, size));
}

TUBAL_INLINE Extent extent_of(const std::uint8_t* values, Index size) {
    return TUBAL_AT_LEVEL(extent_of(values, size));
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
