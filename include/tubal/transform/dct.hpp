#pragma once

#include <tubal/transform/detail/apply.hpp>

#include <vector>

namespace tubal {

inline namespace TUBAL_BUILD {
namespace detail {

enum class CosineRows : bool { unit_first_column, orthonormal };

std::vector<Frequency> cosine_frequencies(CosineRows rows, Index depth);

template <Real Scalar, CosineRows Rows>
bool cosine_transform(Direction direction, Input<Scalar> in, const MatrixView<Scalar>& out);

} // namespace detail
} // namespace TUBAL_BUILD

/// The DCT-II with each row divided by its first entry, and the default transform. It gives the
/// c-product, which is convolution with a mirror boundary, and the tc-SVD. It has the `forward` and
/// `inverse` of a TransformPolicy.
/// \snippet examples.cpp Dct
class Dct : public detail::ForwardAndInverse<Dct> {
public:
    static constexpr bool orthogonal_rows = true; ///< it satisfies OrthogonalTransform
    static constexpr bool real_spectrum = true;   ///< it satisfies RealTransform

    /// It has no state, and serves every depth.
    Dct() = default;

    /// The `depth` stored slices, all real.
    TUBAL_PER_BUILD static std::vector<Frequency> frequencies(Index depth) {
        return detail::cosine_frequencies(detail::CosineRows::unit_first_column, depth);
    }

private:
    friend struct detail::Access;

    template <Real Scalar>
    TUBAL_PER_BUILD static bool run(detail::Direction direction, detail::Input<Scalar> in,
                                    const detail::MatrixView<Scalar>& out) {
        return detail::cosine_transform<Scalar, detail::CosineRows::unit_first_column>(direction,
                                                                                       in, out);
    }
};

/// The orthonormal DCT-II, as in mprod, tred and Lu's toolbox. It gives the same subspaces as Dct,
/// but a different product. It has the `forward` and `inverse` of a TransformPolicy.
/// \snippet examples.cpp OrthoDct
class OrthoDct : public detail::ForwardAndInverse<OrthoDct> {
public:
    static constexpr bool orthogonal_rows = true; ///< it satisfies OrthogonalTransform
    static constexpr bool real_spectrum = true;   ///< it satisfies RealTransform

    /// It has no state, and serves every depth.
    OrthoDct() = default;

    /// The `depth` stored slices, all real and of weight 1.
    TUBAL_PER_BUILD static std::vector<Frequency> frequencies(Index depth) {
        return detail::cosine_frequencies(detail::CosineRows::orthonormal, depth);
    }

private:
    friend struct detail::Access;

    template <Real Scalar>
    TUBAL_PER_BUILD static bool run(detail::Direction direction, detail::Input<Scalar> in,
                                    const detail::MatrixView<Scalar>& out) {
        return detail::cosine_transform<Scalar, detail::CosineRows::orthonormal>(direction, in,
                                                                                 out);
    }
};

} // namespace tubal

#ifdef TUBAL_DEFINITIONS

#include <tubal/transform/detail/dct_routes.hpp>
#include <tubal/transform/detail/planned_transform.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE std::vector<Frequency> cosine_frequencies(CosineRows rows, Index depth) {
    std::vector<Frequency> stored;
    for (Index f = 0; f < depth; ++f) {
        const double reciprocal_length =
            rows == CosineRows::orthonormal
                ? 1
                : orthonormal_rows(f, depth) / unit_first_column(f, depth);
        stored.push_back({f, f, reciprocal_length * reciprocal_length});
    }
    return stored;
}

template <Real Scalar, CosineRows Rows>
bool cosine_transform(Direction direction, Input<Scalar> in, const MatrixView<Scalar>& out) {
    constexpr RowScale scale =
        Rows == CosineRows::orthonormal ? orthonormal_rows : unit_first_column;
    return run_planned<DctRoutes<scale>>(direction, in, out);
}
TUBAL_INSTANTIATE_FOR(cosine_transform, float, CosineRows::unit_first_column);
TUBAL_INSTANTIATE_FOR(cosine_transform, float, CosineRows::orthonormal);
TUBAL_INSTANTIATE_FOR(cosine_transform, double, CosineRows::unit_first_column);
TUBAL_INSTANTIATE_FOR(cosine_transform, double, CosineRows::orthonormal);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
