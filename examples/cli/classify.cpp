// fit, predict, evaluate and features.

#include "../support/table.hpp"
#include "../support/terminal.hpp"
#include "models.hpp"

#include <iostream>

namespace cli {
namespace {

using examples::fixed;
using examples::progress_line;

void refuse_unless(bool applies, const std::string& option, const std::string& method) {
    if (!applies) {
        throw std::invalid_argument(option + " does not apply to --method " + method);
    }
}

/// With no rule given, the thesis's rank, as far as the data allows.
tubal::ProjectionOptions projection_options(const Arguments& arguments,
                                            const tubal::io::SampleSource& data) {
    tubal::ProjectionOptions options{arguments.rank, arguments.energy, arguments.coefficients,
                                     progress_line("fit")};
    if (!options.rank && !options.energy && !options.coefficients) {
        options.rank = std::min({Index{7}, data.size().height, data.count()});
    }
    return options;
}

std::vector<int> guesses_of(const tubal::io::ModelFile& file, const tubal::io::SampleSource& data) {
    return with_classifier(file, [&](const auto& model) {
        const tubal::io::SampleSet set(data, progress_line("predict"));
        return model.predict(set.samples(), progress_line("predict"));
    });
}

} // namespace

void fit(const Arguments& arguments) {
    const std::string method = arguments.method.empty() ? "local" : arguments.method;
    refuse_unless(!arguments.rank || method != "local", "--rank",
                  method + ", which takes --coefficients. Try --method nearest");
    refuse_unless(!arguments.energy || method == "nearest" || method == "projection", "--energy",
                  method);
    refuse_unless(!arguments.coefficients || method != "residual", "--coefficients", method);
    const tubal::io::SampleSource data = open_data(arguments, tubal::io::Split::train);
    const tubal::io::ModelNotes notes{
        method == "projection" ? tubal::io::LabelNames() : data.label_names(), data.channels()};
    const auto save = [&](const auto& model) { tubal::io::save(arguments.output, model, notes); };
    const auto progress = progress_line("fit");
    const tubal::io::SampleSet set(data, progress);
    const Transform transform = chosen_transform(arguments, {3, data.size().width}, set.samples());
    if (method == "projection") {
        save(Projection(set.samples(), projection_options(arguments, data), transform));
    } else if (method == "nearest") {
        save(Nearest(set.samples(), data.labels(), projection_options(arguments, data), transform));
    } else if (method == "residual") {
        save(Residual(set.samples(), data.labels(), {.rank = arguments.rank, .progress = progress},
                      transform));
    } else {
        save(Local(
            set.samples(), data.labels(),
            {.coefficients = arguments.coefficients.value_or(tubal::LocalOptions().coefficients),
             .progress = progress},
            transform));
    }
    std::cerr << description(data);
}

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
    const tubal::io::SampleSet set(open_data(arguments, file));
    const tubal::Matrix<double> values =
        projection.coefficients(set.samples().through(tone), progress_line("features"));
    write_array(arguments.output, "features",
                tubal::io::Array(values.data(), {values.cols(), values.rows()}));
    std::cerr << description(set);
}

} // namespace cli
