#pragma once

// What a NearestClassifier holds and does.

#include <tubal/kernel/search/neighbours.hpp>
#include <tubal/learn/detail/subspace.hpp>
#include <tubal/learn/labels.hpp>

#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

struct NearestModel {
    Labels labels; ///< of each point
    Subspace subspace;
    NeighbourIndex index;

    /// Changes nothing if it throws.
    void add(const Batches& samples, const LabelSpan& more, const ProgressCallback& progress);

    std::vector<int> predict(const Batches& samples, const ProgressCallback& progress) const;
};

/// The samples under a subspace that is fitted already.
NearestModel index_samples(Subspace subspace, const Batches& samples, const LabelSpan& labels,
                           const ProgressCallback& progress);

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/learn/screening.hpp>

#include <bit>

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE void NearestModel::add(const Batches& samples, const LabelSpan& more,
                                    const ProgressCallback& progress) {
    constexpr std::string_view caller = "NearestClassifier::add";
    require_label_count(caller, samples, more);
    const Labels added = in_numbering_of(labels, more);
    ValueRange range = subspace.centre().range;
    const Dense<double> points =
        subspace.coordinates(additions_for(range, samples, caller, &range), progress, caller);
    labels.reserve(std::bit_ceil(labels.size() + more.size()));
    index.append(points.view());
    labels.insert(labels.end(), added.begin(), added.end());
    labels.take_names_of(added);
    subspace.set_value_range(range);
}

TUBAL_INLINE std::vector<int> NearestModel::predict(const Batches& samples,
                                                    const ProgressCallback& progress) const {
    constexpr std::string_view caller = "NearestClassifier::predict";
    constexpr Index step = 16384; // bounds the memory for any number of queries
    std::vector<int> result;
    Stage stage(progress, "searching", samples.count());
    queries_for(subspace.centre().range, samples, caller)
        .for_each([&](Index /*before*/, const Samples& batch) {
            for (Index first = 0; first < batch.count(); first += step) {
                const Dense<double> queries = subspace.coordinates(
                    batch.range(first, std::min(step, batch.count() - first)), nullptr, caller);
                for (const Neighbour& nearest : index.search(queries.view(), 1, &stage)) {
                    result.push_back(labels[nearest.index]);
                }
            }
        });
    stage.finish();
    return result;
}

TUBAL_INLINE NearestModel index_samples(Subspace subspace, const Batches& samples,
                                        const LabelSpan& labels, const ProgressCallback& progress) {
    NeighbourIndex index(subspace.coordinates(samples, progress, "NearestClassifier"));
    index.prepare();
    return {owned(labels), std::move(subspace), std::move(index)};
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
