// compress and expand.

#include "../examples/support/table.hpp"
#include "../examples/support/terminal.hpp"
#include "video_files.hpp"

#include <tubal/io/compressed.hpp>

#include <iostream>
#include <optional>

namespace cli {
namespace {

void report_sizes(const Arguments& arguments, const Video& video, const char* advice) {
    if (std::error_code error; std::filesystem::is_regular_file(arguments.output, error)) {
        const std::uintmax_t bytes = std::filesystem::file_size(arguments.output);
        std::cerr << "From " << video.bytes << " bytes to " << bytes
                  << (bytes < video.bytes ? "" : advice) << '\n';
    }
}

/// The factors themselves, for --rank and --energy.
template <class Scalar>
void save_factors(const Arguments& arguments, const Video& video) {
    const std::vector<Index>& n = video.pixels.shape();
    const std::vector<Index>& step = video.pixels.strides();
    const Array by_columns = video.pixels.arranged({n[1], n[0], n[2]}, {step[1], step[0], step[2]});
    const auto tensor =
        video.pixels.tensor<Scalar>(chosen_transform(arguments, video.axes(), by_columns.images()));
    tubal::require_no_wild_value(images_of(arguments, tensor));
    const auto factors =
        svd(tensor, {.rank = arguments.rank,
                     .energy = arguments.rank ? arguments.energy : arguments.energy.value_or(0.999),
                     .progress = examples::progress_line("compress")});
    tubal::io::save(arguments.output, factors,
                    {.frames_first = video.frames_first, .geometry = video.geometry});
    if (!arguments.picture.empty()) {
        examples::draw_frames(arguments.picture, {video.pixels, video_of(factors.reconstruct())});
    }
    std::println(std::cerr,
                 "{}Kept in {:.1f} times fewer numbers, with a relative error of {:.3} and a PSNR "
                 "of {:.3} dB",
                 video.description, compression_ratio(factors), factors.relative_error(),
                 examples::psnr(tensor, factors.discarded_norm()));
    report_sizes(arguments, video, ". To save room, give --error in place of --energy or --rank");
}

void save_rounded(const Arguments& arguments, const Video& video) {
    require_no_wild_value(arguments, video.pixels);
    tubal::io::Compressed compressed(
        video.pixels, {.error = arguments.error.value_or(tubal::io::CompressOptions().error),
                       .tube_axis = named<Index>(arguments.tube_axis, tube_axis_names),
                       .learns_transform = arguments.transform.empty()
                                               ? std::nullopt
                                               : std::optional(arguments.transform == "learned"),
                       .progress = examples::progress_line("compress")});
    compressed.geometry = video.geometry;
    compressed.frames_first = video.frames_first;
    tubal::io::save(arguments.output, compressed);
    if (!arguments.picture.empty()) {
        examples::draw_frames(arguments.picture, {video.pixels, compressed.expand()});
    }
    std::cerr << video.description;
    if (const std::optional<Index> axis = compressed.tube_axis()) {
        std::println(std::cerr,
                     "Chose the tube axis {} and the transform {}, with a relative error of {:.3}",
                     tube_axis_names.at(*axis),
                     compressed.has_learned_transform() ? "learned" : "dct",
                     compressed.relative_error());
    } else {
        std::cerr << "Kept without loss, with a relative error of 0\n";
    }
    report_sizes(arguments, video, ". To save room, keep the file that you have, or raise --error");
}

template <class Scalar>
void expand_as(const Arguments& arguments, const tubal::io::ModelFile& file) {
    const auto tensor = file.load<tubal::Svd<Scalar, Transform>>().reconstruct();
    write_video(arguments.output, video_of(tensor),
                {.pixels = video_of(tensor),
                 .frames_first = file.notes().frames_first,
                 .geometry = file.notes().geometry});
}

} // namespace

void compress(const Arguments& arguments) {
    const bool keeps_factors = arguments.rank || arguments.energy || arguments.transform == "fft";
    if (keeps_factors && (arguments.error || !arguments.tube_axis.empty())) {
        throw UsageError(
            "--error and --tube-axis do not go with --rank, --energy or --transform fft");
    }
    const Video video = load_video(arguments);
    if (video.pixels.visit([&](const auto* values) {
            return std::any_of(values, values + video.pixels.size(),
                               [](auto x) { return std::isnan(x); });
        })) {
        throw tubal::io::FileError(
            as_typed(arguments.data),
            "has NaN, which cannot be compressed. tubal complete fills such gaps");
    }
    // Float holds every digit of values of 16 bits, in half the room.
    const tubal::io::ElementType& type = video.pixels.header().type;
    if (!keeps_factors) {
        save_rounded(arguments, video);
    } else if (tubal::io::bytes_of(type) <= 2 || std::holds_alternative<float>(type)) {
        save_factors<float>(arguments, video);
    } else {
        save_factors<double>(arguments, video);
    }
}

void expand(const Arguments& arguments) {
    const tubal::io::ModelFile file(arguments.model);
    if (file.kind() == "compressed") {
        const tubal::io::Compressed compressed(file);
        const Array pixels = compressed.expand();
        return write_video(arguments.output, pixels,
                           {.pixels = pixels,
                            .frames_first = compressed.frames_first,
                            .geometry = compressed.geometry});
    }
    file.scalar() == "float32" ? expand_as<float>(arguments, file)
                               : expand_as<double>(arguments, file);
}

} // namespace cli
