#pragma once

#include <tubal/core/detail/lifetime.hpp>
#include <tubal/kernel/products/tile.hpp>
#include <tubal/kernel/vectors/magnitude.hpp>
#include <tubal/kernel/vectors/simd.hpp>
#include <tubal/transform/detail/apply.hpp>
#include <tubal/transform/detail/block_factors.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// BlockFactors in one scalar type, to be run as small matrix products, with a tube in each lane:
/// so nothing is transposed, and equal tubes give equal bits. A strip of tubes goes through all the
/// stages in the cache, while the next is fetched.
template <Real Scalar>
struct StagedMatrix {
    static constexpr Index line = 64 / bytes_of<Scalar>;

    explicit StagedMatrix(BlockFactors factors)
        : folds(std::move(factors.folds)), blocks(std::move(factors.blocks)),
          plane_of_row(std::move(factors.plane_of_row)),
          forward(factors.forward.begin(), factors.forward.end()),
          inverse(factors.inverse.begin(), factors.inverse.end()), depth(blocks.back().length),
          strip_rows((depth <= 128 ? 8 : 4) * line) {
        Index tiles = 0;
        for (const BlockFactors::Block& block : blocks) {
            tiles += divide_up(block.size, tile_cols) *
                     divide_up(depth / block.length * strip_rows, tile_height<Scalar>());
        }
        planes_per_tile = divide_up(depth, tiles);
        const double growth =
            std::max(1.0, largest_magnitude(view_of(forward))) * static_cast<double>(4 * depth);
        safe_square = std::min(1e300, std::pow(std::numeric_limits<Scalar>::max() / growth, 2));
    }

    std::vector<BlockFactors::Fold> folds;
    std::vector<BlockFactors::Block> blocks;
    std::vector<Index> plane_of_row;
    std::vector<Scalar> forward;
    std::vector<Scalar> inverse;
    Index depth;
    Index strip_rows;
    Index planes_per_tile;
    double safe_square; ///< tubes with a smaller sum of squares cannot overflow
};

} // namespace tubal::inline TUBAL_BUILD::detail

#define TUBAL_SIMD_FILE "tubal/transform/detail/staged_matrix.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

/// `out` may be `in`. Returns whether the result is finite.
template <Real Scalar>
bool run_stages(const StagedMatrix<Scalar>& plan, Direction direction, Input<Scalar> in,
                const MatrixView<Scalar>& out) {
    Scalar* const room = per_thread<Buffer<Scalar>, StagedMatrix<Scalar>>().at_least(
        2 * plan.strip_rows * plan.depth);
    return TUBAL_AT_LEVEL(StageRunner<Scalar>(plan).run(direction, in, out, room));
}

} // namespace tubal::inline TUBAL_BUILD::detail
