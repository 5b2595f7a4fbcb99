#include "models.hpp"

#include <tubal/io/compressed.hpp>

namespace cli {
namespace {

using Format = tubal::io::ArrayFile::Format;

/// What a classifier or a projection keeps of an image, and its classes.
std::string describe_fit(const ModelFile& file) {
    const auto classes = [&](const auto& model) {
        return labels_line(model.classes(), file.notes().label_names);
    };
    if (file.kind() == "classifier") {
        const auto model = file.load<Classifier>();
        return join("coefficients: ", model.dimension(), "\nchoice: ", choice_text(model), '\n',
                    classes(model));
    }
    if (file.kind() == "residual") {
        const auto model = file.load<Residual>();
        return join("rank: ", model.rank(), '\n', classes(model));
    }
    if (file.kind() == "two-sided") {
        const auto model = file.load<TwoSided>();
        return join("rank: ", model.rank(), "\nsecond rank: ", model.second_rank(), '\n');
    }
    const Projection projection = basis_of(file).projection;
    return join("coefficients: ", projection.dimension(), "\nlargest rank: ", projection.rank(),
                '\n', file.kind() == "projection" ? "" : with_classifier(file, classes));
}

std::string describe_model(const tubal::io::ModelFile& file) {
    if (file.kind() == "compressed") {
        const tubal::io::Compressed all(file);
        return join("model: compressed\ntensor: ", tubal::io::shape_text(all.shape()),
                    "\nrelative error: ", all.relative_error(), '\n');
    }
    std::string text = join("model: ", file.kind(), "\ntransform: ", file.transform().name,
                            "\nscalar: ", file.scalar(), '\n');
    if (file.kind() == "svd" && file.transform().name != "custom" &&
        file.transform().name != "matrix" && file.scalar().starts_with("float")) {
        const auto factors = file.load<tubal::Svd<double, Transform>>();
        return text + join("tensor: ", factors.rows(), " x ", factors.cols(), " x ",
                           factors.depth(), "\nlargest rank: ", std::ranges::max(factors.ranks()),
                           "\nrelative error: ", factors.relative_error(),
                           "\ncompression ratio: ", compression_ratio(factors), '\n');
    }
    text += join("images: ", file.height(), " x ", file.width() / file.notes().channels,
                 file.notes().channels == 3 ? ", in colour\n" : "\n");
    if (file.transform().name != "custom" && file.kind() != "svd") {
        if (!file.kind().ends_with("accumulator")) {
            return text + describe_fit(file);
        }
        const Index count = file.kind() == "accumulator" ? file.load<Accumulator>().count()
                                                         : file.load<ClassAccumulator>().count();
        text += "seen: " + counted(count, "image") + '\n';
    }
    std::vector<int> labels;
    for (const auto& [label, name] : file.notes().label_names) {
        labels.push_back(label);
    }
    return labels.empty() ? text : text + labels_line(labels, file.notes().label_names);
}

/// Reads every image, so that a damaged one is found.
std::string describe_images(const tubal::io::SampleSource& data) {
    const Index step =
        std::max<Index>(1, (Index{1} << 22) / (data.size().height * data.size().width));
    for (Index first = 0; first < data.count(); first += step) {
        data.read(first, std::min(step, data.count() - first));
    }
    return description(data) +
           (data.has_labels() ? labels_line(data.labels(), data.label_names()) : "no labels\n");
}

std::string describe_arrays(const Arguments& arguments) {
    const tubal::io::ArrayFile file(arguments.data);
    std::string text;
    for (const auto* const headers : {&file.headers(), &file.nested()}) {
        for (const auto& [name, header] : *headers) {
            text += join(name.empty() ? "array" : printable(name), ": ",
                         tubal::io::shape_text(tubal::io::shape_of_entries(header)), ' ',
                         header.type_name(), '\n');
        }
    }
    if (const auto& [height, width, depth] = file.geometry().spacing;
        file.geometry() != tubal::io::Geometry()) {
        text += join(
            "voxels: ", height, " x ", width, " x ", depth, ' ', printable(file.geometry().unit),
            file.geometry().volumes > 1 ? join(", in ", file.geometry().volumes, " volumes\n")
                                        : "\n");
    }
    for (const auto& [name, array] : file.unreadable()) {
        text += join(printable(name), ": ", "unreadable: ", printable(array.content), '\n');
    }
    std::optional<tubal::io::SampleSource> data;
    try {
        data = open_data(arguments, tubal::io::Split::none);
    } catch (const tubal::io::FileError& error) {
        for (const auto& [name, header] : file.headers()) {
            file.read(name);
        }
        return text + join("not read as images, because ", with_flags(error.what()), '\n');
    }
    return text + describe_images(*data);
}

std::string describe(const Arguments& arguments) {
    const std::filesystem::path path = arguments.data;
    if (is_directory(path) ||
        (tubal::io::is_image_file(path) && Format::tiff != tubal::io::ArrayFile::format_of(path))) {
        return describe_images(open_data(arguments, tubal::io::Split::none));
    }
    const Format format = tubal::io::ArrayFile::format_of(path);
    if (is_model(path)) {
        return describe_model(tubal::io::ModelFile(path));
    }
    if (format == Format::unknown && tubal::io::has_extension(path, {".txt", ".csv", ".tsv"})) {
        const tubal::Labels labels = tubal::io::read_labels(path);
        return join(labels.size(), " rows\n", labels_line(labels, labels.names()));
    }
    return describe_arrays(arguments);
}

} // namespace

void info(const Arguments& arguments) { write_text(arguments, describe(arguments)); }

} // namespace cli
