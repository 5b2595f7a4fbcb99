// The `tubal` command: its arguments and its errors.

#include "commands.hpp"
#include "wording.hpp"

#include <tubal/io/file_names.hpp>
#include <tubal/learn/choice.hpp>

#include <CLI/CLI.hpp>

#include <csignal>
#include <filesystem>
#include <iostream>
#include <new>
#include <string>
#include <vector>

namespace {

/// Adds the arguments of one subcommand.
class Command {
public:
    Command(CLI::App& app, cli::Arguments& arguments, const char* name,
            void (*run)(const cli::Arguments&), const char* help)
        : app_(app.add_subcommand(name, help)), to_(&arguments) {
        app_->callback([run, &arguments] {
            cli::store_pipes(arguments);
            run(arguments);
        });
    }

    template <class T>
    Command& option(const char* name, T cli::Arguments::* field, const char* help) {
        app_->add_option(name, to_->*field, help);
        return *this;
    }

    template <class T>
    Command& required(const char* name, T cli::Arguments::* field, const char* help) {
        app_->add_option(name, to_->*field, help)->required();
        return *this;
    }

    /// The first choice is the default.
    Command& choice(const char* name, std::string cli::Arguments::* field,
                    const std::vector<std::string>& choices, const char* help) {
        app_->add_option(name, to_->*field, help)
            ->check(CLI::IsMember(choices))
            ->default_str(choices.front());
        return *this;
    }

    Command& model() { return required("MODEL", &cli::Arguments::model, "A saved model"); }

    Command&
    data(const char* help = "A folder of images, one image, or a .npy, .npz, .mat or IDX file") {
        return required("DATA", &cli::Arguments::data, help)
            .option("--array", &cli::Arguments::array, "The array to read, in a file of several")
            .choice("--other-size", &cli::Arguments::other_size, {"refuse", "skip", "resize"},
                    "What to do with an image of another size")
            .choice("--count-axis", &cli::Arguments::count_axis, {"usual", "first", "last"},
                    "The axis that counts an array's images: usually the first, but in MATLAB the "
                    "last")
            .choice("--channels", &cli::Arguments::channels, {"usual", "planar", "interleaved"},
                    "Whether an array has each colour in a plane of its own, where its shape does "
                    "not tell");
    }

    Command& screening() {
        app_->add_flag("--unscreened", to_->unscreened,
                       "Take images with a wild value, or on another scale than the model's");
        return *this;
    }

    Command& form() {
        app_->add_flag("--colour,--color", to_->colour, "Keep red, green and blue");
        return option("--size", &cli::Arguments::size, "The images' HEIGHTxWIDTH, such as 112x92");
    }

    /// For what keeps its colours unless it is told not to.
    Command& coloured() {
        form();
        app_->add_flag("--grey,--gray", to_->grey, "Turn colour images grey")->excludes("--colour");
        return *this;
    }

    Command& frames(const char* help) { return data(help).coloured(); }

    Command& flag(const char* name, bool cli::Arguments::* field, const char* help) {
        app_->add_flag(name, to_->*field, help);
        return *this;
    }

    /// A choice that is left to the data unless it is given.
    template <class Names>
    Command& pin(const char* name, std::string cli::Arguments::* field, const Names& names,
                 const char* help) {
        app_->add_option(name, to_->*field, help)
            ->check(CLI::IsMember(std::vector<std::string>(names.begin(), names.end())));
        return *this;
    }

    Command& representation() {
        return pin("--representation", &cli::Arguments::representation, tubal::representation_names,
                   "What to make of each image; by default it is chosen from the data");
    }

    /// The options of the classifiers.
    Command& recipe() {
        app_->add_flag_function(
            "--mirror,!--no-mirror", [to = to_](std::int64_t count) { to->mirror = count > 0; },
            "Whether to learn from mirror images too; by default it is chosen");
        return representation()
            .pin("--rule", &cli::Arguments::rule, tubal::rule_names,
                 "How to score the classes; by default it is chosen")
            .option("--penalty", &cli::Arguments::penalty, "The rule's; by default it is chosen")
            .option("--bandwidth", &cli::Arguments::bandwidth,
                    "The kernel's; by default it is chosen")
            .transform()
            .truncation("The vectors to keep in each slice: by default 7 for nearest, 3 for "
                        "residual and all for a projection")
            .option("--coefficients", &cli::Arguments::coefficients,
                    "The coefficients of most energy to keep; by default 100 for local");
    }

    Command& confusion() {
        return destination("--confusion", &cli::Arguments::confusion,
                           "Write the confusion matrix here, as CSV")
            .of_text()
            .picture("--picture",
                     "Draw the confusion matrix, as a PNG file, or with its names as an SVG file");
    }

    Command& labels() {
        return option("--labels", &cli::Arguments::labels,
                      "A text, CSV or array file, or the name of an array in DATA")
            .option("--pattern", &cli::Arguments::pattern,
                    "A regular expression whose first group finds the label in a file's name");
    }

