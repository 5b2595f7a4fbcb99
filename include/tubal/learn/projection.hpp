#pragma once

#include <tubal/algebra/product.hpp>
#include <tubal/learn/accumulator.hpp>
#include <tubal/learn/detail/subspace.hpp>

#include <optional>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

/// How a Projection truncates. Give at most one of the first three; with none, every component is
/// kept.
struct ProjectionOptions {
    /// The basis vectors in every slice, from 1 to min(height, count).
    std::optional<Index> rank = std::nullopt;
    /// Keep the fewest basis vectors, chosen across all slices, that explain this fraction of the
    /// variance.
    std::optional<double> energy = std::nullopt;
    /// Keep this many coefficients, those of most energy. A complex one counts as two.
    std::optional<Index> coefficients = std::nullopt;
    ProgressCallback progress = nullptr; ///< reports progress, and can cancel
};

namespace detail {

inline Truncation checked_rule(std::string_view caller, const ProjectionOptions& options,
                               const Shape& images) {
    require_some(caller, images.cols);
    const Truncation rule{options.rank, options.energy, options.coefficients,
                          options.energy ? rounding_level<double> : 0};
    rule.check(caller, std::min(images.rows, images.cols), images.depth);
    return rule;
}

inline Subspace fit_subspace(const Batches& samples, const ProjectionOptions& options,
                             const ImageTransform& transform, std::string_view caller) {
    const Truncation rule =
        checked_rule(caller, options, {samples.height(), samples.count(), samples.width()});
    return Subspace::fit(samples, rule, transform, options.progress, caller);
}

/// The coordinates by falling energy, at the scale of the images.
template <Real Scalar>
void write_coefficients(const Subspace& subspace, const Batches& samples,
                        const ProgressCallback& progress, std::string_view caller,
                        const MatrixView<Scalar>& result);

} // namespace detail

/// Principal component analysis in the tubal algebra: U is the leading lateral slices of the SVD
/// of the centred images. For images one pixel wide it is PCA.
/// \snippet examples.cpp Projection
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
class Projection {
public:
    /// Fits the mean and the basis. Throws std::invalid_argument for no images, for options that
    /// conflict or are out of range, and for NaN, infinity or an extreme outlier.
    explicit Projection(const Batches& samples, const ProjectionOptions& options = {},
                        const Transform& transform = {})
        : state_(
              detail::fit_subspace(samples, options, {transform, samples.width()}, "Projection")) {}

    /// Fits to the images that an accumulator has seen. Throws std::invalid_argument if there are
    /// none, and for options that conflict or are out of range.
    explicit Projection(const Accumulator<Scalar, Transform>& seen,
                        const ProjectionOptions& options = {})
        : state_(detail::Access::state(seen),
                 detail::checked_rule("Projection", options,
                                      {seen.height(), seen.count(), seen.width()})) {}

    /// The height of each image.
    Index height() const { return state_.height(); }

    /// The width of each image.
    Index width() const { return state_.width(); }

    /// The transform along the rows of the images.
    const Transform& transform() const { return state_.transform().template policy<Transform>(); }

    /// The range of the training images' values, for screened().
    const ValueRange& value_range() const { return state_.centre().range; }

    /// The largest number of basis vectors in any slice.
    Index rank() const { return state_.basis().cols(); }

    /// The number of basis vectors in each of the `width` slices of the full spectrum.
    std::vector<Index> ranks() const { return state_.basis().full_widths(); }

    /// The number of coefficients of an image: the rows of coefficients().
    Index dimension() const { return state_.dimension(); }

    /// The same projection with at most `rank` vectors in each slice, without fitting again. Throws
    /// std::invalid_argument unless that is from 1 to rank().
    Projection truncated(Index rank) const {
        detail::require_range("Projection::truncated", "the rank", rank, 1, this->rank());
        return {detail::Access(), state_.truncated(rank)};
    }

    /// The mean training image, height x 1 x width.
    Tensor<Scalar, Transform> mean() const {
        return detail::mean_tensor<Scalar>(state_.centre(), height(), transform());
    }

    /// U, height x rank x width. Slices with fewer vectors are padded with zeros in the spectrum.
    Tensor<Scalar, Transform> basis() const {
        return detail::to_tensor<Scalar>(basis_slices(), transform(), "Projection::basis");
    }

