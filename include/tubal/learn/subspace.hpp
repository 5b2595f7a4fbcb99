#pragma once

#include <tubal/algebra/svd.hpp>
#include <tubal/learn/scatter.hpp>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace tubal::detail {

/// A mean image and an orthonormal basis in each slice: the core of every fitted model.
template <OrthogonalTransform Transform>
class Subspace {
public:
    /// The `rank` leading left singular vectors of each slice of the centred images.
    Subspace(const Scatter& scatter, Index rank, Transform transform)
        : transform_(std::move(transform)), centre_(scatter.centre),
          basis_(scatter.layout, scatter.height, rank), sigma_(rank, scatter.layout.slices()) {
        const auto factor = [&, matrix_svd = MatrixSvd()](Index f) mutable {
            const MatrixView<const double> r = scatter.factors[f].view();
            Dense<double> padded(height(), std::max(r.rows, rank), basis_[f].is_complex(),
                                 Fill::zeros);
            if (r.rows > 0) {
                copy(r.adjoint(), padded.view().columns(0, r.rows));
            }
            Dense<double> unused(padded.cols(), rank, padded.is_complex());
            sigma_.col(f) = matrix_svd(padded.view(), basis_[f], unused.view());
        };
        parallel_for(basis_.count(), Work::product(height() + 32, rank + 32, 8 * rank), factor);
    }

    Index height() const { return basis_.rows(); }
    Index width() const { return layout().depth(); }
    const Layout& layout() const { return basis_.layout(); }
    const Transform& transform() const { return transform_; }
    const Centre& centre() const { return centre_; }
    const Slices<double>& basis() const { return basis_; }

    /// Of the scaled images; column f belongs to stored slice f.
    const Matrix<double>& singular_values() const { return sigma_; }

    /// The real numbers that describe one image.
    Index dimension() const { return basis_.first_col(width()); }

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

    /// One column for each image. The distance between two columns is the Frobenius distance
    /// between the two projections, times the centre's scale.
    Dense<double> coordinates(const Samples& samples, const ProgressCallback& progress,
                              std::string_view caller) const {
        require_image_size(caller, samples, height(), width());
        Stage stage(progress, "projecting", samples.count());
        Dense<double> result(dimension(), samples.count());
        const TileReader<Transform> tiles(samples, centre_, transform_);
        const auto project = [&, reader = tiles](Index first, Index count) mutable {
            const Slices<double>& x = reader.read(first, count);
            const MatrixView<double> out = result.view().columns(first, count);
            parallel_for(x.count(), Work::product(basis_.cols() + 8, height(), count),
                         [&](Index f) {
                             const MatrixView<double> rows = rows_of_slice(out, f);
                             multiply(basis_[f].adjoint(), x[f], rows);
                             copy(rows, rows, std::sqrt(layout()[f].energy_weight()));
                         });
            if (!all_finite(out)) {
                refuse_not_finite(caller, samples.range(first, count));
            }
            stage.advance(count);
        };
        parallel_ranges(samples.count(), tiles.tile_size(24), Work::pass(4 * samples.pixels()),
                        project);
        stage.finish();
        return result;
    }

private:
    [[no_unique_address]] Transform transform_;
    Centre centre_;
    Slices<double> basis_;
    Matrix<double> sigma_;
};

} // namespace tubal::detail
