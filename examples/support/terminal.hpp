#pragma once

#include "text.hpp"

#include <tubal/core/progress.hpp>

#include <unistd.h>

#include <chrono>
#include <iostream>
#include <string>
#include <utility>

namespace examples {

/// Shows a job's progress on one line of standard error, if that is a terminal.
inline tubal::ProgressCallback progress_line(const std::string& job) {
    if (isatty(STDERR_FILENO) == 0) {
        return nullptr;
    }
    return [job, shown = tubal::Index{-1}](const tubal::Progress& progress) mutable {
        const tubal::Index percent = 100 * progress.done / progress.total;
        if (progress.residual > 0 && percent < 100) {
            std::cerr << join("\r\33[K", job, ": iteration ", progress.done, ", residual ",
                              progress.residual);
        } else if (std::exchange(shown, percent) != percent) {
            std::cerr << (percent < 100
                              ? join("\r\33[K", job, ": ", progress.stage, ' ', percent, '%')
                              : "\r\33[K");
        }
        return true;
    };
}

class Stopwatch {
public:
    /// The seconds since the last lap.
    double lap() {
        const auto before = std::exchange(start_, std::chrono::steady_clock::now());
        return std::chrono::duration<double>(start_ - before).count();
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

} // namespace examples
