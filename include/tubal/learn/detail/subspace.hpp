#pragma once

#include <tubal/algebra/detail/slices.hpp>
#include <tubal/learn/detail/merge.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// A mean image and an orthonormal basis in each slice: the core of every fitted model.
///
/// An image's *coordinates* are U^H (image - mean), plane after plane, scaled so that the distance
/// between two images' coordinates is that between their projections times the centre's scale.
class Subspace {
public:
    using Take = std::function<void(Index first, const MatrixView<double>& coordinates)>;

    /// The leading left singular vectors of each slice of the centred images.
    Subspace(const Scatter& scatter, const Truncation& rule);

    /// Column f of `sigma` belongs to stored slice f.
    Subspace(ImageTransform transform, Centre centre, Slices<double> basis, Dense<double> sigma,
             double energy)
        : transform_(std::move(transform)), centre_(std::move(centre)), basis_(std::move(basis)),
          sigma_(std::move(sigma)), energy_(energy) {}

    static Subspace fit(const Batches& samples, const Truncation& rule,
                        const ImageTransform& transform, const ProgressCallback& progress,
                        std::string_view caller);

    /// With at most `rank` vectors in each slice.
    Subspace truncated(Index rank) const;

    Index height() const { return basis_.rows(); }
    Index width() const { return layout().depth(); }
    const Layout& layout() const { return basis_.layout(); }
    const ImageTransform& transform() const { return transform_; }
    const Centre& centre() const { return centre_; }
    const Slices<double>& basis() const { return basis_; }
    const Dense<double>& sigma() const { return sigma_; }

    void set_value_range(const ValueRange& range) { centre_.range = range; }

    /// The squared norm of all the scaled and centred training images.
    double energy() const { return energy_; }

    /// The kept triplets of the scaled images, by falling energy.
    std::vector<Triplet> triplets() const {
        return ranked_triplets(layout(), sigma_.view(), basis_.widths());
    }

    /// The number of coordinates.
    Index dimension() const { return basis_.first_col(width()); }

    /// The coordinate of a triplet's real part and, if it is complex, of its imaginary part.
    std::vector<Index> coordinates_of(const Triplet& triplet) const {
        std::vector<Index> result{basis_.first_col(triplet.slice) + triplet.place};
        if (!layout()[triplet.slice].is_real()) {
            result.push_back(basis_.first_col(layout().imag_plane(triplet.slice)) + triplet.place);
        }
        return result;
    }

    /// For each coordinate, the largest singular value over its own, to this power.
    std::vector<double> whitening_weights(double power) const;

    /// What U^H (image - mean) is multiplied by, in slice f, to give coordinates.
    double coordinate_scale(Index f) const {
        return centre_.scale() * std::sqrt(layout()[f].energy_weight());
    }

    /// The rows of `coordinates` that belong to slice f.
    template <class T>
    MatrixView<T> rows_of_slice(const MatrixView<T>& coordinates, Index f) const {
        MatrixView<T> rows = coordinates.row_range(basis_.first_col(f), basis_.width(f));
        if (!layout()[f].is_real()) {
            rows.imag = coordinates.data + basis_.first_col(layout().imag_plane(f));
        }
        return rows;
    }

    /// Calls take(first, coordinates) for tiles of the images, a column for each, on all threads.
    void for_each_tile(const Batches& samples, const ProgressCallback& progress,
                       std::string_view caller, const Take& take) const;

    /// One column for each image.
    Dense<double> coordinates(const Batches& samples, const ProgressCallback& progress,
                              std::string_view caller) const;

private:
    /// Returns whether all was finite. The first slice shows that even if it has no vectors.
    bool project_tile(const Slices<double>& x, const MatrixView<double>& out) const;

