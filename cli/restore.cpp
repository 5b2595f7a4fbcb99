// complete and background.

#include "../examples/support/table.hpp"
#include "../examples/support/terminal.hpp"
#include "masks.hpp"

#include <tubal/restore/complete.hpp>
#include <tubal/restore/robust_pca.hpp>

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

} // namespace

void complete(const Arguments& arguments) {
    require_some_output(arguments);
    const Video source = load_video(arguments);
    const Array& video = source.pixels;
    const Tensor given =
        with_gaps(video.tensor(named_transform(arguments, source.axes(), "fft")), video, arguments);
    const double share = arguments.keep.value_or(arguments.data.empty() ? 0.2 : 1);
    if (!(share > 0) || share > 1) {
        throw UsageError("--keep must be above 0 and at most 1");
    }
    const Tensor damaged = examples::thinned(given, share, channels_of(video));
    if (count_missing(damaged) == 0) {
        throw tubal::io::FileError(
            video.source(),
            "has no missing pixel. Mark some with NaN, --mask or --missing, or give --keep");
    }
    const Tensor filled = tubal::complete(damaged, {.progress = progress_line("complete")});
    if (!arguments.output.empty()) {
        write_video(arguments.output, video_of(filled), {video_of(filled), source.frames_first});
    }
    if (!arguments.picture.empty()) {
        examples::draw_frames(arguments.picture, {video_of(damaged), video_of(filled)});
    }
    std::cerr << source.description << "Filled in " << count_missing(damaged) << " of "
              << filled.size() << " values";
    std::cerr << (count_missing(given) == 0
                      ? ", with a PSNR of " + fixed(examples::psnr(given, filled), 2) + " dB\n"
                      : "\n");
}

void background(const Arguments& arguments) {
    require_some_output(arguments);
    const Video source = load_video(arguments);
    const Array& video = source.pixels;
    if (video.shape().back() < 2) {
        throw tubal::io::FileError(video.source(), "has one frame, but a background needs several");
    }
    const Transform transform = named_transform(
        arguments, channels_of(video) == 3 ? std::vector<Index>{3} : std::vector<Index>(), "fft");
    const auto [still, moving] =
        tubal::robust_pca(examples::by_pixels(video).tensor(transform),
                          {.lambda = arguments.lambda, .progress = progress_line("background")});
    const auto upright = [&](const Tensor& a) { return examples::shaped_like(video, a); };
    if (!arguments.output.empty()) {
        write_video(arguments.output, upright(still), source);
    }
    if (!arguments.foreground.empty()) { // a picture has no negative values
        const bool is_folder = !std::filesystem::path(arguments.foreground).has_extension();
        write_video(arguments.foreground,
                    upright(is_folder ? examples::magnitudes(moving) : moving), source);
    }
    if (!arguments.picture.empty()) {
        examples::draw_frames(arguments.picture,
                              {video, upright(still), upright(examples::magnitudes(moving))});
    }
    std::cerr << source.description << "The background has tubal rank "
              << tubal_rank(still, {.tolerance = 1e-3});
    if (arguments.data.empty()) {
        std::cerr << " and a PSNR of "
                  << fixed(examples::psnr(
                               examples::by_pixels(examples::scene(true)).tensor(transform), still),
                           2)
                  << " dB";
    }
    std::cerr << '\n';
}

} // namespace cli
