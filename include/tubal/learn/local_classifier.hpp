#pragma once

#include <tubal/kernel/search/copies.hpp>
#include <tubal/kernel/search/neighbours.hpp>
#include <tubal/learn/detail/classes.hpp>
#include <tubal/learn/detail/size_bias.hpp>
#include <tubal/learn/detail/tangents.hpp>

#include <algorithm>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace tubal {

/// The defaults need no tuning. Both counts are upper limits, which small data need not reach.
struct LocalOptions {
    /// The coefficients of most energy that describe an image.
    Index coefficients = 100;
    /// The nearest images of each class that rebuild a query.
    Index neighbours = 20;
    ProgressCallback progress = nullptr;
};

/// An image gets the label of the class whose nearest images rebuild it best, allowing for a small
/// motion of the image and for the size of the class. Copies of an image count once.
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
class LocalClassifier {
public:
    LocalClassifier(const Batches& samples, LabelSpan labels, const LocalOptions& options = {},
                    const Transform& transform = {})
        : neighbours_(checked_neighbours(samples, labels, options)),
          embedding_(embedding_of(samples, options, transform)) {
        using namespace detail;
        constexpr std::string_view caller = "LocalClassifier";
        const Labels own = in_numbering_of({}, labels);
        Dense<double> points = stored_points(samples, options.progress, caller);
        const Originals originals = originals_of(points.view(), own);
        if (originals.drops_many() && originals.kept.size() > 1) {
            embedding_ =
                embedding_of(unscreened(some_of(samples, originals.kept)), options, transform);
            points = stored_points(samples, options.progress, caller);
        }
        absorb(points.view(), own, originals.kept);
    }

    Index height() const { return embedding_.subspace().height(); }
    Index width() const { return embedding_.subspace().width(); }

    /// The labels, ascending.
    const std::vector<int>& classes() const { return labels_; }
    const LabelNames& label_names() const { return labels_.names(); }

    /// Of the training images.
    const ValueRange& value_range() const { return embedding_.value_range(); }

    /// Takes more images, of old classes or new, under the present basis.
    void add(const Batches& samples, LabelSpan labels, const ProgressCallback& progress = nullptr) {
        extend(samples, labels, progress, "LocalClassifier::add");
    }

    void add_class(const Batches& samples, int label, const ProgressCallback& progress = nullptr) {
        constexpr std::string_view caller = "LocalClassifier::add_class";
        detail::place_of_new_class(caller, labels_, label);
        extend(samples, std::vector<int>(samples.count(), label), progress, caller);
    }

    /// The scores: a row for each class and a column for each image, in which the least wins.
    Matrix<Scalar> residuals(const Batches& samples,
                             const ProgressCallback& progress = nullptr) const {
        constexpr std::string_view caller = "LocalClassifier::residuals";
        return detail::to_matrix<Scalar>(measure(samples, progress, caller).view(), 1, caller);
    }

    /// A tie goes to the least label. Refuses images on another scale than the training images.
    std::vector<int> predict(const Batches& samples,
                             const ProgressCallback& progress = nullptr) const {
        return detail::labels_of_least(
            measure(samples, progress, "LocalClassifier::predict").view(), labels_);
    }

private:
    friend struct detail::Archivist;
    friend const detail::Embedding<Transform>& state_of(const LocalClassifier& c) {
        return c.embedding_;
    }

    using Members = std::shared_ptr<const detail::NeighbourIndex>;

    LocalClassifier(Index neighbours, detail::Embedding<Transform> embedding)
        : neighbours_(neighbours), embedding_(std::move(embedding)) {}

    static Index checked_neighbours(const Batches& samples, std::span<const int> labels,
                                    const LocalOptions& options) {
        constexpr std::string_view caller = "LocalClassifier";
        detail::require_label_count(caller, samples, labels);
        detail::require_range(caller, "the count of coefficients", options.coefficients, 1,
                              1'000'000);
        detail::require_range(caller, "the number of neighbours", options.neighbours, 1, 1000);
        return options.neighbours;
    }

    static detail::Embedding<Transform>
    embedding_of(const Batches& samples, const LocalOptions& options, const Transform& transform) {
        return {samples,
                {.coefficients = options.coefficients, .whitening = 0.3},
                transform,
                options.progress,
                "LocalClassifier"};
    }

    detail::Dense<double> stored_points(const Batches& samples, const ProgressCallback& progress,
                                        std::string_view caller) const {
        using namespace detail;
        Dense<double> points = embedding_.points(samples, progress, caller);
        // The last digits are noise, and without them a saved model is half the size.
        as_eigen(points.view()) =
            as_eigen(points.view()).template cast<float>().template cast<double>();
        if (!all_finite(points.view())) {
            overflow<float>(caller);
        }
        return points;
    }

