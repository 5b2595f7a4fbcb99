#pragma once

#include <tubal/core/detail/build_name.hpp>

#include <algorithm>
#include <cmath>

namespace tubal {

/// The range of the values that a model was fitted to, by which it detects data on another scale.
struct ValueRange {
    double lowest = HUGE_VAL;   ///< the smallest value
    double highest = -HUGE_VAL; ///< the largest value
    /// The 10th percentile, over the images that are not blank, of an image's largest value minus
    /// its smallest. 0 if it is not known.
    double usual_width = 0;

    /// The range of both sets of images together.
    TUBAL_PER_BUILD ValueRange merged(const ValueRange& other) const {
        const auto [less, more] = std::minmax(usual_width, other.usual_width);
        return {std::min(lowest, other.lowest), std::max(highest, other.highest),
                less > 0 ? less : more};
    }
};

} // namespace tubal
