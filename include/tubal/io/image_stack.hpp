#pragma once

// An array of a file, seen as images.

#include <tubal/io/array_file.hpp>
#include <tubal/io/conform.hpp>

#include <array>
#include <cmath>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

namespace tubal::detail {

/// Which axes of an array are the count, the height, the width and the channels of its images.
class StackLayout {
public:
    /// `labels` is the number of labels that go with the array, or 0.
    StackLayout(const std::filesystem::path& path, const io::ArrayHeader& header, bool is_matlab,
                const io::LoadOptions& options, Index labels)
        : is_matlab_(is_matlab) {
        const std::optional<io::ImageSize>& size = options.size;
        const std::vector<Index>& n = header.shape;
        if (header.bytes(path) == 0 || header.is_text() || n.size() < 2 || n.size() > 4) {
            throw io::FileError(path, "holds ", n.size() == 1 ? "a list of " : "an array of ",
                                io::shape_text(n), " values, not images");
        }
        const bool is_one_image =
            size == io::ImageSize{n[0], n[1]} &&
            (n.size() == 2 ||
             (n.size() == 3 && (n[2] == 1 || n[2] == 3) && !is_matlab &&
              options.count_axis == io::CountAxis::usual && size != io::ImageSize{n[1], n[2]}));
        if (is_one_image) {
            axes_ = {none, 0, 1, n.size() == 3 ? 2 : none};
        } else if (n.size() == 2) {
            lay_out_flat(path, n, size, labels);
        } else {
            axes_ = axes_of_stack(n, options, labels);
        }
        for (const Index axis : axes_) {
            shape_.push_back(axis == none ? 1 : n[axis]);
        }
        if (flat_) {
            shape_ = {shape_[0], flat_->height, flat_->width, 1};
        }
        if (shape_[3] > 4) {
            throw io::FileError(path, "holds an array of ", io::shape_text(n),
                                " values, but colour images must be ",
                                is_matlab ? "height x width x channels x count"
                                          : "count x height x width x channels",
                                ", with at most 4 channels");
        }
    }

    Index count() const { return shape_[0]; }
    io::ImageSize size() const { return {shape_[1], shape_[2]}; }
    Index channels() const { return shape_[3]; }
    bool is_count_first() const { return axes_[0] == 0; }

    /// count x height x width x channels, of the whole array or of a batch of its images.
    io::Array arrange(const io::Array& array) const {
        std::vector<Index> shape = shape_;
        shape[0] = axes_[0] == none ? 1 : array.shape()[axes_[0]];
        std::vector<Index> strides;
        for (const Index axis : axes_) {
            strides.push_back(axis == none ? 0 : array.strides()[axis]);
        }
        if (flat_) { // MATLAB flattens column by column, and NumPy row by row
            strides[is_matlab_ ? 2 : 1] *= is_matlab_ ? flat_->height : flat_->width;
        }
        return array.arranged(shape, strides);
    }

private:
    using Axes = std::array<Index, 4>;
    static constexpr Index none = -1;

    /// The format's order holds, unless the size or the labels suit only the other.
    Axes axes_of_stack(const std::vector<Index>& n, const io::LoadOptions& options,
                       Index labels) const {
        const Axes first{0, 1, 2, n.size() == 3 ? none : 3};
        const Axes last{std::ssize(n) - 1, 0, 1, n.size() == 3 ? none : 2};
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
                      std::optional<io::ImageSize> size, Index labels) {
        const auto size_of_flat = [&](Index pixels) -> std::optional<io::ImageSize> {
            const Index side = std::lround(std::sqrt(static_cast<double>(pixels)));
            const io::ImageSize guess = size.value_or(io::ImageSize{side, side});
            return guess.height * guess.width == pixels ? std::optional(guess) : std::nullopt;
        };
        bool by_rows = size_of_flat(n[1]).has_value();
        bool by_columns = is_matlab_ && size_of_flat(n[0]).has_value();
        if (labels == n[0] || labels == n[1]) {
            by_rows = by_rows && labels == n[0];
            by_columns = by_columns && labels != n[0];
        } else if (n[0] == n[1]) { // it could as well be one image
            by_rows = by_rows && size.has_value();
            by_columns = false;
        }
        if (by_rows == by_columns) {
            throw io::FileError(
                path, "holds a matrix of ", io::shape_text(n), " values, ",
                size ? join("which are not images of ", size->height, " x ", size->width)
                     : "whose image size is not clear. Give --size (.size in C++)");
        }
        axes_ = by_rows ? Axes{0, 1, 1, none} : Axes{1, 0, 0, none};
        flat_ = size_of_flat(n[axes_[1]]);
    }

