#pragma once

#include <tubal/algebra/detail/slices.hpp>
#include <tubal/kernel/products/multiply.hpp>
#include <tubal/kernel/vectors/columns.hpp>
#include <tubal/kernel/vectors/magnitude.hpp>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The distances from images x to affine subspaces, each with a mean m and a basis U.
///
/// |x|^2 - 2 x.m + |m|^2 - |U^H (x - m)|^2 takes one product for all the subspaces. Where its terms
/// cancel, the residual is formed and measured. Holds scratch space: give each thread a copy.
class ResidualMeter {
public:
    struct Affine {
        const Slices<double>* mean;
        const Slices<double>* basis;
    };

    /// With at most `rank` vectors in a slice. Every distance is multiplied by `scale`.
    ResidualMeter(std::vector<Affine> spaces, Index rank, double scale)
        : spaces_(std::move(spaces)), scale_(scale), mean_squares_(spaces_.size()) {
        for (const Affine& space : spaces_) {
            rank_ = std::max(rank_, std::min(rank, space.basis->cols()));
        }
        std::vector<Dense<double>> probes;
        for (Index f = 0; f < spaces_[0].mean->count(); ++f) {
            probes.push_back(probes_of(f));
        }
        probes_ = std::make_shared<const std::vector<Dense<double>>>(std::move(probes));
    }

    /// A row for each subspace, a column for each image.
    void measure(const Slices<double>& x, const MatrixView<double>& out) {
        const MatrixView<double> sums = sums_.reshape(x.cols(), out.rows + 1);
        double* const image_squares = sums.column(out.rows);
        set_zero(sums);
        for (Index f = 0; f < x.count(); ++f) { // with an image in each lane
            const double weight = x.layout()[f].energy_weight();
            const MatrixView<const double> probes = (*probes_)[f].view();
            const MatrixView<double> images =
                images_.reshape(x.cols(), probes.rows, probes.is_complex());
            const MatrixView<double> along =
                along_.reshape(x.cols(), probes.cols, probes.is_complex());
            copy(x[f].transposed(), images.columns(0, x.rows()), scale_);
            set_zero(images.columns(x.rows(), 1));
            std::fill_n(images.column(x.rows()), x.cols(), 1.0);
            multiply_by_parts(images, probes.adjoint().transposed(), along);
            add_row_squares(images.columns(0, x.rows()), weight, image_squares);
            for (Index c = 0; c < out.rows; ++c) {
                add_row_squares(along.columns(c * (rank_ + 1), rank_), -weight, sums.column(c));
                add_multiple(sums.column(c), along.column((c * (rank_ + 1)) + rank_), x.cols(),
                             weight);
            }
        }
        for (Index j = 0; j < out.cols; ++j) {
            for (Index c = 0; c < out.rows; ++c) {
                const double square = sums(j, c) + image_squares[j];
                const bool is_accurate =
                    std::isfinite(square) && square > 2e-3 * (image_squares[j] + mean_squares_[c]);
                out(c, j) = is_accurate ? std::sqrt(square) : formed_norm(x, j, spaces_[c]);
            }
        }
    }

private:
    MatrixView<const double> basis_of(const Affine& space, Index f) const {
        return (*space.basis)[f].columns(0, std::min(rank_, space.basis->width(f)));
    }

    /// For each subspace, the columns whose adjoints take (x, 1) to U^H (x - m) and |m|^2 - 2 m^H
    /// x.
    Dense<double> probes_of(Index f) {
        const Slices<double>& reference = *spaces_[0].mean;
        const Index height = reference.rows();
        Dense<double> probes(height + 1, std::ssize(spaces_) * (rank_ + 1),
                             reference[f].is_complex(), Fill::zeros);
        for (Index c = 0; c < std::ssize(spaces_); ++c) {
            const MatrixView<double> own = probes.view().columns(c * (rank_ + 1), rank_ + 1);
            const MatrixView<double> mean = own.block(0, rank_, height, 1);
            const MatrixView<const double> u = basis_of(spaces_[c], f);
            copy(u, own.block(0, 0, height, u.cols));
            copy((*spaces_[c].mean)[f], mean, scale_);
            for (Index j = 0; j < u.cols; ++j) {
                set_element(own, height, j, -dot_of_columns(own.row_range(0, height), rank_, j));
            }
            own(height, rank_) = squared_norm(mean);
            mean_squares_[c] += reference.layout()[f].energy_weight() * own(height, rank_);
            copy(mean, mean, -2);
        }
        return probes;
    }

    double formed_norm(const Slices<double>& x, Index j, const Affine& space) {
        double sum = 0;
        for (Index f = 0; f < x.count(); ++f) {
            const MatrixView<const double> u = basis_of(space, f);
            const MatrixView<double> rest = images_.reshape(x.rows(), 1, u.is_complex());
            const MatrixView<double> along = along_.reshape(1, u.cols, u.is_complex());
            copy(x[f].columns(j, 1), rest);
            add_to(rest, (*space.mean)[f], -1);
            copy(rest, rest, scale_);
            multiply_by_parts(rest.adjoint(), u, along);
            multiply_by_parts(u, along.adjoint(), rest, Update::subtract);
            sum = std::hypot(sum, std::sqrt(x.layout()[f].energy_weight()) * frobenius_norm(rest));
        }
        return sum;
    }

    std::vector<Affine> spaces_;
    Index rank_ = 0;
    double scale_;
    std::vector<double> mean_squares_;
    std::shared_ptr<const std::vector<Dense<double>>> probes_; ///< of each slice
    Dense<double> images_;
    Dense<double> along_;
    Dense<double> sums_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
