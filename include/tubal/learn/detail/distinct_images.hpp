#pragma once

#include <tubal/kernel/products/multiply.hpp>
#include <tubal/kernel/search/copies.hpp>
#include <tubal/kernel/vectors/arithmetic.hpp>
#include <tubal/kernel/vectors/columns.hpp>
#include <tubal/learn/detail/targets.hpp>
#include <tubal/learn/detail/thumbnails.hpp>
#include <tubal/learn/screening.hpp>

#include <span>

namespace tubal::inline TUBAL_BUILD::detail {

/// The most copies that an image may have. More would be its whole class, which may just be tight.
inline Index most_copies(std::span<const int> labels) {
    std::vector<Index> sizes = targets_of(labels).sizes;
    sort_places(sizes, std::less());
    return sizes[sizes.size() / 2] - 2;
}

/// Finds copies and near-copies, in groups of at most `most`, from random projections of the
/// images. With labels, only images of one class are copies. Refuses images that are all equal.
inline Originals distinct_images(const Batches& samples, std::span<const int> labels, Index most,
                                 Index channels, const ValueRange& range, std::string_view caller) {
    Dense<double> directions(48,
                             ThumbnailSize(samples.height(), samples.width(), channels).values());
    set_random(directions.view(), 1);
    copy(directions.view(), directions.view(), unit_scale(std::max(-range.lowest, range.highest)));
    Dense<double> sketches(directions.rows(), samples.count());
    for_each_thumbnail(samples, channels, caller, [&](Index first, Input<double> tile) {
        multiply(directions.view(), tile, sketches.view().columns(first, tile.cols));
    });
    const Dense<double> origin = copy_of(sketches.view().columns(0, 1));
    add_to(sketches.view(), repeated_column(origin.view(), 0, sketches.cols()), -1);
    require_distinct_images(caller, samples.count(), largest_magnitude(sketches.view()) == 0);
    CopyFinder finder(sketches.view(), labels);
    finder.merge_near_copies(most);
    return finder.originals();
}

} // namespace tubal::inline TUBAL_BUILD::detail
