#pragma once

// Measures of a labelling against the truth. Labels are any integers.

#include <tubal/core/detail/error.hpp>
#include <tubal/kernel/kmeans/assignment.hpp>
#include <tubal/learn/batches.hpp>
#include <tubal/learn/labels.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

inline void require_paired(std::string_view caller, std::size_t truths, std::size_t others,
                           const char* name) {
    if (truths != others || truths == 0) {
        refuse(caller, "there are ", truths, " true labels and ", others, " ", name,
               ", but must be as many of each, and at least 1");
    }
}

/// How often each pair of labels occurs. Only pairs that occur take room.
struct Contingency {
    Contingency(std::string_view caller, std::span<const int> truth, std::span<const int> guesses);

    template <class Counts>
    double entropy(const Counts& counts) const {
        double sum = 0;
        for (const auto& [label, count] : counts) {
            const double share = static_cast<double>(count) / total;
            sum -= share * std::log(share);
        }
        return sum;
    }

    /// The counts with a row for each of `rows` and a column for each of `cols`, both ascending.
    Matrix<Index> table(std::string_view caller, const std::vector<int>& rows,
                        const std::vector<int>& cols) const {
        require_range(caller, "the number of true labels times that of guessed ones",
                      std::ssize(rows) * std::ssize(cols), 1, 1'000'000'000);
        Matrix<Index> result = Matrix<Index>::Zero(std::ssize(rows), std::ssize(cols));
        for (const auto& [pair, count] : pairs) {
            result(std::ranges::lower_bound(rows, pair.first) - rows.begin(),
                   std::ranges::lower_bound(cols, pair.second) - cols.begin()) = count;
        }
        return result;
    }

    double total;
    std::map<std::pair<int, int>, Index> pairs;
    std::map<int, Index> truths;
    std::map<int, Index> guessed;
};

inline std::vector<int> labels_in(const std::map<int, Index>& counts) {
    std::vector<int> labels;
    for (const auto& [label, count] : counts) {
        labels.push_back(label);
    }
    return labels;
}

/// The guesses in the truth's numbering. Plain numbers are taken to be in it, unless one shows that
/// they cannot be.
Labels numbered_as(const LabelSpan& truth, const LabelSpan& guesses);

} // namespace detail

/// Counts of predicted labels against true ones. Labels that have names are matched by name, and
/// are numbered as in the truth.
/// \snippet examples.cpp ConfusionMatrix
class ConfusionMatrix {
public:
    /// Throws std::invalid_argument unless there are as many guesses as true labels, and at least
    /// one; and for an unnamed guess that is not among the truth's named labels.
    ConfusionMatrix(LabelSpan truth, LabelSpan guesses)
        : counts_("ConfusionMatrix", truth, detail::numbered_as(truth, guesses)) {}

    /// The labels in the truth, ascending.
    std::vector<int> classes() const { return detail::labels_in(counts_.truths); }

    /// The labels in the truth or in the guesses, ascending: the rows and columns of matrix().
    std::vector<int> labels() const {
        std::map<int, Index> all = counts_.truths;
        all.insert(counts_.guessed.begin(), counts_.guessed.end());
        return detail::labels_in(all);
    }

    /// The counts, with a row for each true label and a column for each guessed one, both in the
    /// order of labels().
    Matrix<Index> matrix() const {
        return counts_.table("ConfusionMatrix::matrix", labels(), labels());
    }

    /// How many samples of one true label got this guess.
    Index count(int truth, int guess) const {
        const auto found = counts_.pairs.find({truth, guess});
        return found == counts_.pairs.end() ? 0 : found->second;
    }

    /// How many guesses are right.
    Index correct() const {
        Index sum = 0;
        for (const int label : classes()) {
            sum += count(label, label);
        }
        return sum;
    }

    /// The fraction of guesses that are right.
    double accuracy() const { return static_cast<double>(correct()) / counts_.total; }

    /// The fraction of this class's samples that were labelled correctly. Throws
    /// std::invalid_argument unless the label is among classes().
    double recall(int label) const {
        if (!counts_.truths.contains(label)) {
            detail::refuse("ConfusionMatrix", "the label is ", label,
                           ", but must be among the true labels");
        }
        return static_cast<double>(count(label, label)) /
               static_cast<double>(counts_.truths.at(label));
    }

    /// 1 - recall(), which throws as that does.
    double error(int label) const { return 1 - recall(label); }

