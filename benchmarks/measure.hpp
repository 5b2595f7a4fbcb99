#pragma once

#include <tubal/core/detail/buffer.hpp>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <functional>
#include <limits>
#include <string>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace benchmarks {

using Job = std::function<void()>;

/// Keeps the compiler from dropping the work that made `value`.
template <class T>
void keep(const T& value) {
    asm volatile("" : : "r"(&value) : "memory"); // NOLINT(*-no-assembler)
}

inline double total_seconds(const Job& job, int runs) {
    const auto start = std::chrono::steady_clock::now();
    for (int run = 0; run < runs; ++run) {
        job();
    }
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The best of at least two runs and about a second: the rule of the NumPy side.
inline double best_seconds(const Job& job) {
    double best = std::numeric_limits<double>::infinity();
    double spent = 0;
    for (int runs = 0; runs < 2 || (spent < 1 && runs < 2000); ++runs) {
        const double took = total_seconds(job, 1);
        best = std::min(best, took);
        spent += took;
    }
    return best;
}

/// A line of Linux's account of this process, in megabytes; NaN elsewhere.
inline double resident_megabytes(const std::string& field) {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word;) {
        if (double kibibytes = 0; word == field && status >> kibibytes) {
            return kibibytes * 1024 / 1e6;
        }
    }
    return std::numeric_limits<double>::quiet_NaN();
}

/// The most memory that one run holds beyond what was resident before it.
inline double extra_megabytes(const Job& job) {
    using tubal::detail::Memory;
    // A request this large frees every spare block, and is not kept itself.
    keep(tubal::detail::Buffer<char>(Memory::most_kept));
#ifdef __GLIBC__
    malloc_trim(0);
#endif
    std::ofstream("/proc/self/clear_refs") << "5"; // resets the peak
    const double before = resident_megabytes("VmRSS:");
    job();
    return resident_megabytes("VmHWM:") - before;
}

} // namespace benchmarks
