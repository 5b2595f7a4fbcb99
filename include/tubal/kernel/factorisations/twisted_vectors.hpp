#pragma once

// Eigenvectors of a symmetric tridiagonal matrix in linear time each, from the twisted
// factorisations of T - lambda (Parlett and Dhillon, 1997), with an eigenvalue in each lane.
// Such a vector is off by epsilon over the gap to its neighbours, and towards them; so it is made
// orthogonal to those that are near.

#include <tubal/kernel/products/multiply.hpp>
#include <tubal/kernel/vectors/columns.hpp>

#include <algorithm>
#include <atomic>
#include <optional>
#include <span>
#include <vector>

namespace tubal::detail {

class TwistedVectors {
public:
    /// For these descending eigenvalues of a matrix of this norm; nothing if they lie too close.
    static std::optional<Dense<double>> find(const std::vector<double>& diagonal,
                                             const std::vector<double>& beside,
                                             std::span<const double> values, double norm) {
        if (std::ranges::adjacent_find(values, [=](double a, double b) {
                return a - b <= 1e-12 * norm;
            }) != values.end()) {
            return std::nullopt;
        }
        const Index n = std::ssize(diagonal);
        Dense<double> vectors(n, std::ssize(values));
        std::atomic<bool> is_sound = true;
        const auto solve = [&, twisted = TwistedVectors(diagonal.data(), beside.data(), n)](
                               Index first, Index count) mutable {
            const Pack<double> estimates = load(&values[first], count);
            const Pack<double> refined = estimates + twisted.solve(estimates);
            twisted.solve(refined);
            for (Index lane = 0; lane < count; ++lane) {
                if (!(twisted.residuals_[lane] <= 1e-14 * norm) ||
                    std::abs(refined[lane] - estimates[lane]) > 1e-13 * norm) {
                    is_sound = false;
                }
            }
            copy(twisted.z_.view().block(0, 0, count, n).transposed(),
                 vectors.view().columns(first, count));
        };
        parallel_ranges(vectors.cols(), lanes<double>, Work::product(n, 256, 1), solve);
        if (!is_sound) {
            return std::nullopt;
        }
        orthonormalise(vectors.view(), values, 1e-2 * norm);
        return vectors;
    }

private:
    using Lanes = Pack<double>;

    TwistedVectors(const double* diagonal, const double* beside, Index size)
        : d_(diagonal), e_(beside), n_(size) {}

    /// Sets z, with (T - lambda) z = gamma e_r and z_r = 1 at the r of least |gamma|. Returns the
    /// step from lambda to z's Rayleigh quotient.
    Lanes solve(Lanes lambda) {
        const MatrixView<double> room = z_.reshape(lanes<double>, 3 * n_);
        const auto z = [&](Index i) { return room.column(i); };
        const auto up = [&](Index i) { return room.column(n_ + i); }; // z_i / z_{i+1}, above r
        const auto down = [&](Index i) {
            return room.column((2 * n_) + i);
        }; // z_{i+1} / z_i, below r
        const auto ratio = [](double e, Lanes pivot) {
            return -e / (larger_magnitude(Lanes{}, pivot) < 1e-100 ? broadcast(1e-100) : pivot);
        };
        Lanes from_top{};
        Lanes from_bottom{};
        store(down(n_ - 1), Lanes{});
        for (Index i = 0, k = n_ - 1; k > 0; ++i, --k) {
            from_top = ratio(e_[i], (d_[i] - lambda) + from_top);
            from_bottom = ratio(e_[k - 1], (d_[k] - lambda) + from_bottom);
            store(up(i), from_top);
            store(down(k - 1), from_bottom);
            from_top *= e_[i];
            from_bottom *= e_[k - 1];
        }
        Lanes gamma = broadcast(HUGE_VAL);
        Lanes twist{};
        for (Index i = 0; i < n_; ++i) {
            const Lanes here = (d_[i] - lambda) + (i > 0 ? e_[i - 1] * load(up(i - 1)) : Lanes{}) +
                               (e_[i] * load(down(i)));
            twist = here * here < gamma * gamma ? broadcast(static_cast<double>(i)) : twist;
            gamma = here * here < gamma * gamma ? here : gamma;
        }
        Lanes entry{};
        store(up(n_ - 1), Lanes{});
        for (Index i = n_ - 1; i >= 0; --i) {
            entry = twist == static_cast<double>(i) ? broadcast(1.0) : flushed(entry * load(up(i)));
            store(z(i), entry);
        }
        Lanes square = entry * entry;
        for (Index i = 1; i < n_; ++i) {
            entry =
                twist < static_cast<double>(i) ? flushed(entry * load(down(i - 1))) : load(z(i));
            store(z(i), entry);
            square += entry * entry;
        }
        residuals_ = square_root(gamma * gamma / square);
        return gamma / square;
    }

    /// Tails die away, and must not become slow subnormals.
    static Lanes flushed(Lanes x) { return larger_magnitude(Lanes{}, x) < 1e-140 ? Lanes{} : x; }

    /// Each vector against the earlier ones whose eigenvalues are within `reach` of its own.
    static void orthonormalise(const MatrixView<double>& z, std::span<const double> values,
                               double reach) {
        constexpr Index block = 16;
        for (Index first = 0, near = 0; first < z.cols; first += block) {
            const MatrixView<double> fresh = z.columns(first, std::min(block, z.cols - first));
            while (values[near] - values[first] > reach) {
                ++near;
            }
            if (const MatrixView<double> earlier = z.columns(near, first - near);
                earlier.cols > 0) {
                multiply(earlier, product_of(fresh.transposed(), earlier).view().transposed(),
                         fresh, Update::subtract);
            }
            for (Index j = 0; j < fresh.cols; ++j) {
                for (Index i = j - 1; i >= 0 && values[first + i] - values[first + j] <= reach;
                     --i) {
                    add_column<false>(fresh, j, i, -column_dot<false>(fresh, i, j));
                }
                scale_column(fresh, j, 1 / std::sqrt(column_dot<false>(fresh, j, j).real()));
            }
        }
    }

    const double* d_;
    const double* e_; ///< with a last zero
    Index n_;
    Dense<double> z_; ///< a vector in each row, and then scratch
    Lanes residuals_{};
};

} // namespace tubal::detail