    static detail::Originals originals_of(detail::Input<double> points,
                                          std::span<const int> labels) {
        detail::CopyFinder finder(points, labels);
        finder.merge_near_copies(points.cols);
        return finder.originals();
    }

    /// Changes nothing if it throws.
    void extend(const Batches& samples, const LabelSpan& labels, const ProgressCallback& progress,
                std::string_view caller) {
        using namespace detail;
        require_label_count(caller, samples, labels);
        const Labels added = in_numbering_of(labels_, labels);
        ValueRange range = embedding_.value_range();
        const Dense<double> points =
            stored_points(additions_to(range, samples, caller), progress, caller);
        // The present points come first, so that it is the new ones that count as copies.
        std::vector<int> all_labels;
        for (Index c = 0; c < std::ssize(classes_); ++c) {
            all_labels.insert(all_labels.end(), classes_[c]->points().cols, labels_[c]);
        }
        const Index present = std::ssize(all_labels);
        all_labels.insert(all_labels.end(), added.begin(), added.end());
        Dense<double> all(points.rows(), std::ssize(all_labels));
        for (Index first = 0; const Members& members : classes_) {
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
        absorb(points.view(), added, kept);
        embedding_.set_value_range(range);
    }

    /// Takes in the points at the places `kept`. Changes nothing if it throws.
    void absorb(detail::Input<double> points, const Labels& labels,
                const std::vector<Index>& kept) {
        using namespace detail;
        const Classes groups = group_by_label(labels, kept);
        std::vector<int> all_labels;
        std::ranges::set_union(labels_, groups.labels, std::back_inserter(all_labels));
        std::vector<Members> classes(all_labels.size());
        const auto place_of = [&](int label) {
            return std::ranges::lower_bound(all_labels, label) - all_labels.begin();
        };
        for (Index c = 0; c < std::ssize(labels_); ++c) {
            classes[place_of(labels_[c])] = classes_[c];
        }
        parallel_if_many(
            std::ssize(groups.labels), Work::pass(points.rows * points.rows), [&](Index g) {
                Members& members = classes[place_of(groups.labels[g])];
                const auto before = members ? members->points() : points.columns(0, 0);
                members = std::make_shared<const NeighbourIndex>(
                    joined(before, gathered(points, groups.members[g]).view()), neighbours_);
                members->prepare();
            });
        factors_ = size_factors(classes);
        labels_ = labels.with(std::move(all_labels));
        classes_ = std::move(classes);
    }

    std::vector<double> size_factors(const std::vector<Members>& classes) const {
        std::vector<detail::MatrixView<const double>> points;
        for (const Members& members : classes) {
            points.push_back(members->points());
        }
        const detail::SizeBias bias(points, neighbours_);
        std::vector<double> factors;
        for (const auto& members : points) {
            factors.push_back(bias.factor(members.cols));
        }
        return factors;
    }

    detail::Dense<double> measure(const Batches& samples, const ProgressCallback& progress,
                                  std::string_view caller) const {
        using namespace detail;
        Dense<double> result(std::ssize(classes_), samples.count());
        Stage stage(progress, "searching", samples.count());
        queries_for(embedding_.value_range(), samples, caller)
            .for_each([&](Index before, const Samples& batch) {
                const Index step =
                    std::min<Index>(256, divide_up(batch.count(), available_threads()));
                parallel_ranges(batch.count(), step, Work::pass(64 * batch.pixels()),
                                [&, hull = LocalHull()](Index first, Index count) mutable {
                                    measure_few(batch.range(first, count), hull,
                                                result.view().columns(before + first, count),
                                                caller);
                                    stage.advance(count);
                                });
            });
        stage.finish();
        return result;
    }

    void measure_few(const Samples& batch, detail::LocalHull& hull,
                     const detail::MatrixView<double>& out, std::string_view caller) const {
        using namespace detail;
        const Dense<double> queries = embedding_.points(batch, nullptr, caller);
        const Dense<double> tangents = tangents_of(embedding_, batch, caller);
        const Index each = tangents.cols() / out.cols;
        for (Index c = 0; c < out.rows; ++c) {
            const auto points = classes_[c]->points();
            const Index k = std::min(neighbours_, points.cols);
            const std::vector<Neighbour> found = classes_[c]->search(queries.view(), k);
            for (Index j = 0; j < out.cols; ++j) {
                out(c, j) = factors_[c] * hull.residual(queries.view().column(j),
                                                        tangents.view().columns(j * each, each),
                                                        points, std::span(found).subspan(j * k, k));
            }
        }
        if (!all_finite(out)) {
            overflow<double>(caller);
        }
    }

    Index neighbours_;
    detail::Embedding<Transform> embedding_;
    Labels labels_;
    std::vector<Members> classes_;
    std::vector<double> factors_;
};

} // namespace tubal
