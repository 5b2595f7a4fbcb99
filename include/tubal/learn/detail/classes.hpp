#pragma once

// What the per-class classifiers share.

#include <tubal/core/detail/parallel.hpp>
#include <tubal/learn/batches.hpp>
#include <tubal/learn/labels.hpp>

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <span>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

struct Classes {
    std::vector<int> labels; ///< ascending
    std::vector<std::vector<Index>> members;
};

Classes group_by_label(std::span<const int> labels);

/// Of the labels at these places.
Classes group_by_label(std::span<const int> labels, std::span<const Index> places);

/// Calls action(label, members) for the classes in each batch in turn, several classes at once.
void for_each_class(const Batches& samples, std::span<const int> labels,
                    const ProgressCallback& progress, std::string_view caller,
                    const std::function<void(int, const Samples&)>& action);

/// Where a new class goes among the ascending `labels`.
inline Index place_of_new_class(std::string_view caller, const std::vector<int>& labels,
                                int label) {
    const auto place = std::ranges::lower_bound(labels, label);
    if (place != labels.end() && *place == label) {
        refuse(caller, "the label ", label, " is taken, but must be new");
    }
    return place - labels.begin();
}

/// For each column of `scores`, the label of its first least row.
std::vector<int> labels_of_least(Input<double> scores, const std::vector<int>& labels);

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE Classes group_by_label(std::span<const int> labels) {
    std::vector<Index> all(labels.size());
    std::ranges::iota(all, 0);
    return group_by_label(labels, all);
}

TUBAL_INLINE Classes group_by_label(std::span<const int> labels, std::span<const Index> places) {
    std::map<int, std::vector<Index>> groups;
    for (const Index j : places) {
        groups[labels[j]].push_back(j);
    }
    Classes classes;
    for (auto& [label, members] : groups) {
        classes.labels.push_back(label);
        classes.members.push_back(std::move(members));
    }
    return classes;
}

TUBAL_INLINE void for_each_class(const Batches& samples, std::span<const int> labels,
                                 const ProgressCallback& progress, std::string_view caller,
                                 const std::function<void(int, const Samples&)>& action) {
    require_label_count(caller, samples, labels);
    Stage stage(progress, "fitting classes", samples.count());
    samples.for_each([&](Index first, const Samples& batch) {
        Classes groups = group_by_label(labels.subspan(first, batch.count()));
        parallel_for(std::ssize(groups.labels),
                     Work::product(batch.pixels(), batch.height() + 64,
                                   batch.count() / std::ssize(groups.labels) + 64),
                     [&](Index c) {
                         action(groups.labels[c], subset_of(batch, groups.members[c]));
                         stage.advance(std::ssize(groups.members[c]));
                     });
    });
    stage.finish();
}

TUBAL_INLINE std::vector<int> labels_of_least(Input<double> scores,
                                              const std::vector<int>& labels) {
    std::vector<int> result;
    for (Index j = 0; j < scores.cols; ++j) {
        result.push_back(labels[std::min_element(scores.column(j), scores.column(j) + scores.rows) -
                                scores.column(j)]);
    }
    return result;
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
