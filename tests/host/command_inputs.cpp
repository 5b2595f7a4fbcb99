// Writes the inputs of tests/scripts/untidy_test.sh and studies_test.sh, or with two images prints
// the PSNR between them, in tenths of a decibel.

#include "../support/studies.hpp"

#include <tubal/core/random.hpp>
#include <tubal/io/image_file.hpp>
#include <tubal/io/npy.hpp>

#include <iostream>

namespace {

using tubal::Index;
using tubal::io::Array;

template <class Value>
Array array_of(const std::vector<Index>& shape, Value value) {
    return Array::made<double>("", shape, [&](double* out) {
        for (Index i = 0; i < std::reduce(shape.begin(), shape.end(), Index{1}, std::multiplies());
             ++i) {
            out[i] = value(i);
        }
    });
}

double scene(Index i) {
    const auto [y, x] = std::div(i, Index{64});
    return 128 + (60 * std::sin(0.2 * static_cast<double>(x))) +
           (50 * std::cos(0.01 * static_cast<double>(x * y)));
}

/// The share of a pixel that is under ink, which has soft edges.
double ink(Index i) {
    const auto [y, x] = std::div(i, Index{64});
    const double distance =
        std::abs(std::remainder(static_cast<double>(x) + (0.63 * static_cast<double>(y)), 19));
    return std::clamp(1.5 - distance, 0.0, 1.0);
}

void write_inputs() {
    const auto picture = [](auto value) { return array_of({48, 64}, value); };
    write_png("clean.png", picture(scene));
    write_png("scratched.png", picture([](Index i) { return scene(i) * (1 - ink(i)); }));
    const Array mask = picture([](Index i) { return ink(i) > 0 ? 0 : 255; });
    write_png("mask.png", mask);
    write_jpeg("mask.jpg", mask, 75);
    write_png("soft.png", picture([](Index i) { return 255 * (1 - ink(i)); }));
    write_png("holes.png", picture([](Index i) { return ink(i) > 0 ? 255 : 0; }));
    write_png("white.png", picture([](Index /*i*/) { return 255; }));
    write_png("photo.png", array_of({48, 64, 3}, [](Index i) { return scene(i / 3); }));
    tubal::Random random(0);
    const auto noise = [&](Index /*i*/) { return random.uniform(); };
    write_npy("noise.npy", array_of({30, 40, 40}, noise));
    write_npy("deep.npy", array_of({200, 6, 6}, noise));
    write_npy("large.npy", array_of({2000, 64, 64}, noise));
}

} // namespace

int main(int argc, char** argv) {
    if (argc < 3) {
        write_inputs();
        testing::write_studies();
        return 0;
    }
    const std::vector<double> a = tubal::io::read_image(argv[1]).values();
    const std::vector<double> b = tubal::io::read_image(argv[2]).values();
    const double error =
        std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                              [](double x, double y) { return (x - y) * (x - y); });
    std::cout << std::lround(100 * std::log10(255 * 255 * static_cast<double>(a.size()) / error))
              << '\n';
}
