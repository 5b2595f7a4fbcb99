#include "models.hpp"
#include "video_files.hpp"

#include <tubal/io/compressed.hpp>

#include <iostream>
#include <map>

namespace cli {
namespace {

std::vector<int> classes_of(const Accumulator& /*seen*/) { return {}; }
std::vector<int> classes_of(const ClassAccumulator& seen) {
    const tubal::Labels labels = seen.labels();
    return {labels.begin(), labels.end()};
}

template <class Classifier>
std::vector<int> classes_of(const Classifier& model) {
    return model.classes();
}

void take(Accumulator& seen, const tubal::Batches& images, const SampleSource& /*data*/) {
    seen.add(screened_additions(images, seen.value_range()), progress_line("update"));
}

void take(ClassAccumulator& seen, const tubal::Batches& images, const SampleSource& data) {
    seen.add(screened_additions(images, seen.value_range()), data.labels(),
             progress_line("update"));
}

/// It keeps only bases, so it can take only new classes.
void take(Residual& model, const tubal::Batches& images, const SampleSource& data) {
    for (const int label : data.labels()) {
        if (std::ranges::binary_search(model.classes(), label)) {
            throw tubal::io::FileError(data.path(), "has images of ",
                                       tubal::io::name_of(label, data.label_names()),
                                       ", but a residual model can take only new classes. Fit with "
                                       "--checkpoint, and update that file");
        }
    }
    ClassAccumulator seen(model.height(), model.width(),
                          model.projection(model.classes()[0]).transform());
    seen.add(screened_additions(images, model.value_range()), data.labels(),
             progress_line("update"));
    for (const auto& [label, each] : seen.classes()) {
        model.add_class(each, label);
    }
}

template <class Model>
void take(Model& model, const tubal::Batches& images, const SampleSource& data) {
    model.add(images, data.labels(), progress_line("update"));
}

std::string destination(const Arguments& arguments) {
    return arguments.output.empty() ? arguments.model : arguments.output;
}

template <class Model>
void add_images(const Arguments& arguments, const ModelFile& file) {
    auto model = file.load<Model>();
    const SampleSource data =
        open_data(arguments, file, classes_of(model), tubal::io::Split::train);
    if constexpr (requires { model.forget(1.0); }) {
        model.forget(arguments.forget.value_or(1));
    }
    take(model, images_of(arguments, data.batches()), data);
    ModelNotes notes = file.notes();
    notes.source.clear(); // it can no longer resume
    if constexpr (!std::same_as<Model, Accumulator>) {
        notes.label_names = data.label_names();
    }
    tubal::io::save(destination(arguments), model, notes);
    std::cerr << description(data);
}

Array laterals_of(const Arguments& arguments, bool is_coloured, bool frames_first) {
    tubal::io::LoadOptions options = load_options(arguments, tubal::io::Split::none);
    options.colour = is_coloured;
    options.keeps_scale = true;
    if (arguments.count_axis.empty() && !is_coloured && !frames_first) {
        options.count_axis = tubal::io::CountAxis::last; // as the first frames were stored
    }
    const Array more = tubal::io::load_cube(arguments.data, options);
    require_no_wild_value(arguments, more);
    return more;
}

void report_laterals(Index count, double error) {
    std::cerr << count
              << " lateral slices, which are each frame's columns, with a relative error of "
              << error << '\n';
}

template <class Scalar>
void add_laterals(const Arguments& arguments, const ModelFile& file) {
    auto factors = file.load<tubal::Svd<Scalar, Transform>>();
    const Array more =
        laterals_of(arguments, !file.transform().shape.empty(), file.notes().frames_first);
    factors.append(more.tensor<Scalar>(factors.transform()), {.progress = progress_line("update")});
    tubal::io::save(destination(arguments), factors, file.notes());
    report_laterals(factors.cols(), factors.relative_error());
}

void add_compressed(const Arguments& arguments, const ModelFile& file) {
    tubal::io::Compressed all(file);
    all.append(laterals_of(arguments, all.shape().size() == 4, all.frames_first),
               progress_line("update"));
    tubal::io::save(destination(arguments), all);
    report_laterals(all.shape()[1], all.relative_error());
}

} // namespace

void update(const Arguments& arguments) {
    const tubal::io::FileLock turn(destination(arguments));
    const ModelFile file(arguments.model);
    const std::map<std::string, void (*)(const Arguments&, const ModelFile&)> ways{
        {"classifier", add_images<Classifier>},
        {"local", add_images<Local>},
        {"nearest", add_images<Nearest>},
        {"residual", add_images<Residual>},
        {"accumulator", add_images<Accumulator>},
        {"class-accumulator", add_images<ClassAccumulator>},
        {"compressed", add_compressed},
        {"svd", file.scalar() == "float32" ? add_laterals<float> : add_laterals<double>}};
    if (!ways.contains(file.kind())) {
        throw tubal::io::FileError(
            file.path(), "holds a model of the kind ", file.kind(),
            ", which cannot take more data. Fit with --checkpoint, and update that file");
    }
    if (arguments.forget && !file.kind().ends_with("accumulator")) {
        throw UsageError("--forget applies only to an accumulator");
    }
    ways.at(file.kind())(arguments, file);
}

} // namespace cli
