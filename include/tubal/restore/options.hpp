#pragma once

#include <tubal/core/progress.hpp>

#include <optional>

namespace tubal::inline TUBAL_BUILD {

/// When the iteration of complete() stops.
struct RestoreOptions {
    /// Stop once the constraint's residual and the last step are this small relative to A. By
    /// default 1e-8, or 1e-7 in float.
    std::optional<double> tolerance = std::nullopt;
    /// NotConverged is thrown after this many iterations.
    Index max_iterations = 5000;
    /// Gets the iterations so far in Progress::done, and their Progress::residual.
    ProgressCallback progress = nullptr;
};

} // namespace tubal::inline TUBAL_BUILD
