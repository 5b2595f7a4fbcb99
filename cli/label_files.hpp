#pragma once

// Labels on their way out, as an array or as a map.

#include "files.hpp"

#include <vector>

namespace cli {

/// Whether the output takes no CSV. Throws a UsageError for a picture, unless the samples are
/// pixels.
bool wants_array_of_labels(const Arguments& arguments, const tubal::io::SampleSource& data);

/// One label for each sample; for the pixels of a cube, height x width. A PNG file has a colour for
/// each, which is its name if that is one.
void write_labels(const Arguments& arguments, const tubal::io::SampleSource& data,
                  const std::vector<int>& labels, const tubal::LabelNames& names = {});

} // namespace cli
