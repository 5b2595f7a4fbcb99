#pragma once

// What a ResidualClassifier holds and does.

#include <tubal/core/detail/ordering.hpp>
#include <tubal/learn/detail/subspace.hpp>
#include <tubal/learn/labels.hpp>

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

struct ResidualModel {
    struct Class {
        std::shared_ptr<const Subspace> subspace;
        std::shared_ptr<const Slices<double>> mean = nullptr; ///< less the reference image
        double reach = 0; ///< how far its images lie from the reference, roughly
    };

    Index rank;
    Labels labels = {}; ///< ascending
    std::vector<Class> classes = {};
    Centre reference = {}; ///< images are transformed once for all classes, about this one

    /// A class that spans several batches is accumulated until its last image has come.
    static ResidualModel fit(const Batches& samples, const LabelSpan& given,
                             std::optional<Index> asked, const ImageTransform& transform,
                             const ProgressCallback& progress);

    /// Takes one more class. Changes nothing if it throws.
    void insert(Subspace subspace, Index index, int label, std::string_view caller);

    static Index checked_rank(std::optional<Index> asked, Index height, Index count) {
        require_some("ResidualClassifier", count);
        const Index chosen = asked.value_or(std::min<Index>(height - 1, 3));
        require_range("ResidualClassifier", "the rank", chosen, 0, height);
        return chosen;
    }

    Truncation rule() const {
        return {.rank = std::max<Index>(rank, 1), .noise = rank_tolerance<double>};
    }

    const Subspace& first() const {
        if (classes.empty()) {
            refuse_moved_from();
        }
        return *classes.front().subspace;
    }

    /// Of the training images.
    ValueRange value_range() const {
        ValueRange range;
        for (const Class& each : classes) {
            range = range.merged(each.subspace->centre().range);
        }
        return range;
    }

    double reach() const {
        return greatest(classes, [](const Class& each) { return each.reach; });
    }

    double scale() const { return unit_scale(reach()); }

    void place_all(bool is_rank_given, Index count);

    void place(Class& added, std::string_view caller) const;

    Dense<double> scaled_residuals(const Batches& samples, const ProgressCallback& progress,
                                   std::string_view caller) const;

private:
    /// Whether one class's basis is full, or holds the way to the other's mean. The other's images
    /// then have no residual either.
    bool rebuilds(const Class& own, const Class& other) const;

    [[noreturn]] void refuse_rank(std::string_view caller) const {
        refuse(caller, "at rank ", rank,
               ", one class rebuilds the images of another and "
               "leaves no residual to tell them apart. Lower the rank");
    }
};

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/learn/detail/classes.hpp>
#include <tubal/learn/detail/residual_meter.hpp>
#include <tubal/learn/detail/tile_reader.hpp>
#include <tubal/learn/screening.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE ResidualModel ResidualModel::fit(const Batches& samples, const LabelSpan& given,
                                              std::optional<Index> asked,
                                              const ImageTransform& transform,
                                              const ProgressCallback& progress) {
    constexpr std::string_view caller = "ResidualClassifier";
    ResidualModel model{checked_rank(asked, samples.height(), samples.count())};
    const Classes groups = group_by_label(given);
    model.labels = Labels(groups.labels, given.names());
    model.classes.resize(groups.labels.size());
    const Scatter empty{transform, samples.height()};
    std::vector seen(groups.labels.size(), empty);
    for_each_class(samples, given, progress, caller, [&](int label, const Samples& members) {
        const Index c = std::ranges::lower_bound(groups.labels, label) - groups.labels.begin();
        const Index size = std::ssize(groups.members[c]);
        if (members.count() == size) {
            model.classes[c].subspace = std::make_shared<const Subspace>(
                Subspace::fit(members, model.rule(), transform, nullptr, caller));
            return;
        }
        seen[c] = merged(seen[c], scatter_of(members, transform, {}, nullptr, caller), caller);
        if (seen[c].count == size) {
            model.classes[c].subspace =
                std::make_shared<const Subspace>(std::exchange(seen[c], empty), model.rule());
        }
    });
    model.place_all(asked.has_value(), samples.count());
    return model;
}

