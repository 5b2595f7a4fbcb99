#pragma once

// What a Classifier holds and does.

#include <tubal/learn/classifier_options.hpp>
#include <tubal/learn/detail/feature_map.hpp>
#include <tubal/learn/detail/ridge_rule.hpp>
#include <tubal/learn/labels.hpp>

#include <functional>
#include <memory>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

struct ClassifierModel {
    using Take = std::function<void(Index first, const MatrixView<double>& scores)>;

    static ClassifierModel fit(const Batches& samples, const LabelSpan& labels,
                               const ClassifierOptions& options, const ImageTransforms& transforms);

    /// Changes nothing if it throws.
    void extend(const Batches& samples, const LabelSpan& more, const ProgressCallback& progress,
                std::string_view caller);

    /// Calls take(first, scores) for tiles of the images, with a row for each class, on all
    /// threads.
    void score(const Batches& samples, const ProgressCallback& progress, std::string_view caller,
               const Take& take) const;

    std::vector<int> predict(const Batches& samples, const ProgressCallback& progress) const;

    std::vector<std::vector<Guess>> best_guesses(const Batches& samples, Index count,
                                                 const ProgressCallback& progress) const;

    const RidgeRule& rule() const {
        if (!fitted) {
            refuse_moved_from();
        }
        return *fitted;
    }

    FeatureMap map;
    Labels labels; ///< ascending
    std::shared_ptr<const RidgeRule> fitted;
};

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/learn/detail/distinct_images.hpp>
#include <tubal/learn/detail/fit_ridge.hpp>
#include <tubal/learn/detail/trial.hpp>

#include <algorithm>