    ImageTransform transform_;
    Centre centre_;
    Slices<double> basis_;
    Dense<double> sigma_; ///< column f belongs to stored slice f
    double energy_ = 0;
};

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/factorisations/matrix_svd.hpp>
#include <tubal/learn/detail/tile_reader.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE Subspace::Subspace(const Scatter& scatter, const Truncation& rule)
    : transform_(scatter.transform), centre_(scatter.centre),
      basis_(scatter.layout(), scatter.height, 1) {
    const Index most = std::min(scatter.height, scatter.count);
    const Index rank = std::min(most, rule.rank.value_or(most));
    std::vector<Index> widths;
    double total = scatter.unlisted_energy;
    for (Index f = 0; f < layout().slices(); ++f) {
        const MatrixView<const double> r = scatter.factors[f].view();
        widths.push_back(rule.is_global() ? std::clamp<Index>(r.rows, 1, most) : rank);
        total += layout()[f].energy_weight() * squared_norm(r);
    }
    energy_ = total;
    basis_ = Slices<double>(scatter.layout(), scatter.height, widths);
    sigma_ = Dense<double>(basis_.cols(), basis_.count(), false, Fill::zeros);
    const auto factor = [&, matrix_svd = MatrixSvd()](Index f) mutable {
        const MatrixView<const double> r = scatter.factors[f].view();
        Dense<double> padded(height(), std::max(r.rows, widths[f]), basis_[f].is_complex(),
                             Fill::zeros);
        if (r.rows > 0) {
            copy(r.adjoint(), padded.view().columns(0, r.rows));
        }
        Dense<double> unused(padded.cols(), widths[f], padded.is_complex());
        std::copy_n(matrix_svd(padded.view(), basis_[f], unused.view()).sigma.data(), widths[f],
                    &sigma_(0, f));
    };
    parallel_for(basis_.count(),
                 Work::product(height() + 32, basis_.cols() + 32, 8 * basis_.cols()), factor);
    basis_ =
        basis_.narrowed(rule.widths(layout(), sigma_.view(), std::sqrt(scatter.unlisted_energy)));
}

TUBAL_INLINE Subspace Subspace::fit(const Batches& samples, const Truncation& rule,
                                    const ImageTransform& transform,
                                    const ProgressCallback& progress, std::string_view caller) {
    require_some(caller, samples.count());
    return {scatter_of(samples, transform, rule, progress, caller), rule};
}

TUBAL_INLINE Subspace Subspace::truncated(Index rank) const {
    Subspace result = *this;
    result.basis_ = basis_.narrowed(std::vector<Index>(basis_.count(), rank));
    return result;
}

TUBAL_INLINE std::vector<double> Subspace::whitening_weights(double power) const {
    std::vector<double> weights(dimension());
    const std::vector<Triplet> ranked = triplets();
    for (const Triplet& triplet : ranked) {
        for (const Index i : coordinates_of(triplet)) {
            weights[i] = std::pow(triplet.size / ranked.front().size, -power);
        }
    }
    return weights;
}

TUBAL_INLINE void Subspace::for_each_tile(const Batches& samples, const ProgressCallback& progress,
                                          std::string_view caller, const Take& take) const {
    require_image_size(caller, samples, height(), width());
    Stage stage(progress, "projecting", samples.count());
    samples.for_each([&](Index before, const Samples& batch) {
        const TileReader tiles(batch, centre_, transform_);
        const auto project = [&, own = Take(take), reader = tiles,
                              scratch = Dense<double>()](Index first, Index count) mutable {
            const MatrixView<double> out = scratch.reshape(dimension(), count);
            if (!project_tile(reader.read(first, count), out)) {
                refuse_not_finite(caller, batch.range(first, count));
            }
            own(before + first, out);
            stage.advance(count);
        };
        parallel_ranges(batch.count(), tiles.tile_size(24), Work::pass(4 * batch.pixels()),
                        project);
    });
    stage.finish();
}

TUBAL_INLINE Dense<double> Subspace::coordinates(const Batches& samples,
                                                 const ProgressCallback& progress,
                                                 std::string_view caller) const {
    Dense<double> result(dimension(), samples.count());
    for_each_tile(samples, progress, caller, [&](Index first, const MatrixView<double>& tile) {
        copy(tile, result.view().columns(first, tile.cols));
    });
    return result;
}

TUBAL_INLINE bool Subspace::project_tile(const Slices<double>& x,
                                         const MatrixView<double>& out) const {
    parallel_for(x.count(), Work::product(basis_.cols() + 8, height(), x.cols()), [&](Index f) {
        multiply_by_parts(basis_[f].adjoint(), x[f], rows_of_slice(out, f));
    });
    std::vector<double> weights;
    for (Index plane = 0; plane < width(); ++plane) {
        weights.insert(weights.end(), basis_.width(plane),
                       std::sqrt(layout()[layout().slice_of_plane(plane)].energy_weight()));
    }
    scale_rows(out, weights);
    return all_finite(out) && (basis_.width(0) > 0 || all_finite(x[0]));
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
