// predict, evaluate and features.

#include "../support/table.hpp"
#include "../support/terminal.hpp"
#include "models.hpp"

#include <iostream>

namespace cli {
namespace {

using examples::fixed;

std::vector<int> guesses_of(const tubal::io::ModelFile& file, const tubal::io::SampleSource& data) {
    return with_classifier(file, [&](const auto& model) {
        return model.predict(data.batches(), progress_line("predict"));
    });
}

} // namespace

void predict(const Arguments& arguments) {
    const tubal::io::ModelFile file(arguments.model);
    const tubal::io::SampleSource data = open_data(arguments, file);
    write_labels(arguments, data, guesses_of(file, data), file.notes().label_names);
    std::cerr << description(data);
}

void evaluate(const Arguments& arguments) {
    const tubal::io::ModelFile file(arguments.model);
    const tubal::io::SampleSource data = open_data(arguments, file);
    // The data and the model number their labels apart, so they are matched by name.
    std::vector<std::string> names;
    for (const int label : data.labels()) {
        names.push_back(tubal::io::name_of(label, data.label_names()));
    }
    for (const int label : guesses_of(file, data)) {
        names.push_back(tubal::io::name_of(label, file.notes().label_names));
    }
    const tubal::io::Labels both = tubal::detail::labels_of_names(names);
    const std::span<const int> truth = std::span(both.values).first(data.count());
    const tubal::ConfusionMatrix confusion(truth, std::span(both.values).last(data.count()));
    examples::Table table({"label", "images", "correct", "recall %"});
    for (const int label : confusion.classes()) {
        table.add({tubal::detail::printable(both.names.at(label)),
                   std::to_string(std::ranges::count(truth, label)),
                   std::to_string(confusion.count(label, label)),
                   fixed(100 * confusion.recall(label), 2)});
    }
    write_text(arguments, tubal::detail::join(
                              "accuracy ", fixed(100 * confusion.accuracy(), 2), "% (",
                              confusion.correct(), " of ", data.count(), ")\nbalanced accuracy ",
                              fixed(100 * confusion.balanced_accuracy(), 2), "%\n", table.text()));
    std::cerr << description(data);
}

void features(const Arguments& arguments) {
    const tubal::io::ModelFile file(arguments.model);
    const auto [projection, tone] = basis_of(file);
    const tubal::io::SampleSource data = open_data(arguments, file);
    const tubal::Matrix<double> values = projection.coefficients(
        tubal::detail::through(data.batches(), tone), progress_line("features"));
    write_array(arguments.output, "features",
                tubal::io::Array(values.data(), {values.cols(), values.rows()}));
    std::cerr << description(data);
}

} // namespace cli
