#pragma once

// What the values of images say: whether one is wild, and whether they are on a model's scale.
// docs/mathematics.md gives the rules. Both classes take the images batch by batch, with the extent
// of each, and then judge them.

#include <tubal/learn/samples.hpp>
#include <tubal/learn/value_range.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <span>
#include <string>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// A value is wild if it lies this many times the others' range beyond them. No byte can.
inline constexpr double wild_distance = 1000;

[[noreturn]] inline void refuse_wild(std::string_view caller, const std::string& pixel,
                                     const char* others, const Extent& range) {
    refuse(caller, pixel, ", but ", others, " run from ", range,
           ". If it marks missing data, replace it");
}

/// The least and the greatest value, and the extent of those strictly between them.
struct Extremes {
    Extent outer;
    Extent inner;

    void take(double value) {
        const Extent before = outer;
        outer.take(value);
        for (const double other : {value, before.lowest, before.highest}) {
            if (other > outer.lowest && other < outer.highest) {
                inner.take(other);
            }
        }
    }

    /// The extent without an end that lies `distance` times the range of the rest beyond it.
    Extent without_ends_beyond(double distance) const {
        const Extent low{outer.lowest, inner.highest};
        const Extent high{inner.lowest, outer.highest};
        for (const Extent& rest : {inner, low, high}) {
            const auto is_apart = [&](double gap) {
                return gap == 0 || gap > distance * rest.width();
            };
            if (!inner.is_empty() && rest.width() > 0 && is_apart(rest.lowest - outer.lowest) &&
                is_apart(outer.highest - rest.highest)) {
                return rest;
            }
        }
        return outer;
    }
};

/// Of the images of a fit.
class FitSurvey {
public:
    /// An end of the range that lies this many times the rest's range beyond it is an outlier.
    static constexpr double outlier_distance = 4;

    /// `noun` is what messages call an image.
    explicit FitSurvey(const char* noun = "sample") : noun_(noun) {}

    void take(const Samples& batch, std::span<const Extent> extents) {
        const Extent before = values_.outer;
        Extent now;
        for (const Extent& extent : extents) {
            now.take(extent);
            if (extent.width() > 0) {
                Binade& binade = widths_[std::ilogb(extent.width())];
                ++binade.images;
                binade.extent.take(extent);
            }
        }
        if (now.is_empty()) {
            return;
        }
        values_.take(now.lowest);
        values_.take(now.highest);
        look_between_ends(batch, extents);
        look_for_fill_values(batch, extents);
        if (now.lowest < before.lowest) {
            lowest_pixel_ = pixel_of(batch, extents, now.lowest);
        }
        if (now.highest > before.highest) {
            highest_pixel_ = pixel_of(batch, extents, now.highest);
        }
    }

    Extent without_outliers() const { return values_.without_ends_beyond(outlier_distance); }

    ValueRange range() const {
        Index left = not_blank() / 10;
        const auto usual = std::ranges::find_if(
            widths_, [&](const auto& binade) { return (left -= binade.second.images) < 0; });
        return {values_.outer.lowest, values_.outer.highest,
                usual == widths_.end() ? 0 : std::ldexp(1.0, std::min(usual->first, 1023))};
    }

    /// Refuses a wild value; and, where over nine in ten images are alike in width, any whose
    /// values range a million times as widely.
    void judge(std::string_view caller) const {
        refuse_beyond(values_.without_ends_beyond(wild_distance), "the other values", caller);
        if (!under_fill_values_.is_empty()) {
            refuse_beyond(under_fill_values_, "most values", caller);
        }
        Extent narrower;
        for (auto last = widths_.begin(); last != widths_.end(); ++last) {
            narrower.take(last->second.extent);
            const auto next = std::next(last);
            if (next == widths_.end() || next->first - last->first <= 20) {
                continue;
            }
            const Index alike = images_in(widths_.lower_bound(last->first - 8), next);
            if (alike >= 8 && 10 * alike > 9 * not_blank()) {
                refuse_beyond(narrower, "most images", caller);
            }
        }
    }

private:
    /// The images whose widths lie between two powers of two.
    struct Binade {
        Index images = 0;
        Extent extent;
    };

    using Widths = std::map<int, Binade>; ///< by exponent

    static Index images_in(Widths::const_iterator first, Widths::const_iterator end) {
        return std::accumulate(first, end, Index{0}, [](Index sum, const auto& binade) {
            return sum + binade.second.images;
        });
    }

    Index not_blank() const { return images_in(widths_.begin(), widths_.end()); }

    std::string pixel_of(const Samples& batch, std::span<const Extent> extents,
                         double value) const {
        const auto image = std::ranges::find_if(extents, [&](const Extent& extent) {
            return extent.lowest == value || extent.highest == value;
        });
        return first_odd_pixel(
            batch.range(image - extents.begin(), 1), [&](double pixel) { return pixel == value; },
            noun_);
    }

    /// Only an image that reaches an end can hide more. More values can only clear an end of
    /// suspicion, so images are read again just while there is any, or nothing is known.
    void look_between_ends(const Samples& batch, std::span<const Extent> extents) {
        const auto is_at_end = [&](const Extent& extent) {
            return extent.lowest == values_.outer.lowest || extent.highest == values_.outer.highest;
        };
        for (const Extent& extent : extents) {
            if (!extent.is_empty() &&
                (extent.lowest > values_.outer.lowest || extent.highest < values_.outer.highest)) {
                values_.take(extent.lowest);
                values_.take(extent.highest);
            }
        }
        std::vector<double> image(batch.pixels());
        for (Index j = 0, patience = 8; j < batch.count(); ++j) {
            if (extents[j].width() > 0 && is_at_end(extents[j]) &&
                (is_suspect() || (values_.inner.width() <= 0 && patience-- > 0))) {
                batch.read_raw(j, image.data());
                for (const double value : image) {
                    values_.take(value);
                }
            }
        }
    }

