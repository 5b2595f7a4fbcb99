#include "recipe.hpp"

namespace cli {
namespace {

void refuse_unless(bool applies, const std::string& option, const std::string& method) {
    if (!applies) {
        throw UsageError(option + " does not apply to --method " + method);
    }
}

} // namespace

void check_options(const Arguments& arguments, const std::string& method) {
    refuse_unless(!arguments.rank || (method != "local" && method != "auto"), "--rank",
                  method + ", which takes --coefficients. Try --method nearest");
    refuse_unless(!arguments.energy || method == "nearest" || method == "projection", "--energy",
                  method);
    refuse_unless(!arguments.coefficients || method != "residual", "--coefficients", method);
    refuse_unless(arguments.checkpoint.empty() || method == "projection" || method == "residual",
                  "--checkpoint", method);
    for (const auto& [option, is_given] :
         {std::pair("--representation", !arguments.representation.empty()),
          std::pair("--rule", !arguments.rule.empty()),
          std::pair("--mirror", arguments.mirror.has_value()),
          std::pair("--penalty", arguments.penalty.has_value()),
          std::pair("--bandwidth", arguments.bandwidth.has_value())}) {
        refuse_unless(!is_given || method == "auto", option, method);
    }
    if (!arguments.checkpoint.empty() &&
        std::filesystem::weakly_canonical(std::filesystem::absolute(arguments.checkpoint)) ==
            std::filesystem::weakly_canonical(std::filesystem::absolute(arguments.output))) {
        throw UsageError("--checkpoint and --output must be two files");
    }
}

tubal::ProjectionOptions projection_options(const Arguments& arguments) {
    return {arguments.rank, arguments.energy, arguments.coefficients, progress_line("fit")};
}

tubal::ProjectionOptions nearest_options(const Arguments& arguments, const tubal::Batches& images) {
    tubal::ProjectionOptions options = projection_options(arguments);
    if (!options.rank && !options.energy && !options.coefficients) {
        options.rank = std::min({Index{7}, images.height(), images.count()});
    }
    return options;
}

tubal::ClassifierOptions classifier_options(const Arguments& arguments, Index channels) {
    return {.representation = representation_of(arguments),
            .rule = named<tubal::Rule>(arguments.rule, tubal::rule_names),
            .mirror = arguments.mirror,
            .penalty = arguments.penalty,
            .bandwidth = arguments.bandwidth,
            .coefficients = arguments.coefficients,
            .channels = channels,
            .progress = progress_line("fit")};
}

std::optional<tubal::Representation> representation_of(const Arguments& arguments) {
    return named<tubal::Representation>(arguments.representation, tubal::representation_names);
}

SampleSource open_for(const Arguments& arguments, bool chooses, tubal::io::Split split) {
    SampleSource data = open_data(arguments, split);
    if (!chooses || arguments.colour || arguments.grey || !data.is_stored_in_colour()) {
        return data;
    }
    Arguments coloured = arguments;
    coloured.colour = true;
    return open_data(coloured, split);
}

} // namespace cli
