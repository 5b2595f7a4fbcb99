#pragma once

// The thesis's features for clustering. Each is a matrix with one column for each sample.

#include <tubal/algebra/detail/elementwise.hpp>
#include <tubal/learn/detail/subspace.hpp>
#include <tubal/learn/screening.hpp>

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

/// The options of one_sided_features() and two_sided_features().
struct FeatureOptions {
    /// The rank k of the first SVD, from 1 to min(height, count). It must be given.
    std::optional<Index> rank = std::nullopt;
    /// The rank k2 of the second SVD, from 1 to min(width, count). Two-sided features require it,
    /// and one-sided ones reject it.
    std::optional<Index> second_rank = std::nullopt;
    /// Whether to start from S * V^T instead of V^T.
    bool weighted = false;
    ProgressCallback progress = nullptr; ///< reports progress, and can cancel
};

namespace detail {

inline void require_one_side(std::string_view caller, const FeatureOptions& options) {
    if (options.second_rank) {
        refuse(caller, "a second rank is given, but only two-sided features take one");
    }
}

/// Where the images are. An algorithm that is written against this also runs on several machines.
struct OneProcess {
    static Index total(const Batches& samples) { return samples.count(); }

    static Subspace fit(const Batches& samples, const Truncation& rule,
                        const ImageTransform& transform, const ProgressCallback& progress,
                        std::string_view caller) {
        return Subspace::fit(samples, rule, transform, progress, caller);
    }
};

/// Writes the one-sided features of the images; weighted ones in the images' units if `to_scale`.
template <Real Scalar>
void write_lateral_features(const Subspace& subspace, const Batches& samples,
                            const FeatureOptions& options, std::string_view caller,
                            const MatrixView<Scalar>& out, bool to_scale);

/// The same from the images' coordinates.
Dense<double> lateral_features(const Subspace& subspace, Input<double> coordinates, Index rank,
                               bool weighted);

/// Weighted or not, one-sided features of this rank as the width x rank images that swapping their
/// first and third axes gives: that is how a flattened one reads, row after row.
Batches swapped_features(const std::shared_ptr<const Dense<double>>& features, Index rank);

/// Those of `samples`. Many are made again for each pass, a piece at a time, and then the result
/// refers to the arguments.
Batches swapped_features(const Subspace& subspace, const Batches& samples,
                         const FeatureOptions& options, std::string_view caller);

/// The transform of the second side, whose tubes have the rank's length: by default the first.
template <class Transform>
Transform second_or_first(const std::optional<Transform>& second, const Transform& first,
                          Index rank, std::string_view caller) {
    if (second) {
        return *second;
    }
    try {
        first.frequencies(rank);
    } catch (const std::invalid_argument&) {
        refuse(caller,
               "the second transform is missing, but the first does not serve tubes of the "
               "rank's length, ",
               rank);
    }
    return first;
}

/// The one-sided features of the images, at the rank of the subspace.
template <Real Scalar>
Matrix<Scalar> features_under(const Subspace& subspace, const Batches& samples,
                              const FeatureOptions& options, std::string_view caller) {
    Matrix<Scalar> result(subspace.dimension(), samples.count());
    write_lateral_features(subspace, samples, options, caller, view_of(result), true);
    return result;
}

/// What gives an image its two-sided features.
struct TwoSides {
    Subspace first;
    Subspace second; ///< of the swapped features under the first
    bool weighted;
};

template <Real Scalar, class Transform, class Place>
Matrix<Scalar> one_sided(const Place& place, const Batches& samples, const FeatureOptions& options,
                         const Transform& transform) {
    constexpr std::string_view caller = "one_sided_features";
    const Index rank = required(caller, "the rank", options.rank,
                                std::min(samples.height(), place.total(samples)));
    require_one_side(caller, options);
    return features_under<Scalar>(
        place.fit(samples, {.rank = rank}, {transform, samples.width()}, options.progress, caller),
        samples, options, caller);
}

/// Also gives the images' own features, if there is a matrix for them.
template <Real Scalar, class Transform, class Place>
TwoSides fit_two_sides(const Place& place, const Batches& samples, const FeatureOptions& options,
                       const Transform& transform, const std::optional<Transform>& second_transform,
                       Matrix<Scalar>* features) {
    constexpr std::string_view caller = "two_sided_features";
    const Index count = place.total(samples);
    const Index rank =
        required(caller, "the rank", options.rank, std::min(samples.height(), count));
    const Index second_rank =
        required(caller, "the second rank", options.second_rank, std::min(samples.width(), count));
    const Transform second = second_or_first(second_transform, transform, rank, caller);
    Subspace one =
        place.fit(samples, {.rank = rank}, {transform, samples.width()}, options.progress, caller);
    const Batches swapped = swapped_features(one, samples, options, caller);
    Subspace two =
        place.fit(swapped, {.rank = second_rank}, {second, rank}, options.progress, caller);
    if (features != nullptr) {
        *features = features_under<Scalar>(two, swapped, {.progress = options.progress}, caller);
    }
    return {std::move(one), std::move(two), options.weighted};
}

template <Real Scalar, class Transform, class Place>
Matrix<Scalar> two_sided(const Place& place, const Batches& samples, const FeatureOptions& options,
                         const Transform& transform,
                         const std::optional<Transform>& second_transform) {
    Matrix<Scalar> features;
    fit_two_sides(place, samples, options, transform, second_transform, &features);
    return features;
}

} // namespace detail

