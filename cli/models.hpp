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
using Nearest = tubal::NearestClassifier<double, Transform>;
using Residual = tubal::ResidualClassifier<double, Transform>;
using Local = tubal::LocalClassifier<double, Transform>;
using Accumulator = tubal::Accumulator<double, Transform>;
using ClassAccumulator = tubal::ClassAccumulator<double, Transform>;

/// Calls action(classifier).
template <class Action>
auto with_classifier(const tubal::io::ModelFile& file, Action action) {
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
};

inline Basis basis_of(const tubal::io::ModelFile& file) {
    if (file.kind() == "local") {
        const auto model = file.load<Local>();
        return {model.projection(),
                [model](const tubal::Batches& images) { return model.toned(images); }};
    }
    return {file.kind() == "nearest" ? file.load<Nearest>().projection() : file.load<Projection>()};
}

} // namespace cli
