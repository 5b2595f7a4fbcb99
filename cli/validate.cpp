#include "recipe.hpp"
#include "scores.hpp"

#include <iostream>
#include <map>

namespace cli {
namespace {

/// They are read as labels are. Pixels whose neighbourhoods overlap would vouch for each other, so
/// those of a cube go by blocks.
std::vector<int> groups_of(const Arguments& arguments, const SampleSource& samples) {
    if (const auto map = samples.map_size()) {
        const Index side = 4 * ((2 * samples.size().height) - 1);
        std::vector<int> blocks;
        for (const Index place : samples.places()) {
            blocks.push_back(static_cast<int>((place / map->width / side * map->width) +
                                              (place % map->width / side)));
        }
        return blocks;
    }
    if (arguments.groups.empty() && arguments.group_pattern.empty()) {
        return {};
    }
    Arguments grouped = arguments;
    grouped.labels = arguments.groups;
    grouped.label_column.clear();
    grouped.pattern = arguments.group_pattern;
    const SampleSource data = open_data(grouped, tubal::io::Split::train);
    return {data.labels().begin(), data.labels().end()};
}

/// Any classifier, for cross_validate.
struct Predictor {
    std::function<std::vector<int>(const tubal::Batches&)> predict;
};

} // namespace

void validate(const Arguments& arguments) {
    const std::string method = arguments.method.empty() ? "auto" : arguments.method;
    check_options(arguments, method);
    const SampleSource data = open_for(arguments, method == "auto", tubal::io::Split::train);
    const tubal::Labels& truth = data.labels();
    std::map<std::string, Index> choices;
    const auto keep = [&]<class Model>(Model model) {
        if constexpr (std::same_as<Model, Classifier>) {
            ++choices[join(name_of(model.choice().representation), " under ",
                           name_of(model.choice().rule))];
        }
        return Predictor{
            [own = std::move(model)](const tubal::Batches& images) { return own.predict(images); }};
    };
    const tubal::Validation result = tubal::cross_validate(
        images_of(arguments, data.batches()), truth,
        [&](const tubal::Batches& images, const tubal::Labels& labels) {
            return with_fitted(arguments, method, data, images, labels, keep);
        },
        {arguments.folds, groups_of(arguments, data), arguments.seed, progress_line("validate")});
    write_confusion(arguments, result.confusion, truth.names());
    write_text(arguments,
               join("accuracy ", percent(result.confusion.accuracy()), " (",
                    result.confusion.correct(), " of ", data.count(), ")\n95% interval ",
                    percent(result.lowest_accuracy), " to ", percent(result.highest_accuracy),
                    ", from ", std::ranges::max(result.folds) + 1, " folds\n",
                    recall_text(result.confusion, truth),
                    confusion_text(result.confusion, truth, result.guesses)));
    std::cerr << description(data);
    for (const auto& [choice, folds] : choices) {
        std::cerr << "Chose " << choice << " in " << counted(folds, "fold") << '\n';
    }
}

} // namespace cli
