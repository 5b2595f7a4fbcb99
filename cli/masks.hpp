#pragma once

#include "video_files.hpp"

#include <vector>

namespace cli {

/// For each value of `video`, in the order of its tensor, whether --mask or --holes marks it as
/// missing.
std::vector<bool> masked_values(const Arguments& arguments, const Array& video);

} // namespace cli
