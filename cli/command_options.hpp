#pragma once

// The options that subcommands share, so that a flag means the same in each.

#include "commands.hpp"

#include <tubal/io/file_names.hpp>
#include <tubal/learn/choice.hpp>

#include <CLI/CLI.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace cli {

/// Adds the arguments of one subcommand.
class Command {
public:
    Command(CLI::App& app, Arguments& arguments, const char* name, void (*run)(const Arguments&),
            const char* help)
        : app_(app.add_subcommand(name, help)), to_(&arguments) {
        app_->callback([run, &arguments] {
            store_pipes(arguments);
            decode_videos(arguments);
            run(arguments);
        });
    }

    template <class T>
    Command& option(const char* name, T Arguments::* field, const char* help) {
        app_->add_option(name, to_->*field, help);
        return *this;
    }

    template <class T>
    Command& required(const char* name, T Arguments::* field, const char* help) {
        app_->add_option(name, to_->*field, help)->required();
        return *this;
    }

    /// The first choice is the default.
    Command& choice(const char* name, std::string Arguments::* field,
                    const std::vector<std::string>& choices, const char* help) {
        app_->add_option(name, to_->*field, help)
            ->check(CLI::IsMember(choices))
            ->default_str(choices.front());
        return *this;
    }

    Command& model() { return required("MODEL", &Arguments::model, "A saved model"); }

    Command& data(const char* help = "A folder of images or of tables; an image, a TIFF or a "
                                     "video; or a .npy, .npz, .mat, NIfTI or IDX file") {
        return required("DATA", &Arguments::data, help)
            .option("--array", &Arguments::array,
                    "The array to read, in a file of several, such as X, study.scans or X{1}; or "
                    "part of the name of the tables to read")
            .choice("--other-size", &Arguments::other_size, {"refuse", "skip", "resize", "crop"},
                    "What to do with an image of another size")
            .choice("--count-axis", &Arguments::count_axis, {"usual", "first", "last"},
                    "The axis that counts an array's images: usually the first, but in MATLAB the "
                    "last")
            .choice("--channels", &Arguments::channels, {"usual", "planar", "interleaved"},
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
        return option("--size", &Arguments::size, "The images' HEIGHTxWIDTH, such as 112x92");
    }

    /// For what keeps its colours unless it is told not to.
    Command& coloured() {
        form();
        app_->add_flag("--grey,--gray", to_->grey, "Turn colour images grey")->excludes("--colour");
        return *this;
    }

    Command& frames(const char* help) { return data(help).coloured(); }

    Command& flag(const char* name, bool Arguments::* field, const char* help) {
        app_->add_flag(name, to_->*field, help);
        return *this;
    }

    /// A choice that is left to the data unless it is given.
    template <class Names>
    Command& pin(const char* name, std::string Arguments::* field, const Names& names,
                 const char* help) {
        app_->add_option(name, to_->*field, help)
            ->check(CLI::IsMember(std::vector<std::string>(names.begin(), names.end())));
        return *this;
    }

    Command& representation() {
        return pin("--representation", &Arguments::representation, tubal::representation_names,
                   "What to make of each image; by default it is chosen from the data");
    }

    /// The options of the classifiers.
    Command& recipe() {
        app_->add_flag_function(
            "--mirror,!--no-mirror", [to = to_](std::int64_t count) { to->mirror = count > 0; },
            "Whether to learn from mirror images too; by default it is chosen");
        return representation()
            .pin("--rule", &Arguments::rule, tubal::rule_names,
                 "How to score the classes; by default it is chosen")
            .option("--penalty", &Arguments::penalty, "The rule's; by default it is chosen")
            .option("--bandwidth", &Arguments::bandwidth, "The kernel's; by default it is chosen")
            .transform()
            .truncation("The vectors to keep in each slice: by default 7 for nearest, 3 for "
                        "residual and all for a projection")
            .option("--coefficients", &Arguments::coefficients,
                    "The coefficients of most energy to keep; by default 100 for local");
    }

    Command& confusion() {
        return destination("--confusion", &Arguments::confusion,
                           "Write the confusion matrix here, as CSV")
            .of_text()
            .picture("--picture",
                     "Draw the confusion matrix, as a PNG file, or with its names as an SVG file");
    }

    Command& labels() {
        return option("--labels", &Arguments::labels,
                      "A text, CSV or array file, or the name of an array in DATA. A picture or a "
                      "matrix is a map that labels the pixels of a cube")
            .option("--label-column", &Arguments::label_column,
                    "The heading of the labels in a table")
            .option("--pattern", &Arguments::pattern,
                    "A regular expression whose first group finds the label in a file's name");
    }

    Command& neighbourhood() {
        return option("--neighbourhood,--neighborhood", &Arguments::neighbourhood,
                      "Take each pixel of a cube as a sample, with a square of this odd side about "
                      "it; with a map of labels, by default 5");
    }

    Command& transform(const std::vector<std::string>& choices = {"dct", "fft", "ortho-dct",
                                                                  "learned"}) {
        return choice("--transform", &Arguments::transform, choices, "The transform of the tubes");
    }

    /// For restoration, which also runs with no data.
    Command& video() {
        frames("A picture, an array or a folder of frames; by default a generated scene")
            .transform({"fft", "dct", "ortho-dct"});
        app_->get_option("DATA")->required(false);
        return *this;
    }

    Command& gaps() {
        return option("--mask", &Arguments::mask,
                      "Data of the same shape, or one frame, that is white where a pixel is known, "
                      "and black or 0 where "
                      "it is missing")
            .option("--holes", &Arguments::holes,
                    "The reverse, as in OpenCV and scikit-image: white where a pixel is missing")
            .option("--missing", &Arguments::missing,
                    "The value that marks a missing pixel, as NaN does");
    }

    Command& truncation(const char* rank_help) {
        return option("-k,--rank", &Arguments::rank, rank_help)
            .option("--energy", &Arguments::energy,
                    "The share of the energy to keep, above 0 and at most 1");
    }

    Command& output(const char* help) {
        return destination("-o,--output", &Arguments::output, help, true);
    }
    Command& report() {
        return destination("-o,--output", &Arguments::output, "Write here, not to standard output",
                           false)
            .of_text();
    }
    Command& picture(const char* name, const char* help) {
        return destination(name, &Arguments::picture, help, false);
    }

    /// The last destination takes an array or a volume, or else frames if it has no extension.
    Command& of_arrays() {
        app_->get_options().back()->check([](const std::string& path) -> std::string {
            return tubal::io::is_array_name(path) || tubal::io::is_nifti_name(path) ||
                           !std::filesystem::path(path).has_extension() ||
                           tubal::io::has_extension(path, {".png", ".tif", ".tiff"})
                       ? ""
                       : path + " must end in .npy, .npz, .mat, .tif, .nii or .nii.gz, or in .png "
                                "for one picture, or have no extension for a folder of PNG frames";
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
    Command& destination(const char* name, std::string Arguments::* field, const char* help,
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
    Arguments* to_;
};

} // namespace cli
