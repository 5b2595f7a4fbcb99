#pragma once

#include "../examples/support/terminal.hpp"
#include "files.hpp"

#include <tubal/tubal.hpp>

#include <functional>
#include <string>
#include <vector>

namespace cli {

using examples::progress_line;
using tubal::io::ModelFile;
using tubal::io::ModelNotes;
using tubal::io::SampleSource;

using Projection = tubal::Projection<double, Transform>;
using Classifier = tubal::Classifier<double, Transform>;
using Nearest = tubal::NearestClassifier<double, Transform>;
using Residual = tubal::ResidualClassifier<double, Transform>;
using Local = tubal::LocalClassifier<double, Transform>;
using TwoSided = tubal::TwoSidedFeatures<double, Transform>;
using Accumulator = tubal::Accumulator<double, Transform>;
using ClassAccumulator = tubal::ClassAccumulator<double, Transform>;

/// Calls action(classifier).
template <class Action>
auto with_classifier(const tubal::io::ModelFile& file, Action action) {
    if (file.kind() == "classifier") {
        return action(file.load<Classifier>());
    }
    if (file.kind() == "nearest") {
        return action(file.load<Nearest>());
    }
    if (file.kind() == "residual") {
        return action(file.load<Residual>());
    }
    if (file.kind() != "local") {
        throw tubal::io::FileError(file.path(), "holds a model of the kind ", file.kind(),
                                   ", not a classifier");
    }
    return action(file.load<Local>());
}

/// A model's one basis, and the images as that sees them.
struct Basis {
    Projection projection;
    std::function<tubal::Batches(const tubal::Batches&)> seen = std::identity();
    Index channels = 1;                                 ///< of what it sees
    tubal::ValueRange range = projection.value_range(); ///< of the images themselves
};

inline Basis basis_of(const tubal::io::ModelFile& file) {
    const Index channels = file.notes().channels;
    if (file.kind() == "classifier") {
        const auto model = file.load<Classifier>();
        const auto seen = [model](const tubal::Batches& images) {
            return model.represented(images);
        };
        const bool has_colours =
            model.choice().representation <= tubal::Representation::standardised &&
            model.projection().width() % channels == 0;
        return {model.projection(), seen, has_colours ? channels : 1, model.value_range()};
    }
    if (file.kind() == "local") {
        const auto model = file.load<Local>();
        return {model.projection(),
                [model](const tubal::Batches& images) { return model.toned(images); }, channels};
    }
    return {.projection = file.kind() == "nearest" ? file.load<Nearest>().projection()
                                                   : file.load<Projection>(),
            .channels = channels};
}

/// Such as "edges, under ridge with a penalty of 0.02; estimated accuracy 97.50%".
inline std::string choice_text(const Classifier& model) {
    const tubal::Choice& choice = model.choice();
    const std::optional<double> accuracy = model.estimated_accuracy();
    return join(
        name_of(choice.representation), choice.mirror ? " with mirror images" : "", ", under ",
        name_of(choice.rule), " with a penalty of ", choice.penalty,
        choice.rule == tubal::Rule::ridge ? "" : join(" and a bandwidth of ", choice.bandwidth),
        accuracy ? "; estimated accuracy " + percent(*accuracy)
                 : "; no class has two distinct images, so there is no estimate of the accuracy");
}

} // namespace cli
