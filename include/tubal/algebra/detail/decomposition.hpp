#pragma once

// What an Svd holds, and the ways to make and to extend it.

#include <tubal/algebra/detail/right_vectors.hpp>
#include <tubal/algebra/detail/truncation.hpp>
#include <tubal/algebra/operand.hpp>
#include <tubal/core/progress.hpp>

#include <cstdint>
#include <optional>

namespace tubal::inline TUBAL_BUILD::detail {

template <Real Scalar>
Truncation svd_rule(std::optional<Index> rank, std::optional<double> energy) {
    return {.rank = rank, .energy = energy, .noise = energy ? rounding_level<Scalar> : 0};
}

template <Real Scalar>
struct Decomposition {
    Truncation rule; ///< what is kept, now and when slices are appended
    double discarded;
    Slices<Scalar> u;
    Dense<Scalar> sigma; ///< column f belongs to stored slice f
    RightVectors<Scalar> v;
};

struct Sampling {
    Index oversampling;
    Index power_iterations;
    std::uint64_t seed;
};

template <Real Scalar>
Decomposition<Scalar> decompose(Slices<Scalar> a, const Truncation& rule,
                                const ProgressCallback& progress);

/// The same for a real tensor, if it can do without holding the spectrum.
template <Real Scalar>
std::optional<Decomposition<Scalar>>
decompose_in_tiles(const TubeReader<Scalar>& tubes, const Shape& shape,
                   TileTransform<Scalar> transform, const Layout& layout, const Truncation& rule,
                   const ProgressCallback& progress);

template <Real Scalar>
Decomposition<Scalar> decompose_randomly(Slices<Scalar> a, Index rank, const Sampling& sampling,
                                         const ProgressCallback& progress);

/// Takes in more lateral slices. Changes nothing if it throws.
template <Real Scalar>
void extend(Decomposition<Scalar>& svd, const Slices<Scalar>& laterals, const Truncation& rule,
            const ProgressCallback& progress);

/// U S V^H in each slice.
template <Real Scalar>
Slices<Scalar> multiplied_out(const Decomposition<Scalar>& svd);

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/algebra/detail/factor_in_tiles.hpp>
#include <tubal/kernel/factorisations/randomized_svd.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

template <Real Scalar>
Dense<Scalar> kept_values(const SliceFactors<Scalar>& factors) {
    Dense<Scalar> sigma(factors.u.cols(), factors.u.count());
    copy(factors.sigma.view().row_range(0, sigma.rows()), sigma.view());
    return sigma;
}

template <Real Scalar>
Decomposition<Scalar> truncated(SliceFactors<Scalar> factors, const Truncation& rule) {
    const double discarded = factors.truncate(rule, 0);
    Dense<Scalar> sigma = kept_values(factors);
    return {rule, discarded, std::move(factors.u), std::move(sigma),
            RightVectors<Scalar>(std::move(factors.v))};
}

template <Real Scalar>
Decomposition<Scalar> decompose(Slices<Scalar> a, const Truncation& rule,
                                const ProgressCallback& progress) {
    const Index rank = rule.rank.value_or(std::min(a.rows(), a.cols()));
    return truncated(factor_slices(std::move(a), rank, MatrixSvd(), progress, "svd"), rule);
}
TUBAL_INSTANTIATE(decompose);

template <Real Scalar>
std::optional<Decomposition<Scalar>>
decompose_in_tiles(const TubeReader<Scalar>& tubes, const Shape& shape,
                   TileTransform<Scalar> transform, const Layout& layout, const Truncation& rule,
                   const ProgressCallback& progress) {
    auto factors = factor_in_tiles(tubes, shape, transform, layout,
                                   rule.rank.value_or(std::min(shape.rows, shape.cols)), progress);
    return factors ? std::optional(truncated(std::move(*factors), rule)) : std::nullopt;
}
TUBAL_INSTANTIATE(decompose_in_tiles);

template <Real Scalar>
Decomposition<Scalar> decompose_randomly(Slices<Scalar> a, Index rank, const Sampling& sampling,
                                         const ProgressCallback& progress) {
    const RandomizedMatrixSvd solver(sampling.oversampling, sampling.power_iterations,
                                     sampling.seed);
    return truncated(factor_slices(std::move(a), rank, solver, progress, "randomized_svd"),
                     {.rank = rank});
}
TUBAL_INSTANTIATE(decompose_randomly);

template <Real Scalar>
void extend(Decomposition<Scalar>& svd, const Slices<Scalar>& laterals, const Truncation& rule,
            const ProgressCallback& progress) {
    const Index most = std::min(svd.u.rows(), svd.v.rows() + laterals.cols());
    SliceFactors<Scalar> factors =
        factor_extended(svd.u, svd.sigma, laterals, rule.rank.value_or(most), progress);
    const double discarded = factors.truncate(rule, svd.discarded);
    Dense<Scalar> sigma = kept_values(factors);
    RightVectors<Scalar> v = svd.v.updated(factors.v, laterals.cols());
    svd = {rule, discarded, std::move(factors.u), std::move(sigma), std::move(v)};
}
TUBAL_INSTANTIATE(extend);

template <Real Scalar>
Slices<Scalar> multiplied_out(const Decomposition<Scalar>& svd) {
    Slices<Scalar> a(svd.u.layout(), svd.u.rows(), svd.v.rows());
    const auto right = svd.v.whole();
    const auto rebuild = [&, scratch = Dense<Scalar>()](Index f) mutable {
        const auto us = scratch.reshape(svd.u.rows(), svd.u.width(f), svd.u[f].is_complex());
        for (Index j = 0; j < us.cols; ++j) {
            copy(svd.u[f].columns(j, 1), us.columns(j, 1), svd.sigma(j, f));
        }
        multiply(us, (*right)[f].adjoint(), a[f]);
    };
    parallel_for(a.count(), Work::product(a.rows(), a.cols(), svd.u.cols() + 16), rebuild);
    return a;
}
TUBAL_INSTANTIATE(multiplied_out);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
