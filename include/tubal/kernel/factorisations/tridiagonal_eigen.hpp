#pragma once

#include <tubal/core/detail/ordering.hpp>
#include <tubal/kernel/vectors/simd.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The eigenvalues of a real symmetric tridiagonal matrix of norm near 1, by the shifted QL
/// iteration. If its rotations are recorded it also gives any set of eigenvectors, orthogonal
/// however the eigenvalues cluster.
class TridiagonalEigen {
public:
    struct Rotation {
        double cosine;
        double sine;
    };

    struct Sweep {
        Index first;
        Index last;
        Index end; ///< one past its last rotation
    };

    /// `off_diagonal` holds T(i, i + 1) and a last zero.
    TridiagonalEigen(std::vector<double> diagonal, std::vector<double> off_diagonal, bool records)
        : values_(std::move(diagonal)), off_diagonal_(std::move(off_diagonal)) {
        const Index size = std::ssize(values_);
        // Gershgorin's bound on the eigenvalues. A coupling below their rounding could not move a
        // shift, and so would never shrink.
        double largest = 0;
        for (Index i = 0; i < size; ++i) {
            largest = std::max(largest, std::abs(values_[i]) + std::abs(off_diagonal_[i]) +
                                            (i > 0 ? std::abs(off_diagonal_[i - 1]) : 0));
        }
        double negligible = std::numeric_limits<double>::epsilon() / 2 * largest;
        if (records) {
            rotations_.reserve(size * (size + 8) * 5 / 4);
        } else {
            negligible *= negligible;
            for (double& entry : off_diagonal_) {
                entry *= entry;
            }
        }
        for (Index first = 0, sweeps = 0; first + 1 < size;) {
            Index last = first;
            while (std::abs(off_diagonal_[last]) > negligible) {
                ++last;
            }
            if (last == first) {
                ++first;
            } else if (sweeps++ < 60 * size) {
                records ? sweep(first, last) : sweep_squares(first, last);
            } else {
                throw std::runtime_error("tubal: the QL iteration did not converge");
            }
        }
    }

    /// In no particular order.
    const std::vector<double>& values() const { return values_; }

    /// Those of all the sweeps, if they were recorded.
    const std::vector<Rotation>& rotations() const { return rotations_; }
    const std::vector<Sweep>& sweeps() const { return sweeps_; }

private:
    /// The eigenvalue of the 2 x 2 block at `first` that is nearer to its first entry.
    double wilkinson_shift(Index first, double coupling_squared) const {
        const double half_gap = (values_[first + 1] - values_[first]) / 2;
        const double radius = std::sqrt((half_gap * half_gap) + coupling_squared);
        return values_[first] - (coupling_squared / (half_gap + std::copysign(radius, half_gap)));
    }

    /// As sweep(), on the squares of the off-diagonal, of the sines and of the cosines, and so with
    /// no root (Pal, Walker and Kahan). Each step waits for only one division.
    void sweep_squares(Index first, Index last) {
        double* const d = values_.data();
        double* const e = off_diagonal_.data();
        const double shift = wilkinson_shift(first, e[first]);
        double settled = d[last] - shift;
        double pivot = settled * settled;
        double cosine = 1;
        double sine = 0;
        for (Index i = last - 1; i >= first; --i) {
            // A tiny pivot counts as exactly zero, so that settled^2 stays pivot * cosine.
            const bool is_zero = pivot < 1e-100;
            pivot = is_zero ? 0 : pivot;
            const double length = pivot + e[i];
            const double turned = is_zero ? 0 : (pivot * (d[i] - shift)) - (e[i] * settled);
            const double next_pivot = is_zero ? cosine * e[i] : turned * turned / (length * pivot);
            const double reciprocal = 1 / length;
            e[i + 1] = sine * length;
            cosine = pivot * reciprocal;
            sine = e[i] * reciprocal;
            pivot = next_pivot;
            d[i + 1] = settled + (d[i] - (turned * reciprocal));
            settled = turned * reciprocal;
        }
        e[first] = sine * pivot;
        d[first] = shift + settled;
    }

    /// T - shift = Q L and T = L Q + shift, on rows `first` to `last`.
    void sweep(Index first, Index last) {
        double* const d = values_.data();
        double* const e = off_diagonal_.data();
        const double shift = wilkinson_shift(first, e[first] * e[first]);
        rotations_.resize(rotations_.size() + (last - first));
        // NOLINTNEXTLINE(*-const-correctness): it is written through
        Rotation* rotation = rotations_.data() + rotations_.size() - (last - first);
        double pivot = d[last] - shift;
        double cosine = 1;
        double sine = 0;
        for (Index i = last - 1; i >= first; --i) {
            const double shifted = d[i] - shift;
            const double coupling = cosine * e[i];
            const double settled = cosine * pivot;
            // e[i] is not negligible, so nothing underflows. The root and the reciprocal overlap.
            const double length_squared = (pivot * pivot) + (e[i] * e[i]);
            const double length = std::sqrt(length_squared);
            const double reciprocal = 1 / length_squared;
            const double next_pivot = ((pivot * shifted) - (e[i] * coupling)) * reciprocal * length;
            e[i + 1] = sine * length;
            cosine = pivot * reciprocal * length;
            sine = e[i] * reciprocal * length;
            pivot = next_pivot;
            d[i + 1] = shift + (settled + (sine * ((cosine * coupling) + (sine * shifted))));
            *rotation++ = {cosine, sine};
        }
        e[first] = sine * pivot;
        d[first] = shift + (cosine * pivot);
        sweeps_.push_back({first, last, std::ssize(rotations_)});
    }

    std::vector<double> values_;
    std::vector<double> off_diagonal_;
    std::vector<Rotation> rotations_;
    std::vector<Sweep> sweeps_;
};

} // namespace tubal::inline TUBAL_BUILD::detail

#define TUBAL_SIMD_FILE "tubal/kernel/factorisations/tridiagonal_eigen.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>
