// predict, evaluate and features.

#include "../examples/support/table.hpp"
#include "../examples/support/terminal.hpp"
#include "models.hpp"

#include <iostream>

namespace cli {

using examples::fixed;

void predict(const Arguments& arguments) {
    const ModelFile file(arguments.model);
    std::vector<std::string> paths{arguments.data};
    paths.insert(paths.end(), arguments.more_data.begin(), arguments.more_data.end());
    std::string text = tubal::io::csv_line({"sample", "label"});
    std::string summary;
    with_classifier(file, [&](const auto& model) {
        Arguments one = arguments;
        for (const std::filesystem::path path : paths) {
            one.data = path;
            const SampleSource data = open_data(one, file, model.classes());
            const std::vector<int> guesses =
                model.predict(images_of(arguments, data.batches()), progress_line("predict"));
            const bool is_image = tubal::io::is_image_file(path);
            const auto prefix = is_image ? path.parent_path() : data.path();
            for (Index j = 0; j < data.count(); ++j) {
                text += tubal::io::csv_line(
                    {paths.size() > 1 ? (prefix / data.name(j)).string() : data.name(j),
                     tubal::io::name_of(guesses[j], file.notes().label_names)});
            }
            summary += is_image && paths.size() > 1 ? "" : description(data);
        }
    });
    write_text(arguments, text);
    std::cerr << summary;
}

void evaluate(const Arguments& arguments) {
    const ModelFile file(arguments.model);
    std::vector<int> classes;
    std::vector<int> guesses;
    const SampleSource data = with_classifier(file, [&](const auto& model) {
        classes = model.classes();
        SampleSource source = open_data(arguments, file, classes);
        source.labels(); // if there are none, before the work
        guesses = model.predict(images_of(arguments, source.batches()), progress_line("predict"));
        return source;
    });
    const tubal::ConfusionMatrix confusion(data.labels(), guesses);
    examples::Table table({"label", "images", "correct", "recall %"});
    std::vector<int> unknown;
    for (const int label : confusion.classes()) {
        table.add({printable(tubal::io::name_of(label, data.label_names())),
                   std::to_string(std::ranges::count(data.labels(), label)),
                   std::to_string(confusion.count(label, label)),
                   fixed(100 * confusion.recall(label), 2)});
        if (!std::ranges::binary_search(classes, label)) {
            unknown.push_back(label);
        }
    }
    write_text(arguments, join("accuracy ", fixed(100 * confusion.accuracy(), 2), "% (",
                               confusion.correct(), " of ", data.count(), ")\nbalanced accuracy ",
                               fixed(100 * confusion.balanced_accuracy(), 2), "%\n", table.text()));
    std::cerr << description(data)
              << (unknown.empty()
                      ? ""
                      : "The model does not know " + labels_line(unknown, data.label_names()));
}

void features(const Arguments& arguments) {
    const tubal::io::ModelFile file(arguments.model);
    const auto [projection, seen] = basis_of(file);
    const tubal::io::SampleSource data = open_data(arguments, file);
    const tubal::Batches images =
        screened(images_of(arguments, data.batches()), projection.value_range());
    const tubal::Matrix<double> values =
        projection.coefficients(seen(images), progress_line("features"));
    write_array(arguments.output, "features",
                tubal::io::Array(values.data(), {values.cols(), values.rows()}));
    std::cerr << description(data);
}

} // namespace cli
