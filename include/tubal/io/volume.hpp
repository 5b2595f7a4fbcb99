#pragma once

#include <tubal/io/array.hpp>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace tubal::inline TUBAL_BUILD::io {

/// Where NIfTI puts the voxels in space, under the names of its header.
struct Orientation {
    int qform_code = 0;
    int sform_code = 0;
    double qfac = 1;
    std::array<double, 6> quatern{}; ///< b, c and d, and then the offsets
    std::array<double, 12> srow{};   ///< the affine map, row after row

    bool operator==(const Orientation&) const = default;
};

/// The sizes and the places of the voxels of height x width x slices.
struct Geometry {
    std::array<double, 3> spacing{1, 1, 1};
    std::string unit = {}; ///< of the spacing, such as "mm", "micron" or "inch"; empty if unknown
    Orientation orientation = {};
    Index volumes = 1;    ///< how many follow one another among the slices, as in an fMRI run
    double time_step = 0; ///< from one of those to the next
    int time_unit = 0;    ///< NIfTI's code
    Index channels = 1;   ///< how many alternate among the slices, as in a hyperstack of ImageJ's

    bool operator==(const Geometry&) const = default;
};

/// What a TIFF or a NIfTI file holds.
struct Volume {
    Array values;
    Geometry geometry = {};
};

} // namespace tubal::inline TUBAL_BUILD::io
