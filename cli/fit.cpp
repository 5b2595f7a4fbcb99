#include "recipe.hpp"

#include <iostream>

namespace cli {
namespace {

template <class Images, class... Transforms>
Projection projection_of(const Arguments& arguments, const Images& images,
                         const Transforms&... transform) {
    Projection projection(images, projection_options(arguments), transform...);
    if (images.count() > 1 && projection.singular_values().isZero(0)) {
        throw std::invalid_argument(
            join("the ", images.count(),
                 " images are all equal, so there is nothing to learn from them"));
    }
    return projection;
}

void save_fit(const Arguments& arguments, const Accumulator& seen, ModelNotes notes) {
    notes.source.clear();
    tubal::io::save(arguments.output, projection_of(arguments, seen), notes);
}

void save_fit(const Arguments& arguments, const ClassAccumulator& seen, ModelNotes notes) {
    notes.source.clear();
    tubal::io::save(arguments.output, Residual(seen, {.rank = arguments.rank}), notes);
}

/// Changes if the files, their labels or the way that they are read do.
std::string signature(const Arguments& arguments, const SampleSource& data) {
    std::string text =
        join(arguments.array, arguments.channels, ' ', arguments.transform, ' ', data.count(), ' ',
             data.size().height, ' ', data.size().width, ' ', data.channels());
    const bool is_folder = is_directory(data.path()) && !data.map_size();
    for (Index j = 0; j < (is_folder ? data.count() : 1); ++j) {
        const std::filesystem::path file = is_folder ? data.path() / data.name(j) : data.path();
        text += join(file.filename(), is_directory(file) ? 0 : file_size(file), ' ',
                     last_write_time(file).time_since_epoch().count());
    }
    for (const int label : data.has_labels() ? data.labels() : tubal::Labels()) {
        text += ' ' + std::to_string(label);
    }
    // NOLINTNEXTLINE(*-reinterpret-cast)
    return std::to_string(crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size()));
}

template <class Seen>
Seen resumed(const Arguments& arguments, const SampleSource& data, const ModelNotes& notes) {
    if (!std::filesystem::exists(arguments.checkpoint)) {
        const tubal::Batches samples = data.batches();
        return Seen(samples.height(), samples.width(),
                    chosen_transform(arguments, axes_of(data), samples));
    }
    const ModelFile file(arguments.checkpoint);
    if (file.notes().source != notes.source) {
        throw tubal::io::FileError(
            file.path(),
            "is not a checkpoint of this data with these options. Remove it, or name another");
    }
    Seen seen = file.load<Seen>();
    std::cerr << "Resuming after " << seen.count() << " images\n";
    return seen;
}

/// Saves as often as keeps that to a tenth of the time.
template <class Seen>
void fit_with_checkpoints(const Arguments& arguments, const SampleSource& data, ModelNotes notes) {
    notes.source = signature(arguments, data);
    Seen seen = resumed<Seen>(arguments, data, notes);
    const tubal::ProgressCallback progress = progress_line("fit");
    examples::Stopwatch watch;
    double credit = 0;
    images_of(arguments, data.batches(seen.count()))
        .for_each([&](Index /*first*/, const tubal::Samples& batch) {
            const auto part = [&, before = seen.count()](const tubal::Progress& now) {
                return !progress || progress({now.stage, before + now.done, data.count()});
            };
            if constexpr (std::same_as<Seen, Accumulator>) {
                seen.add(batch, part);
            } else {
                seen.add(batch, std::span(data.labels()).subspan(seen.count(), batch.count()),
                         part);
            }
            credit += watch.lap() / 9;
            if (credit > 0 || seen.count() == data.count()) {
                tubal::io::save(arguments.checkpoint, seen, notes);
                credit -= watch.lap();
            }
        });
    save_fit(arguments, seen, notes);
}

void fit_from_accumulator(const Arguments& arguments) {
    const ModelFile file(arguments.data);
    const std::string method = file.kind() == "accumulator" ? "projection" : "residual";
    check_options(arguments, method);
    if (!arguments.transform.empty() || arguments.colour) {
        throw UsageError(
            "--transform and --colour do not apply to a checkpoint, which has its own");
    }
    if (!file.kind().ends_with("accumulator") ||
        (!arguments.method.empty() && arguments.method != method)) {
        throw tubal::io::FileError(file.path(), "holds a model of the kind ", file.kind(),
                                   ", to which that cannot be fitted");
    }
    if (method == "projection") {
        save_fit(arguments, file.load<Accumulator>(), file.notes());
    } else {
        save_fit(arguments, file.load<ClassAccumulator>(), file.notes());
    }
}

/// Returns what the model has to say of its choice.
std::string fit_in_one_go(const Arguments& arguments, const std::string& method,
                          const SampleSource& data, const ModelNotes& notes) {
    const auto save = [&]<class Model>(const Model& model) {
        tubal::io::save(arguments.output, model, notes);
        if constexpr (std::same_as<Model, Classifier>) {
            return "Chose " + choice_text(model) + '\n';
        } else {
            return std::string();
        }
    };
    const tubal::Batches samples = images_of(arguments, data.batches());
    return method == "projection"
               ? save(projection_of(arguments, samples,
                                    chosen_transform(arguments, axes_of(data), samples)))
               : with_fitted(arguments, method, data, samples, data.labels(), save);
}

} // namespace

void fit(const Arguments& arguments) {
    if (is_model(arguments.data)) {
        return fit_from_accumulator(arguments);
    }
    const std::string method = arguments.method.empty() ? "auto" : arguments.method;
    check_options(arguments, method);
    const SampleSource data = open_for(arguments, method == "auto", tubal::io::Split::train);
    const bool is_labelled = method != "projection";
    const ModelNotes notes{.label_names =
                               is_labelled ? data.label_names() : tubal::io::LabelNames(),
                           .channels = data.channels(),
                           .resizes = arguments.other_size == "resize",
                           .neighbourhood = data.map_size() ? (2 * data.size().height) - 1 : 0,
                           .crops = arguments.other_size == "crop"};
    if (notes.label_names.size() == 1 && (arguments.labels + arguments.pattern).empty() &&
        std::ranges::count(data.name(0), '/') > 1) {
        throw tubal::io::FileError(data.path(), "has only the label ",
                                   notes.label_names.begin()->second,
                                   ". Name the folder whose subfolders are the labels");
    }
    std::string choice;
    if (arguments.checkpoint.empty()) {
        choice = fit_in_one_go(arguments, method, data, notes);
    } else if (method == "projection") {
        fit_with_checkpoints<Accumulator>(arguments, data, notes);
    } else {
        fit_with_checkpoints<ClassAccumulator>(arguments, data, notes);
    }
    std::cerr << description(data)
              << (is_labelled ? labels_line(data.labels(), data.label_names()) : "") << choice;
}

} // namespace cli
