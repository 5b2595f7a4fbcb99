#pragma once

#include <tubal/io/array.hpp>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace tubal::inline TUBAL_BUILD::io {

/// The position of the voxels in space. The fields have the names of NIfTI's header.
struct Orientation {
    int qform_code = 0;              ///< the coordinate system of `quatern`; 0 if unused
    int sform_code = 0;              ///< the coordinate system of `srow`; 0 if unused
    double qfac = 1;                 ///< 1, or -1 to flip the third axis
    std::array<double, 6> quatern{}; ///< the quaternion's b, c and d, and then the offsets
    std::array<double, 12> srow{};   ///< the affine map, row after row

    /// Whether all fields are equal.
    bool operator==(const Orientation&) const = default;
};

/// The physical size and position of the voxels of a height x width x slices volume.
struct Geometry {
    std::array<double, 3> spacing{1, 1, 1}; ///< a voxel's size along each axis
    std::string unit = {}; ///< of the spacing, such as "mm", "micron" or "inch"; empty if unknown
    Orientation orientation = {}; ///< the position in space
    Index volumes = 1;            ///< how many volumes follow one another in the slices, as in fMRI
    double time_step = 0;         ///< the time from one volume to the next
    int time_unit = 0;            ///< NIfTI's code for the unit of that time
    Index channels = 1;           ///< how many channels alternate in the slices, as in ImageJ

    /// Whether all fields are equal.
    bool operator==(const Geometry&) const = default;
};

/// What a TIFF or a NIfTI file holds.
struct Volume {
    Array values;           ///< the voxels
    Geometry geometry = {}; ///< their spacing and orientation
};

} // namespace tubal::inline TUBAL_BUILD::io
