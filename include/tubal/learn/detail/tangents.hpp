#pragma once

#include <tubal/learn/detail/embedding.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

/// Images smaller than this have no shape to speak of.
inline Index tangent_count(Index height, Index width) {
    return std::min(height, width) >= 8 ? 6 : 0;
}

/// The gradient of an image, (g_x, g_y), times 1, x and y: how it changes under a small affine
/// motion. Writes each, added to `base`, to a column of `out`. `width` counts every channel.
inline void write_tangents(const double* image, Index width, Index channels, const double* base,
                           const MatrixView<double>& out) {
    const Index height = out.rows / width;
    const auto centred = [](Index i, Index size) {
        return static_cast<double>((2 * i) + 1 - size) / static_cast<double>(size);
    };
    for (Index i = 0; i < height; ++i) {
        const double* const row = image + (i * width);
        const double* const above = i > 0 ? row - width : row;
        const double* const below = i + 1 < height ? row + width : row;
        const double y = centred(i, height);
        for (Index k = 0; k < width; ++k) {
            const Index pixel = (i * width) + k;
            const double x = centred(k / channels, width / channels);
            const double across = row[k + channels < width ? k + channels : k] -
                                  row[k >= channels ? k - channels : k];
            const double down = below[k] - above[k];
            Index column = 0;
            for (const double change : {across, down, across * x, across * y, down * x, down * y}) {
                out(pixel, column++) = base[pixel] + change;
            }
        }
    }
}

/// The directions, of length 1, in which small motions move the images' points: tangent_count()
/// columns for each image in turn.
inline Dense<double> tangents_of(const Embedding& embedding, const Samples& samples,
                                 std::string_view caller) {
    const Index channels = embedding.subspace().transform().channels();
    const Index each = tangent_count(samples.height(), samples.width() / channels);
    Dense<double> result(embedding.dimension(), each * samples.count());
    const Samples toned = with_curve(samples, embedding.tone());
    const Pixels mean = embedding.subspace().centre().mean(); // the embedding takes it off again
    const auto write = [&, scratch = Dense<double>()](Index first, Index count) mutable {
        const MatrixView<double> moved = scratch.reshape(toned.pixels(), (each * count) + 1);
        double* const image = moved.column(each * count);
        for (Index j = 0; j < count; ++j) {
            toned.read(first + j, image);
            write_tangents(image, toned.width(), channels, mean.data(),
                           moved.columns(each * j, each));
        }
        const MatrixView<double> out = result.view().columns(each * first, each * count);
        copy(embedding
                 .points_of_toned(images(moved.data, out.cols, toned.height(), toned.width()),
                                  nullptr, caller)
                 .view(),
             out);
        normalise_columns(out, 1e-6); // shorter ones are rounding
    };
    parallel_ranges(each > 0 ? samples.count() : 0, 4, Work::pass(32 * toned.pixels()), write);
    return result;
}

} // namespace tubal::inline TUBAL_BUILD::detail
