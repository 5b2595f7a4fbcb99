#pragma once

#include <tubal/io/file_error.hpp>
#include <tubal/learn/samples.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace tubal::io {

/// Holds a zero of the type that it stands for.
using ElementType =
    std::variant<std::uint8_t, std::int8_t, std::uint16_t, std::int16_t, std::uint32_t,
                 std::int32_t, std::uint64_t, std::int64_t, float, double>;

inline Index bytes_of(const ElementType& type) {
    return std::visit([](auto zero) -> Index { return sizeof zero; }, type);
}

/// What a file says of its array, before the values.
struct ArrayHeader {
    ElementType type;
    std::vector<Index> shape;
    std::endian byte_order = std::endian::native;
    bool first_axis_fastest = false;

    /// Such as "60000 x 28 x 28".
    std::string shape_text() const {
        std::string text;
        for (const Index size : shape) {
            text += (text.empty() ? "" : " x ") + std::to_string(size);
        }
        return text.empty() ? "1" : text;
    }

    /// The size of the values. Refuses, for the file at `path`, one that could not be counted.
    Index bytes(const std::filesystem::path& path) const {
        constexpr Index most = Index{1} << 56;
        Index total = bytes_of(type);
        Index without_zeros = total;
        for (const Index size : shape) {
            if (size < 0 || size > most / without_zeros) {
                throw FileError(path, "is corrupt: its header declares the impossible shape ",
                                shape_text());
            }
            total *= size;
            without_zeros *= std::max<Index>(size, 1);
        }
        return total;
    }
};

/// The numbers in a file, in their own type and order, with that file's name for messages.
class Array {
public:
    Array(std::filesystem::path source, ArrayHeader header, detail::Buffer<std::byte> values)
        : source_(std::move(source)), header_(std::move(header)), values_(std::move(values)) {
        const Index width = bytes_of(header_.type);
        if (header_.byte_order != std::endian::native && width > 1) {
            for (Index i = 0; i < values_.size(); i += width) {
                std::reverse(values_.data() + i, values_.data() + i + width);
            }
        }
        header_.byte_order = std::endian::native;
    }

    const std::filesystem::path& source() const { return source_; }
    const ArrayHeader& header() const { return header_; }
    const std::vector<Index>& shape() const { return header_.shape; }
    Index size() const { return values_.size() / bytes_of(header_.type); }

    /// Calls action(pointer) with a pointer to the values in their own type.
    template <class Action>
    auto visit(Action action) const {
        const void* const values = values_.data();
        return std::visit(
            [&]<class T>(T /*zero*/) { return action(static_cast<const T*>(values)); },
            header_.type);
    }

    /// A count x height x width array as images. They are valid while this array lives.
    Samples images() const& {
        require_three_axes("images (count x height x width)");
        return visit([&](const auto* values) {
            return Samples(View(values, shape()[1], shape()[0], shape()[2],
                                {stride(1), stride(0), stride(2)}));
        });
    }

    Samples images() const&& = delete;

    /// A rows x cols x depth array as a tensor.
    template <Real Scalar = double, TransformPolicy Transform = Dct>
    Tensor<Scalar, Transform> tensor(const Transform& transform = {}) const {
        require_three_axes("a tensor (rows x cols x depth)");
        return visit([&](const auto* values) {
            const View view(values, shape()[0], shape()[1], shape()[2],
                            {stride(0), stride(1), stride(2)});
            return Tensor<Scalar, Transform>(view, transform);
        });
    }

    /// A list, row or column of whole numbers.
    std::vector<int> labels() const {
        if (std::ranges::count(shape(), 1) + 1 < std::ssize(shape())) {
            throw FileError(source_, "holds a ", header_.shape_text(),
                            " array, not a list of labels");
        }
        std::vector<int> result(size());
        visit([&](const auto* values) {
            for (Index i = 0; i < size(); ++i) {
                const auto value = static_cast<double>(values[i]);
                if (value != std::trunc(value) || value < std::numeric_limits<int>::min() ||
                    value > std::numeric_limits<int>::max()) {
                    throw FileError(source_, "label ", i, " is ", value,
                                    ", but must be a whole number that fits an int");
                }
                result[i] = static_cast<int>(value);
            }
        });
        return result;
    }

private:
    Index stride(Index axis) const {
        Index result = 1;
        for (Index other = 0; other < std::ssize(shape()); ++other) {
            const bool is_faster = header_.first_axis_fastest ? other < axis : other > axis;
            result *= is_faster ? shape()[other] : 1;
        }
        return result;
    }

    void require_three_axes(const char* wanted) const {
        if (shape().size() != 3 || size() == 0) {
            throw FileError(source_, "holds ", shape().size() == 1 ? "a list of " : "an array of ",
                            header_.shape_text(), " values, not ", wanted);
        }
    }

    std::filesystem::path source_;
    ArrayHeader header_;
    detail::Buffer<std::byte> values_;
};

/// Images with one label each.
class LabelledImages {
public:
    LabelledImages(Array images, const Array& labels) : images_(std::move(images)) {
        const Index count = samples().count();
        labels_ = labels.labels();
        if (std::ssize(labels_) != count) {
            throw FileError(labels.source(), "holds ", labels_.size(), " labels, but ",
                            images_.source().string(), " holds ", count, " images");
        }
    }

    LabelledImages(Array images, std::vector<int> labels)
        : images_(std::move(images)), labels_(std::move(labels)) {
        detail::require_label_count("LabelledImages", samples(), labels_);
    }

    const Array& array() const { return images_; }
    Samples samples() const& { return images_.images(); }
    Samples samples() const&& = delete;
    const std::vector<int>& labels() const { return labels_; }

private:
    Array images_;
    std::vector<int> labels_;
};

} // namespace tubal::io
