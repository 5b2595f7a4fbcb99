// The `tubal` command: its arguments and its errors.

#include "command_options.hpp"
#include "wording.hpp"

#include <CLI/CLI.hpp>

#include <csignal>
#include <iostream>
#include <new>
#include <string>

namespace {

using cli::Command;

void add_commands(CLI::App& app, cli::Arguments& to) {
    using cli::Arguments;
    const char* const labels_help = "Write here, as CSV. The labels of a cube's pixels make a map "
                                    "in a .png, .tif, .npy or .mat file";
    const char* const cube_help = "A .npy, .npz, .mat, .tif, .nii or .nii.gz file, a .png file for "
                                  "one picture, or a folder for PNG frames";
    Command(app, to, "fit", cli::fit, "Fit a model to labelled images")
        .data()
        .screening()
        .coloured()
        .labels()
        .neighbourhood()
        .choice("--method", &Arguments::method,
                {"auto", "local", "nearest", "residual", "projection"},
                "A classifier, of which auto chooses for itself; or a projection, which needs no "
                "labels")
        .recipe()
        .destination(
            "--checkpoint", &Arguments::checkpoint,
            "For a projection or a residual model: keep the accumulator here, and resume from it")
        .output("The model, a .npz file");
    Command(app, to, "update", cli::update, "Add data to a saved model")
        .model()
        .data()
        .screening()
        .labels()
        .option("--forget", &Arguments::forget,
                "For an accumulator: what its earlier images count for, up to 1")
        .destination("-o,--output", &Arguments::output, "Write here, and leave MODEL as it is");
    Command(app, to, "predict", cli::predict, "Label images, as CSV")
        .model()
        .data()
        .screening()
        .option("MORE", &Arguments::more_data, "More of the same")
        .flag("--confidence", &Arguments::confidence, "Add each label's probability")
        .option("--runners-up", &Arguments::runners_up,
                "Add that, and so many next likeliest labels with theirs")
        .destination("-o,--output", &Arguments::output, labels_help);
    Command(app, to, "evaluate", cli::evaluate, "Score a classifier on labelled images")
        .model()
        .data()
        .screening()
        .labels()
        .confusion()
        .report();
    Command(app, to, "validate", cli::validate, "Cross-validate a classifier on labelled images")
        .data()
        .screening()
        .coloured()
        .labels()
        .neighbourhood()
        .option("--folds", &Arguments::folds, "The number of folds; by default 5")
        .option("--groups", &Arguments::groups,
                "Keep together the images of one group, such as a patient: given as labels are")
        .option("--group-pattern", &Arguments::group_pattern,
                "A regular expression whose first group finds that group in a file's name")
        .option("--seed", &Arguments::seed, "The seed of the folds")
        .choice("--method", &Arguments::method, {"auto", "local", "nearest", "residual"},
                "The classifier")
        .recipe()
        .confusion()
        .report();
    Command(app, to, "features", cli::features,
            "Give the coefficients of images under a model's basis")
        .model()
        .data()
        .screening()
        .destination("-o,--output", &Arguments::output,
                     "Write here, as CSV or as a .npy, .npz or .mat file")
        .of_text(true);
    Command(app, to, "tcam", cli::tcam,
            "Find the main courses over time in a table with a row for each visit of each subject")
        .required("DATA", &Arguments::data, "The table; every other column of numbers is a feature")
        .required("--subject", &Arguments::subject, "The heading of the subjects")
        .required("--time", &Arguments::time, "The heading of the times")
        .option("--label-column", &Arguments::label_column,
                "The heading of the groups that colour the plot")
        .option("--ignore", &Arguments::ignored, "The headings of numbers that are not features")
        .option("--baseline", &Arguments::baseline,
                "Take log2 of each value over the subject's mean up to this time")
        .transform()
        .option("--energy", &Arguments::energy, "The share of the variance to keep; by default all")
        .option("--coefficients", &Arguments::coefficients, "The components to keep")
        .output("A folder for scores.csv, loadings.csv, variance.csv and scores.svg");
    Command(app, to, "cluster", cli::cluster, "Group images, as CSV")
        .data()
        .screening()
        .coloured()
        .labels()
        .neighbourhood()
        .option("--clusters", &Arguments::clusters,
                "The number of groups; by default one is proposed")
        .representation()
        .choice("--method", &Arguments::method, {"graph", "two-sided"}, "The method")
        .transform()
        .option("-k,--rank", &Arguments::rank, "For the two-sided method; by default 16")
        .option("--second-rank", &Arguments::second_rank, "For the two-sided method; by default 4")
        .option("--seed", &Arguments::seed, "The seed of k-means")
        .picture("--sheets", "Draw each group into this folder")
        .destination("-o,--output", &Arguments::output, labels_help);
    Command(app, to, "compress", cli::compress, "Keep a video, a cube or a volume in few bytes")
        .frames("An array of frames or bands, or a folder of frames")
        .transform()
        .option("--error", &Arguments::error,
                "The relative error to keep to; by default 0.03, and 0 for no loss")
        .pin("--tube-axis", &Arguments::tube_axis, cli::tube_axis_names,
             "By default it is chosen, as is the transform")
        .truncation("Save the SVD itself, with so many vectors in each slice")
        .screening()
        .picture("--picture", "Draw frames before and after, as a PNG file")
        .output("The factors, a .npz file");
    Command(app, to, "expand", cli::expand, "Rebuild what compress kept")
        .model()
        .output(cube_help)
        .of_arrays();
    Command(app, to, "complete", cli::complete,
            "Fill in the missing pixels of a picture, a video or a cube")
        .video()
        .gaps()
        .choice("--method", &Arguments::method, {"auto", "inpaint", "low-rank", "linear"},
                "By default the one that best recovers some pixels that it hides")
        .pin("--tube-axis", &Arguments::tube_axis, cli::tube_axis_names,
             "By default it is chosen too")
        .option("--keep", &Arguments::keep,
                "Hide all but this share of the pixels, and report the PSNR")
        .picture("--picture", "Draw frames before and after, as a PNG file")
        .destination("-o,--output", &Arguments::output, cube_help)
        .of_arrays();
    Command(app, to, "denoise", cli::denoise,
            "Take noise, salt and pepper out of a picture, a video or a cube")
        .frames("A picture, an array or a folder of frames")
        .gaps()
        .choice("--method", &Arguments::method, {"patches", "robust-pca"}, "The method")
        .option("--sigma", &Arguments::sigma,
                "The deviation of the noise; by default it is estimated")
        .option("--lambda", &Arguments::lambda, "For robust PCA: the price of the noise")
        .transform({"fft", "dct", "ortho-dct"})
        .picture("--picture", "Draw frames before and after, as a PNG file")
        .destination("-o,--output", &Arguments::output, cube_help)
        .of_arrays();
    Command(app, to, "background", cli::background, "Split a video into background and foreground")
        .video()
        .gaps()
        .choice("--method", &Arguments::method, {"median", "robust-pca"},
                "The median over time, under each frame's light; or robust PCA")
        .option("--lambda", &Arguments::lambda, "For robust PCA: the price of the foreground")
        .picture("--picture", "Draw frames and their two parts, as a PNG file")
        .destination("--foreground", &Arguments::foreground, cube_help)
        .of_arrays()
        .destination("-o,--output", &Arguments::output, cube_help)
        .of_arrays();
    Command(app, to, "info", cli::info, "Describe a file or a folder")
        .data()
        .form()
        .labels()
        .report();
    Command(app, to, "basis", cli::basis, "Draw a model's mean and its leading basis images")
        .model()
        .output("A PNG file");
    Command(app, to, "reconstruct", cli::reconstruct,
            "Draw images beside what a model keeps of them")
        .model()
        .data()
        .screening()
        .output("A PNG file");
}

int fail(std::string message) {
    if (message.starts_with("tubal::")) { // the name of a C++ function means nothing here
        message.erase(0, message.find(": ") + 2);
    }
    std::cerr << "tubal: " << cli::as_typed(cli::with_flags(message)) << '\n';
    return 1;
}

} // namespace

int main(int argc, char** argv) try {
    std::signal(SIGXFSZ, SIG_IGN); // a quota is then an error to report
    cli::keep_freed_memory();
    cli::clean_up_on_signals();
    CLI::App app("Classifies, clusters and compresses images with the tc-SVD and the t-SVD.",
                 "tubal");
    app.set_version_flag("--version", "tubal " TUBAL_VERSION);
    cli::Arguments arguments;
    add_commands(app, arguments);
    app.require_subcommand(0, 1);
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& success) {
        return app.exit(success);
    } catch (const CLI::ParseError& error) {
        return 1 + fail(std::string(error.what()) + " (try --help)");
    }
    if (app.get_subcommands().empty()) {
        std::cerr << app.help();
        return 2;
    }
} catch (const cli::UsageError& error) {
    return 1 + fail(error.what());
} catch (const std::bad_alloc&) {
    return fail("there is not enough memory");
} catch (const std::exception& error) {
    return fail(error.what());
}
