#pragma once

// Images at the size at which their representations are made.

#include <tubal/learn/batches.hpp>

#include <functional>

namespace tubal::inline TUBAL_BUILD::detail {

/// Larger images are shrunk by averaging square blocks of pixels, to at most 16,384 values.
struct ThumbnailSize {
    /// `values` counts every channel of a row.
    ThumbnailSize(Index rows, Index values, Index bands)
        : height(rows), width(values / bands), channels(bands) {
        while (this->values() > 16384 && height * width > 1) {
            block += 1 + (block / 64);
            height = divide_up(rows, block);
            width = divide_up(values / channels, block);
        }
    }

    Index values() const { return height * width * channels; }

    /// The columns of a matrix as such images.
    Samples samples(Input<double> columns) const {
        return images(columns.data, columns.cols, height, width * channels);
    }

    Index height;
    Index width;
    Index channels;
    Index block = 1;
};

/// Calls take(first, thumbnails) for tiles of the images, a column for each, on all threads. Each
/// thread has its own copy of `take`. Refuses NaN and infinity.
void for_each_thumbnail(const Batches& samples, Index channels, std::string_view caller,
                        const std::function<void(Index, const MatrixView<const double>&)>& take);

/// A column for each image.
Dense<double> thumbnails_of(const Batches& samples, Index channels, std::string_view caller);

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/vectors/arithmetic.hpp>
#include <tubal/kernel/vectors/magnitude.hpp>

#include <algorithm>

namespace tubal::inline TUBAL_BUILD::detail {

inline void average_blocks(const double* image, Index height, Index width,
                           const ThumbnailSize& size, double* out) {
    const Index channels = size.channels;
    const Index block = size.block;
    std::vector<double> row(width * channels);
    std::fill_n(out, size.values(), 0.0);
    for (Index top = 0; top < height; top += block, out += size.width * channels) {
        const Index rows = std::min(block, height - top);
        std::fill_n(row.data(), row.size(), 0.0);
        for (Index i = top; i < top + rows; ++i) {
            add_multiple(row.data(), image + (i * width * channels), width * channels,
                         1 / static_cast<double>(rows));
        }
        for (Index k = 0; k < size.width; ++k) {
            const Index cols = std::min(block, width - (k * block));
            const double share = 1 / static_cast<double>(cols);
            for (Index c = 0; c < channels; ++c) {
                double sum = 0;
                for (Index n = 0; n < cols; ++n) {
                    sum += share * row[(((k * block) + n) * channels) + c];
                }
                out[(k * channels) + c] = sum;
            }
        }
    }
}

TUBAL_INLINE void
for_each_thumbnail(const Batches& samples, Index channels, std::string_view caller,
                   const std::function<void(Index, const MatrixView<const double>&)>& take) {
    const ThumbnailSize size(samples.height(), samples.width(), channels);
    samples.for_each([&](Index before, const Samples& batch) {
        const auto read = [&, own = take, tile = Dense<double>(),
                           whole = Buffer<double>()](Index first, Index count) mutable {
            const MatrixView<double> out = tile.reshape(size.values(), count);
            for (Index j = 0; j < count; ++j) {
                double* const image =
                    size.block > 1 ? whole.at_least(batch.pixels()) : out.column(j);
                batch.read(first + j, image);
                if (size.block > 1) {
                    average_blocks(image, batch.height(), batch.width() / channels, size,
                                   out.column(j));
                }
            }
            if (!all_finite(out)) {
                refuse_not_finite(caller, batch.range(first, count));
            }
            own(before + first, out);
        };
        parallel_ranges(batch.count(), 32, Work::pass(16 * batch.pixels()), read);
    });
}

TUBAL_INLINE Dense<double> thumbnails_of(const Batches& samples, Index channels,
                                         std::string_view caller) {
    Dense<double> all(ThumbnailSize(samples.height(), samples.width(), channels).values(),
                      samples.count());
    for_each_thumbnail(samples, channels, caller, [&](Index first, Input<double> tile) {
        copy(tile, all.view().columns(first, tile.cols));
    });
    return all;
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
