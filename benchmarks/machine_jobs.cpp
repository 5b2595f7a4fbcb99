// What the machine can do at best, on all threads.

#include "case.hpp"

#include <array>
#include <memory>
#include <numeric>

namespace benchmarks {
namespace {

using namespace tubal::detail;

/// 2^30 multiply-adds in double, in chains that do not wait for each other.
void multiply_add() {
    constexpr Index chains = 12;
    constexpr Index tasks = 64;
    parallel_for(tasks, {1e9}, [](Index task) {
        std::array<Pack<double>, chains> sums{};
        const Pack<double> factor = broadcast(1 / static_cast<double>(task + 2));
        unrolled<chains>([&](Index i) { sums[i] += static_cast<double>(i); });
        for (Index step = 0; step < (Index{1} << 30) / (tasks * chains * lanes<double>); ++step) {
            unrolled<chains>([&](Index i) { sums[i] = (sums[i] * factor) + factor; });
        }
        keep(sum_lanes<double>(std::reduce(sums.begin(), sums.end())));
    });
}

} // namespace

Job machine_job(const Case& c) {
    if (c.task == "peak") {
        return multiply_add;
    }
    if (c.task == "bandwidth") { // reads 2^28 bytes and writes them back
        return [values = std::make_shared<Buffer<double>>(Index{1} << 25, Fill::zeros)] {
            map_elements(
                values->size(), values->data(), [](Pack<double> x) { return x + 1; },
                values->data());
        };
    }
    return nullptr;
}

} // namespace benchmarks
