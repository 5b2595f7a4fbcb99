#pragma once

// Videos on their way in and out.

#include "../examples/support/video.hpp"
#include "files.hpp"

#include <string>
#include <vector>

namespace cli {

using examples::channels_of;
using tubal::io::Array;

struct Video {
    Array pixels;
    bool frames_first = true; ///< as it was stored
    std::uintmax_t bytes = 0; ///< of its files
    std::string description = {};
    bool is_one_picture = false; ///< an array with no axis for the frames
    tubal::io::Geometry geometry = {};

    /// Of a tube that runs through the frames in colour; none in grey.
    std::vector<Index> axes() const {
        return channels_of(pixels) == 3 ? std::vector<Index>{3, pixels.shape().back()}
                                        : std::vector<Index>();
    }
};

/// DATA, in colour if it has that, or else the generated scene.
Video load_video(const Arguments& arguments, bool may_be_picture = false);

/// Unless the arguments say otherwise.
void require_no_wild_value(const Arguments& arguments, const Array& pixels);

/// Whether the path names a TIFF or a NIfTI file.
bool is_volume_name(const std::filesystem::path& path);

/// Writes `pixels`, a version of `like`. A path with no extension is a folder, for one PNG file a
/// frame; a single picture may go to a PNG file.
void write_video(const std::filesystem::path& path, const Array& pixels, const Video& like);

/// A view of a tensor whose tubes run through the frames, in the shape of its video.
template <class Scalar>
Array video_of(const tubal::Tensor<Scalar, Transform>& a) {
    const std::vector<Index>& axes = a.transform().shape();
    return axes.size() == 2 && axes[0] == 3
               ? Array(a.data(), {a.rows(), a.cols(), 3, axes[1]}, true)
               : Array(a);
}

} // namespace cli