TUBAL_INLINE void ResidualModel::insert(Subspace subspace, Index index, int label,
                                        std::string_view caller) {
    Class added{std::make_shared<const Subspace>(std::move(subspace))};
    place(added, caller);
    if (rebuilds(added, classes.front()) || rebuilds(classes.front(), added)) {
        refuse_rank(caller);
    }
    labels.reserve(labels.size() + 1); // so that the last step cannot fail
    classes.insert(classes.begin() + index, std::move(added));
    labels.insert(labels.begin() + index, label);
}

TUBAL_INLINE void ResidualModel::place_all(bool is_rank_given, Index count) {
    constexpr std::string_view caller = "ResidualClassifier";
    reference = first().centre();
    reference.spread = 0;
    for (Class& each : classes) {
        place(each, caller);
    }
    require_distinct_images(caller, count, classes.size() > 1 && reach() == 0);
    for (std::size_t c = 0; classes.size() > 1 && c < classes.size(); ++c) {
        while (rebuilds(classes[c], classes[(c + 1) % classes.size()])) {
            if (is_rank_given) {
                refuse_rank(caller);
            }
            --rank;
        }
    }
}

TUBAL_INLINE void ResidualModel::place(Class& added, std::string_view caller) const {
    const Centre& centre = added.subspace->centre();
    const Pixels gap = centre.mean_less(reference, caller);
    added.mean = std::make_shared<const Slices<double>>(
        spectrum_of_image(gap, added.subspace->height(), 0, added.subspace->transform()));
    added.reach = std::max(centre.spread, largest_magnitude(view_of(gap)));
}

TUBAL_INLINE Dense<double> ResidualModel::scaled_residuals(const Batches& samples,
                                                           const ProgressCallback& progress,
                                                           std::string_view caller) const {
    require_image_size(caller, samples, first().height(), first().width());
    Dense<double> result(std::ssize(classes), samples.count());
    std::vector<ResidualMeter::Affine> spaces;
    for (const Class& each : classes) {
        spaces.push_back({each.mean.get(), &each.subspace->basis()});
    }
    const ResidualMeter meter(std::move(spaces), rank, scale());
    Stage stage(progress, "measuring residuals", samples.count());
    samples.for_each([&](Index before, const Samples& batch) {
        const TileReader tiles(batch, reference, first().transform());
        const auto measure = [&, reader = tiles, own = meter](Index start, Index count) mutable {
            const MatrixView<double> out = result.view().columns(before + start, count);
            own.measure(reader.read(start, count), out);
            if (!all_finite(out)) {
                refuse_not_finite(caller, batch.range(start, count));
            }
            stage.advance(count);
        };
        parallel_ranges(batch.count(), round_up(tiles.tile_size(32), 32),
                        Work::product(batch.pixels(), result.rows(), 16 + (2 * rank)), measure);
    });
    stage.finish();
    return result;
}

TUBAL_INLINE bool ResidualModel::rebuilds(const Class& own, const Class& other) const {
    if (std::min(rank, std::ranges::min(own.subspace->basis().widths())) == first().height()) {
        return true;
    }

    const Pixels gap =
        other.subspace->centre().mean_less(own.subspace->centre(), "ResidualClassifier");
    const double negligible = 1e-6 * frobenius_norm(view_of(gap));
    const Slices<double>& basis = own.subspace->basis();
    for (Index f = 0; f < basis.count(); ++f) {
        const MatrixView<const double> u = basis[f].columns(0, std::min(rank, basis.width(f)));
        Dense<double> rest = copy_of((*other.mean)[f]);
        add_to(rest.view(), (*own.mean)[f], -1);
        multiply(u, product_of(u.adjoint(), rest.view()).view(), rest.view(), Update::subtract);
        if (std::sqrt(basis.layout()[f].weight) * frobenius_norm(rest.view()) >= negligible) {
            return false;
        }
    }
    return rank > 0;
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
