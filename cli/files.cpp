#include "files.hpp"

#include "../examples/support/terminal.hpp"

#include <tubal/io/name_pattern.hpp>
#include <tubal/learn/learned_transform.hpp>
#include <tubal/learn/screening.hpp>

#include <array>
#include <format>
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
                            .progress = examples::progress_line(as_typed(arguments.data)),
                            .label_column = arguments.label_column,
                            .neighbourhood = arguments.neighbourhood};
    if (!arguments.pattern.empty()) {
        options.label_of_name = io::name_pattern(arguments.pattern);
    }
    if (!arguments.size.empty()) {
        options.size = parsed_size(arguments.size);
    }
    options.other_size =
        named<io::OtherSize>(arguments.other_size, std::array{"refuse", "skip", "resize", "crop"})
            .value_or(io::OtherSize::refuse);
    if (arguments.count_axis == "first" || arguments.count_axis == "last") {
        options.count_axis =
            arguments.count_axis == "first" ? io::CountAxis::first : io::CountAxis::last;
    }
    if (arguments.channels == "planar" || arguments.channels == "interleaved") {
        options.channels =
            arguments.channels == "planar" ? io::Channels::planar : io::Channels::interleaved;
    }
    return options;
}

tubal::Batches images_of(const Arguments& arguments, const tubal::Batches& images) {
    return arguments.unscreened ? tubal::unscreened(images) : images;
}

bool is_model(const std::filesystem::path& path) {
    std::error_code error;
    return is_regular_file(path, error) &&
           io::ArrayFile::format_of(path) == io::ArrayFile::Format::npz &&
           io::ModelFile::is_model(io::NpzFile(path));
}

io::SampleSource open_data(const Arguments& arguments, const io::LoadOptions& options) {
    io::SampleSource data(arguments.data, options);
    std::error_code error;
    if (is_directory(data.path(), error) &&
        std::filesystem::is_regular_file(arguments.output, error)) {
        const std::filesystem::path name = std::filesystem::canonical(arguments.output).filename();
        for (Index j = 0; j < data.count(); ++j) {
            if (data.name(j).ends_with(name.native()) &&
                equivalent(data.path() / data.name(j), arguments.output, error)) {
                throw UsageError(arguments.output + " is an input, and would be lost");
            }
        }
    }
    return data;
}

io::SampleSource open_data(const Arguments& arguments, io::Split split) {
    return open_data(arguments, load_options(arguments, split));
}

io::SampleSource open_data(const Arguments& arguments, const io::ModelFile& model,
                           const std::vector<int>& classes, io::Split split) {
    if (model.kind() == "svd" || model.kind() == "compressed") {
        throw io::FileError(model.path(),
                            "holds a compressed video, which takes no images. Try expand");
    }
    io::LoadOptions options = load_options(arguments, split);
    options.size = {model.height(), model.width() / model.notes().channels};
    options.colour = model.notes().channels == 3;
    if (model.notes().neighbourhood > 0) {
        options.neighbourhood = model.notes().neighbourhood;
    }
    if (arguments.other_size.empty() && model.notes().resizes) {
        options.other_size = io::OtherSize::resize;
    } else if (arguments.other_size.empty() && model.notes().crops) {
        options.other_size = io::OtherSize::crop;
    }
    for (const int label : classes) {
        options.label_names[label] = io::name_of(label, model.notes().label_names);
    }
    return open_data(arguments, options);
}

std::vector<Index> axes_of(const io::SampleSource& data) {
    return data.channels() == 3 ? std::vector<Index>{3, data.size().width} : std::vector<Index>();
}

Transform named_transform(const Arguments& arguments, const std::vector<Index>& axes,
                          const char* usual) {
    return Transform({arguments.transform.empty() ? usual : arguments.transform, axes});
}

Transform chosen_transform(const Arguments& arguments, const std::vector<Index>& axes,
                           const tubal::Batches& samples) {
    if (arguments.transform != "learned") {
        return named_transform(arguments, axes, "dct");
    }
    if (!axes.empty()) {
        throw UsageError(arguments.colour
                             ? "--transform learned does not go with --colour"
                             : "--transform learned needs --grey for frames in colour");
    }
    return Transform(io::spec_of(tubal::learned_transform(samples)));
}

void write_text(const Arguments& arguments, const std::string& text) {
    if (!arguments.output.empty()) {
        tubal::io::write_text(arguments.output, text);
    } else if (!(std::cout << text << std::flush)) {
        throw io::FileError("standard output", "cannot be written");
    }
}

std::string exact_text(double value) { return std::format("{}", value); }

std::string csv_of_columns(std::vector<std::string> headings, const tubal::Matrix<double>& values,
                           const std::function<std::vector<std::string>(Index)>& names) {
    for (Index i = 1; i <= values.rows(); ++i) {
        headings.push_back(join("component_", i));
    }
    std::string text = io::csv_line(headings);
    for (Index j = 0; j < values.cols(); ++j) {
        text += io::csv_line(names(j));
        for (const double value : values.col(j)) {
            text.back() = ',';
            text += exact_text(value) + '\n';
        }
    }
    return text;
}

void write_array(const std::filesystem::path& path, const std::string& name,
                 const io::Array& array) {
    using tubal::io::has_extension;
    if (has_extension(path, {".npy"})) {
        io::write_npy(path, array);
    } else if (has_extension(path, {".npz"})) {
        io::write_npz(path, {{name, array}});
    } else {
        io::write_mat(path, {{name, array}});
    }
}

} // namespace cli
