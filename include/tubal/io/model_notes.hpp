#pragma once

#include <tubal/io/volume.hpp>
#include <tubal/learn/labels.hpp>

#include <string>

namespace tubal::inline TUBAL_BUILD::io {

/// What is saved beside a model.
struct ModelNotes {
    /// By default those of the labels that the model was fitted to.
    LabelNames label_names = {};
    /// 3 if its images were loaded in colour.
    Index channels = 1;
    /// Any text by which a job that resumes can know its own data.
    std::string source = {};
    /// Whether images of another size were resized, as new ones then should be.
    bool resizes = false;
    /// Whether the video of an Svd was stored frame after frame, as in NumPy's order.
    bool frames_first = false;
    /// Of the volume of an Svd.
    Geometry geometry = {};
    /// If its samples were the pixels of a cube, the side of their neighbourhoods; else 0.
    Index neighbourhood = 0;
    /// Whether longer tables were cut, as new ones then should be.
    bool crops = false;
};

} // namespace tubal::inline TUBAL_BUILD::io
