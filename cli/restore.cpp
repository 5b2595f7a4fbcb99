// complete, denoise and background.

#include "../examples/support/table.hpp"
#include "../examples/support/terminal.hpp"
#include "masks.hpp"

#include <tubal/restore/background.hpp>
#include <tubal/restore/denoise.hpp>
#include <tubal/restore/fill_gaps.hpp>
#include <tubal/restore/robust_pca.hpp>

#include <format>
#include <iostream>

namespace cli {
namespace {

using examples::fixed;
using examples::progress_line;
using Tensor = tubal::Tensor<double, Transform>;

void require_some_output(const Arguments& arguments) {
    if (!arguments.data.empty() && !arguments.keep &&
        (arguments.output + arguments.foreground + arguments.picture).empty()) {
        throw UsageError("--output or --picture is required with DATA");
    }
    if (!arguments.output.empty() && arguments.output == arguments.foreground) {
        throw UsageError("--output and --foreground must be two files");
    }
}

/// With NaN wherever the arguments say that a pixel is missing.
Tensor with_gaps(Tensor a, const Array& video, const Arguments& arguments) {
    const std::vector<bool> is_masked = masked_values(arguments, video);
    for (Index i = 0; i < a.size(); ++i) {
        a.data()[i] = is_masked[i] ? NAN : a.data()[i];
    }
    if (arguments.missing) {
        const bool is_float = std::holds_alternative<float>(video.header().type);
        const double mark = is_float ? static_cast<float>(*arguments.missing) : *arguments.missing;
        // Nobody types every digit of a fill value such as -3.4028235e38.
        const double slack =
            std::isfinite(mark) && std::abs(mark) > 1e19 ? 0.01 * std::abs(mark) : 0;
        std::replace_if(
            a.data(), a.data() + a.size(),
            [&](double x) { return x == mark || std::abs(x - mark) < slack; }, double{NAN});
    }
    return a;
}

Index count_missing(const Tensor& a) {
    return std::count_if(a.data(), a.data() + a.size(),
                         [](double value) { return std::isnan(value); });
}

/// The frames, with tubes that run through them and their colours.
Tensor frames_of(const Video& source, const Arguments& arguments) {
    return with_gaps(source.pixels.tensor(named_transform(arguments, source.axes(), "fft")),
                     source.pixels, arguments);
}

void write_restored(const Arguments& arguments, const Video& source, const Tensor& before,
                    const Tensor& after) {
    if (!arguments.output.empty()) {
        write_video(arguments.output, video_of(after),
                    {.pixels = video_of(after),
                     .frames_first = source.frames_first,
                     .is_one_picture = source.is_one_picture,
                     .geometry = source.geometry});
    }
    if (!arguments.picture.empty()) {
        examples::draw_frames(arguments.picture, {video_of(before), video_of(after)});
    }
}

std::string rounded(double value) { return std::format("{:.3}", value); }

std::string choice_text(const tubal::FillChoice& choice) {
    return join("Chose ", tubal::fill_method_names.at(static_cast<std::size_t>(choice.method)),
                ", with the tube axis ", tube_axis_names.at(choice.tube_axis),
                choice.expected_error
                    ? ". Expect an error of about " + rounded(*choice.expected_error) +
                          " in the gaps (root mean square)\n"
                    : "\n");
}

std::string noise_text(const tubal::Noise& noise) {
    const auto [least, most] = std::ranges::minmax(noise.sigma);
    return join("Took out noise of deviation ", rounded(least),
                rounded(least) == rounded(most) ? "" : " to " + rounded(most),
                noise.impulses > 0
                    ? ", and " + counted(noise.impulses, "value") + " of salt and pepper\n"
                    : "\n");
}

/// Its options ask for robust PCA as plainly as its name does.
bool is_robust_pca(const Arguments& arguments) {
    const bool has_options = arguments.lambda || !arguments.transform.empty();
    if (has_options && !arguments.method.empty() && arguments.method != "robust-pca") {
        throw UsageError("--lambda and --transform do not apply to --method " + arguments.method);
    }
    return has_options || arguments.method == "robust-pca";
}

/// Of pixels x frames x channels, in the shape of `frames`.
Tensor low_rank_background(const Tensor& frames, const Arguments& arguments) {
    const Array video = video_of(frames);
    const Transform transform = named_transform(
        arguments, channels_of(video) == 3 ? std::vector<Index>{3} : std::vector<Index>(), "fft");
    const Tensor still =
        tubal::robust_pca(examples::by_pixels(video).tensor(transform),
                          {.lambda = arguments.lambda, .progress = progress_line("background")})
            .low_rank;
    std::cerr << "The background has tubal rank " << tubal_rank(still, {.tolerance = 1e-3}) << '\n';
    return examples::shaped_like(video, still).tensor(frames.transform());
}

} // namespace

void complete(const Arguments& arguments) {
    require_some_output(arguments);
    const Video source = load_video(arguments, true);
    const Array& video = source.pixels;
    const Tensor given = frames_of(source, arguments);
    const double share = arguments.keep.value_or(arguments.data.empty() ? 0.2 : 1);
    if (!(share > 0) || share > 1) {
        throw UsageError("--keep must be above 0 and at most 1");
    }
    const std::optional<Tensor> thinned =
        share < 1 ? std::optional(examples::thinned(given, share, channels_of(video)))
                  : std::nullopt;
    const Tensor& damaged = thinned ? *thinned : given;
    if (count_missing(damaged) == 0) {
        throw tubal::io::FileError(
            video.source(),
            "has no missing pixel. Mark some with NaN, --mask or --missing, or give --keep");
    }
    const auto [filled, choice] = tubal::fill_gaps(
        damaged, {.method = named<tubal::FillMethod>(
                      arguments.method == "auto" ? "" : arguments.method, tubal::fill_method_names),
                  .tube_axis = named<Index>(arguments.tube_axis, tube_axis_names),
                  .progress = progress_line("complete")});
    write_restored(arguments, source, damaged, filled);
    std::cerr << source.description << choice_text(choice) << "Filled in " << count_missing(damaged)
              << " of " << filled.size() << " values";
    std::cerr << (count_missing(given) == 0
                      ? ", with a PSNR of " + fixed(examples::psnr(given, filled), 2) + " dB\n"
                      : "\n");
}

void denoise(const Arguments& arguments) {
    require_some_output(arguments);
    const bool is_robust = is_robust_pca(arguments);
    if (is_robust && arguments.sigma) {
        throw UsageError("--sigma does not apply to robust PCA");
    }
    const Video source = load_video(arguments, true);
    const Tensor noisy = frames_of(source, arguments);
    if (is_robust) {
        write_restored(arguments, source, noisy,
                       tubal::robust_pca(noisy, {.lambda = arguments.lambda,
                                                 .progress = progress_line("denoise")})
                           .low_rank);
        std::cerr << source.description;
    } else {
        const auto [clean, noise] = tubal::separate_noise(
            noisy, {.sigma = arguments.sigma, .progress = progress_line("denoise")});
        write_restored(arguments, source, noisy, clean);
        std::cerr << source.description << noise_text(noise);
    }
}

void background(const Arguments& arguments) {
    require_some_output(arguments);
    const bool is_robust = is_robust_pca(arguments);
    const Video source = load_video(arguments);
    if (source.pixels.shape().back() < 2) {
        throw tubal::io::FileError(source.pixels.source(),
                                   "has one frame, but a background needs several");
    }
    const Tensor frames = frames_of(source, arguments);
    const Tensor still = is_robust
                             ? low_rank_background(frames, arguments)
                             : tubal::background(frames, {.progress = progress_line("background")});
    Tensor moving = frames;
    std::transform(moving.data(), moving.data() + moving.size(), still.data(), moving.data(),
                   [](double x, double behind) { return std::isnan(x) ? 0 : x - behind; });
    if (!arguments.output.empty()) {
        write_video(arguments.output, video_of(still), source);
    }
    if (!arguments.foreground.empty()) { // a picture has no negative values
        const bool is_array =
            tubal::io::is_array_name(arguments.foreground) || is_volume_name(arguments.foreground);
        write_video(arguments.foreground,
                    video_of(is_array ? moving : examples::magnitudes(moving)), source);
    }
    if (!arguments.picture.empty()) {
        examples::draw_frames(arguments.picture, {source.pixels, video_of(still),
                                                  video_of(examples::magnitudes(moving))});
    }
    std::cerr << source.description;
    if (arguments.data.empty()) {
        std::cerr << "Against the true background, a PSNR of "
                  << fixed(examples::psnr(examples::scene(true).tensor(still.transform()), still),
                           2)
                  << " dB\n";
    }
}

} // namespace cli
