#pragma once

// Inpainting by sparsity: shrink the cosine coefficients of blocks, under a transform of the tubes
// that is learned from the picture, put the known entries back, and repeat at a falling threshold.

#include <tubal/core/progress.hpp>
#include <tubal/core/random.hpp>
#include <tubal/kernel/vectors/simd.hpp>
#include <tubal/restore/detail/interpolation.hpp>
#include <tubal/restore/detail/planes.hpp>

#include <array>
#include <numbers>

#define TUBAL_SIMD_FILE "tubal/restore/detail/block_shrinking.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

/// Blocks of one side. A square of 32 x 32 holds a whole number of them, so one matrix transforms
/// all.
class BlockShrinker {
public:
    static constexpr Index square = 32;

    explicit BlockShrinker(Index side)
        : cosines_(square, square, false, Fill::zeros), weights_(square, square) {
        const auto n = static_cast<double>(side);
        for (Index u = 0; u < square; ++u) {
            const auto frequency = static_cast<double>(u % side);
            for (Index i = 0; i < side; ++i) {
                cosines_(u, (u / side * side) + i) = static_cast<float>(
                    std::sqrt((frequency > 0 ? 2 : 1) / n) *
                    std::cos(std::numbers::pi * frequency * (static_cast<double>(i) + 0.5) / n));
            }
            for (Index v = 0; v < square; ++v) {
                weights_(u, v) = u % side == 0 && v % side == 0 ? 0 : 1; // a block's mean stays
            }
        }
    }

    /// Adds the shrunk plane to `sum`, on a grid that starts at (top, left) and wraps around. The
    /// plane's sides are whole squares.
    void add_shrunk(Input<float> plane, Index top, Index left, float threshold,
                    const MatrixView<float>& sum, Dense<float>& room) const {
        const Index height = plane.rows;
        const MatrixView<float> x = room.reshape(height, 2 * square).columns(0, square);
        const MatrixView<float> y = room.view().columns(square, square);
        const auto in_squares = [&](const MatrixView<float>& strip) {
            return MatrixView<float>{strip.data, square, height};
        };
        for (Index start = left; start < left + plane.cols; start += square) {
            for (Index j = 0; j < square; ++j) {
                const float* const column = plane.column((start + j) % plane.cols);
                std::rotate_copy(column, column + top, column + height, x.column(j));
            }
            multiply(x, cosines_.view().transposed(), y);
            multiply(cosines_.view(), in_squares(y), in_squares(x));
            for (Index j = 0; j < square; ++j) {
                TUBAL_AT_LEVEL(shrink_coefficients(x.column(j), height, weights_.view().column(j),
                                                   square, threshold * threshold));
            }
            multiply(cosines_.view().transposed(), in_squares(x), in_squares(y));
            multiply(y, cosines_.view(), x);
            for (Index j = 0; j < square; ++j) {
                float* const column = sum.column((start + j) % plane.cols);
                add_multiple(column + top, x.column(j), height - top);
                add_multiple(column, x.column(j) + height - top, top);
            }
        }
    }

private:
    Dense<float> cosines_;
    Dense<float> weights_;
};

/// The basis of the differences between neighbours. It is the detail that has to be found, and the
/// colours of that are not those of the picture's broad areas.
inline TubeBasis basis_of_detail(const Planes& x) {
    const Index pairs = x.pixels() - x.height;
    const Index step = divide_up(pairs, 2048 + (8 * x.depth())) | 1;
    Dense<float> differences(2 * (pairs / step), x.depth());
    for (Index k = 0; k < x.depth(); ++k) {
        for (Index n = 0; n < differences.rows(); ++n) {
            const Index pixel = n / 2 * step;
            const Index down = (pixel + 1) % x.height > 0 ? 1 : 0;
            differences(n, k) =
                x.values(pixel + (n % 2 == 0 ? down : x.height), k) - x.values(pixel, k);
        }
    }
    return TubeBasis(differences.view());
}

inline constexpr Index inpainting_steps = 80;

/// Improves `x`, which is `given` with its gaps filled.
inline void inpaint_tile(const Planes& given, Planes& x, Stage& stage) {
    const std::array shrinkers{BlockShrinker(32), BlockShrinker(8), BlockShrinker(16),
                               BlockShrinker(4)};
    constexpr Index grids = 2; // in each step
    Planes ahead = x;
    Planes spectrum(x.height, x.width, x.depth());
    Planes shrunk(x.height, x.width, x.depth());
    Dense<float> basis;
    Random random(0);

    for (Index step = 0; step < inpainting_steps; ++step) {
        if (step % 4 == 0) {
            basis = basis_of_detail(x).vectors;
        }
        const auto threshold = static_cast<float>(
            0.15 * std::pow(0.02, static_cast<double>(step) / (inpainting_steps - 1)));
        std::array<Index, 2 * grids> corners{};
        for (Index& corner : corners) {
            corner = random.below(BlockShrinker::square);
        }
        multiply(ahead.values.view(), basis.view(), spectrum.values.view());
        parallel_for(
            x.depth(), Work::pass(16 * x.pixels()), [&, room = Dense<float>()](Index k) mutable {
                set_zero(shrunk[k]);
                for (Index grid = 0; grid < grids; ++grid) {
                    shrinkers.at(((grids * step) + grid) % shrinkers.size())
                        .add_shrunk(spectrum[k], corners.at(2 * grid), corners.at((2 * grid) + 1),
                                    threshold, shrunk[k], room);
                }
            });
        Dense<float> back(x.depth(), x.depth());
        copy(basis.view().transposed(), back.view(), 1.0 / grids);
        multiply(shrunk.values.view(), back.view(), ahead.values.view());
        TUBAL_AT_LEVEL(put_back_and_lead(given[0].data, x[0].data, ahead[0].data, 0.75F,
                                         x.pixels() * x.depth()));
        stage.advance();
    }
}

inline Planes inpainted(const Planes& given, const ProgressCallback& progress) {
    const std::vector<Tile> tiles =
        tiles_covering(given, given.depth() <= 32 ? 256 : 104,
                       [](Index core) { return round_up(core + 24, BlockShrinker::square); });
    Stage stage(progress, "inpainting", std::ssize(tiles) * inpainting_steps);
    Planes start = given;
    parallel_for(start.depth(), Work::pass(8 * start.pixels()),
                 [&](Index k) { fill_from_pyramid(start[k]); });
    Planes result = assembled(given, tiles, [&](const Tile& tile) {
        const Planes known = tile.cut_from(given);
        Planes x = tile.cut_from(start);
        if (all_finite(known.values.view())) {
            stage.advance(inpainting_steps);
        } else {
            inpaint_tile(known, x, stage);
        }
        return x;
    });
    stage.finish();
    return result;
}

} // namespace tubal::inline TUBAL_BUILD::detail