    bool is_matlab_;
    Axes axes_{};
    std::vector<Index> shape_;
    std::optional<io::ImageSize> flat_;
};

/// From count x height x width x channels to count x height x (width * channels) in this form.
/// Values that need no change keep their type and their place.
inline io::Array conformed_stack(const io::Array& stack, const ImageForm& form) {
    const std::vector<Index>& n = stack.shape();
    const std::vector<Index>& step = stack.strides();
    const std::vector<Index> shape{n[0], form.size.height, form.size.width * form.channels};
    if (form.size == io::ImageSize{n[1], n[2]} && n[3] == form.channels) {
        return n[3] == 1 ? stack.arranged(shape, {step[0], step[1], step[2]})
                         : stack.dense().arranged(shape, {form.values(), shape[2], 1});
    }
    const auto convert = [&](auto* out) {
        parallel_for(n[0], Work::pass(4 * form.values()), [&](Index j) {
            write_conformed(
                stack.arranged({n[1], n[2], n[3]}, {step[1], step[2], step[3]}, j * step[0]), form,
                out + (j * form.values()));
        });
    };
    return io::bytes_of(stack.header().type) <= 2
               ? io::Array::made<float>(stack.source(), shape, convert)
               : io::Array::made<double>(stack.source(), shape, convert);
}

/// Gives batches of an array's images. IDX and .npy in the order of C are read as they are asked
/// for, fastest from first to last; any other array is read whole, once.
class ImageStack {
public:
    ImageStack(io::ArrayFile file, std::string name, StackLayout layout, const ImageForm& form)
        : file_(std::move(file)), name_(std::move(name)), layout_(std::move(layout)), form_(form) {}

    const StackLayout& layout() const { return layout_; }

    io::Array read(Index first, Index count) {
        const std::scoped_lock lock(guard_); // the next batch may be on its way
        const io::ArrayHeader& header = file_.headers().at(name_);
        if (name_.empty() && !header.first_axis_fastest && layout_.is_count_first()) {
            return conformed_stack(layout_.arrange(read_rows(header, first, count)), form_);
        }
        if (!whole_) {
            whole_ = layout_.arrange(file_.read(name_));
        }
        std::vector<Index> shape = whole_->shape();
        shape[0] = count;
        return conformed_stack(
            whole_->arranged(shape, whole_->strides(), first * whole_->strides()[0]), form_);
    }

private:
    io::Array read_rows(io::ArrayHeader header, Index first, Index count) {
        const Index total = header.bytes(file_.path());
        const Index each = total / layout_.count();
        std::unique_ptr<InputFile> input = std::move(input_); // a failure starts afresh
        if (!input || first < next_) {
            input = std::make_unique<InputFile>(file_.path());
            file_.read_header(*input);
            next_ = 0;
        }
        input->skip((first - next_) * each);
        header.shape[0] = count;
        io::Array rows(file_.path(), std::move(header),
                       input->read_declared(count * each, first * each, total));
        next_ = first + count;
        if (next_ == layout_.count()) {
            input->require_end();
        }
        input_ = std::move(input);
        return rows;
    }

    std::mutex guard_;
    io::ArrayFile file_;
    std::string name_;
    StackLayout layout_;
    ImageForm form_;
    std::optional<io::Array> whole_;
    std::unique_ptr<InputFile> input_;
    Index next_ = 0;
};

} // namespace tubal::detail
