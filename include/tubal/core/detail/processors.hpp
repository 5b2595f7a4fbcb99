#pragma once

// How many threads this process can keep running.

#include <tubal/core/types.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <string>
#include <thread>

#include <sched.h>

namespace tubal::inline TUBAL_BUILD::detail {

inline constexpr Index most_threads = 1024;

/// The processors' worth of time that one control group allows, in version 2 or 1.
inline double quota_of_group(const std::string& folder) {
    double quota = 0;
    double period = 0;
    if (!(std::ifstream(folder + "/cpu.max") >> quota >> period)) { // "max" is no number
        std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
        std::ifstream(folder + "/cpu.cfs_period_us") >> period;
    }
    return quota > 0 && period > 0 ? quota / period : HUGE_VAL;
}

/// The least quota of this process's control groups and of those above them, rounded up. A
/// container may see only its own group, as the top one. `root` stands for "/".
[[gnu::cold]] inline Index processor_quota(const std::string& root = "") {
    double least = most_threads;
    std::ifstream groups(root + "/proc/self/cgroup");
    for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                            std::getline(groups, controllers, ':') &&
                                            std::getline(groups, path);) {
        if (!controllers.empty() && !(',' + controllers + ',').contains(",cpu,")) {
            continue;
        }
        const std::string top =
            root + (controllers.empty() ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu");
        for (path += '/'; path.contains('/');) {
            path.erase(path.rfind('/'));
            least = std::min(least, quota_of_group(top + path));
        }
    }
    return static_cast<Index>(std::ceil(least));
}

/// The processors that the calling thread may run on.
inline Index allowed_processors() {
#ifdef __linux__
    if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return CPU_COUNT(&allowed);
    }
#endif
    return std::max(1U, std::thread::hardware_concurrency());
}

/// OMP_NUM_THREADS is a list, whose first number is for the outermost loops.
[[gnu::cold]] inline Index default_thread_count() {
    const char* const setting = std::getenv("OMP_NUM_THREADS"); // NOLINT(*-mt-unsafe)
    const Index asked = setting != nullptr ? std::strtol(setting, nullptr, 10) : 0;
    return asked > 0 ? std::min(asked, most_threads)
                     : std::min(allowed_processors(), processor_quota());
}

} // namespace tubal::inline TUBAL_BUILD::detail
