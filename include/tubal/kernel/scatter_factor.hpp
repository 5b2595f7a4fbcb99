#pragma once

// Factors R with R^H R = X^H X, for an X with too many rows to keep.

#include <tubal/kernel/householder.hpp>
#include <tubal/kernel/matrix_svd.hpp>

#include <algorithm>
#include <cmath>
#include <initializer_list>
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

/// A factor with the same R^H R and no more rows than columns.
inline Dense<double> shortened(Dense<double> r) {
    if (r.rows() > r.cols()) {
        HouseholderQr qr;
        qr.factor(r.view());
        r = Dense<double>(r.cols(), r.cols(), r.is_complex());
        qr.write_r(r.view());
    }
    return r;
}

} // namespace tubal::detail
