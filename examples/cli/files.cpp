#include "files.hpp"

#include "../support/terminal.hpp"
#include "../support/video.hpp"

#include <tubal/io/name_pattern.hpp>
#include <tubal/learn/learned_transform.hpp>

#include <iomanip>
#include <iostream>
#include <sstream>

namespace cli {
namespace {

namespace io = tubal::io;

io::ImageSize parsed_size(const std::string& text) {
    std::istringstream in(text);
    io::ImageSize size{};
    char times = 0;
    if (!(in >> size.height >> times >> size.width) || !in.eof() ||
        (times != 'x' && times != 'X') || size.height < 1 || size.width < 1) {
        throw UsageError("--size is " + text + ", but must be HEIGHTxWIDTH, such as 112x92");
    }
    return size;
}

} // namespace

io::LoadOptions load_options(const Arguments& arguments, io::Split split) {
    io::LoadOptions options{.array = arguments.array,
                            .labels = arguments.labels,
                            .split = split,
                            .colour = arguments.colour,
                            .progress = examples::progress_line(arguments.data)};
    if (!arguments.pattern.empty()) {
        options.label_of_name = io::name_pattern(arguments.pattern);
    }
    if (!arguments.size.empty()) {
        options.size = parsed_size(arguments.size);
    }
    if (arguments.other_size != "refuse") {
        options.other_size =
            arguments.other_size == "skip" ? io::OtherSize::skip : io::OtherSize::resize;
    }
    return options;
}

bool is_model(const std::filesystem::path& path) {
    std::error_code error;
    return is_regular_file(path, error) &&
           io::ArrayFile::format_of(path) == io::ArrayFile::Format::npz &&
           io::ModelFile::is_model(io::NpzFile(path));
}

io::SampleSource open_data(const Arguments& arguments, io::Split split) {
    return io::SampleSource(arguments.data, load_options(arguments, split));
}

io::SampleSource open_data(const Arguments& arguments, const io::ModelFile& model,
                           io::Split split) {
    io::LoadOptions options = load_options(arguments, split);
    options.size = {model.height(), model.width() / model.notes().channels};
    options.colour = model.notes().channels == 3;
    return io::SampleSource(arguments.data, options);
}

Transform named_transform(const Arguments& arguments, const std::vector<Index>& shape,
                          const char* usual) {
    return Transform({arguments.transform.empty() ? usual : arguments.transform,
                      arguments.colour ? shape : std::vector<Index>()});
}

Transform chosen_transform(const Arguments& arguments, const std::vector<Index>& shape,
                           const tubal::Batches& samples) {
    if (arguments.transform != "learned") {
        return named_transform(arguments, shape, "dct");
    }
    if (arguments.colour) {
        throw UsageError("--transform learned does not go with --colour");
    }
    return Transform(io::spec_of(tubal::learned_transform(samples)));
}

std::string description(const io::SampleSource& data) {
    std::string text = tubal::detail::join(data.path().string(), ": ", data.count(),
                                           data.count() == 1 ? " image of " : " images of ",
                                           data.size().height, " x ", data.size().width);
    if (const std::vector<std::string> skipped = data.skipped(); !skipped.empty()) {
        text += tubal::detail::join("; skipped ", skipped.size(),
                                    skipped.size() == 1 ? " file, " : " files, such as ",
                                    skipped.front());
    }
    return tubal::detail::printable(text) + '\n';
}

void write_text(const Arguments& arguments, const std::string& text) {
    if (!arguments.output.empty()) {
        tubal::detail::write_whole(arguments.output, {text});
    } else if (!(std::cout << text << std::flush)) {
        throw io::FileError("standard output", "cannot be written");
    }
}

void write_labels(const Arguments& arguments, const io::SampleSource& data,
                  const std::vector<int>& labels, const io::LabelNames& names) {
    std::string text = io::csv_line({"sample", "label"});
    for (Index j = 0; j < data.count(); ++j) {
        text += io::csv_line({data.name(j), io::name_of(labels[j], names)});
    }
    write_text(arguments, text);
}

void write_array(const std::filesystem::path& path, const std::string& name,
                 const io::Array& array) {
    using tubal::detail::has_extension;
    if (has_extension(path, {".npy"})) {
        io::write_npy(path, array);
    } else if (has_extension(path, {".npz"})) {
        io::write_npz(path, {{name, array}});
    } else {
        io::write_mat(path, {{name, array}});
    }
}

void write_video(const std::filesystem::path& path, const io::Array& video) {
    const io::Array stack = examples::stack_of(video);
    if (path.has_extension()) { // colour has its axes in the order in which each format is read
        const bool is_stack = stack.shape()[3] > 1 && !tubal::detail::has_extension(path, {".mat"});
        return write_array(path, "tensor", is_stack ? stack : video);
    }
    const std::vector<double> values = video.values();
    if (std::ranges::max(values) > 400 || std::ranges::min(values) < -150) {
        throw io::FileError(path, "cannot take PNG frames: the values lie far outside 0 to 255. "
                                  "Write a .npy or .mat file");
    }

    const std::vector<Index>& n = stack.shape();
    const std::vector<Index>& step = stack.strides();
    const auto frame = [&](Index k) {
        return path / tubal::detail::join("frame-", std::setfill('0'), std::setw(5), k, ".png");
    };
    if (exists(frame(n[0]))) {
        throw io::FileError(
            path, "holds a longer video, whose last frames would stay. Name another folder");
    }
    create_directories(path);
    for (Index k = 0; k < n[0]; ++k) {
        io::write_png(frame(k),
                      stack.arranged({n[1], n[2], n[3]}, {step[1], step[2], step[3]}, k * step[0]));
    }
}

} // namespace cli
