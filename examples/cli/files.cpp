#include "files.hpp"

#include "../support/terminal.hpp"

#include <tubal/io/name_pattern.hpp>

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
        throw std::invalid_argument("--size is " + text +
                                    ", but must be HEIGHTxWIDTH, such as 112x92");
    }
    return size;
}

} // namespace

io::LoadOptions load_options(const Arguments& arguments, io::Split split) {
    io::LoadOptions options{.array = arguments.array,
                            .labels = arguments.labels,
                            .split = split,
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

io::SampleSource open_data(const Arguments& arguments, io::Split split) {
    return io::SampleSource(arguments.data, load_options(arguments, split));
}

io::SampleSource open_data(const Arguments& arguments, const io::ModelFile& model) {
    io::LoadOptions options = load_options(arguments, io::Split::test);
    options.size = {model.height(), model.width() / model.notes().channels};
    options.colour = model.notes().channels == 3;
    return io::SampleSource(arguments.data, options);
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
    } else if (has_extension(path, {".mat"})) {
        io::write_mat(path, {{name, array}});
    } else {
        throw io::FileError(path, "must end in .npy, .npz or .mat");
    }
}

} // namespace cli