/// A (k * width) x count matrix whose column j is lateral slice j of V^T, from the rank-k SVD of
/// the centred images. Throws std::invalid_argument for a rank that is missing or out of range, and
/// for NaN, infinity or an extreme outlier.
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
Matrix<Scalar> one_sided_features(const Batches& samples, const FeatureOptions& options,
                                  const Transform& transform = {}) {
    return detail::one_sided<Scalar>(detail::OneProcess(), samples, options, transform);
}

/// A (k2 * k) x count matrix of features. It swaps the first and third axes of the one-sided V^T,
/// and takes the lateral slices of V^T from that tensor's rank-k2 SVD. `second_transform` acts on
/// tubes of length k, and is by default `transform`. Throws as one_sided_features() does, and
/// std::invalid_argument if the second transform cannot serve that length.
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
Matrix<Scalar>
two_sided_features(const Batches& samples, const FeatureOptions& options,
                   const Transform& transform = {},
                   const std::type_identity_t<std::optional<Transform>>& second_transform = {}) {
    return detail::two_sided<Scalar>(detail::OneProcess(), samples, options, transform,
                                     second_transform);
}

/// The features of one set of images at many ranks, from one decomposition of the images.
/// \snippet examples.cpp FeatureSweep
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
class FeatureSweep {
public:
    /// Decomposes the images once, at the highest rank that will be asked for. Throws as
    /// one_sided_features() does.
    FeatureSweep(const Batches& samples, Index highest_rank,
                 const ProgressCallback& progress = nullptr, const Transform& transform = {})
        : subspace_(detail::Subspace::fit(
              samples,
              {.rank = detail::required(caller, "the rank", highest_rank,
                                        std::min(samples.height(), samples.count()))},
              {transform, samples.width()}, progress, caller)),
          coordinates_(subspace_.coordinates(samples, progress, caller)) {}

    /// What one_sided_features() gives for these options. Throws std::invalid_argument for a rank
    /// that is missing or above the highest, and for a second rank.
    Matrix<Scalar> one_sided(const FeatureOptions& options) const {
        detail::require_one_side(caller, options);
        return detail::to_matrix<Scalar>(first_side(options).view(),
                                         options.weighted ? 1 / subspace_.centre().scale() : 1,
                                         caller);
    }

    /// What two_sided_features() gives for these options. Throws std::invalid_argument for a rank
    /// that is missing or out of range.
    Matrix<Scalar>
    two_sided(const FeatureOptions& options,
              const std::type_identity_t<std::optional<Transform>>& second_transform = {}) const {
        const Index second_rank =
            detail::required(caller, "the second rank", options.second_rank,
                             std::min(subspace_.width(), coordinates_.cols()));
        const auto first = std::make_shared<const detail::Dense<double>>(first_side(options));
        const Index rank = first->rows() / subspace_.width();
        const Transform second = detail::second_or_first(
            second_transform, subspace_.transform().template policy<Transform>(), rank, caller);
        const Batches swapped = detail::swapped_features(first, rank);
        return detail::features_under<Scalar>(detail::Subspace::fit(swapped, {.rank = second_rank},
                                                                    {second, rank},
                                                                    options.progress, caller),
                                              swapped, {.progress = options.progress}, caller);
    }

private:
    static constexpr std::string_view caller = "FeatureSweep";

    detail::Dense<double> first_side(const FeatureOptions& options) const {
        const Index rank =
            detail::required(caller, "the rank", options.rank, subspace_.basis().cols());
        return detail::lateral_features(subspace_, coordinates_.view(), rank, options.weighted);
    }

    detail::Subspace subspace_;
    detail::Dense<double> coordinates_;
};

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

