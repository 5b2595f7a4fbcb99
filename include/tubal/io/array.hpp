#pragma once

#include <tubal/io/array_header.hpp>
#include <tubal/learn/samples.hpp>

#include <algorithm>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <ranges>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::io {

/// A type that a file can hold as it is: not bool or char, which would be widened.
template <class T>
concept Element = (std::visit([](auto x) { return sizeof x; }, ElementType(T{})) == sizeof(T));

/// An immutable array of any number of axes, in the element type and the memory order of its file.
/// Copies share the values. The readers return one, and the writers take one.
/// \snippet examples.cpp io-Array
class Array {
public:
    /// For the readers: takes over the bytes of a file, and converts them to native byte order and
    /// types.
    Array(std::filesystem::path source, ArrayHeader header, detail::Buffer<std::byte> bytes)
        : source_(std::move(source)), header_(std::move(header)), strides_(dense_strides(header_)) {
        decode(bytes);
        const auto owner = std::make_shared<const detail::Buffer<std::byte>>(std::move(bytes));
        values_ = {owner, owner->data()};
    }

    /// Shares ownership of dense values that are already in native byte order and types.
    Array(std::filesystem::path source, ArrayHeader header, std::shared_ptr<const void> values)
        : source_(std::move(source)), header_(std::move(header)), strides_(dense_strides(header_)),
          values_(std::move(values)) {}

    /// A view of the caller's dense memory, to be written to a file. It is in C order, or in
    /// Fortran order if `first_axis_fastest` is set.
    template <Element T>
    Array(const T* values, std::vector<Index> shape, bool first_axis_fastest = false)
        : header_{T{}, std::move(shape), std::endian::native, first_axis_fastest},
          strides_(dense_strides(header_)), values_(std::shared_ptr<void>(), values) {}

    /// A view of a tensor or of a view, real or complex, as rows x cols x depth. A view made from
    /// lists of indices is copied.
    template <TensorLike A>
    explicit Array(const A& a) {
        using T = A::value_type;
        const auto& window = detail::window_of(a);
        header_ = {RealOf<T>{}, {a.rows(), a.cols(), a.depth()}, std::endian::native, true};
        header_.encoding =
            detail::parts_of<T> == 2 ? ArrayHeader::Encoding::complex : header_.encoding;
        strides_.assign(window.strides.begin(), window.strides.end());
        values_ = {std::shared_ptr<void>(), window.data};
        if (window.has_lists()) {
            const auto copy = std::make_shared<const Tensor<ScalarOf<A>>>(a, Dct());
            *this = Array(*copy);
            values_ = {copy, copy->data()};
        }
    }

    /// A new array of T in C order, whose values `fill(T*)` writes. Throws FileError if it does not
    /// fit in memory.
    template <Element T, class Fill>
    static Array made(const std::filesystem::path& source, std::vector<Index> shape, Fill fill) {
        ArrayHeader header{T{}, std::move(shape)};
        detail::Buffer<std::byte> bytes = detail::room_for(source, header.bytes(source));
        fill(bytes.as<T>());
        return {source, std::move(header), std::move(bytes)};
    }

    /// The file that it came from, for error messages.
    const std::filesystem::path& source() const { return source_; }

    /// Its element type, shape and encoding.
    const ArrayHeader& header() const { return header_; }

    /// The length of each axis.
    const std::vector<Index>& shape() const { return header_.shape; }

    /// The step along each axis, in elements.
    const std::vector<Index>& strides() const { return strides_; }

    /// The address of the first element.
    const void* data() const { return values_.get(); }

    /// The number of elements.
    Index size() const {
        return std::reduce(shape().begin(), shape().end(), Index{1}, std::multiplies());
    }

    /// The raw memory. The array must be dense().
    std::string_view bytes() const {
        return {static_cast<const char*>(data()), static_cast<std::size_t>(header_.bytes(source_))};
    }

    /// Calls `action(pointer)` with a pointer to the values in their own type, and returns its
    /// result. Throws FileError for complex values.
    template <class Action>
    auto visit(Action action) const {
        if (header_.is_complex()) {
            throw FileError(source_,
                            "holds complex numbers, but only a complex tensor takes those");
        }
        return std::visit(
            [&]<class T>(T /*zero*/) { return action(static_cast<const T*>(data())); },
            header_.type);
    }

    /// The same memory under another shape and strides, starting `offset` elements in. Nothing is
    /// checked.
    Array arranged(std::vector<Index> shape, std::vector<Index> strides, Index offset = 0) const {
        Array result = *this;
        result.header_.shape = std::move(shape);
        result.strides_ = std::move(strides);
        result.values_ = {values_, static_cast<const std::byte*>(data()) +
                                       (offset * header_.element_bytes())};
        return result;
    }

    /// The array in contiguous memory, in C order or else in Fortran order. It copies only if it
    /// must.
    Array dense(bool first_axis_fastest = false) const {
        ArrayHeader header = header_;
        header.first_axis_fastest = first_axis_fastest;
        Array result = *this;
        result.header_ = header;
        result.strides_ = dense_strides(header);
        for (Index axis = 0; axis < std::ssize(shape()); ++axis) {
            if (shape()[axis] > 1 && strides_[axis] != result.strides_[axis] && size() > 0) {
                detail::Buffer<std::byte> bytes = detail::room_for(source_, header.bytes(source_));
                gather(bytes, result.strides_);
                return {source_, std::move(header), std::move(bytes)};
            }
        }
        return result;
    }

    /// All the values as double, in C order. Throws FileError for complex values.
    std::vector<double> values() const {
        return dense().visit([&](const auto* x) { return std::vector<double>(x, x + size()); });
    }

