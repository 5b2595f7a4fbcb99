#include "models.hpp"

#include <iostream>
#include <map>
#include <set>

namespace cli {
namespace {

/// The data's labels in the model's numbering. They are matched by name, and a new one keeps its
/// number if that is free.
std::vector<int> matched_labels(const SampleSource& data, const std::vector<int>& classes,
                                ModelNotes& notes) {
    std::set<int> taken(classes.begin(), classes.end());
    std::map<std::string, int> numbers;
    for (const int label : classes) {
        numbers[tubal::io::name_of(label, notes.label_names)] = label;
    }
    std::vector<int> labels;
    for (const int label : data.labels()) {
        const std::string name = tubal::io::name_of(label, data.label_names());
        const auto [entry, is_new] = numbers.try_emplace(name, label);
        for (int next = 0; is_new && !taken.insert(entry->second).second; ++next) {
            entry->second = next;
        }
        if (is_new && (name != std::to_string(entry->second) || !notes.label_names.empty())) {
            notes.label_names[entry->second] = name;
        }
        labels.push_back(entry->second);
    }
    return labels;
}

void take(Accumulator& seen, const SampleSource& data, ModelNotes& /*notes*/) {
    seen.add(data.batches(), progress_line("update"));
}

void take(ClassAccumulator& seen, const SampleSource& data, ModelNotes& notes) {
    std::vector<int> classes;
    for (const auto& [label, each] : seen.classes()) {
        classes.push_back(label);
    }
    seen.add(data.batches(), matched_labels(data, classes, notes), progress_line("update"));
}

/// It keeps only bases, so it can take only new classes.
void take(Residual& model, const SampleSource& data, ModelNotes& notes) {
    const std::vector<int> labels = matched_labels(data, model.classes(), notes);
    for (const int label : labels) {
        if (std::ranges::binary_search(model.classes(), label)) {
            throw tubal::io::FileError(data.path(), "has images of ",
                                       tubal::io::name_of(label, notes.label_names),
                                       ", but a residual model can take only new classes. Fit with "
                                       "--checkpoint, and update that file");
        }
    }
    ClassAccumulator seen(model.height(), model.width(),
                          model.projection(model.classes()[0]).transform());
    seen.add(data.batches(), labels, progress_line("update"));
    for (const auto& [label, each] : seen.classes()) {
        model.add_class(each, label);
    }
}

template <class Classifier>
void take(Classifier& model, const SampleSource& data, ModelNotes& notes) {
    model.add(data.batches(), matched_labels(data, model.classes(), notes),
              progress_line("update"));
}

std::string destination(const Arguments& arguments) {
    return arguments.output.empty() ? arguments.model : arguments.output;
}

template <class Model>
void add_images(const Arguments& arguments, const ModelFile& file) {
    const SampleSource data = open_data(arguments, file, tubal::io::Split::train);
    auto model = file.load<Model>();
    ModelNotes notes{file.notes().label_names, file.notes().channels};
    if constexpr (requires { model.forget(1.0); }) {
        model.forget(arguments.forget.value_or(1));
    }
    take(model, data, notes);
    tubal::io::save(destination(arguments), model, notes);
    std::cerr << description(data);
}

template <class Scalar>
void add_laterals(const Arguments& arguments, const ModelFile& file) {
    auto factors = file.load<tubal::Svd<Scalar, Transform>>();
    tubal::io::LoadOptions options = load_options(arguments, tubal::io::Split::none);
    options.colour = !file.transform().shape.empty();
    factors.append(
        tubal::io::load_cube(arguments.data, options).tensor<Scalar>(factors.transform()),
        {.progress = progress_line("update")});
    tubal::io::save(destination(arguments), factors);
    std::cerr << factors.cols() << " lateral slices, with a relative error of "
              << factors.relative_error() << '\n';
}

} // namespace

void update(const Arguments& arguments) {
    const ModelFile file(arguments.model);
    const std::map<std::string, void (*)(const Arguments&, const ModelFile&)> ways{
        {"local", add_images<Local>},
        {"nearest", add_images<Nearest>},
        {"residual", add_images<Residual>},
        {"accumulator", add_images<Accumulator>},
        {"class-accumulator", add_images<ClassAccumulator>},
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
