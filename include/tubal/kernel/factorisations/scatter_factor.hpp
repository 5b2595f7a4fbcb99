#pragma once

// Factors R with R^H R = X^H X, for an X with too many rows to keep.

#include <tubal/kernel/factorisations/cholesky.hpp>
#include <tubal/kernel/factorisations/householder.hpp>
#include <tubal/kernel/factorisations/singular_values.hpp>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <optional>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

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
    Dense<double> filled = copy_of(gram);
    std::vector<double> lengths;
    for (Index j = 0; j < n; ++j) { // a coordinate may be zero in every row of X
        lengths.push_back(std::sqrt(gram(j, j)));
        filled(j, j) = gram(j, j) == 0 ? 1 : gram(j, j);
    }
    Cholesky cholesky;
    cholesky.factor(filled.view());
    Dense<double> r = copy_of(cholesky.lower().adjoint());
    Dense<double> inverse(n, n, gram.is_complex());
    set_identity(inverse.view());
    solve_triangle(r.view(), Triangle::upper, inverse.view());
    for_each_part(inverse.view(),
                  [&](const MatrixView<double>& part) { scale_rows(part, lengths); });
    bool is_sound = squared_norm(inverse.view()) * std::pow(least_gram_ratio(n), 2) < 1;
    for (Index j = 0; j < n; ++j) {
        is_sound = is_sound && r(j, j) > 1e-100;
        r(j, j) = gram(j, j) == 0 ? 0 : r(j, j);
    }
    return is_sound ? std::optional(std::move(r)) : std::nullopt;
}

/// A factor of at most as many rows as columns, whose R^H R is the sum of the two's.
Dense<double> merged_factor(Input<double> r, Input<double> rows);

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#define TUBAL_SIMD_FILE "tubal/kernel/factorisations/scatter_factor.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

inline bool is_upper_triangle(Input<double> r) {
    bool is_upper = r.rows == r.cols;
    for (Index j = 0; is_upper && j < r.cols; ++j) {
        is_upper = largest_magnitude(r.block(j + 1, j, r.rows - j - 1, 1)) == 0;
    }
    return is_upper;
}

TUBAL_INLINE Dense<double> merged_factor(Input<double> r, Input<double> rows) {
    if (8 * rows.rows <= r.cols + 8 && is_upper_triangle(r)) {
        Dense<double> both = joined(r.adjoint(), rows.adjoint()); // whose columns are contiguous
        r.is_complex() ? TUBAL_AT_LEVEL(rotate_into_triangle<true>(both.view()))
                       : TUBAL_AT_LEVEL(rotate_into_triangle<false>(both.view()));
        return copy_of(both.view().columns(0, r.cols).adjoint());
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

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
