#pragma once

// The model that the arguments ask for.

#include "models.hpp"

#include <optional>
#include <string>

namespace cli {

/// Throws a UsageError for an option that the method does not take.
void check_options(const Arguments& arguments, const std::string& method);

tubal::ProjectionOptions projection_options(const Arguments& arguments);

/// With no rule given, the thesis's rank, as far as the data allows.
tubal::ProjectionOptions nearest_options(const Arguments& arguments, const tubal::Batches& images);

tubal::ClassifierOptions classifier_options(const Arguments& arguments, Index channels);

std::optional<tubal::Representation> representation_of(const Arguments& arguments);

/// A method that chooses its representation gets colour where there is some, unless told otherwise.
SampleSource open_for(const Arguments& arguments, bool chooses, tubal::io::Split split);

/// Calls action(classifier), with one of that method fitted to these of the data's images.
template <class Action>
auto with_fitted(const Arguments& arguments, const std::string& method, const SampleSource& data,
                 const tubal::Batches& samples, const tubal::Labels& labels, Action action) {
    if (method == "auto") {
        return action(Classifier(samples, labels, classifier_options(arguments, data.channels()),
                                 chosen_transform(arguments, {}, samples)));
    }
    const Transform transform = chosen_transform(arguments, axes_of(data), samples);
    if (method == "nearest") {
        return action(Nearest(samples, labels, nearest_options(arguments, samples), transform));
    }
    if (method == "residual") {
        return action(Residual(samples, labels,
                               {.rank = arguments.rank, .progress = progress_line("fit")},
                               transform));
    }
    const Index coefficients = arguments.coefficients.value_or(tubal::LocalOptions().coefficients);
    return action(Local(samples, labels,
                        {.coefficients = coefficients, .progress = progress_line("fit")},
                        transform));
}

} // namespace cli
