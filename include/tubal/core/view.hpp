#pragma once

#include <tubal/core/detail/slicing.hpp>

#include <array>
#include <cmath>
#include <type_traits>

namespace tubal {

/// A read-only rows x cols x depth view of memory that the caller owns, of any arithmetic type. It
/// copies nothing, and every function that takes a tensor takes a view. The algebra treats it as a
/// tensor under Dct; TensorView gives it another transform.
/// \snippet examples.cpp View
template <class T>
    requires std::is_arithmetic_v<T> || RealOrComplex<T>
class View : public detail::Slicing { // NOLINT(*-special-member-functions)
public:
    /// The type of the elements in memory.
    using value_type = T;

    /// The type in which the algebra computes: `double` if the elements are integers.
    using scalar_type = std::conditional_t<RealOrComplex<T>, T, double>;

    /// Element (i, j, k) is `data[i * strides[0] + j * strides[1] + k * strides[2]]`. Throws
    /// std::invalid_argument for a null pointer, a size below 1, or a shape that overflows.
    TUBAL_PER_BUILD View(const T* data, Index rows, Index cols, Index depth,
                         std::array<Index, 3> strides)
        : state_{data, {rows, cols, depth}, strides} {
        detail::checked_size("View", shape());
        if (data == nullptr) {
            detail::refuse("View", "the data pointer is null");
        }
    }

    /// Views the same memory. A move copies too, so that both views keep their lists of indices.
    TUBAL_PER_BUILD View(const View&) = default;
    /// Points this view at the other's memory. It does not compile for a temporary, since
    /// `view.laterals(0, 1) = other` would write nothing.
    TUBAL_PER_BUILD View& operator=(const View&) & = default;

    /// Leaves the viewed memory alone.
    TUBAL_PER_BUILD ~View() = default;

    /// The three sizes.
    const Shape& shape() const { return state_.shape; }

    /// The number of horizontal slices.
    Index rows() const { return shape().rows; }

    /// The number of lateral slices.
    Index cols() const { return shape().cols; }

    /// The number of frontal slices, which is the length of a tube.
    Index depth() const { return shape().depth; }

    /// The number of elements.
    Index size() const { return state_.size(); }

    /// A copy of this view, so that generic code can call `view()` on tensors and views alike.
    TUBAL_PER_BUILD View view() const { return *this; }

    /// The address of element (0, 0, 0). Throws std::invalid_argument for a view made from a list
    /// of indices.
    TUBAL_PER_BUILD const T* data() const { return strided().data; }

    /// The step along each axis, in elements. Throws as data() does.
    TUBAL_PER_BUILD const std::array<Index, 3>& strides() const { return strided().strides; }

    /// One element. Throws std::invalid_argument for a position out of range.
    TUBAL_PER_BUILD const T& operator()(Index i, Index j, Index k) const {
        detail::require_inside("View", shape(), i, j, k);
        return state_(i, j, k);
    }

    /// A forward iterator over the elements in the order of a Tensor: the first index runs fastest.
    TUBAL_PER_BUILD detail::WindowIterator<const T> begin() const { return {state_, 0}; }

    /// The iterator past the last element.
    TUBAL_PER_BUILD detail::WindowIterator<const T> end() const { return {state_, depth()}; }

private:
    friend struct detail::Access;

    TUBAL_PER_BUILD const detail::Window<const T>& strided() const {
        if (state_.has_lists()) {
            detail::refuse("View", "a view from a list of indices has no strides. Copy it into a "
                                   "Tensor first");
        }
        return state_;
    }

    detail::Window<const T> state_;
};

/// Views pixels that are stored image after image, row after row, as a height x count x width
/// tensor. Throws std::invalid_argument for a null pointer or a size below 1.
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
template <class T>
[[gnu::cold]] void require_finite(std::string_view caller, std::string_view name,
                                  const Window<const T>& values) {
    const Shape& shape = values.shape;
    for (Index n = 0; n < values.size(); ++n) {
        const Triple at{n % shape.rows, n / shape.rows % shape.cols, n / shape.rows / shape.cols};
        const T value = values(at[0], at[1], at[2]);
        for (const auto part : {std::real(value), std::imag(value)}) {
            if (!std::isfinite(part)) {
                refuse(caller, name, " holds ", number_text(static_cast<double>(part)), " at (",
                       at[0], ", ", at[1], ", ", at[2], "), but every value must be finite");
            }
        }
    }
}

} // namespace detail
} // namespace TUBAL_BUILD
} // namespace tubal
