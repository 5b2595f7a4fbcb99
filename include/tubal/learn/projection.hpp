#pragma once

#include <tubal/algebra/product.hpp>
#include <tubal/learn/accumulator.hpp>
#include <tubal/learn/subspace.hpp>

#include <optional>
#include <utility>

namespace tubal {

struct ProjectionOptions {
    /// The basis vectors in every slice, from 1 to min(height, count). By default, all.
    std::optional<Index> rank = std::nullopt;
    ProgressCallback progress = nullptr;
};

namespace detail {

template <class Transform>
Subspace<Transform> fit_subspace(const Samples& samples, const ProjectionOptions& options,
                                 const Transform& transform, std::string_view caller) {
    const Index rank = checked_rank(caller, options.rank, samples.height(), samples.count());
    return {ScatterBuilder<Transform>::build(samples, transform, rank, options.progress, caller),
            rank, transform};
}

} // namespace detail

/// Principal component analysis in the tubal algebra: U is the leading lateral slices of the SVD
/// of the centred images. For images one pixel wide it is PCA.
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
class Projection {
public:
    explicit Projection(const Samples& samples, const ProjectionOptions& options = {},
                        const Transform& transform = {})
        : subspace_(detail::fit_subspace(samples, options, transform, "Projection")) {}

    explicit Projection(const Accumulator<Scalar, Transform>& seen,
                        const ProjectionOptions& options = {})
        : subspace_(seen.scatter(), checked_rank(seen, options), seen.transform()) {}

    Index height() const { return subspace_.height(); }
    Index width() const { return subspace_.width(); }
    Index rank() const { return subspace_.basis().cols(); }
    const Transform& transform() const { return subspace_.transform(); }

    /// height x 1 x width.
    Tensor<Scalar, Transform> mean() const {
        return detail::mean_tensor<Scalar>(subspace_.centre(), height(), transform());
    }

    /// U, height x rank x width.
    Tensor<Scalar, Transform> basis() const {
        return detail::to_tensor(basis_slices(), transform(), "Projection::basis");
    }

    /// U^T * (images - mean), rank x count x width.
    Tensor<Scalar, Transform> project(const Samples& samples,
                                      const ProgressCallback& progress = nullptr) const {
        constexpr std::string_view caller = "Projection::project";
        const detail::Dense<double> coordinates = subspace_.coordinates(samples, progress, caller);
        detail::Slices<Scalar> slices(subspace_.layout(), rank(), samples.count());
        detail::parallel_for(slices.count(), detail::Work::pass(rank() * samples.count()),
                             [&](Index f) {
                                 detail::copy(subspace_.rows_of_slice(coordinates.view(), f),
                                              slices[f], 1 / subspace_.coordinate_scale(f));
                             });
        return detail::to_tensor(std::move(slices), transform(), caller);
    }

    /// U * coefficients + mean, height x count x width.
    Tensor<Scalar, Transform> reconstruct(const Tensor<Scalar, Transform>& coefficients) const {
        constexpr std::string_view caller = "Projection::reconstruct";
        if (coefficients.rows() != rank() || coefficients.depth() != width()) {
            detail::refuse(caller, "the coefficients are ", coefficients.shape(), ", but must be ",
                           rank(), " x count x ", width());
        }
        detail::require_same_transform(caller, transform(), coefficients.transform());
        auto result = detail::to_tensor(
            detail::multiply_slices(basis_slices(), detail::to_slices(coefficients, caller)),
            transform(), caller);
        const Tensor<Scalar, Transform> centre = mean();
        detail::parallel_for(width(), detail::Work::pass(height() * result.cols()), [&](Index k) {
            auto face = result.frontal(k);
            face.colwise() += centre.frontal(k).col(0);
            if (!detail::all_finite(detail::MatrixView<Scalar>{face.data(), face.size(), 1})) {
                detail::overflow<Scalar>(caller);
            }
        });
        return result;
    }

private:
    static Index checked_rank(const Accumulator<Scalar, Transform>& seen,
                              const ProjectionOptions& options) {
        if (seen.count() == 0) {
            detail::refuse("Projection",
                           "the accumulator has no samples, but must have at least 1");
        }
        return detail::checked_rank("Projection", options.rank, seen.height(), seen.count());
    }

    detail::Slices<Scalar> basis_slices() const {
        detail::Slices<Scalar> result(subspace_.layout(), height(), rank());
        for (Index f = 0; f < result.count(); ++f) {
            detail::copy(subspace_.basis()[f], result[f]);
        }
        return result;
    }

    detail::Subspace<Transform> subspace_;
};

} // namespace tubal
