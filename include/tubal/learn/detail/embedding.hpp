#pragma once

#include <tubal/learn/detail/subspace.hpp>
#include <tubal/learn/detail/tone_curve.hpp>
#include <tubal/learn/screening.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

struct EmbeddingRecipe {
    Index coefficients; ///< at most this many
    double whitening;   ///< each is divided by its singular value to this power
};

/// Images as points: their toned pixels' coefficients of most energy, partly whitened.
class Embedding {
public:
    Embedding(const Batches& samples, const EmbeddingRecipe& recipe,
              const ImageTransform& transform, const ProgressCallback& progress,
              std::string_view caller);

    Embedding(ToneCurve tone, Subspace subspace, std::vector<double> weights)
        : tone_(tone), subspace_(std::move(subspace)), weights_(std::move(weights)) {}

    const std::vector<double>& weights() const { return weights_; }
    const ValueRange& value_range() const { return subspace_.centre().range; }
    void set_value_range(const ValueRange& range) { subspace_.set_value_range(range); }
    const ToneCurve& tone() const { return tone_; }
    const Subspace& subspace() const { return subspace_; }

    /// A single image spans nothing; it still gets one coordinate, of zero.
    Index dimension() const { return std::max<Index>(1, subspace_.dimension()); }

    /// One column for each image.
    Dense<double> points(const Batches& samples, const ProgressCallback& progress,
                         std::string_view caller) const;

    Dense<double> points_of_toned(const Batches& samples, const ProgressCallback& progress,
                                  std::string_view caller) const;

private:
    ToneCurve tone_;
    Subspace subspace_;
    std::vector<double> weights_;
};

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE Embedding::Embedding(const Batches& samples, const EmbeddingRecipe& recipe,
                                  const ImageTransform& transform, const ProgressCallback& progress,
                                  std::string_view caller)
    : tone_(ToneCurve::fit(samples, caller)),
      subspace_(Subspace::fit(with_curve(samples, tone_),
                              {.coefficients = recipe.coefficients, .noise = 1e-5}, transform,
                              progress, caller)),
      weights_(subspace_.whitening_weights(recipe.whitening)) {
    require_distinct_images(caller, samples.count(), subspace_.centre().spread == 0);
}

TUBAL_INLINE Dense<double> Embedding::points(const Batches& samples,
                                             const ProgressCallback& progress,
                                             std::string_view caller) const {
    return points_of_toned(with_curve(samples, tone_), progress, caller);
}

TUBAL_INLINE Dense<double> Embedding::points_of_toned(const Batches& samples,
                                                      const ProgressCallback& progress,
                                                      std::string_view caller) const {
    Dense<double> result(dimension(), samples.count(), false, Fill::zeros);
    subspace_.for_each_tile(samples, progress, caller,
                            [&](Index first, const MatrixView<double>& tile) {
                                scale_rows(tile, weights_);
                                copy(tile, result.view().block(0, first, tile.rows, tile.cols));
                            });
    return result;
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
