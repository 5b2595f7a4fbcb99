#pragma once

#include <tubal/algebra/detail/slices.hpp>
#include <tubal/learn/detail/centre.hpp>
#include <tubal/learn/detail/image_transform.hpp>

#include <algorithm>
#include <optional>

namespace tubal::inline TUBAL_BUILD::detail {

/// Converts, centres and transforms a few images at a time, so that a pass over the samples stays
/// in the cache and needs no copy of them. It holds scratch space: give each thread its own.
class TileReader {
public:
    TileReader(Samples samples, const Centre& centre, const ImageTransform& transform)
        : samples_(std::move(samples)), centre_(&centre), transform_(&transform) {}

    /// The images that fit the level 2 cache, but at least `least`.
    Index tile_size(Index least) const {
        return std::max<Index>(least, 49152 / samples_.pixels() / 8 * 8);
    }

    /// The spectrum of the scaled and centred images: slice f is height x count.
    const Slices<double>& read(Index first, Index count) {
        const Index height = samples_.height();
        if (!tile_ || tile_->cols() != count) {
            tile_.emplace(transform_->layout(), height, count);
        }
        const MatrixView<double> planes = tile_->tubes();
        const Index step = std::max<Index>(1, 2048 / samples_.pixels());
        const auto fill = [&, scratch = Dense<double>()](Index start, Index size) mutable {
            const Index rows = size * height;
            const MatrixView<double> room = scratch.reshape(rows, 2 * planes.cols);
            const MatrixView<double> tubes = room.columns(0, planes.cols);
            double* const pixels = room.column(planes.cols);
            for (Index j = 0; j < size; ++j) {
                samples_.read(first + start + j, pixels + (j * samples_.pixels()));
                centre_->apply(pixels + (j * samples_.pixels()));
            }
            copy(MatrixView<double>{pixels, rows, planes.cols, planes.cols, 1}, tubes);
            transform_->tiles()(Direction::forward, tubes, planes.row_range(start * height, rows));
        };
        parallel_ranges(count, step, Work::pass(3 * samples_.pixels()), fill);
        return *tile_;
    }

private:
    Samples samples_;
    const Centre* centre_;
    const ImageTransform* transform_;
    std::optional<Slices<double>> tile_;
};

/// The spectrum of one image, at the scale that goes with `spread`.
inline Slices<double> spectrum_of_image(const Pixels& pixels, Index height, double spread,
                                        const ImageTransform& transform) {
    const Centre zero{Pixels(pixels.size()), Pixels(pixels.size()), spread};
    return TileReader(images(pixels.data(), 1, height, zero.pixels() / height), zero, transform)
        .read(0, 1);
}

} // namespace tubal::inline TUBAL_BUILD::detail
