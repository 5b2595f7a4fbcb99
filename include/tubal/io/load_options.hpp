#pragma once

#include <tubal/core/progress.hpp>
#include <tubal/io/labels.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace tubal::inline TUBAL_BUILD::io {

struct ImageSize {
    Index height;
    Index width;

    bool operator==(const ImageSize&) const = default;
};

/// `crop` cuts the tables of a folder to the shortest one's length, or to the size that is given.
enum class OtherSize : std::uint8_t { refuse, skip, resize, crop };

/// Which axis of a stack counts its images: usually the first, but in MATLAB the last.
enum class CountAxis : std::uint8_t { usual, first, last };

/// Whether each channel of an array's images is a plane of its own, as in PyTorch and CIFAR, or the
/// channels of a pixel lie side by side. Usually the shape tells.
enum class Channels : std::uint8_t { usual, planar, interleaved };

enum class Split : std::uint8_t { none, train, test };

struct LoadOptions {
    /// The array that holds the images, in a file of several. In a folder of tables, part of the
    /// name of those to read.
    std::string array = {};
    /// An array in the same file, another file of arrays, or a text file: one table for all, or the
    /// name of the one in each subject's folder. A picture or a matrix is a map that labels the
    /// pixels of a cube.
    std::string labels = {};
    /// In a folder, the label of a file from its name, or nothing. See name_pattern.hpp.
    std::function<std::string(const std::string&)> label_of_name = nullptr;
    /// Those of a training set or a model, so that a name gets the number that it has there.
    LabelNames label_names = {};
    /// The images' size. By default it is the usual one in a folder, and a square for flat rows.
    std::optional<ImageSize> size = std::nullopt;
    OtherSize other_size = OtherSize::refuse;
    CountAxis count_axis = CountAxis::usual;
    /// The part to take from a folder that holds train/ and test/, or MNIST's four files. The
    /// test part's labels are numbered as the training part's.
    Split split = Split::none;
    /// Keep red, green and blue, side by side in each row, which is then three times as wide.
    bool colour = false;
    /// About the most that the pixels of one of SampleSource::batches() take.
    Index batch_bytes = Index{64} << 20;
    ProgressCallback progress = nullptr;
    Channels channels = Channels::usual;
    /// The heading of the labels in a table.
    std::string label_column = {};
    /// Makes each pixel of a cube a sample, as a map of labels does: the odd side of its
    /// neighbourhood, by default 5. Row r of a sample is the mean spectrum within r pixels.
    std::optional<Index> neighbourhood = std::nullopt;
    /// Leave images of over 8 bits on their own scale, as stacks are.
    bool keeps_scale = false;
};

} // namespace tubal::inline TUBAL_BUILD::io
