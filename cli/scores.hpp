#pragma once

// How evaluate and validate report a confusion matrix.

#include "files.hpp"

#include <tubal/learn/metrics.hpp>

#include <string>

namespace cli {

/// The balanced accuracy, and a table of each label's recall.
std::string recall_text(const tubal::ConfusionMatrix& confusion, const tubal::Labels& truth);

/// The whole matrix if it is small, and else its commonest errors.
std::string confusion_text(const tubal::ConfusionMatrix& confusion, const tubal::Labels& truth,
                           const std::vector<int>& guesses);

/// Writes the table and the picture that the arguments ask for.
void write_confusion(const Arguments& arguments, const tubal::ConfusionMatrix& confusion,
                     const tubal::LabelNames& names);

} // namespace cli