namespace tubal::inline TUBAL_BUILD::detail {

/// Turns coordinates into lateral slices of V^T or of S * V^T, each flattened. Where a singular
/// value is zero, V is arbitrary, and the feature is zero.
class LateralFeatures {
public:
    /// Weighted features are those of the scaled images.
    LateralFeatures(const Subspace& subspace, Index rank, bool weighted)
        : subspace_(&subspace), rank_(rank), factors_(subspace.dimension()) {
        const std::vector<Triplet> triplets = subspace.triplets();
        for (const Triplet& triplet : triplets) {
            const Frequency& frequency = subspace.layout()[triplet.slice];
            const double sigma = weighted ? 1 : triplet.size / std::sqrt(frequency.weight);
            const bool is_zero = triplet.size <= rank_tolerance<double> * triplets.front().size;
            for (const Index i : subspace.coordinates_of(triplet)) {
                factors_[i] = is_zero ? 0 : 1 / (sigma * std::sqrt(frequency.energy_weight()));
            }
        }
    }

    Index dimension() const { return rank_ * subspace_->width(); }

    /// Changes `coordinates`.
    template <Real Scalar>
    void write(const MatrixView<double>& coordinates, const MatrixView<Scalar>& out,
               double factor = 1) {
        const Index width = subspace_->width();
        const MatrixView<double> room = scratch_.reshape(rank_ * out.cols, 2 * width);
        const MatrixView<double> planes = room.columns(0, width);
        const MatrixView<double> tubes = room.columns(width, width);
        scale_rows(coordinates, factors_);
        for (Index k = 0; k < width; ++k) {
            copy(coordinates.row_range(subspace_->basis().first_col(k), rank_),
                 MatrixView<double>{planes.column(k), rank_, out.cols});
        }
        subspace_->transform().tiles()(Direction::inverse, planes, tubes);
        for (Index k = 0; k < width; ++k) {
            copy(MatrixView<double>{tubes.column(k), rank_, out.cols},
                 out.row_range(k * rank_, rank_), factor);
        }
    }

private:
    const Subspace* subspace_;
    Index rank_;
    std::vector<double> factors_;
    Dense<double> scratch_;
};

template <Real Scalar>
void write_lateral_features(const Subspace& subspace, const Batches& samples,
                            const FeatureOptions& options, std::string_view caller,
                            const MatrixView<Scalar>& out, bool to_scale) {
    const double factor = options.weighted && to_scale ? 1 / subspace.centre().scale() : 1;
    subspace.for_each_tile(
        samples, options.progress, caller,
        [&, features = LateralFeatures(subspace, subspace.basis().cols(), options.weighted)](
            Index first, const MatrixView<double>& tile) mutable {
            features.write(tile, out.columns(first, tile.cols), factor);
            if (!all_finite(out.columns(first, tile.cols))) {
                overflow<Scalar>(caller);
            }
        });
}
TUBAL_INSTANTIATE(write_lateral_features);

TUBAL_INLINE Batches swapped_features(const std::shared_ptr<const Dense<double>>& features,
                                      Index rank) {
    const Index count = features->cols();
    const Index height = features->rows() / rank;
    return unscreened({count, height, rank, [=](const Batches::Take& take) {
                           if (count > 0) {
                               take(images(features->view().data, count, height, rank));
                           }
                       }});
}

TUBAL_INLINE Batches swapped_features(const Subspace& subspace, const Batches& samples,
                                      const FeatureOptions& options, std::string_view caller) {
    const Index rank = subspace.basis().cols();
    const Index most_held = divide_up(Index{1} << 26, subspace.dimension()); // 512 MiB
    if (samples.count() <= most_held) {
        const auto all = std::make_shared<Dense<double>>(subspace.dimension(), samples.count());
        write_lateral_features(subspace, samples, options, caller, all->view(), false);
        return swapped_features(all, rank);
    }
    const auto pass = [&, rank, caller, step = divide_up(most_held, 8)](const Batches::Take& take) {
        Dense<double> room;
        samples.for_each([&](Index /*first*/, const Samples& batch) {
            for (Index first = 0; first < batch.count(); first += step) {
                const Samples some = batch.range(first, std::min(step, batch.count() - first));
                const MatrixView<double> piece = room.reshape(subspace.dimension(), some.count());
                write_lateral_features(subspace, some, {.weighted = options.weighted}, caller,
                                       piece, false);
                take(images(piece.data, piece.cols, subspace.width(), rank));
            }
        });
    };
    return unscreened({samples.count(), subspace.width(), rank, pass});
}

TUBAL_INLINE Dense<double> lateral_features(const Subspace& subspace, Input<double> coordinates,
                                            Index rank, bool weighted) {
    const LateralFeatures prototype(subspace, rank, weighted);
    Dense<double> result(prototype.dimension(), coordinates.cols);
    const auto write = [&, features = prototype](Index first, Index count) mutable {
        features.write(copy_of(coordinates.columns(first, count)).view(),
                       result.view().columns(first, count));
    };
    parallel_ranges(result.cols(), 16, Work::pass(8 * result.rows()), write);
    return result;
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
