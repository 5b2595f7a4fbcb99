#pragma once

// Videos and hyperspectral cubes, as arrays of height x width x frames, or in colour of
// height x width x 3 x frames.

#include "sheet.hpp"

#include <tubal/core/random.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <initializer_list>
#include <vector>

namespace examples {

using tubal::Index;
using tubal::io::Array;

inline Index channels_of(const Array& video) {
    return video.shape().size() == 4 ? video.shape()[2] : 1;
}

/// frames x height x width x channels.
inline Array stack_of(const Array& video) {
    const std::vector<Index>& n = video.shape();
    const std::vector<Index>& step = video.strides();
    return video.arranged({n.back(), n[0], n[1], channels_of(video)},
                          {step.back(), step[0], step[1], step[2]});
}

/// pixels x frames x channels: a frame is a column, so a still scene has rank 1.
inline Array by_pixels(const Array& video) {
    const Index pixels = video.shape()[0] * video.shape()[1];
    const Index channels = channels_of(video);
    return video.dense(true).arranged({pixels, video.shape().back(), channels},
                                      {1, pixels * channels, pixels});
}

/// A view of a tensor that was made from by_pixels(video), in the shape of that video.
template <class Tensor>
Array shaped_like(const Array& video, const Tensor& a) {
    std::vector<Index> strides{1, video.shape()[0], a.rows()};
    if (video.shape().size() == 4) {
        strides.insert(strides.begin() + 2, a.rows() * a.cols());
    }
    return Array(a).arranged(video.shape(), strides);
}

/// A row for each version, with the same few frames in it.
inline void draw_frames(const std::filesystem::path& path, std::initializer_list<Array> versions) {
    const std::vector<Index>& n = versions.begin()->shape();
    const std::vector<Index> places = spread_places(n.back(), 4);
    Sheet sheet(n[0], n[1], channels_of(*versions.begin()));
    for (const Array& video : versions) {
        const Array stack = stack_of(video);
        for (const Index j : places) {
            const Array frame = stack
                                    .arranged({1, n[0], n[1], stack.shape()[3]}, stack.strides(),
                                              j * stack.strides()[0])
                                    .dense();
            const Array rows = frame.arranged({1, n[0], frame.size() / n[0]},
                                              {frame.size(), frame.size() / n[0], 1});
            sheet.add(rows.images(), 0);
        }
    }
    sheet.write(path, std::ssize(places));
}

/// In decibels, from the norm of the error, with the truth's largest magnitude as the peak.
template <class Tensor>
double psnr(const Tensor& truth, double error) {
    using Values = tubal::Vector<typename Tensor::scalar_type>;
    const double peak = Eigen::Map<const Values>(truth.data(), truth.size()).cwiseAbs().maxCoeff();
    return error > 0 ? 20 * std::log10(peak * std::sqrt(truth.size()) / error) : HUGE_VAL;
}

template <class Tensor>
double psnr(const Tensor& truth, const Tensor& found) {
    return psnr(truth, norm(found - truth));
}

template <class Tensor>
Tensor magnitudes(Tensor a) {
    std::transform(a.data(), a.data() + a.size(), a.data(), [](double x) { return std::abs(x); });
    return a;
}

/// Each pixel stays with this chance, and is otherwise missing in all its channels.
template <class Tensor>
Tensor thinned(Tensor a, double share, Index channels = 1) {
    tubal::Random random(0);
    const Index face = a.rows() * a.cols();
    for (Index pixel = 0; pixel < a.size() / channels; ++pixel) {
        const bool stays = random.uniform() < share;
        for (Index c = 0; !stays && c < channels; ++c) {
            a.data()[(pixel % face) + (face * (c + (pixel / face * channels)))] = NAN;
        }
    }
    return a;
}

/// A street of houses, past which two balls move unless it `is_still`.
inline Array scene(bool is_still = false) {
    constexpr Index height = 72;
    constexpr Index width = 96;
    constexpr Index frames = 40;
    const auto shade = [&](double y, double x, double t) {
        if (!is_still &&
            std::hypot(x - 8 - (2 * t), y - 56 + (14 * std::abs(std::sin(t / 4)))) < 6) {
            return 245.0;
        }
        if (!is_still && std::hypot(x - 88 + (2 * t), y - 14 - (t / 2)) < 4) {
            return 15.0;
        }
        const double house = std::floor(x / 24);
        if (y > 58 || y < 20 + (9 * std::cos(2.2 * house))) {
            return y > 58 ? 30 + y : 215 - y;
        }
        return std::fmod(x + 6, 8) < 4 && std::fmod(y, 12) < 5 ? 55 : 110 + (16 * house);
    };
    return Array::made<double>("the generated scene", {height, width, frames}, [&](double* next) {
        for (Index i = 0; i < height * width * frames; ++i) {
            const auto [pixel, t] = std::div(i, frames);
            const auto [y, x] = std::div(pixel, width);
            *next++ = shade(static_cast<double>(y), static_cast<double>(x), static_cast<double>(t));
        }
    });
}

} // namespace examples
