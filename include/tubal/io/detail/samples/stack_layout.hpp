#pragma once

#include <tubal/io/array.hpp>
#include <tubal/io/load_options.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// Which axes of an array are the count, the height, the width and the channels of its images.
class StackLayout {
public:
    /// `labels` is the number of labels that go with the array, or 0.
    StackLayout(const std::filesystem::path& path, const io::ArrayHeader& header, bool is_matlab,
                const io::LoadOptions& options, Index labels)
        : is_matlab_(is_matlab) {
        const std::optional<io::ImageSize>& size = options.size;
        const std::vector<Index>& n = header.shape;
        // A row is one flat image only to someone who gives its size.
        const bool is_a_list = n.size() == 1 || (n.size() == 2 && is_list(header) && !size);
        if (header.bytes(path) == 0 || header.is_text() || is_a_list || n.empty() || n.size() > 4) {
            throw io::FileError(path, "holds ", is_a_list ? "a list of " : "an array of ",
                                io::shape_text(n), " values, not images");
        }
        const bool is_one_image =
            size == io::ImageSize{n[0], n[1]} &&
            (n.size() == 2 ||
             (n.size() == 3 && (n[2] == 1 || n[2] == 3) && !is_matlab &&
              options.count_axis == io::CountAxis::usual && size != io::ImageSize{n[1], n[2]}));
        if (is_one_image) {
            take(n, {none, 0, 1, n.size() == 3 ? 2 : none});
        } else if (n.size() == 2) {
            lay_out_flat(path, n, options, labels);
        } else {
            take(n, axes_of_stack(n, options, labels));
        }
        if (channels() > 4) {
            throw io::FileError(
                path, "holds an array of ", io::shape_text(n),
                " values, but colour images must be ",
                is_matlab
                    ? "height x width x channels x count"
                    : "count x height x width x channels, or count x channels x height x width",
                ", with at most 4 channels");
        }
    }

    Index count() const { return shape_[0]; }
    io::ImageSize size() const { return {shape_[1], shape_[2]}; }
    Index channels() const { return shape_[3]; }
    bool is_count_first() const { return axes_[0] == 0; }

    /// count x height x width x channels, of the whole array or of a batch of its images.
    io::Array arrange(const io::Array& array) const {
        std::vector<Index> shape(shape_.begin(), shape_.end());
        shape[0] = axes_[0] == none ? 1 : array.shape()[axes_[0]];
        std::vector<Index> strides;
        for (std::size_t i = 0; i < axes_.size(); ++i) {
            strides.push_back(axes_[i] == none ? 0 : steps_[i] * array.strides()[axes_[i]]);
        }
        return array.arranged(shape, strides);
    }

private:
    using Axes = std::array<Index, 4>;
    static constexpr Index none = -1;

    void take(const std::vector<Index>& n, const Axes& axes) {
        axes_ = axes;
        std::ranges::transform(axes, shape_.begin(),
                               [&](Index axis) { return axis == none ? 1 : n[axis]; });
    }

    /// The format's order holds, unless the size or the labels suit only the other.
    Axes axes_of_stack(const std::vector<Index>& n, const io::LoadOptions& options,
                       Index labels) const {
        const bool is_planar = options.channels == io::Channels::usual
                                   ? n.back() > 4 && (n[1] == 1 || n[1] == 3)
                                   : options.channels == io::Channels::planar;
        Axes first{0, 1, 2, none};
        Axes last{2, 0, 1, none};
        if (n.size() == 4) {
            first = is_planar ? Axes{0, 2, 3, 1} : Axes{0, 1, 2, 3};
            last = {3, 0, 1, 2};
        }
        if (options.count_axis != io::CountAxis::usual) {
            return options.count_axis == io::CountAxis::first ? first : last;
        }
        const auto suits = [&](const Axes& axes) {
            return int{options.size == io::ImageSize{n[axes[1]], n[axes[2]]}} +
                   int{labels == n[axes[0]]};
        };
        return suits(first) + int{!is_matlab_} > suits(last) ? first : last;
    }

    /// One image in each row, or in MATLAB in each column.
    void lay_out_flat(const std::filesystem::path& path, const std::vector<Index>& n,
                      const io::LoadOptions& options, Index labels) {
        const std::optional<io::ImageSize>& size = options.size;
        const Index channels = options.channels == io::Channels::usual ? 1 : 3;
        const auto size_of_flat = [&](Index values) {
            const Index side =
                std::lround(std::sqrt(static_cast<double>(values) / static_cast<double>(channels)));
            return size.value_or(io::ImageSize{side, side});
        };
        const auto fits = [&](Index values, Index each) {
            return size_of_flat(values).height * size_of_flat(values).width * each == values;
        };
        bool by_rows = fits(n[1], channels);
        bool by_columns = is_matlab_ && fits(n[0], channels);
        if (labels == n[0] || labels == n[1]) {
            by_rows = by_rows && labels == n[0];
            by_columns = by_columns && labels != n[0];
        } else if (n[0] == n[1]) { // it could as well be one image
            by_rows = by_rows && size.has_value();
            by_columns = false;
        }
        if (!by_rows && !by_columns && channels == 1 &&
            (fits(n[1], 3) || (is_matlab_ && fits(n[0], 3)))) {
            throw io::FileError(
                path, "holds flat colour images. Give LoadOptions::channels: planar if all "
                      "the red comes first, as in CIFAR, or else interleaved");
        }
        if (by_rows == by_columns) {
            throw io::FileError(
                path, "holds a matrix of ", io::shape_text(n), " values, ",
                size ? join("which are not images of ", size->height, " x ", size->width)
                     : "whose image size is not clear. Give LoadOptions::size");
        }
        axes_ = by_rows ? Axes{0, 1, 1, 1} : Axes{1, 0, 0, 0};
        const auto [height, width] = size_of_flat(n[axes_[1]]);
        shape_ = {n[axes_[0]], height, width, channels};
        // MATLAB flattens column by column, and NumPy row by row.
        const Index pixel = options.channels == io::Channels::interleaved ? 3 : 1;
        steps_ = {1, pixel * (is_matlab_ ? 1 : width), pixel * (is_matlab_ ? height : 1),
                  pixel == 1 ? height * width : 1};
    }

    bool is_matlab_;
    Axes axes_{};
    Axes shape_{};
    Axes steps_{1, 1, 1, 1}; ///< along each of those axes
};

} // namespace tubal::inline TUBAL_BUILD::detail
