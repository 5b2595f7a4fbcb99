#include "video_files.hpp"

#include <tubal/learn/screening.hpp>

#include <algorithm>
#include <cmath>
#include <format>
#include <iostream>
#include <ranges>

namespace cli {
namespace {

namespace io = tubal::io;

std::uintmax_t bytes_on_disk(const io::SampleSource& source) {
    if (!is_directory(source.path())) {
        return std::filesystem::file_size(as_typed(source.path()));
    }
    std::uintmax_t bytes = 0;
    for (Index j = 0; j < source.count(); ++j) {
        bytes += file_size(source.path() / source.name(j));
    }
    return bytes;
}

/// Values run from 0 to 1, to 255 or to 65535. An approximation overshoots a little.
double white_of(const Array& video) {
    const auto [least, most] = std::ranges::minmax(
        video.values() | std::views::transform([](double x) { return std::isnan(x) ? 0 : x; }));
    if (std::holds_alternative<std::uint16_t>(video.header().type) ||
        (most > 400 && least > -0.05 * most)) {
        return 65535;
    }
    return std::max(-least, most) > 1.5 ? 255 : 1;
}

/// Into a folder, or else into one PNG file.
void write_frames(const std::filesystem::path& folder, const Array& stack, double white) {
    std::vector<double> values = stack.values();
    if (std::ranges::max(values) > 1.57 * white || std::ranges::min(values) < -0.59 * white) {
        throw io::FileError(folder,
                            "cannot take PNG frames: the values lie far outside 0 to 1, to 255 "
                            "and to 65535. Write a .npy or .mat file");
    }
    for (double& value : values) {
        value *= white == 1 ? 255 : 1;
    }
    const int bits = white > 255 ? 16 : 8;
    const std::vector<Index>& n = stack.shape();
    if (folder.has_extension()) {
        return io::write_png(folder, {values.data(), {n[1], n[2], n[3]}}, bits);
    }
    const auto frame = [&](Index k) { return folder / std::format("frame-{:05}.png", k); };
    if (exists(frame(n[0]))) {
        throw io::FileError(
            folder, "holds a longer video, whose last frames would stay. Name another folder");
    }
    create_directories(folder);
    for (Index k = 0; k < n[0]; ++k) {
        io::write_png(frame(k), {&values[k * n[1] * n[2] * n[3]], {n[1], n[2], n[3]}}, bits);
    }
}

/// NumPy holds one picture as height x width, or with its colours last.
std::optional<io::ImageSize> size_if_picture(const Arguments& arguments) {
    if (!(arguments.size + arguments.count_axis + arguments.channels).empty() ||
        !io::is_array_name(arguments.data) || !std::filesystem::is_regular_file(arguments.data)) {
        return std::nullopt;
    }
    const io::ArrayFile file(arguments.data);
    const auto found = arguments.array.empty() && file.headers().size() == 1
                           ? file.headers().begin()
                           : file.headers().find(arguments.array);
    const std::vector<Index> n =
        found != file.headers().end() ? found->second.shape : std::vector<Index>();
    const bool is_coloured =
        n.size() == 3 && n[2] == 3 && n[1] > 3 && file.format() != io::ArrayFile::Format::mat;
    return (n.size() == 2 && n[0] > 0 && n[1] > 0) || (is_coloured && n[0] > 0)
               ? std::optional(io::ImageSize{n[0], n[1]})
               : std::nullopt;
}

void write_volume(const std::filesystem::path& path, const Array& pixels,
                  const io::Geometry& geometry) {
    if (!io::is_nifti_name(path)) {
        return io::write_tiff(path, {examples::stack_of(pixels), geometry});
    }
    const std::vector<Index>& n = pixels.shape();
    const std::vector<Index>& step = pixels.strides();
    const Index slices =
        geometry.volumes > 1 && n[2] % geometry.volumes == 0 ? n[2] / geometry.volumes : n[2];
    io::write_nifti(path, {slices == n[2]
                               ? pixels
                               : pixels.arranged({n[0], n[1], slices, geometry.volumes},
                                                 {step[0], step[1], step[2], slices * step[2]}),
                           geometry});
}

void require_room(const std::filesystem::path& path, const Array& video,
                  const io::Geometry& geometry) {
    if (io::is_nifti_name(path) && geometry.channels > 1) {
        throw io::FileError(path, "cannot hold the ", geometry.channels,
                            " channels of a hyperstack. Name a .tif file");
    }
    if (io::is_nifti_name(path) && channels_of(video) > 1) {
        throw io::FileError(path, "cannot hold colour. Give --grey, or name a .tif file");
    }
    if (io::has_extension(path, {".png"}) && video.shape().back() > 1) {
        throw io::FileError(path, "can hold one picture, but there are ", video.shape().back(),
                            " frames. Name a folder, or a .npy or .mat file");
    }
}

} // namespace

Video load_video(const Arguments& arguments, bool may_be_picture) {
    if (arguments.data.empty()) {
        return {examples::scene()};
    }
    io::LoadOptions options = load_options(arguments, io::Split::none);
    options.keeps_scale = true;
    const std::optional<io::ImageSize> picture =
        may_be_picture ? size_if_picture(arguments) : std::nullopt;
    options.size = picture ? picture : options.size;
    io::SampleSource source = open_data(arguments, options);
    const bool has_colour = source.is_stored_in_colour();
    if (options.colour && !has_colour) {
        throw io::FileError(source.path(), "has no colour for --colour to keep");
    }
    if (has_colour && !options.colour && !arguments.grey) {
        options.colour = true;
        source = io::SampleSource(arguments.data, options);
    }
    Video video{cube_of(io::SampleSet(source, options.progress)),
                source.is_stored_count_first(),
                bytes_on_disk(source),
                description(source, "frame"),
                picture.has_value(),
                source.geometry()};
    require_room(arguments.output, video.pixels, video.geometry); // before the work
    return video;
}

void require_no_wild_value(const Arguments& arguments, const Array& pixels) {
    const Array dense = pixels.shape().size() == 4 ? pixels.dense(true) : pixels;
    const std::vector<Index>& n = dense.shape();
    const std::vector<Index>& step = dense.strides();
    const Array laterals =
        dense.arranged({n[1], n[0], dense.size() / (n[0] * n[1])}, {step[1], step[0], step[2]});
    tubal::require_no_wild_value(images_of(arguments, laterals.images()));
}

bool is_volume_name(const std::filesystem::path& path) {
    return io::has_extension(path, {".tif", ".tiff"}) || io::is_nifti_name(path);
}

void write_video(const std::filesystem::path& path, const Array& pixels, const Video& like) {
    const Array stack = examples::stack_of(pixels);
    require_room(path, pixels, like.geometry);
    if (is_volume_name(path)) {
        return write_volume(path, pixels, like.geometry);
    }
    if (!io::is_array_name(path)) {
        return write_frames(path, stack, white_of(like.pixels));
    }
    const bool is_grey = channels_of(pixels) == 1;
    const std::vector<Index>& n = stack.shape();
    const std::vector<Index>& step = stack.strides();
    if (like.is_one_picture) {
        return write_array(path, "tensor",
                           is_grey
                               ? stack.arranged({n[1], n[2]}, {step[1], step[2]})
                               : stack.arranged({n[1], n[2], n[3]}, {step[1], step[2], step[3]}));
    }
    if (tubal::io::has_extension(path, {".mat"})) {
        return write_array(path, "tensor", pixels);
    }
    if (is_grey && !like.frames_first) {
        write_array(path, "tensor", pixels);
        std::cerr
            << "The frames come last, as they did. To read them again, give --count-axis last\n";
        return;
    }
    write_array(path, "tensor",
                is_grey ? stack.arranged({n[0], n[1], n[2]}, {step[0], step[1], step[2]}) : stack);
}

} // namespace cli
