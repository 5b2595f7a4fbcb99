#pragma once

#include <tubal/core/detail/matrix_view.hpp>

#include <limits>
#include <numeric>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The largest sum of entries that share no row and no column, for rows <= cols.
///
/// The Hungarian method: each row joins along a shortest augmenting path, while prices on the rows
/// and the columns keep every slack, row price + column price - gain, from being negative.
Index best_matching(const MatrixView<const Index>& gains);

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE Index best_matching(const MatrixView<const Index>& gains) {
    constexpr Index far = std::numeric_limits<Index>::max() / 2;
    const Index start = gains.cols; // an extra column, from which each path sets out
    std::vector<Index> row_price(gains.rows);
    std::vector<Index> col_price(gains.cols + 1);
    std::vector<Index> owner(gains.cols + 1, -1);
    std::vector<Index> previous(gains.cols);
    for (Index row = 0; row < gains.rows; ++row) {
        std::vector<Index> slack(gains.cols + 1, far);
        std::vector<char> is_reached(gains.cols + 1);
        owner[start] = row;
        Index col = start;
        while (owner[col] >= 0) {
            is_reached[col] = 1;
            const Index from = owner[col];
            Index next = start;
            for (Index j = 0; j < gains.cols; ++j) {
                const Index through = row_price[from] + col_price[j] - gains(from, j);
                if (is_reached[j] == 0 && through < slack[j]) {
                    slack[j] = through;
                    previous[j] = col;
                }
                // Among equals a free column ends the path at once.
                const bool is_better =
                    slack[j] < slack[next] || (slack[j] == slack[next] && owner[j] < 0);
                next = is_reached[j] == 0 && is_better ? j : next;
            }
            const Index step = slack[next];
            for (Index j = 0; j <= gains.cols; ++j) {
                if (is_reached[j] != 0) {
                    row_price[owner[j]] -= step;
                    col_price[j] += step;
                } else {
                    slack[j] -= step;
                }
            }
            col = next;
        }
        for (; col != start; col = previous[col]) {
            owner[col] = owner[previous[col]];
        }
    }
    // Matched entries have no slack, and a free column's price is still zero.
    return std::reduce(row_price.begin(), row_price.end()) +
           std::reduce(col_price.begin(), col_price.end() - 1);
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
