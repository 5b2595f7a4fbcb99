// More than 2^31 elements, in a view and in a tensor. It needs 18 GB of memory.

#include <tubal/tubal.hpp>

#include <cstdint>
#include <iostream>
#include <vector>

namespace {

using tubal::Index;

/// Only the last image differs from the others.
bool learns() {
    constexpr Index count = (Index{1} << 25) + 9;
    std::vector<std::uint8_t> pixels(count * 64);
    pixels.back() = 200;
    const auto all = tubal::images(pixels.data(), count, 8, 8);
    const tubal::Projection<> pca(all, {.rank = 1});
    const tubal::Tensor<> last(all.laterals(count - 1, 1));
    return std::abs((pca.mean()(7, 0, 7) * count) - 200) < 1e-6 &&
           norm(pca.reconstruct(pca.project(last)) - last) < 1e-6;
}

/// The first and the last tube are (3, 0, 0, 0) and (0, 0, 0, 4), and the rest are zero.
bool factors() {
    constexpr Index cols = (Index{1} << 28) + 5;
    tubal::Tensor<float, tubal::Fft> a(2, cols, 4);
    a(0, 0, 0) = 3;
    a(1, cols - 1, 3) = 4;
    const tubal::Matrix<float> sigma = singular_values(a);
    return norm(a) == 5 && std::abs(tubal::Spectrum(a).tensor()(1, cols - 1, 3) - 4) < 1e-5 &&
           (sigma.row(0).array() - 4).abs().maxCoeff() < 1e-5 &&
           (sigma.row(1).array() - 3).abs().maxCoeff() < 1e-5;
}

} // namespace

int main() {
    const bool is_right = learns() && factors();
    std::cout << (is_right ? "right\n" : "wrong\n");
    return is_right ? 0 : 1;
}
