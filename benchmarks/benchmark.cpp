// Times the library's side of each case. benchmarks/run sets it beside NumPy.

#include "case.hpp"

#include <tubal/io/load.hpp>

#include <exception>
#include <iostream>
#include <span>

namespace benchmarks {

tubal::io::Array Case::images() const { return tubal::io::load_samples(data / input).array(); }

namespace {

Job make_job(const Case& c) {
    for (const auto find : {machine_job, algebra_job, learning_job}) {
        if (Job job = find(c)) {
            return job;
        }
    }
    throw std::invalid_argument("there is no task named " + c.task);
}

} // namespace
} // namespace benchmarks

int main(int argc, char** argv) try {
    const std::span arguments(argv, argc);
    if (argc < 3) {
        std::cerr << "usage: benchmark DATA_FOLDER CASE...\n"
                     "Prints each case's name, seconds and megabytes beyond its input.\n"
                     "Cases: product/dct/64x64x9, svd/fft/orl, rank7/dct-float/mnist, "
                     "nearest/dct/mnist\n";
        return 2;
    }
    for (const char* const name : arguments.subspan(2)) {
        const benchmarks::Job job =
            benchmarks::make_job(benchmarks::Case::parse(name, arguments[1]));
        const double megabytes = benchmarks::extra_megabytes(job);
        std::cout << name << ' ' << benchmarks::best_seconds(job) << ' ' << megabytes << '\n'
                  << std::flush;
    }
} catch (const std::exception& error) {
    std::cerr << "benchmark: " << error.what() << '\n';
    return 1;
}
