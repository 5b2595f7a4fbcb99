#include "case.hpp"

#include <tubal/io/load.hpp>

namespace benchmarks {

tubal::io::Array Case::images() const { return tubal::io::load_samples(data / input).array(); }

Job Case::job() const {
    for (const auto find : {machine_job, algebra_job, learning_job, toolkit_job}) {
        if (Job found = find(*this)) {
            return found;
        }
    }
    throw std::invalid_argument("there is no task named " + task);
}

} // namespace benchmarks
