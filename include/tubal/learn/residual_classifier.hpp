#pragma once

#include <tubal/learn/class_accumulator.hpp>
#include <tubal/learn/detail/residual_meter.hpp>
#include <tubal/learn/projection.hpp>

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace tubal {

struct ResidualOptions {
    /// The most basis vectors in each slice of each class, from 0 to the height. A rank at which a
    /// class rebuilds other classes too is refused. By default 3, or the highest that is not.
    std::optional<Index> rank = std::nullopt;
    ProgressCallback progress = nullptr;
};

/// The thesis's Approach II: each class has a mean and a basis, and an image gets the label of the
/// class that rebuilds it best. A class has only the directions that its images support.
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
class ResidualClassifier {
public:
    /// A class that spans several batches is accumulated until its last image has come.
    ResidualClassifier(const Batches& samples, LabelSpan labels,
                       const ResidualOptions& options = {}, const Transform& transform = {})
        : rank_(checked_rank(options, samples.height(), samples.count())) {
        constexpr std::string_view caller = "ResidualClassifier";
        const detail::Classes groups = detail::group_by_label(labels);
        labels_ = Labels(groups.labels, labels.names());
        classes_.resize(labels_.size());
        const Accumulator<Scalar, Transform> empty(samples.height(), samples.width(), transform);
        std::vector seen(labels_.size(), empty);
        detail::for_each_class(
            samples, labels, options.progress, caller, [&](int label, const Samples& members) {
                const Index c = std::ranges::lower_bound(labels_, label) - labels_.begin();
                if (members.count() == std::ssize(groups.members[c])) {
                    classes_[c].subspace = fit(members, transform, nullptr, caller);
                    return;
                }
                seen[c].add(members);
                if (seen[c].count() == std::ssize(groups.members[c])) {
                    classes_[c].subspace = fit(std::exchange(seen[c], empty));
                }
            });
        place_all(options, samples.count());
    }

    explicit ResidualClassifier(const ClassAccumulator<Scalar, Transform>& seen,
                                const ResidualOptions& options = {})
        : rank_(checked_rank(options, seen.height(), seen.count())), labels_(seen.labels()) {
        for (const auto& [label, each] : seen.classes()) {
            classes_.push_back({fit(each)});
        }
        place_all(options, seen.count());
    }

    Index height() const { return first().height(); }
    Index width() const { return first().width(); }
    Index rank() const { return rank_; }

    /// The labels, ascending.
    const std::vector<int>& classes() const { return labels_; }
    const LabelNames& label_names() const { return labels_.names(); }

    /// Of the training images.
    ValueRange value_range() const {
        ValueRange range;
        for (const Class& each : classes_) {
            range = range.merged(each.subspace->centre().range);
        }
        return range;
    }

    /// The mean and the basis of one class.
    Projection<Scalar, Transform> projection(int label) const {
        const auto place = std::ranges::find(labels_, label);
        if (place == labels_.end()) {
            detail::refuse("ResidualClassifier::projection", "the label is ", label,
                           ", but must be among the classes");
        }
        return Projection<Scalar, Transform>(
            classes_[place - labels_.begin()].subspace->truncated(rank_));
    }

    /// Fits one more class. The others stay exactly as they are.
    void add_class(const Batches& samples, int label, const ProgressCallback& progress = nullptr) {
        ValueRange range = value_range();
        insert(samples, label, [&] {
            return fit(detail::additions_to(range, samples, adding), first().transform(), progress,
                       adding);
        });
    }

    void add_class(const Accumulator<Scalar, Transform>& seen, int label) {
        detail::require_same_transform(adding, seen.transform(), first().transform());
        insert(seen, label, [&] { return fit(seen); });
    }

    /// The same model at a lower rank, without fitting again.
    ResidualClassifier truncated(Index rank) const {
        detail::require_range("ResidualClassifier::truncated", "the rank", rank, 0, rank_);
        ResidualClassifier result = *this;
        result.rank_ = rank;
        return result;
    }

    /// |B' - U * U^T * B'| with B' = image - mean: a row for each class, a column for each image.
    Matrix<Scalar> residuals(const Batches& samples,
                             const ProgressCallback& progress = nullptr) const {
        constexpr std::string_view caller = "ResidualClassifier::residuals";
        return detail::to_matrix<Scalar>(scaled_residuals(samples, progress, caller).view(),
                                         1 / scale(), caller);
    }

    /// A tie goes to the least label. Refuses images on another scale than the training images.
    std::vector<int> predict(const Batches& samples,
                             const ProgressCallback& progress = nullptr) const {
        constexpr std::string_view caller = "ResidualClassifier::predict";
        const Batches queries = detail::queries_for(value_range(), samples, caller);
        return detail::labels_of_least(scaled_residuals(queries, progress, caller).view(), labels_);
    }

private:
    friend struct detail::Archivist;
    using Subspace = detail::Subspace<Transform>;
    using View = detail::MatrixView<double>;

    static constexpr std::string_view adding = "ResidualClassifier::add_class";

    struct Class {
        std::shared_ptr<const Subspace> subspace;
        std::shared_ptr<const detail::Slices<double>> mean = nullptr; ///< less the reference image
        double reach = 0; ///< how far its images lie from the reference, roughly
    };

    explicit ResidualClassifier(Index rank) : rank_(rank) {}

    static Index checked_rank(const ResidualOptions& options, Index height, Index count) {
        detail::require_some("ResidualClassifier", count);
        const Index rank = options.rank.value_or(std::min<Index>(height - 1, 3));
        detail::require_range("ResidualClassifier", "the rank", rank, 0, height);
        return rank;
    }

    detail::Truncation rule() const {
        return {.rank = std::max<Index>(rank_, 1), .noise = detail::rank_tolerance<double>};
    }

    const Subspace& first() const {
        if (classes_.empty()) {
            detail::refuse_moved_from();
        }
        return *classes_.front().subspace;
    }

    double scale() const {
        return detail::unit_scale(std::ranges::max(classes_, {}, &Class::reach).reach);
    }

    std::shared_ptr<const Subspace> fit(const Batches& samples, const Transform& transform,
                                        const ProgressCallback& progress,
                                        std::string_view caller) const {
        return std::make_shared<const Subspace>(
            Subspace::fit(samples, rule(), transform, progress, caller));
    }

    std::shared_ptr<const Subspace> fit(const Accumulator<Scalar, Transform>& seen) const {
        return std::make_shared<const Subspace>(state_of(seen), rule(), seen.transform());
    }

    template <class Images, class Fit>
    void insert(const Images& images, int label, Fit fit_class) {
        detail::require_some(adding, images.count());
        detail::require_image_size(adding, images, height(), width());
        const Index index = detail::place_of_new_class(adding, labels_, label);
        Class added{fit_class()};
        place(added, adding);
        if (rebuilds(added, classes_.front()) || rebuilds(classes_.front(), added)) {
            refuse_rank(adding);
        }
        labels_.reserve(labels_.size() + 1); // so that the last step cannot fail
        classes_.insert(classes_.begin() + index, std::move(added));
        labels_.insert(labels_.begin() + index, label);
    }

    void place_all(const ResidualOptions& options, Index count) {
        constexpr std::string_view caller = "ResidualClassifier";
        reference_ = first().centre();
        reference_.spread = 0;
        for (Class& each : classes_) {
            place(each, caller);
        }
        detail::require_distinct_images(
            caller, count,
            classes_.size() > 1 && std::ranges::max(classes_, {}, &Class::reach).reach == 0);
        for (std::size_t c = 0; classes_.size() > 1 && c < classes_.size(); ++c) {
            while (rebuilds(classes_[c], classes_[(c + 1) % classes_.size()])) {
                if (options.rank) {
                    refuse_rank(caller);
                }
                --rank_;
            }
        }
    }

    /// Whether one class's basis is full, or holds the way to the other's mean. The other's images
    /// then have no residual either.
    bool rebuilds(const Class& own, const Class& other) const {
        if (std::min(rank_, std::ranges::min(own.subspace->basis().widths())) == height()) {
            return true;
        }
        using namespace detail;
        const Pixels gap =
            other.subspace->centre().mean_less(own.subspace->centre(), "ResidualClassifier");
        const double negligible = 1e-6 * frobenius_norm(view_of(gap));
        const Slices<double>& basis = own.subspace->basis();
        for (Index f = 0; f < basis.count(); ++f) {
            const MatrixView<const double> u = basis[f].columns(0, std::min(rank_, basis.width(f)));
            Dense<double> rest = copy_of((*other.mean)[f]);
            add_to(rest.view(), (*own.mean)[f], -1);
            multiply(u, product_of(u.adjoint(), rest.view()).view(), rest.view(), Update::subtract);
            if (std::sqrt(basis.layout()[f].weight) * frobenius_norm(rest.view()) >= negligible) {
                return false;
            }
        }
        return rank_ > 0;
    }

    [[noreturn]] void refuse_rank(std::string_view caller) const {
        detail::refuse(caller, "at rank ", rank_,
                       ", one class rebuilds the images of another and "
                       "leaves no residual to tell them apart. Lower the rank");
    }

    /// Images are transformed once for all classes, about one reference image.
    void place(Class& added, std::string_view caller) const {
        const detail::Centre& centre = added.subspace->centre();
        const detail::Pixels gap = centre.mean_less(reference_, caller);
        added.mean = std::make_shared<const detail::Slices<double>>(
            detail::spectrum_of_image(gap, height(), 0, added.subspace->transform()));
        added.reach = std::max(centre.spread, detail::largest_magnitude(detail::view_of(gap)));
    }

    detail::Dense<double> scaled_residuals(const Batches& samples, const ProgressCallback& progress,
                                           std::string_view caller) const {
        detail::require_image_size(caller, samples, height(), width());
        detail::Dense<double> result(std::ssize(classes_), samples.count());
        std::vector<detail::ResidualMeter::Affine> spaces;
        for (const Class& each : classes_) {
            spaces.push_back({each.mean.get(), &each.subspace->basis()});
        }
        const detail::ResidualMeter meter(std::move(spaces), rank_, scale());
        detail::Stage stage(progress, "measuring residuals", samples.count());
        samples.for_each([&](Index before, const Samples& batch) {
            const detail::TileReader<Transform> tiles(batch, reference_, first().transform());
            const auto measure = [&, reader = tiles, own = meter](Index start,
                                                                  Index count) mutable {
                const View out = result.view().columns(before + start, count);
                own.measure(reader.read(start, count), out);
                if (!detail::all_finite(out)) {
                    detail::refuse_not_finite(caller, batch.range(start, count));
                }
                stage.advance(count);
            };
            detail::parallel_ranges(
                batch.count(), detail::round_up(tiles.tile_size(32), 32),
                detail::Work::product(batch.pixels(), result.rows(), 16 + (2 * rank_)), measure);
        });
        stage.finish();
        return result;
    }

    Index rank_;
    Labels labels_;
    std::vector<Class> classes_;
    detail::Centre reference_;
};

} // namespace tubal
