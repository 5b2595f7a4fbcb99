#pragma once

#include <tubal/kernel/products/multiply.hpp>
#include <tubal/kernel/vectors/arithmetic.hpp>
#include <tubal/kernel/vectors/magnitude.hpp>
#include <tubal/kernel/vectors/simd.hpp>
#include <tubal/learn/choice.hpp>

#include <algorithm>
#include <vector>

#define TUBAL_SIMD_FILE "tubal/learn/detail/ridge_kernel.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

inline std::vector<float> squared_lengths(Input<float> points) {
    std::vector<float> squares(points.cols);
    for (Index j = 0; j < points.cols; ++j) {
        squares[j] = static_cast<float>(squared_norm(points.columns(j, 1)));
    }
    return squares;
}

/// Turns inner products into the kernel, given the squared lengths for the rows and the columns.
/// Both kernels have a constant term, which gives the fit an intercept.
inline void products_to_kernel(const Choice& choice, const MatrixView<float>& products,
                               const float* row_squares, const float* col_squares) {
    const std::vector<float> ones(choice.rule == Rule::ridge ? products.rows : 0, 1);
    for (Index j = 0; j < products.cols; ++j) {
        if (choice.rule == Rule::ridge) {
            add_multiple(products.column(j), ones.data(), products.rows);
        } else {
            TUBAL_AT_LEVEL(to_kernel(products.column(j), row_squares, col_squares[j],
                                     static_cast<float>(1 / choice.bandwidth), products.rows));
        }
    }
}

/// The upper triangle of the points' inner products, and zeros or more of them below.
inline Dense<float> inner_products(Input<float> points) {
    Dense<float> products(points.cols, points.cols, false, Fill::zeros);
    multiply(points.transposed(), points, products.view(), Update::assign, Region::upper);
    return products;
}

} // namespace tubal::inline TUBAL_BUILD::detail
