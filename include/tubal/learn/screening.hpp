#pragma once

// Refusing images on which a model would give nonsense.

#include <tubal/learn/batches.hpp>
#include <tubal/learn/detail/survey.hpp>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <vector>

namespace tubal {
namespace detail {

class Screening {
public:
    /// As samples.for_each(action), after which `survey` has taken and judged the images. It learns
    /// their extents as the action reads them, and so needs no pass of its own.
    template <class Survey, class Action>
    static void pass(const Batches& samples, Survey& survey, std::string_view caller,
                     Action action) {
        bool is_unscreened = true;
        samples.for_each([&](Index first, Samples batch) {
            std::vector<Extent> extents(batch.count());
            batch.extents_ = extents.data();
            action(first, batch);
            read_the_rest(batch);
            if (std::ranges::any_of(extents, has_infinity)) {
                refuse_not_finite(caller, batch);
            }
            survey.take(batch, extents);
            is_unscreened = is_unscreened && batch.is_unscreened_;
        });
        if (!is_unscreened) {
            survey.judge(caller);
        }
    }

    /// The images, each pass over which is judged by a copy of `survey`, and widens that range.
    static Batches judged(const Batches& samples, const ScaleSurvey& survey,
                          std::string_view caller, ValueRange* widened = nullptr) {
        return {samples.count(), samples.height(), samples.width(), [=](const Batches::Take& take) {
                    ScaleSurvey own = survey;
                    pass(samples, own, caller, [&](Index first, const Samples& batch) {
                        take(batch.numbered_from(-first));
                    });
                    if (widened != nullptr) {
                        *widened = widened->merged(own.range());
                    }
                }};
    }

    static Samples unscreened(Samples batch) {
        batch.is_unscreened_ = true;
        return batch;
    }

private:
    static bool has_infinity(const Extent& extent) {
        return extent.lowest == -HUGE_VAL || extent.highest == HUGE_VAL;
    }

    static void read_the_rest(const Samples& batch) {
        if (std::none_of(batch.extents_, batch.extents_ + batch.count(),
                         [](const Extent& extent) { return extent.is_empty(); })) {
            return;
        }
        parallel_for(batch.count(), Work::pass(batch.pixels()),
                     [&, image = std::vector<double>(batch.pixels())](Index j) mutable {
                         batch.read(j, image.data());
                     });
    }
};

/// Images that a model is asked about.
inline Batches queries_for(const ValueRange& fitted, const Batches& samples,
                           std::string_view caller) {
    return Screening::judged(samples, ScaleSurvey(fitted, true), caller);
}

/// Images that a model is to learn from as well. A pass over them widens `fitted` to take them in.
inline Batches additions_to(ValueRange& fitted, const Batches& samples, std::string_view caller) {
    return Screening::judged(samples, ScaleSurvey(fitted, false), caller, &fitted);
}

/// Reads the images only to refuse a wild value.
inline FitSurvey survey_of(const Batches& samples, std::string_view caller) {
    FitSurvey survey("lateral slice");
    Screening::pass(samples, survey, caller, [](Index /*first*/, const Samples& /*batch*/) {});
    return survey;
}

inline void require_distinct_images(std::string_view caller, Index count, bool are_equal) {
    if (count > 1 && are_equal) {
        refuse(caller, "the ", count,
               " images are all equal, so there is nothing to learn from them");
    }
}

} // namespace detail

/// The same images, which no fit or model refuses for a wild value or for their scale. Joined to
/// other images, they are screened with those.
inline Batches unscreened(const Batches& samples) {
    return detail::with_each_batch(samples, detail::Screening::unscreened);
}

/// The same images, screened as a classifier screens its queries: a pass over them ends with
/// std::invalid_argument if they are on another scale than `fitted`, or if a value lies far
/// outside.
inline Batches screened(const Batches& samples, const ValueRange& fitted) {
    return detail::queries_for(fitted, samples, "screened");
}

/// The same for images that a model is to learn from too. They may be a new class, and so may
/// differ more.
inline Batches screened_additions(const Batches& samples, const ValueRange& fitted) {
    return detail::Screening::judged(samples, detail::ScaleSurvey(fitted, false),
                                     "screened_additions");
}

/// Throws std::invalid_argument, naming its place, for a value that would take over a fit.
inline void require_no_wild_value(const Batches& samples) {
    detail::survey_of(samples, "require_no_wild_value");
}

} // namespace tubal
