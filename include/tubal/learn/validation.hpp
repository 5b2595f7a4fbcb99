#pragma once

#include <tubal/learn/classifier.hpp>
#include <tubal/learn/metrics.hpp>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <type_traits>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

/// The options of cross_validate().
struct ValidationOptions {
    /// The number of folds, from 2 to 10,000. Fewer are made if there are fewer groups or distinct
    /// samples.
    Index folds = 5;
    /// A group number for each sample, such as its patient's. Samples of one group stay in one
    /// fold. By default, duplicates of an image form a group.
    std::vector<int> groups = {};
    std::uint64_t seed = 0;              ///< of the assignment to folds
    ProgressCallback progress = nullptr; ///< reports progress, and can cancel
};

/// The result of cross_validate().
struct Validation {
    std::vector<int> folds;    ///< the fold of each sample, from 0
    Labels guesses;            ///< the label of each sample, from the model that did not see it
    ConfusionMatrix confusion; ///< the guesses against the true labels
    /// The lower end of Wilson's 95% interval for the accuracy, which is widened if errors are
    /// correlated within groups.
    double lowest_accuracy;
    /// The upper end of that interval.
    double highest_accuracy;
};

namespace detail {

using FoldGuesses = std::function<std::vector<int>(const Batches& train, const Labels& labels,
                                                   const Batches& test)>;

Validation validate(const Batches& samples, const LabelSpan& labels,
                    const ValidationOptions& options, const FoldGuesses& guess);

} // namespace detail

/// Stratified k-fold cross-validation of `fit(samples, labels)`, which returns any model that has
/// `predict`. Throws std::invalid_argument unless each sample has a label, and a group if groups
/// are given, and there are at least two groups.
template <std::invocable<const Batches&, const Labels&> Fit>
Validation cross_validate(const Batches& samples, LabelSpan labels, Fit fit,
                          const ValidationOptions& options = {}) {
    return detail::validate(
        samples, labels, options,
        [&](const Batches& train, const Labels& known, const Batches& test) -> std::vector<int> {
            return fit(train, known).predict(test);
        });
}

/// Cross-validates a Classifier, which chooses its settings afresh in each fold. Throws as the
/// general form and that constructor do.
template <OrthogonalTransform Transform = Dct>
Validation cross_validate(const Batches& samples, LabelSpan labels,
                          const ValidationOptions& options = {}, const Transform& transform = {}) {
    const auto fit = [&](const Batches& train, const Labels& known) {
        return Classifier<double, Transform>(train, known, {}, transform);
    };
    return cross_validate(samples, labels, fit, options);
}

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

#include <tubal/learn/detail/distinct_images.hpp>

#include <cmath>
#include <map>
#include <utility>

namespace tubal::inline TUBAL_BUILD::detail {

/// Largest first, each group joins the fold that has least of its classes, or else the smallest.
inline std::vector<int> stratified_folds(std::vector<std::vector<Index>> groups,
                                         std::span<const int> labels, Index count,
                                         std::uint64_t seed) {
    const Targets all = targets_of(labels);
    Random(seed).shuffle(groups);
    std::vector<Index> order(groups.size());
    std::ranges::iota(order, 0);
    sort_places(order, [&](Index a, Index b) {
        return std::pair(groups[b].size(), a) < std::pair(groups[a].size(), b);
    });
    std::vector<std::map<Index, double>> shares(all.class_count()); // of each class, by fold
    std::vector<Index> sizes(count);
    std::vector<int> folds(labels.size());
    for (const Index g : order) {
        std::vector<double> crowding(count);
        for (const Index j : groups[g]) {
            for (const auto& [fold, share] : shares[all.classes[j]]) {
                crowding[fold] += share;
            }
        }
        int best = 0;
        for (int fold = 1; fold < count; ++fold) {
            best = std::pair(crowding[fold], sizes[fold]) < std::pair(crowding[best], sizes[best])
                       ? fold
                       : best;
        }
        for (const Index j : groups[g]) {
            folds[j] = best;
            shares[all.classes[j]][best] += 1 / static_cast<double>(all.sizes[all.classes[j]]);
        }
        sizes[best] += std::ssize(groups[g]);
    }
    return folds;
}

/// How many independent samples would give the accuracy the variance that it has over the groups.
inline double effective_count(const std::vector<std::vector<Index>>& groups,
                              std::span<const int> truth, std::span<const int> guesses,
                              double accuracy) {
    double spread = 0;
    for (const std::vector<Index>& members : groups) {
        double excess = 0;
        for (const Index j : members) {
            excess += (truth[j] == guesses[j] ? 1 : 0) - accuracy;
        }
        spread += excess * excess;
    }
    const auto count = static_cast<double>(truth.size());
    return accuracy > 0 && accuracy < 1
               ? std::min(count, accuracy * (1 - accuracy) * count * count / spread)
               : static_cast<double>(groups.size());
}

TUBAL_INLINE Validation validate(const Batches& samples, const LabelSpan& labels,
                                 const ValidationOptions& options, const FoldGuesses& guess) {
    constexpr std::string_view caller = "cross_validate";
    require_label_count(caller, samples, labels);
    require_range(caller, "the number of folds", options.folds, 2, 10'000);
    const ImageTraits form = ImageTraits::of(samples, 1, caller);
    std::vector<int> numbers = options.groups;
    if (numbers.empty()) {
        for (const Index place :
             distinct_images(samples, labels, most_copies(labels), 1, form.range, caller)
                 .place_of) {
            numbers.push_back(static_cast<int>(place));
        }
    } else if (std::ssize(numbers) != samples.count()) {
        refuse(caller, "there are ", numbers.size(),
               " group numbers, but must be one for each of the ", samples.count(), " samples");
    }
    const std::vector<std::vector<Index>> groups = group_by_label(numbers).members;
    if (groups.size() < 2) {
        refuse(caller, "the samples are all of one group, but must be of at least 2");
    }
    const Index count = std::min(options.folds, std::ssize(groups));
    std::vector<int> folds = stratified_folds(groups, labels, count, options.seed);
    Labels guesses = owned(labels);
    Stage stage(options.progress, "validating", count);
    for (int fold = 0; fold < count; ++fold) {
        std::vector<Index> train;
        std::vector<Index> test;
        for (Index j = 0; j < samples.count(); ++j) {
            (folds[j] == fold ? test : train).push_back(j);
        }
        // The set was screened as a whole, and a fold may well be darker than the rest.
        const std::vector<int> found =
            guess(unscreened(some_of(samples, train)), guesses.with(labels_at(labels, train)),
                  unscreened(some_of(samples, test)));
        require_paired(caller, test.size(), found.size(), "guesses");
        for (std::size_t j = 0; j < test.size(); ++j) {
            guesses[test[j]] = found[j];
        }
        stage.advance();
    }
    stage.finish();
    ConfusionMatrix confusion(labels, guesses);
    const double p = confusion.accuracy();
    const double w = 1.96 * 1.96 / effective_count(groups, labels, guesses, p);
    const double reach = std::sqrt((w * p * (1 - p)) + (w * w / 4));
    return {std::move(folds), std::move(guesses), std::move(confusion),
            std::max(0.0, (p + (w / 2) - reach) / (1 + w)),
            std::min(1.0, (p + (w / 2) + reach) / (1 + w))};
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
