#pragma once

// The two ways to a cosine transform: as stages of cosines, and through FFTW.

#include <tubal/kernel/vectors/simd.hpp>
#include <tubal/transform/detail/cosine_basis.hpp>
#include <tubal/transform/detail/real_fft.hpp>

#include <array>
#include <cmath>
#include <vector>

#define TUBAL_SIMD_FILE "tubal/transform/detail/dct_routes.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

/// Row f of a cosine transform is scale(f, n) * cos(pi f (2k + 1) / 2n).
using RowScale = double (*)(Index f, Index n);

/// Makhoul's (1980) route, which beats FFTW's own unvectorised DCT: take the DFT V of the even
/// entries followed by the odd ones reversed; then X_f - i X_{n-f} = exp(-i pi f / 2n) V_f.
template <Real Scalar>
class DctByFftw {
public:
    DctByFftw(Index n, RowScale scale) : n_(n) {
        for (Index f = 0; f <= n / 2; ++f) {
            const double c = cos_pi(f, 2 * n);
            const double s = sin_pi(f, 2 * n);
            const double low = scale(f, n);
            const double high = scale(partner(f), n);
            const auto length = static_cast<double>(n);
            forward_.push_back(narrow({c * low, s * low, s * high, -c * high}));
            inverse_.push_back(narrow({c / (low * length), s / (high * length), s / (low * length),
                                       -c / (high * length)}));
        }
    }

    void forward(Input<Scalar> in, const MatrixView<Scalar>& out) const {
        real_fft<Scalar, Direction::forward>(
            in.rows, n_,
            [&](Index first, auto tubes) {
                reorder(in.row_range(first, tubes.rows), tubes,
                        [](auto natural, auto shuffled) { copy(natural, shuffled); });
            },
            [&](Index first, auto pairs) {
                for (Index f = 0; f <= n_ / 2; ++f) {
                    TUBAL_AT_LEVEL(turn(forward_[f], pairs.column(2 * f), pairs.column((2 * f) + 1),
                                        out.column(f) + first, out.column(partner(f)) + first,
                                        pairs.rows));
                }
            });
    }

    void inverse(Input<Scalar> in, const MatrixView<Scalar>& out) const {
        real_fft<Scalar, Direction::inverse>(
            in.rows, n_,
            [&](Index first, auto tubes) {
                reorder(out.row_range(first, tubes.rows), tubes,
                        [](auto natural, auto shuffled) { copy(shuffled, natural); });
            },
            [&](Index first, auto pairs) {
                for (Index f = 0; f <= n_ / 2; ++f) {
                    TUBAL_AT_LEVEL(turn(inverse_[f], in.column(f) + first,
                                        in.column(partner(f)) + first, pairs.column(2 * f),
                                        pairs.column((2 * f) + 1), pairs.rows));
                }
            });
    }

private:
    using Turn = std::array<Scalar, 4>; // a 2 x 2 matrix, by rows

    static Turn narrow(const std::array<double, 4>& m) {
        return {static_cast<Scalar>(m[0]), static_cast<Scalar>(m[1]), static_cast<Scalar>(m[2]),
                static_cast<Scalar>(m[3])};
    }

    Index partner(Index f) const { return f == 0 ? 0 : n_ - f; }

    template <class Natural, class Move>
    void reorder(const Natural& natural, const MatrixView<Scalar>& shuffled, Move move) const {
        const Index odds = n_ / 2;
        move(natural.columns(0, n_ - odds, 2), shuffled.columns(0, n_ - odds));
        move(natural.columns((2 * odds) - 1, odds, -2), shuffled.columns(n_ - odds, odds));
    }

    Index n_;
    std::vector<Turn> forward_;
    std::vector<Turn> inverse_;
};

template <RowScale Scale>
struct DctRoutes {
    /// In Makhoul's order, row f is a wave of frequency f.
    static CosineBasis cosines(Index n) {
        CosineBasis result{{}, {}, Folding::centred(n)};
        for (Index k = 0; k < n; ++k) {
            result.planes.push_back({k, k, Scale(k, n)});
            result.entries.push_back(2 * k < n ? 2 * k : (2 * (n - k)) - 1);
        }
        return result;
    }

    template <Real Scalar>
    static DctByFftw<Scalar> fftw(Index n) {
        return {n, Scale};
    }
};

inline double orthonormal_rows(Index f, Index n) {
    return std::sqrt((f == 0 ? 1 : 2) / static_cast<double>(n));
}

inline double unit_first_column(Index f, Index n) { return 1 / cos_pi(f, 2 * n); }

} // namespace tubal::inline TUBAL_BUILD::detail