    Command& transform(const std::vector<std::string>& choices = {"dct", "fft", "ortho-dct",
                                                                  "learned"}) {
        return choice("--transform", &cli::Arguments::transform, choices,
                      "The transform of the tubes");
    }

    /// For restoration, which also runs with no data.
    Command& video() {
        frames("A picture, an array or a folder of frames; by default a generated scene")
            .transform({"fft", "dct", "ortho-dct"});
        app_->get_option("DATA")->required(false);
        return *this;
    }

    Command& gaps() {
        return option("--mask", &cli::Arguments::mask,
                      "Data of the same shape, or one frame, that is white where a pixel is known, "
                      "and black or 0 where "
                      "it is missing")
            .option("--holes", &cli::Arguments::holes,
                    "The reverse, as in OpenCV and scikit-image: white where a pixel is missing")
            .option("--missing", &cli::Arguments::missing,
                    "The value that marks a missing pixel, as NaN does");
    }

    Command& truncation(const char* rank_help) {
        return option("-k,--rank", &cli::Arguments::rank, rank_help)
            .option("--energy", &cli::Arguments::energy,
                    "The share of the energy to keep, above 0 and at most 1");
    }

    Command& output(const char* help) {
        return destination("-o,--output", &cli::Arguments::output, help, true);
    }
    Command& report() {
        return destination("-o,--output", &cli::Arguments::output,
                           "Write here, not to standard output", false)
            .of_text();
    }
    Command& picture(const char* name, const char* help) {
        return destination(name, &cli::Arguments::picture, help, false);
    }

    /// The last destination takes an array, or else frames if it has no extension.
    Command& of_arrays(bool may_be_folder = true) {
        app_->get_options().back()->check([=](const std::string& path) -> std::string {
            return tubal::io::is_array_name(path) ||
                           (may_be_folder && (!std::filesystem::path(path).has_extension() ||
                                              tubal::io::has_extension(path, {".png"})))
                       ? ""
                       : path + " must end in .npy, .npz or .mat" +
                             (may_be_folder ? ", or in .png for one picture, or have no extension "
                                              "for a folder of PNG frames"
                                            : "");
        });
        return *this;
    }

    Command& of_text(bool may_be_array = false) {
        app_->get_options().back()->check([=](const std::string& path) -> std::string {
            return (!may_be_array && tubal::io::is_array_name(path)) ||
                           tubal::io::is_image_name(path)
                       ? path + " would hold text, and should end in .csv or .txt"
                       : "";
        });
        return *this;
    }

    /// Checked before the work is done, not after.
    Command& destination(const char* name, std::string cli::Arguments::* field, const char* help,
                         bool is_required = false) {
        const auto check = [to = to_](const std::string& path) -> std::string {
            std::error_code error;
            for (const std::string* const input : to->inputs()) {
                if (std::filesystem::equivalent(path, *input, error)) {
                    return path + " is an input, and would be lost";
                }
            }
            const auto folder =
                std::filesystem::path(path.substr(0, path.find_last_not_of('/') + 1)).parent_path();
            return folder.empty() || is_directory(folder, error)
                       ? ""
                       : folder.string() + " is not a folder";
        };
        app_->add_option(name, to_->*field, help)->check(check)->required(is_required);
        return *this;
    }

private:
    CLI::App* app_;
    cli::Arguments* to_;
};

void add_commands(CLI::App& app, cli::Arguments& to) {
    using cli::Arguments;
    const char* const cube_help =
        "A .npy, .npz or .mat file, a .png file for one picture, or a folder for PNG frames";
    Command(app, to, "fit", cli::fit, "Fit a model to labelled images")
        .data()
        .screening()
        .coloured()
        .labels()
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
        .report();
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
        .output("A .npy, .npz or .mat file, with a row for each image")
        .of_arrays(false);
    Command(app, to, "cluster", cli::cluster, "Group images, as CSV")
        .data()
        .screening()
        .coloured()
        .labels()
        .option("--clusters", &Arguments::clusters,
                "The number of groups; by default one is proposed")
        .representation()
        .choice("--method", &Arguments::method, {"graph", "two-sided"}, "The method")
        .transform()
        .option("-k,--rank", &Arguments::rank, "For the two-sided method; by default 16")
        .option("--second-rank", &Arguments::second_rank, "For the two-sided method; by default 4")
        .option("--seed", &Arguments::seed, "The seed of k-means")
        .picture("--sheets", "Draw each group into this folder")
        .destination("-o,--output", &Arguments::output,
                     "Write here, as CSV or as a .npy, .npz or .mat file")
        .of_text(true);
    Command(app, to, "compress", cli::compress,
            "Keep the leading part of a video or a cube, by default 99.9% of its energy, or down "
            "to 99% to halve its size")
        .frames("An array of frames or bands, or a folder of frames")
        .transform()
        .truncation("The vectors to keep in each slice")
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
    std::cerr << "tubal: " << cli::with_flags(message) << '\n';
    return 1;
}

} // namespace

int main(int argc, char** argv) try {
    std::signal(SIGXFSZ, SIG_IGN); // a quota is then an error to report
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
