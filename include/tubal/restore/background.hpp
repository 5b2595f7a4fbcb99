#pragma once

#include <tubal/core/progress.hpp>
#include <tubal/learn/detail/image_transform.hpp>
#include <tubal/restore/detail/picture.hpp>

namespace tubal::inline TUBAL_BUILD {

/// The options of background().
struct BackgroundOptions {
    ProgressCallback progress = nullptr; ///< reports progress, and can cancel
};

namespace detail {

/// Of a view in the order of a Tensor.
void background_values(const View<double>& video, Index channels, double* out,
                       const ProgressCallback& progress);

} // namespace detail

/// The background of each frame of a height x width x frames video, in the same shape: the median
/// over time, adjusted to that frame's lighting. A tensor under `MultiAxis({3, frames})` is a video
/// in colour. NaN entries are ignored. Throws std::invalid_argument as inpaint() does, and for a
/// single frame.
template <RealTensorLike A>
TensorOf<A> background(const A& video, const BackgroundOptions& options = {}) {
    return detail::picture_from(video, "background", [&](const View<double>& a, double* out) {
        detail::background_values(a, detail::channels_of(detail::policy_of(video), a.depth()), out,
                                  options.progress);
    });
}

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

#include <tubal/restore/detail/lighting.hpp>
#include <tubal/restore/inpaint.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE void background_values(const View<double>& video, Index channels, double* out,
                                    const ProgressCallback& progress) {
    constexpr std::string_view caller = "background";
    const Index frames = video.depth() / channels;
    const Index pixels = video.rows() * video.cols();
    if (frames < 2) {
        refuse(caller, "there is one frame, but a background needs several");
    }
    check_picture(video, caller);
    const double unit = unit_scale(
        largest_magnitude(MatrixView<const double>{video.data(), pixels, video.depth()}));
    constexpr Index rounds = 3;
    Stage stage(progress, "fitting the light", rounds * video.depth());
    const Lighting model(video.rows(), video.cols());
    for (Index c = 0; c < channels; ++c) {
        const MatrixView<const double> given =
            MatrixView<const double>{video.data(), pixels, video.depth()}.columns(c, frames,
                                                                                  channels);
        double* const first = out + (c * pixels);
        const MatrixView<double> result{first, pixels, frames, 1, pixels * channels};
        std::vector<Lighting::Light> lights(frames);
        std::vector<double> still;
        for (Index round = 0; round <= rounds; ++round) {
            copy(given, result, unit);
            parallel_for(frames, Work::pass(8 * pixels), [&](Index t) {
                lights[t] = round > 0 ? model.fit(still, result.column(t)) : lights[t];
                model.undo(lights[t], result.column(t));
                stage.advance(round > 0 ? 1 : 0);
            });
            still = row_medians(result);
        }
        std::vector<double> whole = still; // a pixel may be missing in every frame
        if (!all_finite(view_of(still))) {
            check_picture(tensor_view(still.data(), {video.rows(), video.cols(), 1}), caller);
            inpaint_values(tensor_view(still.data(), {video.rows(), video.cols(), 1}), 1,
                           whole.data(), nullptr);
        }
        parallel_for(frames, Work::pass(8 * pixels), [&](Index t) {
            std::copy_n(whole.data(), pixels, result.column(t));
            model.apply(lights[t], result.column(t));
            copy(result.columns(t, 1), result.columns(t, 1), 1 / unit);
        });
    }
    stage.finish();
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
