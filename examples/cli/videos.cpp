// compress, expand, complete and background.

#include "../support/table.hpp"
#include "../support/terminal.hpp"
#include "../support/video.hpp"
#include "files.hpp"

#include <tubal/restore/complete.hpp>
#include <tubal/restore/robust_pca.hpp>

#include <iostream>

namespace cli {
namespace {

using examples::channels_of;
using examples::fixed;
using examples::progress_line;
using tubal::io::Array;
using Tensor = tubal::Tensor<double, Transform>;

Array load_video(const Arguments& arguments) {
    const Array video =
        arguments.data.empty()
            ? examples::scene()
            : tubal::io::load_cube(arguments.data, load_options(arguments, tubal::io::Split::none));
    if (arguments.colour && channels_of(video) == 1) {
        throw tubal::io::FileError(video.source(),
                                   "has three axes, and so no colour for --colour to keep");
    }
    return video;
}

/// A view of a tensor whose tubes run through the frames, in the shape of its video.
template <class Scalar>
Array video_of(const tubal::Tensor<Scalar, Transform>& a) {
    const std::vector<Index>& axes = a.transform().shape();
    return axes.size() == 2 && axes[0] == 3
               ? Array(a.data(), {a.rows(), a.cols(), 3, axes[1]}, true)
               : Array(a);
}

template <class Scalar>
void compress_as(const Arguments& arguments, const Array& video) {
    const Array by_columns =
        video.arranged({video.shape()[1], video.shape()[0], video.shape()[2]},
                       {video.strides()[1], video.strides()[0], video.strides()[2]});
    const auto tensor = video.tensor<Scalar>(
        chosen_transform(arguments, {3, video.shape().back()}, by_columns.images()));
    const auto factors =
        svd(tensor, {.rank = arguments.rank,
                     .energy = arguments.rank || arguments.energy ? arguments.energy : 0.999,
                     .progress = progress_line("compress")});
    tubal::io::save(arguments.output, factors);
    if (!arguments.picture.empty()) {
        examples::draw_frames(arguments.picture, {video, video_of(factors.reconstruct())});
    }
    std::cerr << arguments.data << ": " << tubal::io::shape_text(video.shape()) << ", kept in "
              << fixed(factors.compression_ratio(), 1)
              << " times fewer numbers, with a relative error of " << std::setprecision(3)
              << factors.relative_error() << '\n';
}

void require_some_output(const Arguments& arguments) {
    if (!arguments.data.empty() && !arguments.keep &&
        (arguments.output + arguments.foreground + arguments.picture).empty()) {
        throw UsageError("--output or --picture is required with DATA");
    }
}

/// With NaN wherever the arguments say that a pixel is missing.
Tensor with_gaps(Tensor a, const Array& video, const Arguments& arguments) {
    if (!arguments.mask.empty()) {
        const Array mask = tubal::io::load_cube(arguments.mask, {.colour = arguments.colour});
        if (mask.shape() != video.shape()) {
            throw tubal::io::FileError(arguments.mask, "is ", tubal::io::shape_text(mask.shape()),
                                       ", but must be ", tubal::io::shape_text(video.shape()));
        }
        const auto known = mask.tensor();
        std::transform(a.data(), a.data() + a.size(), known.data(), a.data(),
                       [](double value, double mark) { return mark != 0 ? value : NAN; });
    }
    if (arguments.missing) {
        const bool is_float = std::holds_alternative<float>(video.header().type);
        std::replace(a.data(), a.data() + a.size(),
                     is_float ? static_cast<float>(*arguments.missing) : *arguments.missing,
                     double{NAN});
    }
    return a;
}

Index count_missing(const Tensor& a) {
    return std::count_if(a.data(), a.data() + a.size(),
                         [](double value) { return std::isnan(value); });
}

} // namespace

void compress(const Arguments& arguments) {
    const Array video = load_video(arguments);
    // Float holds every digit of values of 16 bits, in half the room.
    if (tubal::io::bytes_of(video.header().type) <= 2 ||
        std::holds_alternative<float>(video.header().type)) {
        compress_as<float>(arguments, video);
    } else {
        compress_as<double>(arguments, video);
    }
}

void expand(const Arguments& arguments) {
    const tubal::io::ModelFile file(arguments.model);
    if (file.scalar() == "float32") {
        write_video(arguments.output,
                    video_of(file.load<tubal::Svd<float, Transform>>().reconstruct()));
    } else {
        write_video(arguments.output,
                    video_of(file.load<tubal::Svd<double, Transform>>().reconstruct()));
    }
}

void complete(const Arguments& arguments) {
    require_some_output(arguments);
    const Array video = load_video(arguments);
    const Tensor given =
        with_gaps(video.tensor(named_transform(arguments, {3, video.shape().back()}, "fft")), video,
                  arguments);
    const double share = arguments.keep.value_or(arguments.data.empty() ? 0.2 : 1);
    if (!(share > 0) || share > 1) {
        throw UsageError("--keep must be above 0 and at most 1");
    }
    const Tensor damaged = examples::thinned(given, share);
    if (count_missing(damaged) == 0) {
        throw tubal::io::FileError(
            video.source(),
            "has no missing pixel. Mark some with NaN, --mask or --missing, or give --keep");
    }
    const Tensor filled = tubal::complete(damaged, {.progress = progress_line("complete")});
    if (!arguments.output.empty()) {
        write_video(arguments.output, video_of(filled));
    }
    if (!arguments.picture.empty()) {
        examples::draw_frames(arguments.picture, {video_of(damaged), video_of(filled)});
    }
    std::cerr << video.source().string() << ": filled in " << count_missing(damaged) << " of "
              << filled.size() << " values";
    std::cerr << (count_missing(given) == 0
                      ? ", with a PSNR of " + fixed(examples::psnr(given, filled), 2) + " dB\n"
                      : "\n");
}

void background(const Arguments& arguments) {
    require_some_output(arguments);
    const Array video = load_video(arguments);
    const Transform transform = named_transform(arguments, {3}, "fft");
    const auto [still, moving] =
        tubal::robust_pca(examples::by_pixels(video).tensor(transform),
                          {.lambda = arguments.lambda, .progress = progress_line("background")});
    const auto upright = [&](const Tensor& a) { return examples::shaped_like(video, a); };
    if (!arguments.output.empty()) {
        write_video(arguments.output, upright(still));
    }
    if (!arguments.foreground.empty()) { // a picture has no negative values
        const bool is_folder = !std::filesystem::path(arguments.foreground).has_extension();
        write_video(arguments.foreground,
                    upright(is_folder ? examples::magnitudes(moving) : moving));
    }
    if (!arguments.picture.empty()) {
        examples::draw_frames(arguments.picture,
                              {video, upright(still), upright(examples::magnitudes(moving))});
    }
    std::cerr << video.source().string() << ": the background has tubal rank "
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