    /// A count x height x width array as images, which are valid while this array lives. Throws
    /// FileError for another shape and for complex values.
    Samples images() const& {
        require_three_axes("images (count x height x width)");
        return visit([&](const auto* values) {
            return Samples(View(values, shape()[1], shape()[0], shape()[2],
                                {strides_[1], strides_[0], strides_[2]}));
        });
    }

    /// The images of a temporary would dangle.
    Samples images() const&& = delete;

    /// Copies a rows x cols x depth array into a tensor. Any further axes are merged into the
    /// depth, with the third running fastest. Throws FileError for an empty array, for fewer than
    /// three axes, and for complex values if `Scalar` is real.
    template <RealOrComplex Scalar = double, TransformPolicy Transform = Dct>
    Tensor<Scalar, Transform> tensor(const Transform& transform = {}) const {
        if (shape().size() > 3 && size() > 0) {
            const Index face = shape()[0] * shape()[1];
            return dense(true)
                .arranged({shape()[0], shape()[1], size() / face}, {1, shape()[0], face})
                .tensor<Scalar>(transform);
        }
        require_three_axes("a tensor (rows x cols x depth)");
        const auto copy = [&](const auto* values) {
            const View view(values, shape()[0], shape()[1], shape()[2],
                            {strides_[0], strides_[1], strides_[2]});
            return Tensor<Scalar, Transform>(view, transform);
        };
        if constexpr (Real<Scalar>) {
            return visit(copy);
        } else {
            return visit_any(copy);
        }
    }

private:
    template <class Action>
    auto visit_any(Action action) const {
        if (!header_.is_complex()) {
            return visit(action);
        }
        return std::holds_alternative<float>(header_.type)
                   ? action(static_cast<const std::complex<float>*>(data()))
                   : action(static_cast<const std::complex<double>*>(data()));
    }

    static std::vector<Index> dense_strides(const ArrayHeader& header) {
        // In either order, the characters of a text lie side by side.
        const Index axes = std::ssize(header.shape) - (header.is_text() ? 1 : 0);
        std::vector<Index> strides(header.shape.size(), 1);
        for (Index i = 0, step = header.is_text() ? header.shape.back() : 1; i < axes; ++i) {
            const Index axis = header.first_axis_fastest ? i : axes - 1 - i;
            strides[axis] = step;
            step *= header.shape[axis];
        }
        return strides;
    }

    /// The axes along which the copy and this array run make a matrix, so that each cache line is
    /// met once. The threads share the other axes.
    void gather(detail::Buffer<std::byte>& bytes, const std::vector<Index>& steps) const {
        const auto fastest = [&](const std::vector<Index>& apart, Index taken) {
            return std::ranges::min(
                std::views::iota(Index{0}, std::ssize(apart)), {}, [&](Index axis) {
                    return std::tuple(axis == taken, shape()[axis] == 1, std::abs(apart[axis]));
                });
        };
        const Index down = fastest(steps, -1);
        const Index across = fastest(strides_, down);
        const Index rows = shape()[down];
        const Index cols = across == down ? 1 : shape()[across];
        detail::parallel_for(
            size() / (rows * cols), detail::Work::pass(rows * cols), [&](Index rest) {
                Index source = 0;
                Index target = 0;
                for (Index axis = 0; axis < std::ssize(steps); ++axis) {
                    const Index length = axis == down || axis == across ? 1 : shape()[axis];
                    source += rest % length * strides_[axis];
                    target += rest % length * steps[axis];
                    rest /= length;
                }
                visit_any([&]<class T>(const T* values) {
                    copy_values<T>({values + source, rows, cols, strides_[down], strides_[across]},
                                   {bytes.as<T>() + target, rows, cols, 1, steps[across]});
                });
            });
    }

    template <class T>
    static void copy_values(const detail::MatrixView<const T>& from,
                            const detail::MatrixView<T>& to) {
        if constexpr (Real<T>) {
            detail::copy(from, to);
        } else {
            for (Index j = 0; j < to.cols; ++j) {
                for (Index i = 0; i < to.rows; ++i) {
                    to(i, j) = from(i, j);
                }
            }
        }
    }

    /// To this machine's byte order and types.
    void decode(detail::Buffer<std::byte>& bytes) {
        const Index width = header_.element_bytes() / (header_.is_complex() ? 2 : 1);
        if (std::exchange(header_.byte_order, std::endian::native) != std::endian::native &&
            width > 1) {
            for (Index i = 0; i < bytes.size(); i += width) {
                std::reverse(bytes.data() + i, bytes.data() + i + width);
            }
        }
        if (header_.encoding == ArrayHeader::Encoding::half) {
            convert<Eigen::half, float>(bytes);
        } else if (header_.encoding == ArrayHeader::Encoding::long_double) {
            convert<long double, double>(bytes);
        }
    }

    template <class From, class To>
    void convert(detail::Buffer<std::byte>& bytes) {
        header_.encoding = ArrayHeader::Encoding::plain;
        detail::Buffer<std::byte> result = detail::room_for(source_, header_.bytes(source_));
        std::transform(bytes.as<From>(), bytes.as<From>() + size(), result.as<To>(),
                       [](From value) { return static_cast<To>(value); });
        bytes = std::move(result);
    }

    void require_three_axes(const char* wanted) const {
        if (shape().size() != 3 || size() == 0) {
            throw FileError(source_, "holds ", shape().size() == 1 ? "a list of " : "an array of ",
                            shape_text(shape()), " values, not ", wanted);
        }
    }

    std::filesystem::path source_;
    ArrayHeader header_;
    std::vector<Index> strides_;
    std::shared_ptr<const void> values_;
};

/// The contents of a file of several arrays, by name.
using NamedArrays = std::map<std::string, Array>;

} // namespace tubal::inline TUBAL_BUILD::io