    /// The mean recall, which a large class cannot dominate.
    double balanced_accuracy() const {
        double sum = 0;
        for (const int label : classes()) {
            sum += recall(label);
        }
        return sum / static_cast<double>(counts_.truths.size());
    }

private:
    detail::Contingency counts_;
};

/// Predicts with any classifier, and compares with the true labels, which are matched to the
/// model's by name. Throws what its `predict` does, and std::invalid_argument unless there is a
/// label for each image.
template <class Classifier>
ConfusionMatrix evaluate(const Classifier& model, const Batches& samples, LabelSpan labels,
                         const ProgressCallback& progress = nullptr) {
    detail::require_label_count("evaluate", samples, labels);
    return {labels, Labels(model.predict(samples, progress), model.label_names())};
}

/// Normalised mutual information, from 0 to 1: the mutual information over the arithmetic mean of
/// the two entropies, or 1 if both are zero. Throws std::invalid_argument for lists that are empty
/// or differ in length.
inline double nmi(std::span<const int> truth, std::span<const int> clusters) {
    const detail::Contingency counts("nmi", truth, clusters);
    const double apart = counts.entropy(counts.truths) + counts.entropy(counts.guessed);
    return apart > 0 ? std::clamp(2 * (apart - counts.entropy(counts.pairs)) / apart, 0.0, 1.0) : 1;
}

/// The fraction of samples that are right under the best one-to-one matching of clusters to
/// classes. Throws as nmi() does.
inline double clustering_accuracy(std::span<const int> truth, std::span<const int> clusters) {
    const detail::Contingency counts("clustering_accuracy", truth, clusters);
    const Matrix<Index> table = counts.table(
        "clustering_accuracy", detail::labels_in(counts.truths), detail::labels_in(counts.guessed));
    const auto gains = detail::view_of(table);
    return static_cast<double>(
               detail::best_matching(gains.rows < gains.cols ? gains : gains.transposed())) /
           counts.total;
}

/// The area under the ROC curve: the chance that a sample labelled `positive` has a higher score
/// than one that is not, a tie counting half. Throws std::invalid_argument for lists that differ in
/// length, for a NaN score, and unless both kinds of sample occur.
inline double roc_auc(std::span<const int> truth, std::span<const double> scores, int positive) {
    detail::require_paired("roc_auc", truth.size(), scores.size(), "scores");
    std::map<double, std::pair<double, double>> levels; // the negatives and positives at each score
    for (std::size_t j = 0; j < truth.size(); ++j) {
        if (std::isnan(scores[j])) {
            detail::refuse("roc_auc", "score ", j, " is NaN, but must be a number");
        }
        (truth[j] == positive ? levels[scores[j]].second : levels[scores[j]].first) += 1;
    }
    double negatives = 0;
    double wins = 0;
    for (const auto& [score, counts] : levels) {
        wins += counts.second * (negatives + (counts.first / 2));
        negatives += counts.first;
    }
    const double pairs = negatives * (static_cast<double>(truth.size()) - negatives);
    if (pairs == 0) {
        detail::refuse("roc_auc", negatives > 0 ? "no" : "every", " sample has the label ",
                       positive, ", but some must have it and some not");
    }
    return wins / pairs;
}

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE Contingency::Contingency(std::string_view caller, std::span<const int> truth,
                                      std::span<const int> guesses)
    : total(static_cast<double>(truth.size())) {
    require_paired(caller, truth.size(), guesses.size(), "guesses");
    for (std::size_t j = 0; j < truth.size(); ++j) {
        ++pairs[{truth[j], guesses[j]}];
    }
    for (const auto& [pair, count] : pairs) {
        truths[pair.first] += count;
        guessed[pair.second] += count;
    }
}

TUBAL_INLINE Labels numbered_as(const LabelSpan& truth, const LabelSpan& guesses) {
    const bool has_own_numbers = std::ranges::any_of(truth.names(), [](const auto& named) {
        return named.second != std::to_string(named.first);
    });
    const auto unknown =
        std::ranges::find_if(guesses, [&](int guess) { return !truth.names().contains(guess); });
    if (has_own_numbers && guesses.names().empty() && unknown != guesses.end()) {
        refuse("ConfusionMatrix", "the guess ", *unknown, " is none of the truth's ",
               truth.names().size(),
               " named labels, so the two number their names differently. Use evaluate(model, "
               "samples, labels), or load the truth with the model's label_names");
    }
    return in_numbering_of(Labels({}, truth.names()), guesses);
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
