#pragma once

// Factors R with R^H R = X^H X, for an X with too many rows to keep.

#include <tubal/kernel/factorisations/householder.hpp>
#include <tubal/kernel/factorisations/singular_values.hpp>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <optional>
#include <vector>

namespace tubal::detail {

/// diag(sqrt(lambda)) W^H, for the leading eigenvectors W that `vectors` holds.
inline Dense<double> root_of(const HermitianEigen& gram, Input<double> vectors) {
    Dense<double> scaled = copy_of(vectors);
    for (Index j = 0; j < vectors.cols; ++j) {
        scale_column(scaled.view(), j, std::sqrt(std::max(0.0, gram.value(j))));
    }
    return copy_of(scaled.view().adjoint());
}

/// An R with R^H R = gram, in which each entry's error is relative to its own row and column:
/// the matrix is factored with ones on its diagonal. Nearly orthogonal columns of very different
/// lengths thus keep all their digits.
inline Dense<double> graded_root_of(Dense<double> gram) {
    const MatrixView<double> g = gram.view();
    std::vector<double> lengths(g.cols);
    for (Index j = 0; j < g.cols; ++j) {
        lengths[j] = std::sqrt(g(j, j));
        const double reciprocal = lengths[j] > 1e-100 ? 1 / lengths[j] : 0;
        copy(g.columns(j, 1), g.columns(j, 1), reciprocal);
        copy(g.block(j, j, 1, g.cols - j), g.block(j, j, 1, g.cols - j), reciprocal);
    }
    const HermitianEigen eigen(g);
    Dense<double> root = root_of(eigen, eigen.vectors(g.cols).view());
    for (Index j = 0; j < g.cols; ++j) {
        scale_column(root.view(), j, lengths[j]);
    }
    return root;
}

/// The blocks one above the other.
inline Dense<double> stacked(std::initializer_list<MatrixView<const double>> blocks) {
    Index rows = 0;
    for (const auto& block : blocks) {
        rows += block.rows;
    }
    Dense<double> result(rows, (blocks.end() - 1)->cols, (blocks.end() - 1)->is_complex());
    Index top = 0;
    for (const auto& block : blocks) {
        if (block.rows > 0) {
            copy(block, result.view().row_range(top, block.rows));
        }
        top += block.rows;
    }
    return result;
}

/// The Cholesky factor of a Gram matrix, unless the matrix is ill conditioned even with ones on its
/// diagonal: it then holds too few digits of the small singular values.
inline std::optional<Dense<double>> trusted_cholesky(Input<double> gram) {
    const Index n = gram.rows;
    Dense<double> lower = copy_of(gram.adjoint());
    const MatrixView<double> l = lower.view();
    Dense<double> inverse(n, n, gram.is_complex(), Fill::zeros);
    std::vector<Index> unused; // coordinates that are zero in every row of X
    for (Index j = 0; j < n; ++j) {
        set_zero(l.block(0, j, j, 1));
        const MatrixView<double> below = l.row_range(j, n - j);
        with_field(l.is_complex(), [&]<bool IsComplex> {
            for (Index k = 0; k < j; ++k) {
                add_column<IsComplex>(below, j, k, -std::conj(element(l, j, k)));
            }
        });
        const double pivot = l(j, j);
        if (gram(j, j) == 0) {
            unused.push_back(j);
        } else if (pivot > std::pow(least_gram_ratio(gram.rows), 2) * gram(j, j) &&
                   pivot > 1e-200) {
            scale_column(below, j, 1 / std::sqrt(pivot));
        } else {
            return std::nullopt;
        }
        set_element(l, j, j, gram(j, j) == 0 ? 1 : std::sqrt(pivot));
        inverse.view()(j, j) = 1;
    }
    Dense<double> r = copy_of(l.adjoint());
    solve_triangle(r.view(), Triangle::upper, inverse.view());
    std::vector<double> lengths;
    for (Index j = 0; j < n; ++j) {
        lengths.push_back(std::sqrt(gram(j, j)));
    }
    for_each_part(inverse.view(),
                  [&](const MatrixView<double>& part) { scale_rows(part, lengths); });
    for (const Index j : unused) {
        r.view()(j, j) = 0;
    }
    return squared_norm(inverse.view()) < 1 / (std::pow(least_gram_ratio(gram.rows), 2))
               ? std::optional(std::move(r))
               : std::nullopt;
}

inline bool is_upper_triangle(Input<double> r) {
    bool is_upper = r.rows == r.cols;
    for (Index j = 0; is_upper && j < r.cols; ++j) {
        is_upper = largest_magnitude(r.block(j + 1, j, r.rows - j - 1, 1)) == 0;
    }
    return is_upper;
}

/// Rotates rows into an upper triangle, so that R^H R grows by rows^H rows. It works on adjoints,
/// whose columns are contiguous.
template <bool IsComplex>
Dense<double> rotated_into(Input<double> triangle, Input<double> rows) {
    using Packed = ComplexPack<IsComplex>;
    const Index n = triangle.cols;
    Dense<double> both = joined(triangle.adjoint(), rows.adjoint());
    const MatrixView<double> l = both.view();
    for (Index j = 0; j < n; ++j) {
        for (Index i = n; i < l.cols; ++i) {
            const Complex a = element(l, j, j);
            const Complex b = element(l, j, i);
            const double length = std::sqrt(std::norm(a) + std::norm(b));
            if (length < 1e-140) {
                continue;
            }
            const Packed c = Packed::broadcast(a / length);
            const Packed s = Packed::broadcast(b / length);
            for_each_pack<double>(
                n - j, [&, x = &l(j, j), y = &l(j, i), gap = gap_of(l)](Index k, Index count) {
                    const Packed p = Packed::load(x + k, gap, count);
                    const Packed q = Packed::load(y + k, gap, count);
                    ((c.conj() * p) + (s.conj() * q)).store(x + k, gap, count);
                    ((c * q) + (-s * p)).store(y + k, gap, count);
                });
        }
    }
    return copy_of(l.columns(0, n).adjoint());
}

/// A factor of at most as many rows as columns, whose R^H R is the sum of the two's.
inline Dense<double> merged_factor(Input<double> r, Input<double> rows) {
    if (8 * rows.rows <= r.cols + 8 && is_upper_triangle(r)) {
        return with_field(r.is_complex(),
                          [&]<bool IsComplex> { return rotated_into<IsComplex>(r, rows); });
    }
    Dense<double> all = stacked({r, rows});
    if (all.rows() > all.cols()) {
        HouseholderQr qr;
        qr.factor(all.view());
        all = Dense<double>(all.cols(), all.cols(), all.is_complex());
        qr.write_r(all.view());
    }
    return all;
}

} // namespace tubal::detail
