#pragma once

// What a LocalClassifier holds and does.

#include <tubal/kernel/search/neighbours.hpp>
#include <tubal/learn/detail/embedding.hpp>
#include <tubal/learn/labels.hpp>

#include <memory>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

struct LocalModel {
    using Members = std::shared_ptr<const NeighbourIndex>;

    Index neighbours;
    Embedding embedding;
    Labels labels = {}; ///< ascending
    std::vector<Members> classes = {};
    std::vector<double> factors = {}; ///< for the size of each class
};

LocalModel fit_local(const Batches& samples, const LabelSpan& labels, Index coefficients,
                     Index neighbours, const ImageTransform& transform,
                     const ProgressCallback& progress);

/// Changes nothing if it throws.
void extend(LocalModel& model, const Batches& samples, const LabelSpan& labels,
            const ProgressCallback& progress, std::string_view caller);

/// A row for each class, a column for each image.
Dense<double> local_residuals(const LocalModel& model, const Batches& samples,
                              const ProgressCallback& progress, std::string_view caller);

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/search/copies.hpp>
#include <tubal/learn/detail/classes.hpp>
#include <tubal/learn/detail/size_bias.hpp>
#include <tubal/learn/detail/tangents.hpp>

#include <algorithm>
#include <iterator>

namespace tubal::inline TUBAL_BUILD::detail {

inline Dense<double> stored_points(const Embedding& embedding, const Batches& samples,
                                   const ProgressCallback& progress, std::string_view caller) {
    Dense<double> points = embedding.points(samples, progress, caller);
    // The last digits are noise, and without them a saved model is half the size.
    parallel_ranges(points.cols(), 64, Work::pass(points.rows()),
                    [&, narrow = Dense<float>()](Index first, Index count) mutable {
                        const MatrixView<double> some = points.view().columns(first, count);
                        copy(some, narrow.reshape(some.rows, count));
                        copy(narrow.view(), some);
                        if (!all_finite(some)) {
                            overflow<float>(caller);
                        }
                    });
    return points;
}

inline Originals originals_of(Input<double> points, std::span<const int> labels) {
    CopyFinder finder(points, labels);
    finder.merge_near_copies(points.cols);
    return finder.originals();
}

inline std::vector<double> size_factors(const std::vector<LocalModel::Members>& classes,
                                        Index neighbours) {
    std::vector<MatrixView<const double>> points;
    for (const LocalModel::Members& members : classes) {
        points.push_back(members->points());
    }
    const SizeBias bias(points, neighbours);
    std::vector<double> factors;
    for (const auto& members : points) {
        factors.push_back(bias.factor(members.cols));
    }
    return factors;
}

/// Takes in the points at the places `kept`. Changes nothing if it throws.
inline void absorb(LocalModel& model, Input<double> points, const Labels& labels,
                   const std::vector<Index>& kept) {

    const Classes groups = group_by_label(labels, kept);
    std::vector<int> all_labels;
    std::ranges::set_union(model.labels, groups.labels, std::back_inserter(all_labels));
    std::vector<LocalModel::Members> classes(all_labels.size());
    const auto place_of = [&](int label) {
        return std::ranges::lower_bound(all_labels, label) - all_labels.begin();
    };
    for (Index c = 0; c < std::ssize(model.labels); ++c) {
        classes[place_of(model.labels[c])] = model.classes[c];
    }
    parallel_for(
        std::ssize(groups.labels),
        Work::product(points.rows, points.rows + 64,
                      std::ssize(kept) / std::max<Index>(1, std::ssize(groups.labels)) + 1),
        [&](Index g) {
            LocalModel::Members& members = classes[place_of(groups.labels[g])];
            const auto before = members ? members->points() : points.columns(0, 0);
            members = std::make_shared<const NeighbourIndex>(
                joined(before, gathered(points, groups.members[g]).view()), model.neighbours);
            members->prepare();
        });
    model.factors = size_factors(classes, model.neighbours);
    model.labels = labels.with(std::move(all_labels));
    model.classes = std::move(classes);
}

inline void measure_few(const LocalModel& model, const Samples& batch, LocalHull& hull,
                        const MatrixView<double>& out, std::string_view caller) {

    const Dense<double> queries = model.embedding.points(batch, nullptr, caller);
    const Dense<double> tangents = tangents_of(model.embedding, batch, caller);
    const Index each = tangents.cols() / out.cols;
    for (Index c = 0; c < out.rows; ++c) {
        const auto points = model.classes[c]->points();
        const Index k = std::min(model.neighbours, points.cols);
        const std::vector<Neighbour> found = model.classes[c]->search(queries.view(), k);
        for (Index j = 0; j < out.cols; ++j) {
            out(c, j) =
                model.factors[c] * hull.residual(queries.view().column(j),
                                                 tangents.view().columns(j * each, each), points,
                                                 std::span(found).subspan(j * k, k));
        }
    }
    if (!all_finite(out)) {
        overflow<double>(caller);
    }
}

TUBAL_INLINE LocalModel fit_local(const Batches& samples, const LabelSpan& labels,
                                  Index coefficients, Index neighbours,
                                  const ImageTransform& transform,
                                  const ProgressCallback& progress) {
    constexpr std::string_view caller = "LocalClassifier";
    require_label_count(caller, samples, labels);
    require_range(caller, "the count of coefficients", coefficients, 1, 1'000'000);
    require_range(caller, "the number of neighbours", neighbours, 1, 1000);
    const auto embedding_of = [&](const Batches& images) {
        return Embedding(images, {.coefficients = coefficients, .whitening = 0.3}, transform,
                         progress, caller);
    };
    LocalModel model{neighbours, embedding_of(samples)};
    const Labels own = owned(labels);
    Dense<double> points = stored_points(model.embedding, samples, progress, caller);
    const Originals originals = originals_of(points.view(), own);
    if (originals.drops_many() && originals.kept.size() > 1) {
        model.embedding = embedding_of(unscreened(some_of(samples, originals.kept)));
        points = stored_points(model.embedding, samples, progress, caller);
    }
    absorb(model, points.view(), own, originals.kept);
    return model;
}

TUBAL_INLINE void extend(LocalModel& model, const Batches& samples, const LabelSpan& labels,
                         const ProgressCallback& progress, std::string_view caller) {

    require_label_count(caller, samples, labels);
    const Labels added = in_numbering_of(model.labels, labels);
    ValueRange range = model.embedding.value_range();
    const Dense<double> points = stored_points(
        model.embedding, additions_for(range, samples, caller, &range), progress, caller);
    // The present points come first, so that it is the new ones that count as copies.
    std::vector<int> all_labels;
    for (Index c = 0; c < std::ssize(model.classes); ++c) {
        all_labels.insert(all_labels.end(), model.classes[c]->points().cols, model.labels[c]);
    }
    const Index present = std::ssize(all_labels);
    all_labels.insert(all_labels.end(), added.begin(), added.end());
    Dense<double> all(points.rows(), std::ssize(all_labels));
    for (Index first = 0; const LocalModel::Members& members : model.classes) {
        copy(members->points(), all.view().columns(first, members->points().cols));
        first += members->points().cols;
    }
    copy(points.view(), all.view().columns(present, points.cols()));
    std::vector<Index> kept;
    for (const Index j : originals_of(all.view(), all_labels).kept) {
        if (j >= present) {
            kept.push_back(j - present);
        }
    }
    absorb(model, points.view(), added, kept);
    model.embedding.set_value_range(range);
}

TUBAL_INLINE Dense<double> local_residuals(const LocalModel& model, const Batches& samples,
                                           const ProgressCallback& progress,
                                           std::string_view caller) {

    Dense<double> result(std::ssize(model.classes), samples.count());
    Stage stage(progress, "searching", samples.count());
    queries_for(model.embedding.value_range(), samples, caller)
        .for_each([&](Index before, const Samples& batch) {
            const Index step = std::min<Index>(256, divide_up(batch.count(), available_threads()));
            parallel_ranges(batch.count(), step, Work::pass(64 * batch.pixels()),
                            [&, hull = LocalHull()](Index first, Index count) mutable {
                                measure_few(model, batch.range(first, count), hull,
                                            result.view().columns(before + first, count), caller);
                                stage.advance(count);
                            });
        });
    stage.finish();
    return result;
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
