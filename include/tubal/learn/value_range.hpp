#pragma once

#include <tubal/core/detail/build_name.hpp>

#include <algorithm>
#include <cmath>

namespace tubal {

/// The values of the images that a model was fitted to, by which it knows data on another scale.
struct ValueRange {
    double lowest = HUGE_VAL;
    double highest = -HUGE_VAL;
    /// From an image's darkest pixel to its brightest: nine in ten of those that are not blank have
    /// at least this. 0 if it is not known.
    double usual_width = 0;

    /// That of these images and the other's.
    TUBAL_PER_BUILD ValueRange merged(const ValueRange& other) const {
        const auto [less, more] = std::minmax(usual_width, other.usual_width);
        return {std::min(lowest, other.lowest), std::max(highest, other.highest),
                less > 0 ? less : more};
    }
};

} // namespace tubal
