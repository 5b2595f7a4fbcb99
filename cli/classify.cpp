// predict, evaluate and features.

#include "label_files.hpp"
#include "models.hpp"
#include "scores.hpp"

#include <iostream>

namespace cli {
namespace {

/// The likeliest labels that are to be written with their probabilities, if any.
Index guess_count(const Arguments& arguments, const ModelFile& file) {
    if (!arguments.confidence && !arguments.runners_up) {
        return 0;
    }
    if (arguments.runners_up.value_or(0) < 0) {
        throw UsageError("--runners-up must not be negative");
    }
    if (file.kind() != "classifier") {
        throw tubal::io::FileError(file.path(), "holds a model of the kind ", file.kind(),
                                   ", which gives no probabilities. Fit one with no --method");
    }
    return 1 + std::min<Index>(arguments.runners_up.value_or(0), 1'000'000);
}

Row header_for(Index guesses) {
    Row header{"sample", "label"};
    for (Index i = 1; i <= guesses; ++i) {
        if (i > 1) {
            header.push_back(join("label_", i));
        }
        header.push_back(i > 1 ? join("confidence_", i) : "confidence");
    }
    return header;
}

/// For each image, what follows its name.
template <class Model>
std::vector<Row> cells_for(const Model& model, const tubal::Batches& images, Index guesses,
                           const tubal::LabelNames& names) {
    std::vector<Row> rows;
    if constexpr (std::same_as<Model, Classifier>) {
        if (guesses > 0) {
            for (const auto& best : model.best_guesses(images, guesses, progress_line("predict"))) {
                rows.emplace_back();
                for (const auto& [label, probability] : best) {
                    rows.back().insert(rows.back().end(), {tubal::name_of(label, names),
                                                           examples::fixed(probability, 4)});
                }
            }
            return rows;
        }
    }
    for (const int label : model.predict(images, progress_line("predict"))) {
        rows.push_back({tubal::name_of(label, names)});
    }
    return rows;
}

tubal::Matrix<double> coefficients_under(const ModelFile& file, const tubal::Batches& images) {
    if (file.kind() == "classifier") {
        const auto model = file.load<Classifier>();
        return model.coefficients(screened(images, model.value_range()), progress_line("features"));
    }
    if (file.kind() == "two-sided") {
        const auto model = file.load<TwoSided>();
        return model.features(screened(images, model.value_range()), progress_line("features"));
    }
    const Basis basis = basis_of(file);
    return basis.projection.coefficients(basis.seen(screened(images, basis.range)),
                                         progress_line("features"));
}

} // namespace

void predict(const Arguments& arguments) {
    const ModelFile file(arguments.model);
    std::vector<std::string> paths{arguments.data};
    paths.insert(paths.end(), arguments.more_data.begin(), arguments.more_data.end());
    const Index wanted = guess_count(arguments, file);
    std::string text;
    std::string summary;
    with_classifier(file, [&](const auto& model) {
        const Index guesses = std::min(wanted, std::ssize(model.classes()));
        text = tubal::io::csv_line(header_for(guesses));
        Arguments one = arguments;
        for (const std::filesystem::path path : paths) {
            one.data = path;
            const SampleSource data = open_data(one, file, model.classes());
            if (wants_array_of_labels(arguments, data)) {
                if (paths.size() > 1 || guesses > 0 || !data.map_size()) {
                    throw UsageError(arguments.output +
                                     " would hold text, and should end in .csv or .txt. Only the "
                                     "labels of one cube's pixels make a map");
                }
                write_labels(
                    arguments, data,
                    model.predict(images_of(arguments, data.batches()), progress_line("predict")),
                    file.notes().label_names);
                text.clear();
                summary = description(data);
                return;
            }
            std::vector<Row> rows = cells_for(model, images_of(arguments, data.batches()), guesses,
                                              file.notes().label_names);
            const bool is_image = tubal::io::is_image_file(path);
            const auto prefix = is_image ? path.parent_path() : data.path();
            for (Index j = 0; j < data.count(); ++j) {
                rows[j].insert(rows[j].begin(),
                               paths.size() > 1 ? (prefix / data.name(j)).string() : data.name(j));
                text += tubal::io::csv_line(rows[j]);
            }
            summary += is_image && paths.size() > 1 ? "" : description(data);
        }
    });
    if (!text.empty()) {
        write_text(arguments, text);
    }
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
    std::vector<int> unknown;
    std::ranges::set_difference(confusion.classes(), classes, std::back_inserter(unknown));
    write_confusion(arguments, confusion, data.label_names());
    write_text(arguments,
               join("accuracy ", percent(confusion.accuracy()), " (", confusion.correct(), " of ",
                    data.count(), ")\n", recall_text(confusion, data.labels())));
    std::cerr << description(data)
              << (unknown.empty()
                      ? ""
                      : "The model does not know " + labels_line(unknown, data.label_names()));
}

void features(const Arguments& arguments) {
    const tubal::io::ModelFile file(arguments.model);
    const tubal::io::SampleSource data = open_data(arguments, file);
    const tubal::Matrix<double> values =
        coefficients_under(file, images_of(arguments, data.batches()));
    if (tubal::io::is_array_name(arguments.output)) {
        write_array(arguments.output, "features",
                    tubal::io::Array(values.data(), {values.cols(), values.rows()}));
    } else {
        write_text(arguments,
                   csv_of_columns({"sample"}, values, [&](Index j) { return Row{data.name(j)}; }));
    }
    std::cerr << description(data);
}

} // namespace cli
