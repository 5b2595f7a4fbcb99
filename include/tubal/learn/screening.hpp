#pragma once

// Input checks that reject images on which a model would give nonsense.

#include <tubal/learn/batches.hpp>
#include <tubal/learn/value_range.hpp>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <vector>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

/// Images that a model is asked about.
Batches queries_for(const ValueRange& fitted, const Batches& samples, std::string_view caller);

/// Images that a model is to learn from as well. A pass over them widens that range, if any.
Batches additions_for(const ValueRange& fitted, const Batches& samples, std::string_view caller,
                      ValueRange* widened);

/// Reads the images only to refuse a wild value.
void refuse_wild_values(const Batches& samples, std::string_view caller);

inline void require_distinct_images(std::string_view caller, Index count, bool are_equal) {
    if (count > 1 && are_equal) {
        refuse(caller, "the ", count,
               " images are all equal, so there is nothing to learn from them");
    }
}

} // namespace detail

/// The same images, exempt from the checks for extreme outliers and for a mismatched scale. If they
/// are joined to other images, they are checked along with those.
inline Batches unscreened(const Batches& samples) {
    return detail::with_each_batch(samples, [](Samples batch) {
        detail::Access::state(batch).is_unscreened = true;
        return batch;
    });
}

/// The same images, checked as a classifier checks its queries: a pass over them ends with
/// std::invalid_argument if they are on another scale than `fitted`, or if a value lies far outside
/// it.
inline Batches screened(const Batches& samples, const ValueRange& fitted) {
    return detail::queries_for(fitted, samples, "screened");
}

/// As screened(), but with the looser limits of a classifier's `add`, since new training images may
/// be of a new class.
inline Batches screened_additions(const Batches& samples, const ValueRange& fitted) {
    return detail::additions_for(fitted, samples, "screened_additions", nullptr);
}

/// The check that every fit makes, alone. Throws std::invalid_argument, naming the position, for a
/// wild value: an outlier so extreme that it would dominate a fit.
inline void require_no_wild_value(const Batches& samples) {
    detail::refuse_wild_values(samples, "require_no_wild_value");
}

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

#include <tubal/learn/detail/screening_pass.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE Batches queries_for(const ValueRange& fitted, const Batches& samples,
                                 std::string_view caller) {
    return judged(samples, ScaleSurvey(fitted, true), caller);
}

TUBAL_INLINE Batches additions_for(const ValueRange& fitted, const Batches& samples,
                                   std::string_view caller, ValueRange* widened) {
    return judged(samples, ScaleSurvey(fitted, false), caller, widened);
}

TUBAL_INLINE void refuse_wild_values(const Batches& samples, std::string_view caller) {
    FitSurvey survey("lateral slice");
    screening_pass(samples, survey, caller, [](Index /*first*/, const Samples& /*batch*/) {});
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
