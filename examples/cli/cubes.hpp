#pragma once

// Videos and hyperspectral cubes: height x width x frames.

#include "files.hpp"
#include "sheet.hpp"

#include <initializer_list>
#include <iomanip>

namespace cli {

template <class Scalar, class Policy>
tubal::View<Scalar> frames_of(const tubal::Tensor<Scalar, Policy>& cube) {
    return {cube.data(),
            cube.rows(),
            cube.depth(),
            cube.cols(),
            {1, cube.rows() * cube.cols(), cube.rows()}};
}

/// A row for each version, with the same few frames in it.
inline void draw_frames(const std::filesystem::path& path,
                        std::initializer_list<tubal::Samples> versions) {
    const tubal::Samples& first = *versions.begin();
    const std::vector<Index> places = spread_places(first.count(), 4);
    Sheet sheet(first.height(), first.width(), 1);
    for (const tubal::Samples& frames : versions) {
        for (const Index j : places) {
            sheet.add(frames, j);
        }
    }
    sheet.write(path, std::ssize(places));
}

/// A path with no extension is a folder, for one PNG file a frame.
inline void write_cube(const std::filesystem::path& path, const tubal::io::Array& cube) {
    if (path.has_extension()) {
        return write_array(path, "tensor", cube);
    }
    const std::vector<double> values = cube.values();
    if (std::ranges::max(values) > 400 || std::ranges::min(values) < -150) {
        throw tubal::io::FileError(path, "cannot take PNG frames: the values lie far outside 0 to "
                                         "255. Write a .npy or .mat file");
    }
    create_directories(path);
    const std::vector<Index>& n = cube.shape();
    const std::vector<Index>& step = cube.strides();
    for (Index k = 0; k < n[2]; ++k) {
        tubal::io::write_png(
            path / tubal::detail::join("frame-", std::setfill('0'), std::setw(5), k, ".png"),
            cube.arranged({n[0], n[1]}, {step[0], step[1]}, k * step[2]));
    }
}

} // namespace cli