    /// Fill values such as 1e36 may be several, and stand in every image. In the first image that
    /// has one, most values are then far smaller, and none lies between.
    void look_for_fill_values(const Samples& batch, std::span<const Extent> extents) {
        const auto size_of = [](const Extent& extent) {
            return std::max(-extent.lowest, extent.highest);
        };
        const auto found = std::ranges::find_if(
            extents, [&](const Extent& extent) { return size_of(extent) > 1e19; });
        if (found == extents.end()) {
            return;
        }
        std::vector<double> image(batch.pixels());
        batch.read_raw(found - extents.begin(), image.data());
        const std::size_t huge =
            std::erase_if(image, [&](double x) { return std::abs(x) > 1e-3 * size_of(*found); });
        const Extent rest = extent_of(image.data(), std::ssize(image));
        if (image.size() > 4 * huge && image.size() >= 16 && rest.width() > 0 &&
            size_of(rest) < 1e9) {
            under_fill_values_ = rest;
        }
    }

    bool is_suspect() const { return without_outliers().width() < values_.outer.width(); }

    void refuse_beyond(const Extent& rest, const char* others, std::string_view caller) const {
        const double below = rest.lowest - values_.outer.lowest;
        const double above = values_.outer.highest - rest.highest;
        if (below > 0 || above > 0) {
            refuse_wild(caller, below > above ? lowest_pixel_ : highest_pixel_, others, rest);
        }
    }

    const char* noun_;
    Extremes values_;
    Extent under_fill_values_;
    Widths widths_;
    std::string lowest_pixel_;
    std::string highest_pixel_;
};

/// Of the images that a fitted model is given.
class ScaleSurvey {
public:
    /// A few images may well be far darker or brighter than the fitted ones, and so may a new
    /// class. A whole set that `should_be_typical` may not.
    ScaleSurvey(const ValueRange& fitted, bool should_be_typical)
        : fitted_{fitted.lowest, fitted.highest}, usual_width_(fitted.usual_width),
          should_be_typical_(should_be_typical) {}

    void take(const Samples& batch, std::span<const Extent> extents) {
        for (Index j = 0; j < batch.count(); ++j) {
            const Extent& extent = extents[j];
            if (wild_pixel_.empty() && distance_of(extent) > wild_distance) {
                wild_pixel_ = first_odd_pixel(batch.range(j, 1), [&](double value) {
                    return distance_of({value, value}) > wild_distance;
                });
            }
            if (extent.width() > 0) { // a blank image has no scale
                ++images_;
                outside_ += distance_of(extent) > 1.5 || is_signed(extent) ? 1 : 0;
                far_outside_ += distance_of(extent) > 8 ? 1 : 0;
                narrow_ += 8 * extent.width() <= usual_width_ ? 1 : 0;
                widest_ = std::max(widest_, extent.width());
                all_.take(extent);
                has_fractions_ =
                    has_fractions_ || (is_like_unit_scale() && has_fractions(batch, j));
            }
        }
    }

    /// The widest image stands for the usual one.
    ValueRange range() const { return {all_.lowest, all_.highest, widest_}; }

    void judge(std::string_view caller) const {
        const bool is_set = should_be_typical_ && images_ >= 8;
        const bool is_too_large = 2 * (is_set ? outside_ : far_outside_) > images_;
        const bool is_too_small = (is_set && (4 * narrow_ > 3 * images_ || lacks_sign())) ||
                                  (has_fractions_ && is_like_unit_scale());
        if (!wild_pixel_.empty() && (!is_too_large || images_ == 1)) {
            refuse_wild(caller, wild_pixel_, "the values that the model was fitted to", fitted_);
        }
        if (is_too_large || is_too_small) {
            refuse(caller, "the images' values run from ", all_,
                   8 * widest_ > usual_width_ && 4 * narrow_ > 3 * images_
                       ? ", and in most of them far less widely"
                       : "",
                   ", but the model was fitted to values from ", fitted_, ". Scale them alike");
        }
    }

private:
    /// How far it reaches beyond the fitted range, in widths of that.
    double distance_of(const Extent& extent) const {
        return fitted_.width() > 0
                   ? std::max(fitted_.lowest - extent.lowest, extent.highest - fitted_.highest) /
                         fitted_.width()
                   : 0;
    }

    /// As from -1 to 1, for a model of 0 to 1.
    bool is_signed(const Extent& extent) const {
        return fitted_.lowest >= 0 && fitted_.width() > 0 && extent.lowest < -0.9 * fitted_.highest;
    }

    /// The reverse.
    bool lacks_sign() const {
        return fitted_.lowest < -0.1 * fitted_.width() && all_.lowest == 0 && all_.highest > 0.5 &&
               all_.highest <= 1;
    }

    /// With fractions among the values, that is another scale and not a dim image.
    bool is_like_unit_scale() const {
        return usual_width_ >= 32 && all_.lowest >= -1 && all_.highest <= 1;
    }

    static bool has_fractions(const Samples& batch, Index j) {
        return !first_odd_pixel(batch.range(j, 1), [](double x) {
                    return x != std::trunc(x);
                }).empty();
    }

    Extent fitted_;
    double usual_width_;
    bool should_be_typical_;
    Extent all_;
    double widest_ = 0;
    Index images_ = 0;
    Index narrow_ = 0;
    Index outside_ = 0;
    Index far_outside_ = 0;
    bool has_fractions_ = false;
    std::string wild_pixel_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
