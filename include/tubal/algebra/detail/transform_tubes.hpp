#pragma once

// From a tensor to its slices and back, one cache-sized tile of tubes at a time.

#include <tubal/algebra/detail/slices.hpp>
#include <tubal/algebra/tensor.hpp>
#include <tubal/kernel/vectors/elements.hpp>

#include <algorithm>
#include <atomic>
#include <utility>

namespace tubal::inline TUBAL_BUILD::detail {

template <Real Scalar>
Index tubes_per_tile(Index depth) {
    constexpr Index tile_bytes = 128 << 10;
    constexpr Index grain = 256 / bytes_of<Scalar>;
    return std::max(grain, tile_bytes / (depth * bytes_of<Scalar>) / (4 * grain) * (4 * grain));
}

/// Room for tubes, whose planes lie an odd number of cache lines apart and so spread over the
/// cache.
template <Real Scalar>
MatrixView<Scalar> padded_tile(Dense<Scalar>& scratch, Index count, Index depth) {
    return scratch.reshape(round_up(count, 2 * most_lanes<Scalar>) + most_lanes<Scalar>, depth)
        .row_range(0, count);
}

/// Writes the spectrum of a tensor's `values` to `slices`. Returns whether it is finite.
template <Real Scalar>
bool transform_forward(const Scalar* values, TileTransform<Scalar> transform,
                       Slices<Scalar>& slices);

/// The spectrum of `a`. Refuses NaN and infinity in the name of `caller`.
template <class Scalar, class Transform>
Slices<Scalar> to_slices(const Tensor<Scalar, Transform>& a, std::string_view caller,
                         std::string_view name = "the tensor") {
    Slices<Scalar> slices(Layout(a.transform(), a.depth()), a.rows(), a.cols());
    if (!transform_forward<Scalar>(a.data(), a.transform(), slices)) {
        require_finite(caller, name, a.view());
        overflow<Scalar>(caller);
    }
    return slices;
}

/// Writes the tensor of `slices` to `out`, which may be their own memory if they are not ragged.
template <Real Scalar>
void transform_back(const Slices<Scalar>& slices, TileTransform<Scalar> transform, Scalar* out,
                    std::string_view caller);

template <class Scalar, class Transform>
Tensor<Scalar, Transform> to_tensor(const Slices<Scalar>& slices, const Transform& transform,
                                    std::string_view caller) {
    Buffer<Scalar> values(checked_size(caller, slices.shape()));
    values.share_out_pages(slices.layout().depth());
    transform_back<Scalar>(slices, transform, values.data(), caller);
    return Access::make<Tensor<Scalar, Transform>>(slices.shape(), std::move(values), transform);
}

/// The same in the slices' own memory.
template <class Scalar, class Transform>
Tensor<Scalar, Transform> to_tensor(Slices<Scalar>&& slices, const Transform& transform,
                                    std::string_view caller) {
    if (slices.is_ragged()) {
        return to_tensor(slices, transform, caller);
    }
    transform_back<Scalar>(slices, transform, slices.values().data(), caller);
    const Shape shape = slices.shape();
    return Access::make<Tensor<Scalar, Transform>>(shape, std::move(std::move(slices).values()),
                                                   transform);
}

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

namespace tubal::inline TUBAL_BUILD::detail {

/// Calls body(first, count) for tiles of tubes; body returns whether what it wrote is finite, and
/// this returns whether all was. A transform that streams needs no tile to fit the cache.
template <Real Scalar, class Body>
bool for_each_tile_of_tubes(Index tubes, Index depth, bool streams, Body body) {
    const Index tile = tubes_per_tile<Scalar>(depth);
    const Index tiles =
        streams ? std::clamp<Index>(tubes / (4 * available_threads() * tile), 1, 16) : 1;
    std::atomic<bool> is_finite = true;
    parallel_ranges(tubes, tiles * tile, Work::pass(2 * depth),
                    [&, body](Index first, Index count) mutable {
                        if (!body(first, count)) {
                            is_finite = false;
                        }
                    });
    return is_finite;
}

template <Real Scalar>
bool transform_forward(const Scalar* values, TileTransform<Scalar> transform,
                       Slices<Scalar>& slices) {
    const MatrixView<Scalar> out = slices.tubes();
    const MatrixView<const Scalar> in{values, out.rows, out.cols};
    slices.values().share_out_pages(out.cols);
    const auto forward = [&](Index first, Index count) {
        return transform(Direction::forward, in.row_range(first, count),
                         out.row_range(first, count));
    };
    return for_each_tile_of_tubes<Scalar>(in.rows, in.cols, transform.works_in_place(), forward);
}
TUBAL_INSTANTIATE(transform_forward);

template <Real Scalar>
void transform_back(const Slices<Scalar>& slices, TileTransform<Scalar> transform, Scalar* out,
                    std::string_view caller) {
    const MatrixView<Scalar> tubes{out, slices.rows() * slices.cols(), slices.layout().depth()};
    const bool streams = transform.works_in_place() && !slices.is_ragged();
    const auto inverse = [&, scratch = Dense<Scalar>()](Index first, Index count) mutable {
        if (streams) {
            const MatrixView<const Scalar> planes{slices.values().data() + first, count, tubes.cols,
                                                  1, tubes.rows};
            return transform(Direction::inverse, planes, tubes.row_range(first, count));
        }
        const MatrixView<Scalar> tile = padded_tile(scratch, count, tubes.cols);
        for (Index plane = 0; plane < tubes.cols; ++plane) {
            const Index stored =
                std::clamp<Index>((slices.rows() * slices.width(plane)) - first, 0, count);
            const Scalar* const start =
                slices.values().data() + (slices.rows() * slices.first_col(plane));
            if (stored > 0) {
                copy_parts<Scalar, Scalar>({start + first, stored, 1},
                                           {tile.column(plane), stored, 1}, 1);
            }
            std::fill(tile.column(plane) + stored, tile.column(plane) + count, Scalar{0});
        }
        return transform(Direction::inverse, tile, tubes.row_range(first, count));
    };
    if (!for_each_tile_of_tubes<Scalar>(tubes.rows, tubes.cols, streams, inverse)) {
        overflow<Scalar>(caller);
    }
}
TUBAL_INSTANTIATE(transform_back);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
