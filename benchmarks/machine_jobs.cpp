// What the machine can do at best, on all threads.

#include "case.hpp"

#include <tubal/algebra/tensor.hpp>
#include <tubal/kernel/vectors/simd.hpp>

#include <memory>

#define TUBAL_SIMD_FILE "peak.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace benchmarks {
namespace {

using namespace tubal::detail;

/// 2^30 multiply-adds in double.
void multiply_add() {

    constexpr Index tasks = 64;
    parallel_for(tasks, {1e9}, [](Index task) {
        keep(TUBAL_AT_LEVEL(multiply_add(task, (Index{1} << 30) / tasks)));
    });
}

} // namespace

Job machine_job(const Case& c) {
    if (c.task == "peak") {
        return multiply_add;
    }
    if (c.task == "bandwidth") { // reads 2^28 bytes and writes them back
        return [values = std::make_shared<Buffer<double>>(Index{1} << 25, Fill::zeros)] {
            map_elements(Operation::multiply, values->data(), values->data(), 2.0, values->data(),
                         values->size());
        };
    }
    return nullptr;
}

} // namespace benchmarks
