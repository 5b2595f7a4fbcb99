#pragma once

#include <tubal/io/volume.hpp>
#include <tubal/learn/labels.hpp>

#include <string>

namespace tubal::inline TUBAL_BUILD::io {

/// Metadata that is saved beside a model.
struct ModelNotes {
    /// The names of the labels. By default, those of the training labels.
    LabelNames label_names = {};
    /// 3 if its images were loaded in colour.
    Index channels = 1;
    /// Any text that identifies the training data, so that a resumed job can check it.
    std::string source = {};
    /// Whether images of another size were resized, as new ones then should be.
    bool resizes = false;
    /// Whether the video of an Svd was stored frame after frame, as in NumPy's order.
    bool frames_first = false;
    /// The voxel spacing and orientation of the volume that an Svd decomposes.
    Geometry geometry = {};
    /// If its samples were the pixels of a cube, the side of their neighbourhoods; else 0.
    Index neighbourhood = 0;
    /// Whether longer tables were cut, as new ones then should be.
    bool crops = false;
};

} // namespace tubal::inline TUBAL_BUILD::io
