#pragma once

#include <tubal/core/progress.hpp>
#include <tubal/learn/detail/image_transform.hpp>
#include <tubal/restore/detail/picture.hpp>

namespace tubal::inline TUBAL_BUILD {

/// The options of inpaint().
struct InpaintOptions {
    ProgressCallback progress = nullptr; ///< reports progress, and can cancel
};

namespace detail {

/// Of a view in the order of a Tensor, whose values have been checked.
void inpaint_values(const View<double>& a, Index channels, double* out,
                    const ProgressCallback& progress);

/// Refuses infinity, a wild value, and a tensor with no known entry. Returns whether any is
/// missing.
bool check_picture(const View<double>& a, std::string_view caller);

} // namespace detail

/// Fills the gaps, which are NaN, in a picture of height x width x channels, bands or frames. Known
/// entries are returned unchanged, and a frame or band with none is interpolated. The transform is
/// learned from the picture; the tensor's own matters only if it is a MultiAxis, which gives the
/// channels of a frame. Throws std::invalid_argument for infinity, for an extreme outlier, and if
/// no entry is known.
template <RealTensorLike A>
TensorOf<A> inpaint(const A& picture, const InpaintOptions& options = {}) {
    return detail::picture_from(picture, "inpaint", [&](const View<double>& a, double* out) {
        detail::check_picture(a, "inpaint");
        detail::inpaint_values(a, detail::channels_of(detail::policy_of(picture), a.depth()), out,
                               options.progress);
    });
}

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

#include <tubal/learn/screening.hpp>
#include <tubal/restore/detail/block_shrinking.hpp>
#include <tubal/restore/detail/gaps.hpp>

#include <algorithm>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE bool check_picture(const View<double>& a, std::string_view caller) {
    const KnownCounts counts = count_known(a, caller);
    refuse_wild_values(a, caller);
    return counts.total < a.rows() * a.cols() * a.depth();
}

TUBAL_INLINE void inpaint_values(const View<double>& a, Index channels, double* out,
                                 const ProgressCallback& progress) {
    const Index pixels = a.rows() * a.cols();
    std::copy_n(a.data(), pixels * a.depth(), out);
    const PlaneScale scale(a);
    Planes given = scale.planes_of(a);
    std::vector<Index> kept;
    for (Index k = 0; k < a.depth(); ++k) {
        if (std::any_of(given[k].data, given[k].data + pixels,
                        [](float x) { return !std::isnan(x); })) {
            copy(given[k], given[std::ssize(kept)]);
            kept.push_back(k);
        }
    }
    given.values.reshape(pixels, std::ssize(kept));
    const Planes filled = inpainted(given, progress);
    parallel_for(filled.depth(), Work::pass(pixels), [&](Index n) {
        double* const plane = out + (kept[n] * pixels);
        for (Index i = 0; i < pixels; ++i) {
            plane[i] =
                std::isnan(plane[i]) ? scale.value_of(filled.values(i, n), kept[n]) : plane[i];
        }
    });
    if (filled.depth() < a.depth()) {
        for (const Index stride : {channels, Index{1}}) { // a colour may be lost in every frame
            parallel_for(pixels * stride, Work::pass(a.depth()), [&](Index i) {
                interpolate_line(out + i, a.depth() / stride, pixels * stride);
            });
        }
    }
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
