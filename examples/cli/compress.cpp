// compress and expand.

#include "../support/table.hpp"
#include "../support/terminal.hpp"
#include "cubes.hpp"

#include <iostream>

namespace cli {
namespace {

template <class Scalar>
void compress_as(const Arguments& arguments, const tubal::io::Array& cube) {
    const auto tensor = cube.tensor<Scalar>(Transform({arguments.transform}));
    const auto factors =
        svd(tensor, {.rank = arguments.rank,
                     .energy = arguments.rank || arguments.energy ? arguments.energy : 0.999,
                     .progress = examples::progress_line("compress")});
    tubal::io::save(arguments.output, factors);
    if (!arguments.picture.empty()) {
        const auto rebuilt = factors.reconstruct();
        draw_frames(arguments.picture, {frames_of(tensor), frames_of(rebuilt)});
    }
    std::cerr << arguments.data << ": " << tensor.shape() << ", kept in "
              << examples::fixed(factors.compression_ratio(), 1)
              << " times fewer numbers, with a relative error of " << std::setprecision(3)
              << factors.relative_error() << '\n';
}

template <class Scalar>
void expand_as(const Arguments& arguments, const tubal::io::ModelFile& file) {
    const auto cube = file.load<tubal::Svd<Scalar, Transform>>().reconstruct();
    write_cube(arguments.output, tubal::io::Array(cube));
}

} // namespace

void compress(const Arguments& arguments) {
    const tubal::io::Array cube =
        tubal::io::load_cube(arguments.data, load_options(arguments, tubal::io::Split::none));
    // Float holds every digit of values of 16 bits, in half the room.
    if (tubal::io::bytes_of(cube.header().type) <= 2 ||
        std::holds_alternative<float>(cube.header().type)) {
        compress_as<float>(arguments, cube);
    } else {
        compress_as<double>(arguments, cube);
    }
}

void expand(const Arguments& arguments) {
    const tubal::io::ModelFile file(arguments.model);
    if (file.scalar() == "float32") {
        expand_as<float>(arguments, file);
    } else {
        expand_as<double>(arguments, file);
    }
}

} // namespace cli