namespace tubal::inline TUBAL_BUILD::detail {

inline void check(const ClassifierOptions& options, std::string_view caller) {
    for (const auto& [name, value] :
         {std::pair("penalty", options.penalty), std::pair("bandwidth", options.bandwidth)}) {
        if (value && (std::isnan(*value) || *value < 1e-6 || *value > 1e6)) {
            refuse(caller, "the ", name, " is ", *value, ", but must be from 1e-6 to 1e6");
        }
    }
    require_range(caller, "the count of coefficients", options.coefficients.value_or(1), 1,
                  1'000'000);
}

/// The map and the settings that do best on a sample of the images.
inline std::pair<FeatureMap, Choice> choose(const ImageTraits& form, const Batches& samples,
                                            std::span<const int> labels,
                                            const ClassifierOptions& options,
                                            const ImageTransforms& transforms,
                                            std::string_view caller) {
    const std::vector<Index> places = balanced_sample(labels, 1200, 8);
    const Dense<double> thumbnails = thumbnails_of(some_of(samples, places), form.channels, caller);
    const Targets targets = targets_of(labels_at(labels, places));
    const bool can_test = targets.class_count() > 1 && targets.class_count() < targets.images();
    const std::vector<Representation> candidates =
        candidates_for(form, options, samples.count(), can_test);
    const auto recipe_of = [&](Feature feature) {
        const bool is_raw = feature == Feature::pixels || feature == Feature::standardised;
        const Index usual =
            std::max<Index>(256, (Index{1} << (is_raw ? 24 : 23)) / samples.count());
        return FeatureRecipe{
            feature, options.coefficients.value_or(
                         feature == Feature::tones ? std::min<Index>(usual / 4, 160) : usual)};
    };
    const std::vector<FeatureMap> maps =
        fit_feature_maps(form, thumbnails.view(), candidates, recipe_of, transforms, caller);
    if (!can_test) {
        Choice choice = Trial::first_choice(options, candidates.front(), Rule::ridge);
        choice.mirror = options.mirror.value_or(form.may_be_picture());
        return {maps.front(), choice};
    }
    const Trial::Outcome best =
        Trial(maps, form.thumbnail().samples(thumbnails.view()), targets, options, caller)
            .best(candidates);
    return {maps[best.map], best.choice};
}

TUBAL_INLINE ClassifierModel ClassifierModel::fit(const Batches& samples, const LabelSpan& labels,
                                                  const ClassifierOptions& options,
                                                  const ImageTransforms& transforms) {
    constexpr std::string_view caller = "Classifier";
    require_label_count(caller, samples, labels);
    check(options, caller);
    const ImageTraits form = ImageTraits::of(
        samples, options.channels.value_or(transforms(samples.width()).channels()), caller);
    const Batches all = form.kept_if_small(samples, caller);
    const std::vector<Index> kept =
        distinct_images(all, labels, most_copies(labels), form.channels, form.range, caller).kept;
    const Batches distinct = some_of(all, kept);
    const std::vector<int> own = labels_at(labels, kept);
    auto [map, choice] = choose(form, distinct, own, options, transforms, caller);
    Dense<float> points = map.points(distinct, choice.mirror, options.progress, caller);
    return {std::move(map), owned(labels).with(group_by_label(own).labels),
            std::make_shared<const RidgeRule>(
                fit_ridge(std::move(points), targets_of(own), choice, options.progress))};
}

TUBAL_INLINE void ClassifierModel::extend(const Batches& samples, const LabelSpan& more,
                                          const ProgressCallback& progress,
                                          std::string_view caller) {
    const RidgeRule& before = rule();
    require_label_count(caller, samples, more);
    require_image_size(caller, samples, map.form.height, map.form.width);
    const Labels added = in_numbering_of(labels, more);
    ValueRange range = map.form.range;
    const Dense<float> fresh = map.points(additions_for(map.form.range, samples, caller, &range),
                                          before.choice.mirror, progress, caller);
    Dense<float> all(fresh.rows(), before.points.cols() + fresh.cols());
    copy(before.points.view(), all.view().columns(0, before.points.cols()));
    copy(fresh.view(), all.view().columns(before.points.cols(), fresh.cols()));
    std::vector<int> all_labels;
    for (const int place : before.targets.classes) {
        all_labels.push_back(labels[place]);
    }
    all_labels.insert(all_labels.end(), added.begin(), added.end());

    // The present images come first, so that it is the new ones that count as copies.
    const Index each = before.points_per_image();
    const Dense<double> unmirrored = copy_of(all.view().columns(0, std::ssize(all_labels), each));
    CopyFinder finder(unmirrored.view(), all_labels);
    finder.merge_near_copies(most_copies(all_labels));
    std::vector<Index> columns;
    for (const Index j : finder.originals().kept) {
        for (Index side = 0; side < each; ++side) {
            columns.push_back((each * j) + side);
        }
    }
    const std::vector<int> own = labels_at(all_labels, finder.originals().kept);
    Labels known = added.with(group_by_label(own).labels);
    fitted = std::make_shared<const RidgeRule>(
        fit_ridge(gathered<float>(all.view(), columns), targets_of(own), before.choice, progress));
    labels = std::move(known);
    map.form.range = range;
}

TUBAL_INLINE void ClassifierModel::score(const Batches& samples, const ProgressCallback& progress,
                                         std::string_view caller, const Take& take) const {
    const RidgeRule& scorer = rule();
    require_image_size(caller, samples, map.form.height, map.form.width);
    Stage stage(progress, "scoring", samples.count());
    queries_for(map.form.range, samples, caller).for_each([&](Index before, const Samples& batch) {
        const Index step = std::max<Index>(1024, (Index{1} << 22) / map.dimension() / 512 * 512);
        for (Index start = 0; start < batch.count(); start += step) {
            const Dense<float> queries = map.points(
                batch.range(start, std::min(step, batch.count() - start)), false, nullptr, caller);
            scorer.score(queries.view(), [&](Index first, const MatrixView<double>& scores) {
                take(before + start + first, scores);
                stage.advance(scores.cols);
            });
        }
    });
    stage.finish();
}

TUBAL_INLINE std::vector<int> ClassifierModel::predict(const Batches& samples,
                                                       const ProgressCallback& progress) const {
    std::vector<int> result(samples.count());
    score(samples, progress, "Classifier::predict", [&](Index first, Input<double> scores) {
        for (Index j = 0; j < scores.cols; ++j) {
            const double* const own = scores.column(j);
            result[first + j] =
                labels[std::find(own, own + scores.rows, extent_of(own, scores.rows).highest) -
                       own];
        }
    });
    return result;
}

TUBAL_INLINE std::vector<std::vector<Guess>>
ClassifierModel::best_guesses(const Batches& samples, Index count,
                              const ProgressCallback& progress) const {
    constexpr std::string_view caller = "Classifier::best_guesses";
    require_range(caller, "the count", count, 1, std::numeric_limits<int>::max());
    std::vector<std::vector<Guess>> result(samples.count());
    score(samples, progress, caller, [&](Index first, const MatrixView<double>& scores) {
        NearestSet best;
        for (Index j = 0; j < scores.cols; ++j) {
            best.reset(nullptr, std::min(count, scores.rows));
            for (Index c = 0; c < scores.rows; ++c) {
                best.offer({-scores(c, j), c});
            }
            apply_softmax(scores.column(j), scores.rows, fitted->calibration.sharpness);
            for (const Neighbour& entry : best.nearest()) {
                result[first + j].push_back({labels[entry.index], scores(entry.index, j)});
            }
        }
    });
    return result;
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
