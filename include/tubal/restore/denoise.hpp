#pragma once

#include <tubal/core/progress.hpp>
#include <tubal/restore/inpaint.hpp>

#include <optional>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

/// The options of denoise() and separate_noise().
struct DenoiseOptions {
    /// The standard deviation of the noise, on the scale of the values. By default it is estimated
    /// for each channel, band or frame. At 0, only gaps and salt-and-pepper noise are filled in.
    std::optional<double> sigma = std::nullopt;
    ProgressCallback progress = nullptr; ///< reports progress, and can cancel
};

/// The noise that separate_noise() removed.
struct Noise {
    std::vector<double> sigma; ///< the standard deviation in each channel, band or frame
    Index impulses = 0;        ///< the number of entries that were salt-and-pepper noise
};

/// The result of separate_noise().
template <Real Scalar = double, TransformPolicy Transform = Dct>
struct Denoised {
    Tensor<Scalar, Transform> picture; ///< without the noise, in the shape of the input
    Noise noise;                       ///< what was removed
};

namespace detail {

/// Of a view in the order of a Tensor.
Noise denoise_values(const View<double>& a, Index channels, double* out,
                     const DenoiseOptions& options);

} // namespace detail

/// Removes Gaussian and salt-and-pepper noise from a picture of height x width x channels, bands or
/// frames, by the tubal SVD of groups of similar patches. NaN is filled in as by inpaint(). Throws
/// std::invalid_argument as that does, and for a sigma that is negative or not finite.
template <RealTensorLike A>
Denoised<ScalarOf<A>, TransformOf<A>> separate_noise(const A& picture,
                                                     const DenoiseOptions& options = {}) {
    Noise noise;
    auto clean = detail::picture_from(picture, "denoise", [&](const View<double>& a, double* out) {
        noise = detail::denoise_values(
            a, detail::channels_of(detail::policy_of(picture), a.depth()), out, options);
    });
    return {std::move(clean), std::move(noise)};
}

/// The denoised picture: separate_noise() without the report on the noise.
template <RealTensorLike A>
TensorOf<A> denoise(const A& picture, const DenoiseOptions& options = {}) {
    return separate_noise(picture, options).picture;
}

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

#include <tubal/restore/detail/gaps.hpp>
#include <tubal/restore/detail/impulses.hpp>
#include <tubal/restore/detail/noise_level.hpp>
#include <tubal/restore/detail/patch_groups.hpp>

#include <algorithm>
#include <cmath>

