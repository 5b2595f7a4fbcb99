// Classifies MNIST, or a set in its layout, by each method and under both transforms.

#include "support/classification.hpp"
#include "support/outputs.hpp"

using namespace examples;

namespace {

Table::Row row_of(const Run& run) {
    Table::Row row{run.name(),
                   run.rank_text(),
                   std::to_string(run.confusion.correct()),
                   fixed(100 * run.confusion.accuracy(), 2),
                   fixed(run.fit_seconds, 3),
                   fixed(run.predict_seconds, 3)};
    for (const int label : run.confusion.classes()) {
        row.push_back(fixed(100 * run.confusion.error(label), 2));
    }
    return row;
}

} // namespace

int main(int argc, char** argv) try {
    CLI::App app("Classifies the test images of MNIST with the tc-SVD and the t-SVD.", "mnist");
    std::string folder;
    app.add_option("folder", folder, "The four IDX files, gzipped or not")->required();
    Classification experiment;
    experiment.add_options(app);
    Outputs outputs;
    outputs.add_options(app);
    CLI11_PARSE(app, argc, argv);

    const TrainAndTest set(folder);
    std::cout << folder << ": " << set.train.labels().size() << " training and "
              << set.test.labels().size() << " test images\n";
    const std::vector<Run> runs = experiment.run(set);

    Table::Row header{"method", "k", "correct", "accuracy %", "fit, seconds", "predict, seconds"};
    const auto summary_columns = std::ssize(header);
    Table sweep(header);
    for (const int label : runs.front().confusion.classes()) {
        header.push_back("error % on " + std::to_string(label));
    }
    Table all(header);
    Table chosen(header);
    Plot errors("class", "error %", Plot::Style::bars);
    for (const Run& run : runs) {
        const Table::Row row = row_of(run);
        all.add(row);
        sweep.add({row.begin(), row.begin() + summary_columns});
        if (experiment.is_chosen(run)) {
            chosen.add(row);
            for (const int label : run.confusion.classes()) {
                errors.add(run.name(), label, 100 * run.confusion.error(label));
            }
        }
    }
    chosen.transposed().print();
    outputs.write(all);
    outputs.draw(errors, "errors");
    if (experiment.is_sweep()) {
        sweep.print();
        outputs.draw(
            Classification::against_rank(runs, "accuracy %", &tubal::ConfusionMatrix::accuracy),
            "accuracy");
    }
} catch (const std::exception& error) {
    std::cerr << "mnist: " << error.what() << '\n';
    return 1;
}
