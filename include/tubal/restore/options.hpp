#pragma once

#include <tubal/core/progress.hpp>

#include <optional>

namespace tubal::inline TUBAL_BUILD {

struct RestoreOptions {
    /// Stop once A - L - E and the last step are this small beside A. By default 1e-8, or 1e-7 in
    /// float.
    std::optional<double> tolerance = std::nullopt;
    /// Past this many, NotConverged is thrown.
    Index max_iterations = 5000;
    /// Gets the iterations so far and their residual.
    ProgressCallback progress = nullptr;
};

} // namespace tubal::inline TUBAL_BUILD
