#pragma once

#include <vector>

namespace tubal {
inline namespace TUBAL_BUILD {
namespace detail {

template <Real Scalar>
bool fourier_transform(Direction direction, Input<Scalar> in, const MatrixView<Scalar>& out);

} // namespace detail
} // namespace TUBAL_BUILD

/// The unnormalised DFT. It gives the t-product, which is convolution with a periodic boundary, and
/// the t-SVD. It has the `forward` and `inverse` of a TransformPolicy.
/// \snippet examples.cpp Fft
class Fft : public detail::ForwardAndInverse<Fft> {
public:
    static constexpr bool orthogonal_rows = true; ///< it satisfies OrthogonalTransform

    /// It has no state, and serves every depth.
    Fft() = default;

    /// The `depth / 2 + 1` stored slices, each of weight `1 / depth`. The rest are their
    /// conjugates.
    TUBAL_PER_BUILD static std::vector<Frequency> frequencies(Index depth) {
        std::vector<Frequency> stored;
        for (Index f = 0; f <= depth / 2; ++f) {
            stored.push_back({f, reflected(f, depth), 1 / static_cast<double>(depth)});
        }
        return stored;
    }

    /// The position to which entry k of a tube must move to conjugate the tube's spectrum.
    static Index reflected(Index k, Index depth) { return k == 0 ? 0 : depth - k; }

private:
    friend struct detail::Access;

    template <Real Scalar>
    TUBAL_PER_BUILD static bool run(detail::Direction direction, detail::Input<Scalar> in,
                                    const detail::MatrixView<Scalar>& out) {
        return detail::fourier_transform<Scalar>(direction, in, out);
    }
};

} // namespace tubal

#ifdef TUBAL_DEFINITIONS

#include <tubal/transform/detail/apply.hpp>
#include <tubal/transform/detail/planned_transform.hpp>
#include <tubal/transform/detail/real_fft.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

template <Real Scalar>
class FftByFftw {
public:
    explicit FftByFftw(Index depth) : reals_((depth / 2) + 1), imags_(depth - reals_) {}

    void forward(Input<Scalar> in, const MatrixView<Scalar>& out) const {
        real_fft<Scalar, Direction::forward>(
            in.rows, in.cols,
            [&](Index first, auto tubes) { copy(in.row_range(first, tubes.rows), tubes); },
            [&](Index first, auto pairs) {
                const auto planes = out.row_range(first, pairs.rows);
                copy(pairs.columns(0, reals_, 2), planes.columns(0, reals_));
                copy(pairs.columns(3, imags_, 2), planes.columns(reals_, imags_));
            });
    }

    void inverse(Input<Scalar> in, const MatrixView<Scalar>& out) const {
        real_fft<Scalar, Direction::inverse>(
            in.rows, in.cols,
            [&](Index first, auto tubes) { copy(tubes, out.row_range(first, tubes.rows)); },
            [&](Index first, auto pairs) {
                const auto planes = in.row_range(first, pairs.rows);
                const double scale = 1 / static_cast<double>(in.cols);
                copy(planes.columns(0, reals_), pairs.columns(0, reals_, 2), scale);
                copy(planes.columns(reals_, imags_), pairs.columns(3, imags_, 2), scale);
            });
    }

private:
    Index reals_;
    Index imags_;
};

struct FftRoutes {
    /// -sin(x) is cos(x + pi / 2).
    static CosineBasis cosines(Index n) {
        const Index last_real = n / 2;
        CosineBasis result{{}, {}, {n, n, last_real + 1, 1}};
        for (Index k = 0; k < n; ++k) {
            result.planes.push_back(k <= last_real ? SampledCosine{k, 0}
                                                   : SampledCosine{k - last_real, n});
            result.entries.push_back(k);
        }
        return result;
    }

    template <Real Scalar>
    static FftByFftw<Scalar> fftw(Index n) {
        return FftByFftw<Scalar>(n);
    }
};

template <Real Scalar>
bool fourier_transform(Direction direction, Input<Scalar> in, const MatrixView<Scalar>& out) {
    return run_planned<FftRoutes>(direction, in, out);
}
TUBAL_INSTANTIATE(fourier_transform);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
