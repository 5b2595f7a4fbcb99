// Times the library's side of each case. benchmarks/run sets it beside NumPy.

#include "case.hpp"

#include <exception>
#include <iostream>
#include <span>
#include <string>
#include <string_view>

int main(int argc, char** argv) try {
    std::span arguments = std::span(argv, argc).subspan(1);
    int repeats = 0;
    if (arguments.size() > 1 && std::string_view(arguments[0]) == "--repeat") {
        repeats = std::stoi(arguments[1]);
        arguments = arguments.subspan(2);
    }
    if (arguments.size() < 2) {
        std::cerr
            << "usage: benchmark [--repeat COUNT] DATA_FOLDER CASE...\n"
               "Prints each case's name, best seconds and megabytes beyond its input; or the\n"
               "seconds of so many runs in all.\n"
               "Cases: product/dct/64x64x9, svd/fft/orl, rank7/dct-float/mnist, "
               "nearest/dct/mnist\n";
        return 2;
    }
    for (const char* const name : arguments.subspan(1)) {
        const benchmarks::Job job = benchmarks::Case::parse(name, arguments[0]).job();
        if (repeats > 0) {
            std::cout << name << ' ' << benchmarks::total_seconds(job, repeats) << '\n';
            continue;
        }
        const double megabytes = benchmarks::extra_megabytes(job);
        std::cout << name << ' ' << benchmarks::best_seconds(job) << ' ' << megabytes << '\n'
                  << std::flush;
    }
} catch (const std::exception& error) {
    std::cerr << "benchmark: " << error.what() << '\n';
    return 1;
}
