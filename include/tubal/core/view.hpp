#pragma once

#include <tubal/core/detail/error.hpp>

#include <array>
#include <cmath>
#include <type_traits>

namespace tubal {

/// A read-only rows x cols x depth window on memory that the caller owns.
template <class T>
    requires std::is_arithmetic_v<T>
class View {
public:
    /// Element (i, j, k) is data[i * strides[0] + j * strides[1] + k * strides[2]].
    TUBAL_PER_BUILD View(const T* data, Index rows, Index cols, Index depth,
                         std::array<Index, 3> strides)
        : data_(data), shape_{rows, cols, depth}, strides_(strides) {
        detail::checked_size("View", shape_);
        if (data == nullptr) {
            detail::refuse("View", "the data pointer is null");
        }
    }

    const Shape& shape() const { return shape_; }
    Index rows() const { return shape_.rows; }
    Index cols() const { return shape_.cols; }
    Index depth() const { return shape_.depth; }
    const T* data() const { return data_; }
    const std::array<Index, 3>& strides() const { return strides_; }

    TUBAL_PER_BUILD T operator()(Index i, Index j, Index k) const {
        detail::require_range("View", "the row", i, 0, rows() - 1);
        detail::require_range("View", "the column", j, 0, cols() - 1);
        detail::require_range("View", "the frontal slice", k, 0, depth() - 1);
        return data_[(i * strides_[0]) + (j * strides_[1]) + (k * strides_[2])];
    }

    /// `count` lateral slices from `first` on: a batch of the images.
    TUBAL_PER_BUILD View laterals(Index first, Index count) const {
        detail::require_range("View::laterals", "first", first, 0, cols() - 1);
        detail::require_range("View::laterals", "count", count, 1, cols() - first);
        return {data_ + (first * strides_[1]), rows(), count, depth(), strides_};
    }

private:
    const T* data_;
    Shape shape_;
    std::array<Index, 3> strides_;
};

/// Pixels stored image after image, row after row, seen as a height x count x width tensor.
template <class T>
TUBAL_PER_BUILD View<T> images(const T* pixels, Index count, Index height, Index width) {
    detail::checked_size("images", {count, height, width});
    if (pixels == nullptr) {
        detail::refuse("images", "the pixel pointer is null");
    }
    return {pixels, height, count, width, {width, height * width, 1}};
}

inline namespace TUBAL_BUILD {
namespace detail {

/// Names the first element that is NaN or infinite, if there is one. This is slow: callers run it
/// to explain a result that they have found not to be finite.
template <Real Scalar>
[[gnu::cold]] void require_finite(std::string_view caller, std::string_view name,
                                  const View<Scalar>& view) {
    for (Index k = 0; k < view.depth(); ++k) {
        for (Index j = 0; j < view.cols(); ++j) {
            for (Index i = 0; i < view.rows(); ++i) {
                if (const Scalar value = view(i, j, k); !std::isfinite(value)) {
                    refuse(caller, name, " holds ", number_text(value), " at (", i, ", ", j, ", ",
                           k, "), but every value must be finite");
                }
            }
        }
    }
}

} // namespace detail
} // namespace TUBAL_BUILD
} // namespace tubal
