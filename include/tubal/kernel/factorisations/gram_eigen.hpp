#pragma once

// The leading eigenpairs of a Gram matrix. Where singular values fall quickly, most of its
// eigenvalues are lost in rounding. A pivoted Cholesky factorisation then stops early at G = F F^H,
// and the smaller F^H F has the eigenvalues that matter.

#include <tubal/kernel/factorisations/cholesky.hpp>
#include <tubal/kernel/factorisations/hermitian_eigen.hpp>
#include <tubal/kernel/products/gram.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// Gram-Schmidt on columns that are nearly orthonormal already, by the Cholesky factor of their
/// Gram matrix.
inline void orthonormalise_in_order(const MatrixView<double>& q) {
    Cholesky gram;
    gram.factor(gram_of(q).view());
    Dense<double> inverse(q.cols, q.cols, q.is_complex());
    set_identity(inverse.view());
    solve_triangle(gram.lower(), Triangle::lower, inverse.view());
    multiply(copy_of(q).view(), inverse.view().adjoint(), q);
}

/// An F with F F^H = G to within G's own rounding, given G's upper triangle. Nothing as soon as the
/// pivots fall too slowly for F to be much narrower than G.
inline std::optional<Dense<double>> narrow_root_of(Input<double> gram) {
    constexpr double rounding = 4 * std::numeric_limits<double>::epsilon();
    constexpr Index head_start = 8;
    constexpr Index block = 48;
    const Index n = gram.rows;
    const Index most = 3 * n / 4;
    const double trace = trace_of(gram);
    const double fall = std::pow(rounding, 1 / static_cast<double>(most - head_start));
    std::vector<double> left(n); // the diagonal of G - F F^H
    std::vector<double> noise(n);
    for (Index i = 0; i < n; ++i) {
        left[i] = gram(i, i);
        noise[i] = rounding * left[i];
    }
    Dense<double> room(round_up(n, most_lanes<double>), most, gram.is_complex());
    const MatrixView<double> f = room.view();
    Dense<double> rest;
    double allowed = trace;
    for (Index k = 0;; ++k, allowed *= k > head_start ? fall : 1) {
        Index pivot = 0;
        double largest = 0;
        double unexplained = 0;
        double excess = 0;
        for (Index i = 0; i < n; ++i) {
            const double real = left[i] > noise[i] ? left[i] : 0;
            pivot = real > largest ? i : pivot;
            largest = std::max(largest, real);
            unexplained += real;
            excess -= std::min(left[i], 0.0);
        }
        if (k == most || unexplained > 2 * allowed || excess > 16 * rounding * trace) {
            return std::nullopt;
        }
        if (k > 0 && unexplained <= rounding * trace / 4) {
            return copy_of(f.block(0, 0, n, k));
        }
        if (k > 0 && k % block == 0) { // so that most of the work is products of matrices
            if (k == block) {
                rest = copy_of(gram);
            }
            const MatrixView<double> latest = f.block(0, k - block, n, block);
            multiply(latest, latest.adjoint(), rest.view(), Update::subtract, Region::upper);
            gram = rest.view();
        }
        const MatrixView<double> column = f.columns(k, 1);
        const MatrixView<double> recent = f.columns(k - (k % block), k % block);
        set_zero(column);
        copy(gram.block(0, pivot, pivot + 1, 1), column.row_range(0, pivot + 1));
        copy(gram.block(pivot, pivot, 1, n - pivot).adjoint(), column.row_range(pivot, n - pivot));
        multiply(recent, recent.row_range(pivot, 1).adjoint(), column, Update::subtract);
        set_element(column, pivot, 0, largest);
        scale_column(column, 0, 1 / std::sqrt(largest));
        for_each_part(column, [&](const MatrixView<double>& part) {
            for (Index i = 0; i < n; ++i) {
                left[i] -= part.data[i] * part.data[i];
            }
        });
        left[pivot] = 0;
    }
}

class GramEigen {
public:
    /// Of the upper triangle, whose trace is positive.
    explicit GramEigen(Input<double> gram)
        : size_(gram.rows), root_(size_ >= least_narrowed ? narrow_root_of(gram) : std::nullopt),
          eigen_(root_ ? gram_of(root_->view()).view() : gram) {}

    Index size() const { return size_; }
    double value(Index i) const { return i < eigen_.size() ? eigen_.value(i) : 0; }

    /// If not, there are vectors only for values of at least 1e-10 of the largest.
    bool has_all_vectors() const { return !root_; }

    /// As HermitianEigen's. Some are skipped only if it has all.
    Dense<double> vectors(Index count, Index skipped = 0) const {
        Dense<double> found = eigen_.vectors(count, skipped);
        if (root_) {
            for (Index j = 0; j < count; ++j) {
                scale_column(found.view(), j, 1 / std::sqrt(value(j)));
            }
            found = product_of(root_->view(), found.view());
            orthonormalise_in_order(found.view());
        }
        return found;
    }

private:
    static constexpr Index least_narrowed = 48;

    Index size_;
    std::optional<Dense<double>> root_;
    HermitianEigen eigen_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