namespace tubal::inline TUBAL_BUILD::detail {

inline constexpr Index denoising_steps = 3;

/// Of planes in the spectrum, with noise of deviation 1. Each step groups patches by the last's
/// result.
inline Planes denoise_spectrum(const Planes& noisy, Stage& stage) {
    const Planes rough = shrink_groups(noisy, PatchGroups(noisy, 1, 7, 32, 5), 0.95);
    stage.advance();
    const Planes pilot = filter_groups(noisy, rough, PatchGroups(rough, 3, 7, 56, 5), 1, 0.5);
    stage.advance();
    // The last step starts from the pilot, with a share of the noise put back.
    constexpr float share = 0.4F;
    Planes blend = noisy;
    combine(noisy[0].data, share, pilot[0].data, 1 - share, blend[0].data,
            noisy.pixels() * noisy.depth());
    Planes result =
        filter_groups(blend, pilot, PatchGroups(pilot, 3, noisy.depth() > 1 ? 4 : 7, 96, 4), 3,
                      1.3 * share * share);
    stage.advance();
    return result;
}

/// Of planes whose noise has these levels. If those are estimates for a few colours, each slice's
/// is estimated again: the colours may share their noise, as in a grey picture or a JPEG file.
inline Planes denoise_tile(Planes x, std::span<const double> levels, bool estimates_slices,
                           Stage& stage) {
    std::vector<float> means;
    for (Index k = 0; k < x.depth(); ++k) {
        means.push_back(static_cast<float>(std::reduce(x[k].data, x[k].data + x.pixels(), 0.0) /
                                           static_cast<double>(x.pixels())));
        for (float& value : std::span(x[k].data, x.pixels())) {
            value = (value - means[k]) / static_cast<float>(levels[k]);
        }
    }
    // Slices whose variance the noise alone explains are dropped.
    const TubeBasis basis(x.values.view());
    const double edge = std::pow(
        1 + std::sqrt(static_cast<double>(x.depth()) / static_cast<double>(x.pixels())), 2);
    const Index kept =
        x.depth() <= 4
            ? x.depth()
            : std::max<Index>(1, std::count_if(basis.variances.begin(), basis.variances.end(),
                                               [=](double variance) { return variance > edge; }));
    Dense<float> vectors = basis.vectors;
    Planes spectrum(x.height, x.width, kept);
    multiply(x.values.view(), vectors.view().columns(0, kept), spectrum.values.view());
    for (Index f = 0; estimates_slices && f < kept; ++f) {
        const double level = std::min(noise_in_smooth_parts(spectrum[f]), std::sqrt(x.depth()));
        if (level > 1.25) {
            copy(spectrum[f], spectrum[f], 1 / level);
            copy(vectors.view().columns(f, 1), vectors.view().columns(f, 1), level);
        }
    }
    multiply(denoise_spectrum(spectrum, stage).values.view(),
             vectors.view().columns(0, kept).transposed(), x.values.view());
    for (Index k = 0; k < x.depth(); ++k) {
        for (float& value : std::span(x[k].data, x.pixels())) {
            value = (value * static_cast<float>(levels[k])) + means[k];
        }
    }
    return x;
}

TUBAL_INLINE Noise denoise_values(const View<double>& a, Index channels, double* out,
                                  const DenoiseOptions& options) {
    constexpr std::string_view caller = "denoise";
    if (options.sigma && (!std::isfinite(*options.sigma) || *options.sigma < 0)) {
        refuse(caller, "sigma is ", *options.sigma, ", but must be finite and at least 0");
    }
    const Index pixels = a.rows() * a.cols();
    const Index known = count_known(a, caller).total;
    Noise noise{std::vector<double>(a.depth()), copy_without_impulses(a, out)};
    const View<double> mended = tensor_view(out, a.shape());
    if (check_picture(mended, caller)) {
        const Dense<double> gapped = copy_of(MatrixView<const double>{out, pixels, a.depth()});
        inpaint_values(tensor_view(gapped.view().data, a.shape()), channels, out, options.progress);
    }
    const PlaneScale scale(mended);
    const Planes noisy = scale.planes_of(mended);
    std::vector<double> levels =
        options.sigma ? std::vector(a.depth(), *options.sigma / scale.step()) : noise_levels(noisy);
    // Entries that were filled in have little noise of their own.
    const double share = options.sigma ? 1
                                       : static_cast<double>(known - noise.impulses) /
                                             static_cast<double>(pixels * a.depth());
    const double highest = greatest(levels);
    for (Index k = 0; k < a.depth(); ++k) {
        noise.sigma[k] = options.sigma.value_or(levels[k] / std::sqrt(share) * scale.step());
        levels[k] = std::clamp(levels[k] / std::sqrt(share), std::min(1e-3 * highest, 1.0), 1e3);
    }
    if (highest < 1e-5) { // float cannot tell it from rounding
        return noise;
    }
    const std::vector<Tile> tiles = tiles_covering(
        noisy, 256, [](Index core) { return std::max<Index>(core + 20, PatchGroups::window + 8); });
    Stage stage(options.progress, "denoising", std::ssize(tiles) * denoising_steps);
    const Planes clean = assembled(noisy, tiles, [&](const Tile& tile) {
        return denoise_tile(tile.cut_from(noisy), std::span(levels).subspan(tile.first_plane),
                            !options.sigma && a.depth() > 1 && a.depth() <= 4, stage);
    });
    stage.finish();
    parallel_for(a.depth(), Work::pass(pixels), [&](Index k) {
        for (Index i = 0; i < pixels; ++i) {
            out[(k * pixels) + i] = scale.value_of(clean.values(i, k), k);
        }
    });
    return noise;
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
