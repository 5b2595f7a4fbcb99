#pragma once

// From a tensor to its slices and back, one cache-sized tile of tubes at a time.

#include <tubal/algebra/detail/slices.hpp>
#include <tubal/algebra/tensor_like.hpp>
#include <tubal/transform/detail/complex_tubes.hpp>

#include <algorithm>
#include <atomic>
#include <utility>

namespace tubal::inline TUBAL_BUILD::detail {

/// Writes the spectrum of the tubes to `slices`. Returns whether it is finite.
template <Real Scalar>
bool transform_forward(const TubeReader<Scalar>& tubes, TileTransform<Scalar> transform,
                       Slices<Scalar>& slices);

/// The spectrum of `a`. Refuses NaN and infinity in the name of `caller`.
template <TensorLike A>
Slices<PartOf<A>> to_slices(const A& a, std::string_view caller,
                            std::string_view name = "the tensor") {
    Slices<PartOf<A>> slices(layout_for<ScalarOf<A>>(policy_of(a), a.depth()), a.rows(), a.cols());
    if (!transform_forward<PartOf<A>>(tubes_of(a), policy_for<ScalarOf<A>>(policy_of(a), a.depth()),
                                      slices)) {
        require_finite(caller, name, window_of(a));
        overflow<PartOf<A>>(caller);
    }
    return slices;
}

/// Writes the tensor of `slices` to `out`, which may be their own memory if they are not ragged and
/// the tensor is real.
template <Real Scalar>
void transform_back(const Slices<Scalar>& slices, TileTransform<Scalar> transform, Scalar* out,
                    std::string_view caller);

template <RealOrComplex Scalar, class Transform>
Tensor<Scalar, Transform> to_tensor(const Slices<RealOf<Scalar>>& slices,
                                    const Transform& transform, std::string_view caller) {
    const Shape shape = slices.shape();
    Buffer<RealOf<Scalar>> values(parts_of<Scalar> * checked_size(caller, shape));
    values.share_out_pages(shape.depth);
    transform_back<RealOf<Scalar>>(slices, policy_for<Scalar>(transform, shape.depth),
                                   values.data(), caller);
    return Access::make<Tensor<Scalar, Transform>>(shape, std::move(values), transform);
}

/// The same in the slices' own memory.
template <Real Scalar, class Transform>
Tensor<Scalar, Transform> to_tensor(Slices<RealOf<Scalar>>&& slices, const Transform& transform,
                                    std::string_view caller) {
    if (slices.is_ragged()) {
        return to_tensor<Scalar>(slices, transform, caller);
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
bool transform_forward(const TubeReader<Scalar>& tubes, TileTransform<Scalar> transform,
                       Slices<Scalar>& slices) {
    const MatrixView<Scalar> out = slices.tubes();
    const Index parts = slices.layout().parts();
    slices.values().share_out_pages(out.cols);
    const auto forward = [&, room = Dense<Scalar>()](Index first, Index count) mutable {
        return transform(Direction::forward, tubes.read(parts * first, parts * count, room),
                         out.row_range(first, count));
    };
    const bool streams = transform.works_in_place() && tubes.is_in_place() && parts == 1;
    return for_each_tile_of_tubes<Scalar>(out.rows, out.cols, streams, forward);
}
TUBAL_INSTANTIATE(transform_forward);

template <Real Scalar>
void transform_back(const Slices<Scalar>& slices, TileTransform<Scalar> transform, Scalar* out,
                    std::string_view caller) {
    const Index face = slices.rows() * slices.cols();
    const Index planes = slices.layout().planes();
    const Index parts = slices.layout().parts();
    const MatrixView<Scalar> tubes{out, parts * face, slices.layout().depth()};
    const bool is_direct = transform.works_in_place() && !slices.is_ragged();
    const auto inverse = [&, scratch = Dense<Scalar>()](Index first, Index count) mutable {
        const MatrixView<Scalar> result = tubes.row_range(parts * first, parts * count);
        if (is_direct) {
            return transform(Direction::inverse,
                             {slices.values().data() + first, count, planes, 1, face}, result);
        }
        const MatrixView<Scalar> tile = padded_tile(scratch, count, planes);
        for (Index plane = 0; plane < planes; ++plane) {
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
        return transform(Direction::inverse, tile, result);
    };
    if (!for_each_tile_of_tubes<Scalar>(face, planes, is_direct && parts == 1, inverse)) {
        overflow<Scalar>(caller);
    }
}
TUBAL_INSTANTIATE(transform_back);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
