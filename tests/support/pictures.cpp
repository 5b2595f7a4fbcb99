#include "support/pictures.hpp"

#include <array>
#include <functional>
#include <numbers>

namespace testing {
namespace {

/// Two numbers from -1 to 1 that belong to one image.
using Pose = std::array<double, 2>;

/// pixel(class, pose, row, column), plus noise.
Blobs drawn(Index height, Index width, int classes, Index each, double noise, std::uint64_t seed,
            const std::function<double(int, Pose, int, int)>& pixel) {
    Blobs set{tubal::Tensor<>(height, classes * each, width), {}};
    Random random(seed);
    for (Index j = 0; j < classes * each; ++j) {
        const Pose pose{random.symmetric(), random.symmetric()};
        set.labels.push_back(static_cast<int>(j / each));
        for (int i = 0; i < height; ++i) {
            for (int k = 0; k < width; ++k) {
                set.images(i, j, k) =
                    pixel(set.labels.back(), pose, i, k) + (noise * random.symmetric());
            }
        }
    }
    return set;
}

} // namespace

Blobs stripes(Index each, std::uint64_t seed) {
    return drawn(24, 24, 4, each, 0.1, seed, [](int c, Pose pose, int i, int k) {
        const double angle = c * std::numbers::pi / 4;
        return std::sin(
            ((0.9 + (0.4 * pose[0])) * ((i * std::cos(angle)) + (k * std::sin(angle)))) +
            (3 * pose[1]));
    });
}

Blobs lit_textures(Index each, std::uint64_t seed) {
    const auto textures = random_tensor(24, 6, 24, 99);
    return drawn(24, 24, 6, each, 0.001, seed, [&](int c, Pose pose, int i, int k) {
        return (1 + (0.1 * textures(i, c, k))) *
               std::exp(((pose[0] * (i - 12)) + (pose[1] * (k - 12))) / 12);
    });
}

Blobs measurements(Index each, std::uint64_t seed) {
    return drawn(1, 6, 3, each, 1e-4, seed, [](int c, Pose pose, int /*i*/, int k) {
        return k == 0 ? 0.1 * pose[0] : 1e-3 * ((c + k) % 3);
    });
}

Blobs tinted(Index each, std::uint64_t seed) {
    return drawn(12, 36, 3, each, 0.3, seed, [](int c, Pose pose, int /*i*/, int k) {
        return (0.3 * pose[0]) + (k % 3 == c ? 0.3 : 0);
    });
}

} // namespace testing