    /// U^T * (images - mean), rank x count x width. Throws std::invalid_argument for images of
    /// another size, and for NaN or infinity.
    Tensor<Scalar, Transform> project(const Batches& samples,
                                      const ProgressCallback& progress = nullptr) const {
        constexpr std::string_view caller = "Projection::project";
        detail::Slices<Scalar> slices(state_.layout(), rank(), samples.count(),
                                      detail::Fill::zeros);
        state_.for_each_tile(
            samples, progress, caller, [&](Index first, const detail::MatrixView<double>& tile) {
                for (Index f = 0; f < slices.count(); ++f) {
                    const auto rows = state_.rows_of_slice(tile, f);
                    detail::copy(rows, slices[f].block(0, first, rows.rows, rows.cols),
                                 1 / state_.coordinate_scale(f));
                }
            });
        return detail::to_tensor<Scalar>(std::move(slices), transform(), caller);
    }

    /// The images U * coefficients + mean, height x count x width, from the result of project().
    /// Throws std::invalid_argument unless that is rank() x count x width, finite and under the
    /// same transform.
    template <SameKindAs<Tensor<Scalar, Transform>> A>
    Tensor<Scalar, Transform> reconstruct(const A& coefficients) const {
        constexpr std::string_view caller = "Projection::reconstruct";
        if (coefficients.rows() != rank() || coefficients.depth() != width()) {
            detail::refuse(caller, "the coefficients are ", coefficients.shape(), ", but must be ",
                           rank(), " x count x ", width());
        }
        detail::require_same_transform(caller, transform(), detail::policy_of(coefficients));
        return images_of(detail::to_slices(coefficients, caller), caller);
    }

    /// The height x count x width images that a matrix from coefficients() stands for. Throws
    /// std::invalid_argument unless it has dimension() rows, and for NaN or infinity.
    Tensor<Scalar, Transform> reconstruct(const Eigen::Ref<const Matrix<Scalar>>& matrix) const {
        using namespace detail;
        constexpr std::string_view caller = "Projection::reconstruct";
        require_range(caller, "the number of coefficients", matrix.rows(), dimension(),
                      dimension());
        const Shape shape{dimension(), matrix.cols(), 1};
        checked_size(caller, shape);
        const MatrixView<const Scalar> all{matrix.data(), shape.rows, shape.cols, 1,
                                           matrix.outerStride()};
        if (!all_finite(all)) {
            require_finite(caller, "the matrix",
                           Window<const Scalar>{all.data, shape, {1, all.col_stride, 0}});
        }
        Slices<Scalar> slices(state_.layout(), rank(), all.cols, Fill::zeros);
        const std::vector<Triplet> triplets = state_.triplets();
        parallel_ranges(all.cols, 64, Work::pass(all.rows), [&](Index first, Index count) {
            for (Index i = 0; const Triplet& triplet : triplets) {
                const double scale = 1 / std::sqrt(state_.layout()[triplet.slice].energy_weight());
                for_each_part(
                    slices[triplet.slice].block(triplet.place, first, 1, count),
                    [&](const auto& part) { copy(all.block(i++, first, 1, count), part, scale); });
            }
        });
        return images_of(slices, caller);
    }

    /// The images' coefficients in the spectrum by descending energy (TCAM), dimension() x count.
    /// Distances between columns equal those between the projections. A complex coefficient takes
    /// two rows. Throws as project() does.
    Matrix<Scalar> coefficients(const Batches& samples,
                                const ProgressCallback& progress = nullptr) const {
        constexpr std::string_view caller = "Projection::coefficients";
        Matrix<Scalar> result(dimension(), samples.count());
        detail::write_coefficients(state_, samples, progress, caller, detail::view_of(result));
        return result;
    }

    /// The orthonormal images that the first `count` rows of coefficients() stand for, as height x
    /// count x width: an image's projection is the mean plus its coefficients times these. Throws
    /// std::invalid_argument unless the count is from 1 to dimension().
    Tensor<Scalar, Transform> components(Index count) const {
        using namespace detail;
        constexpr std::string_view caller = "Projection::components";
        require_range(caller, "the count", count, 1, dimension());
        Slices<Scalar> slices(state_.layout(), height(), count, Fill::zeros);
        Index j = 0;
        for (const Triplet& triplet : state_.triplets()) {
            const Frequency& frequency = state_.layout()[triplet.slice];
            const auto u = state_.basis()[triplet.slice].columns(triplet.place, 1);
            const double scale = 1 / std::sqrt(frequency.energy_weight());
            const MatrixView<Scalar> slice = slices[triplet.slice];
            if (j < count) {
                copy(u, slice.columns(j++, 1), scale);
            }
            if (j < count && !frequency.is_real()) { // i u
                copy(u.stored_imag(), slice.real_part().columns(j, 1), -scale);
                copy(u.real_part(), slice.stored_imag().columns(j++, 1), scale);
            }
        }
        return to_tensor<Scalar>(std::move(slices), transform(), caller);
    }

