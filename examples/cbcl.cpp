// Tells faces from other images in the CBCL set, by each method and under both transforms.

#include "support/classification.hpp"
#include "support/outputs.hpp"

using namespace examples;

namespace {

constexpr int face = 0;
constexpr int other = 1;

/// The area under the ROC curve of how much better the faces rebuild an image than the others do.
std::string roc_text(const Run& run, const std::vector<int>& truth) {
    if (run.residuals.size() == 0) {
        return "";
    }
    const auto r = run.residuals.array();
    const Eigen::ArrayXd scores = r.row(other) / (r.row(face) + r.row(other)).max(1e-300);
    return fixed(tubal::roc_auc(truth, std::span(scores.data(), scores.size()), face), 3);
}

} // namespace

int main(int argc, char** argv) try {
    CLI::App app("Finds the faces among the test images of CBCL with the tc-SVD and the t-SVD.",
                 "cbcl");
    std::string folder;
    app.add_option("folder", folder,
                   "Holds train/ and test/, each with face/ and non-face/ of PGM files")
        ->required();
    Classification experiment;
    experiment.add_options(app);
    Outputs outputs;
    outputs.add_options(app);
    CLI11_PARSE(app, argc, argv);

    const TrainAndTest set(folder);
    if (set.train.label_names() != tubal::io::LabelNames{{face, "face"}, {other, "non-face"}}) {
        throw tubal::io::FileError(set.train.path(), "must hold face/ and non-face/, and no more");
    }
    const std::vector<int>& truth = set.test.labels();
    const tubal::ConfusionMatrix never(truth, std::vector<int>(truth.size(), other));
    std::cout << folder << ": " << set.train.labels().size() << " training images; "
              << never.count(face, other) << " faces and " << never.correct()
              << " others to test.\nNever answering \"face\" scores "
              << fixed(100 * never.accuracy(), 2)
              << "%, so judge by recall and balanced accuracy.\n";
    const std::vector<Run> runs = experiment.run(set);

    Table table({"method", "k", "faces", "others", "face recall", "other recall", "balanced",
                 "ROC area", "seconds"});
    Plot errors("class (0: faces, 1: others)", "error %", Plot::Style::bars);
    for (const Run& run : runs) {
        const tubal::ConfusionMatrix& c = run.confusion;
        table.add({run.name(), run.rank_text(), std::to_string(c.count(face, face)),
                   std::to_string(c.count(other, other)), fixed(c.recall(face), 3),
                   fixed(c.recall(other), 3), fixed(c.balanced_accuracy(), 3), roc_text(run, truth),
                   fixed(run.fit_seconds + run.predict_seconds, 3)});
        if (experiment.is_chosen(run)) {
            errors.add(run.name(), face, 100 * c.error(face));
            errors.add(run.name(), other, 100 * c.error(other));
        }
    }
    table.print();
    outputs.write(table);
    outputs.draw(errors, "errors");
    if (experiment.is_sweep()) {
        outputs.draw(Classification::against_rank(runs, "balanced accuracy %",
                                                  &tubal::ConfusionMatrix::balanced_accuracy),
                     "accuracy");
    }
} catch (const std::exception& error) {
    std::cerr << "cbcl: " << error.what() << '\n';
    return 1;
}
