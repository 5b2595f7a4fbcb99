#pragma once

#include <tubal/core/progress.hpp>
#include <tubal/io/labels.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace tubal::inline TUBAL_BUILD::io {

/// The size of an image, in pixels.
struct ImageSize {
    Index height; ///< the number of rows
    Index width;  ///< the number of columns

    /// Whether both sizes are equal.
    bool operator==(const ImageSize&) const = default;
};

/// What to do with an image whose size differs from the set's.
enum class OtherSize : std::uint8_t {
    refuse, ///< throw FileError
    skip,   ///< leave it out, and list it in Skipped
    resize, ///< resample it
    crop    ///< cut it to the given size; without one, cut a folder's tables to the shortest
};

/// Which axis of a stack counts its images: usually the first, but in MATLAB the last.
enum class CountAxis : std::uint8_t {
    usual, ///< the convention of the file's format
    first, ///< count x height x width
    last   ///< height x width x count
};

/// How an array stores the colour channels of its images.
enum class Channels : std::uint8_t {
    usual,      ///< inferred from the shape
    planar,     ///< each channel is a plane of its own, as in PyTorch and CIFAR
    interleaved ///< the channels of a pixel lie side by side
};

/// A part of a data set that comes divided for training and testing.
enum class Split : std::uint8_t {
    none,  ///< no part is selected
    train, ///< the training part
    test   ///< the test or validation part
};

/// The options of load_samples(), load_cube() and SampleSource.
struct LoadOptions {
    /// The name of the array that holds the images, in a file of several. In a folder of tables,
    /// only files whose names contain this are read.
    std::string array = {};
    /// Where the labels are: the name of an array in the same file, another file of arrays, or a
    /// text file. That may be one table for all samples, or the name of a table in each subject's
    /// folder. A picture or a matrix is a map that labels the pixels of a cube.
    std::string labels = {};

    /// In a folder, gives a file's label from its name, or an empty string for none. See
    /// name_pattern().
    std::function<std::string(const std::string&)> label_of_name = nullptr;
    /// The label names of a training set or a model, so that each name gets the same number as
    /// there.
    LabelNames label_names = {};
    /// The images' size. By default it is the commonest size in a folder, and square for flattened
    /// images.
    std::optional<ImageSize> size = std::nullopt;
    OtherSize other_size = OtherSize::refuse; ///< for an image of another size
    CountAxis count_axis = CountAxis::usual;  ///< which axis of an array counts its images
    /// The part to take from a folder that holds train/ and test/, or MNIST's four files. The
    /// test part's labels are numbered as the training part's.
    Split split = Split::none;
    /// Keep red, green and blue, side by side in each row, which is then three times as wide.
    bool colour = false;
    /// Roughly the most memory that the pixels of one of SampleSource::batches() take.
    Index batch_bytes = Index{64} << 20;
    ProgressCallback progress = nullptr; ///< reports progress, and can cancel
    Channels channels = Channels::usual; ///< how an array stores its colours
    /// The heading of the labels in a table.
    std::string label_column = {};
    /// Makes each pixel of a cube a sample, as a map of labels does, and gives the side of its
    /// square neighbourhood: odd, from 1 to 255, and by default 5. Row r of a sample is the mean
    /// spectrum within r pixels.
    std::optional<Index> neighbourhood = std::nullopt;
    /// Do not rescale image files of over 8 bits to run from 0 to 255. Stacks are never rescaled.
    bool keeps_scale = false;
};

} // namespace tubal::inline TUBAL_BUILD::io
