#pragma once

// A pass over images in the course of which they are screened.

#include <tubal/learn/batches.hpp>
#include <tubal/learn/detail/survey.hpp>

#include <algorithm>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

inline bool has_infinity(const Extent& extent) {
    return extent.lowest == -HUGE_VAL || extent.highest == HUGE_VAL;
}

inline void read_the_rest(const Samples& batch) {
    if (std::none_of(Access::state(batch).extents, Access::state(batch).extents + batch.count(),
                     [](const Extent& extent) { return extent.is_empty(); })) {
        return;
    }
    parallel_for(batch.count(), Work::pass(batch.pixels()),
                 [&, image = std::vector<double>(batch.pixels())](Index j) mutable {
                     batch.read(j, image.data());
                 });
}

/// As samples.for_each(action), after which `survey` has taken and judged the images. It learns
/// their extents as the action reads them, and so needs no pass of its own.
template <class Survey, class Action>
void screening_pass(const Batches& samples, Survey& survey, std::string_view caller,
                    Action action) {
    bool is_unscreened = true;
    samples.for_each([&](Index first, Samples batch) {
        std::vector<Extent> extents(batch.count());
        Access::state(batch).extents = extents.data();
        action(first, batch);
        read_the_rest(batch);
        if (std::ranges::any_of(extents, has_infinity)) {
            refuse_not_finite(caller, batch);
        }
        survey.take(batch, extents);
        is_unscreened = is_unscreened && Access::state(batch).is_unscreened;
    });
    if (!is_unscreened) {
        survey.judge(caller);
    }
}

/// The images, each pass over which is judged by a copy of `survey`, and widens that range.
inline Batches judged(const Batches& samples, const ScaleSurvey& survey, std::string_view caller,
                      ValueRange* widened = nullptr) {
    return {samples.count(), samples.height(), samples.width(), [=](const Batches::Take& take) {
                ScaleSurvey own = survey;
                screening_pass(samples, own, caller, [&](Index first, const Samples& batch) {
                    take(batch.numbered_from(-first));
                });
                if (widened != nullptr) {
                    *widened = widened->merged(own.range());
                }
            }};
}

} // namespace tubal::inline TUBAL_BUILD::detail
