#pragma once

// An array of a file, seen as images.

#include <tubal/io/array_file.hpp>
#include <tubal/io/detail/samples/conform.hpp>
#include <tubal/io/detail/samples/stack_layout.hpp>

#include <mutex>
#include <optional>
#include <string>
#include <utility>

namespace tubal::inline TUBAL_BUILD::detail {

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
    ImageStack(io::ArrayFile file, std::string name, const StackLayout& layout,
               const ImageForm& form)
        : file_(std::move(file)), name_(std::move(name)), layout_(layout), form_(form) {}

    const StackLayout& layout() const { return layout_; }

    io::Array read(Index first, Index count) {
        const std::scoped_lock lock(guard_); // the next batch may be on its way
        const io::ArrayHeader& header = file_.header(name_);
        using enum io::ArrayFile::Format;
        if ((file_.format() == idx || file_.format() == npy) && !header.first_axis_fastest &&
            layout_.is_count_first()) {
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

} // namespace tubal::inline TUBAL_BUILD::detail