    /// height x dimension(): for each row of coefficients(), its unit basis vector within its
    /// slice, which gives the weight of each row of an image. The two columns of a complex
    /// coefficient hold the vector's real and imaginary parts.
    Matrix<Scalar> loadings() const {
        Matrix<Scalar> result(height(), dimension());
        Index j = 0;
        for (const detail::Triplet& triplet : state_.triplets()) {
            for_each_part(state_.basis()[triplet.slice].columns(triplet.place, 1),
                          [&](const auto& part) {
                              detail::copy(part, detail::view_of(result).columns(j++, 1));
                          });
        }
        return result;
    }

    /// The singular value of each row of coefficients(), scaled as under an orthonormal transform.
    Vector<Scalar> singular_values() const {
        return for_each_row([&](double size) { return size / state_.centre().scale(); });
    }

    /// For each row of coefficients(), its share of the training images' variance. The two rows of
    /// a complex coefficient split theirs evenly.
    Vector<Scalar> explained_variance() const {
        return for_each_row(
            [&](double size) { return size > 0 ? size * size / state_.energy() : 0; });
    }

private:
    friend struct detail::Access;

    Projection(detail::Access /*key*/, detail::Subspace subspace) : state_(std::move(subspace)) {}

    template <class Value>
    Vector<Scalar> for_each_row(Value value) const {
        Vector<Scalar> result(dimension());
        Scalar* next = result.data();
        for (const detail::Triplet& triplet : state_.triplets()) {
            if (!detail::fits_in<Scalar>(value(triplet.size))) {
                detail::overflow<Scalar>("Projection::singular_values");
            }
            next = std::fill_n(next, state_.layout()[triplet.slice].multiplicity(),
                               static_cast<Scalar>(value(triplet.size)));
        }
        return result;
    }

    /// U * coefficients + mean.
    Tensor<Scalar, Transform> images_of(const detail::Slices<Scalar>& coefficients,
                                        std::string_view caller) const {
        auto result = detail::to_tensor<Scalar>(
            detail::multiply_slices(basis_slices(), coefficients), transform(), caller);
        const Tensor<Scalar, Transform> centre = mean();
        detail::parallel_for(width(), detail::Work::pass(height() * result.cols()), [&](Index k) {
            const detail::MatrixView<Scalar> face{&result(0, 0, k), height(), result.cols()};
            detail::add_to(face, {&centre(0, 0, k), height(), face.cols, 1, 0});
            if (!detail::all_finite(face)) {
                detail::overflow<Scalar>(caller);
            }
        });
        return result;
    }

    detail::Slices<Scalar> basis_slices() const {
        detail::Slices<Scalar> result(state_.layout(), height(), rank(), detail::Fill::zeros);
        for (Index f = 0; f < result.count(); ++f) {
            detail::copy(state_.basis()[f], result[f].columns(0, state_.basis().width(f)));
        }
        return result;
    }

    detail::Subspace state_;
};

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

namespace tubal::inline TUBAL_BUILD::detail {

template <Real Scalar>
void write_coefficients(const Subspace& subspace, const Batches& samples,
                        const ProgressCallback& progress, std::string_view caller,
                        const MatrixView<Scalar>& result) {
    std::vector<Index> order;
    for (const Triplet& triplet : subspace.triplets()) {
        std::ranges::copy(subspace.coordinates_of(triplet), std::back_inserter(order));
    }

    const double unscale = 1 / subspace.centre().scale();
    subspace.for_each_tile(
        samples, progress, caller, [&](Index first, const MatrixView<double>& tile) {
            for (Index j = 0; j < tile.cols; ++j) {
                for (Index i = 0; i < tile.rows; ++i) {
                    result(i, first + j) = static_cast<Scalar>(tile(order[i], j) * unscale);
                }
            }
        });
    if (!all_finite(result)) {
        overflow<Scalar>(caller);
    }
}
TUBAL_INSTANTIATE(write_coefficients);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
