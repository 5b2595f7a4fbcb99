#pragma once

#include <tubal/core/detail/overlap.hpp>
#include <tubal/core/detail/watch.hpp>
#include <tubal/core/view.hpp>
#include <tubal/kernel/vectors/copy_window.hpp>
#include <tubal/transform/dct.hpp>
#include <tubal/transform/detail/layout.hpp>

#include <array>
#include <type_traits>
#include <utility>

namespace tubal {

/// A View with a transform: part of a Tensor, or the caller's memory as a tensor. It can be written
/// through unless T is const. As with an Eigen block, assigning to a writable view copies values.
/// \snippet examples.cpp TensorView
template <class T, TransformPolicy Transform = Dct> // NOLINTNEXTLINE(*-special-member-functions)
class TensorView : public View<std::remove_const_t<T>> {
    using Element = std::remove_const_t<T>;
    using Base = View<Element>;
    static constexpr bool is_writable = !std::is_const_v<T>;

public:
    /// The transform policy.
    using transform_type = Transform;

    /// Element (i, j, k) is `data[i * strides[0] + j * strides[1] + k * strides[2]]`. Throws
    /// std::invalid_argument for a null pointer, a size below 1, or a shape that overflows.
    TUBAL_PER_BUILD TensorView(T* data, Index rows, Index cols, Index depth,
                               std::array<Index, 3> strides, Transform transform = {})
        : Base(data, rows, cols, depth, strides), transform_(std::move(transform)) {}

    /// The elements of `view`, read-only, under this transform.
    TUBAL_PER_BUILD TensorView(const View<Element>& view, Transform transform)
        requires(!is_writable)
        : Base(view), transform_(std::move(transform)) {}

    /// Converts a writable view to a read-only one.
    template <std::same_as<Element> U>
        requires(!is_writable)
    TUBAL_PER_BUILD TensorView(const TensorView<U, Transform>& view) // NOLINT(*-explicit-*)
        : TensorView(view, view.transform()) {}

    /// Views the same memory.
    TUBAL_PER_BUILD TensorView(const TensorView&) = default;

    /// Views the same memory.
    TUBAL_PER_BUILD TensorView(TensorView&&) noexcept = default;

    /// Leaves the viewed memory alone.
    TUBAL_PER_BUILD ~TensorView() = default;

    /// Points a named, read-only view at the other's memory.
    TUBAL_PER_BUILD TensorView& operator=(const TensorView&) & requires(!is_writable) = default;

    /// Copies the values of a tensor or a view. Throws std::invalid_argument, and writes nothing,
    /// if the shapes differ, if the two overlap, or if this view refers to an element twice; and
    /// std::overflow_error for a value that its type cannot hold.
    template <class Source>
        requires is_writable && requires(const Source& source) { source.view(); }
    TUBAL_PER_BUILD TensorView& operator=(const Source& source) {
        assign(source.view());
        return *this;
    }

    /// Copies values into a temporary view, as in `a.laterals(0, 1) = b.laterals(1, 1)`. Throws as
    /// the assignment from a tensor does. For a named view, assign `other.view()`.
    // NOLINTNEXTLINE(*-self-assignment): assign() sees it
    TUBAL_PER_BUILD TensorView& operator=(const TensorView& source) &&
        requires is_writable
    {
        assign(source);
        return *this;
    }

    // Swapping or sorting views would otherwise overwrite their tensor.
    // NOLINTBEGIN(*-assign-operator)
    TUBAL_REFUSED("a named view cannot be pointed elsewhere. To copy values, assign `other.view()`",
                  operator=(const TensorView&) & requires is_writable);

    template <class Source>
        requires(!is_writable)
    TUBAL_REFUSED("the view is read-only, since its tensor or its memory is const",
                  operator=(const Source&) &&);

    // NOLINTEND(*-assign-operator)

    /// The transform that defines its product.
    const Transform& transform() const { return transform_; }

    /// The same elements, read-only.
    TUBAL_PER_BUILD TensorView<const T, Transform> view() const { return {*this, transform_}; }

    /// The address of element (0, 0, 0). Throws std::invalid_argument for a view made from a list
    /// of indices.
    TUBAL_PER_BUILD T* data() const { return writable(Base::data()); }

    /// A reference to one element. Throws std::invalid_argument for a position out of range.
    TUBAL_PER_BUILD T& operator()(Index i, Index j, Index k) const {
        return *writable(&Base::operator()(i, j, k));
    }

    /// A forward iterator over the elements in the order of a Tensor, writable unless T is const.
    TUBAL_PER_BUILD detail::WindowIterator<T> begin() const { return {window(), 0}; }

    /// The iterator past the last element.
    TUBAL_PER_BUILD detail::WindowIterator<T> end() const { return {window(), this->depth()}; }

private:
    /// Only a view of writable memory has a T that is not const.
    static T* writable(const T* pointer) {
        return const_cast<T*>(pointer); // NOLINT(*-const-cast)
    }

    TUBAL_PER_BUILD detail::Window<T> window() const {
        const detail::Window<const T>& all = detail::Access::state(*this);
        return {writable(all.data), all.shape, all.strides, all.lists, all.owner};
    }

    template <class From>
    TUBAL_PER_BUILD void assign(const View<From>& source) const {
        static_assert(!std::integral<T> || std::same_as<From, T>,
                      "tubal: a view of integers takes only values of its own type. Round them and "
                      "convert them yourself");
        constexpr std::string_view caller = "TensorView::operator=";
        const detail::Window<const From>& from = detail::Access::state(source);
        const detail::Window<T> to = window();
        detail::require_same_shape(caller, to.shape, from.shape);
        detail::require_distinct_elements(caller, to);
        if constexpr (std::same_as<From, T>) {
            if (from.data == to.data && from.strides == to.strides && from.lists == to.lists) {
                return;
            }
        }
        detail::require_apart(caller, from, to);
        detail::require_in_range<T>(caller, from);
        const detail::WatchScope uninterrupted(nullptr);
        detail::copy_window(from, to);
    }

    [[no_unique_address]] Transform transform_;
};

/// A View with a transform deduces a read-only TensorView.
template <class T, class Transform>
TensorView(const View<T>&, Transform) -> TensorView<const T, Transform>;

} // namespace tubal
