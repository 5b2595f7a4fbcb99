// What `benchmarks/run --builds` times the compiling of.

#include <tubal/tubal.hpp>

#include <cstdint>
#include <iostream>
#include <numeric>
#include <vector>

int main() {
    std::vector<std::uint8_t> pixels(std::size_t{6} * 28 * 28);
    std::ranges::iota(pixels, 0);
    const auto images = tubal::images(pixels.data(), 6, 28, 28);
    const tubal::LocalClassifier<> model(images, std::vector{0, 1, 2, 0, 1, 2});
    const tubal::Tensor<> a(images);
    std::cout << model.predict(images)[0] << ' ' << norm(a - svd(a, {.rank = 3}).reconstruct())
              << '\n';
}
