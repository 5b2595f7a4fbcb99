#pragma once

// The same elements in another arrangement. Axes are 0 for the rows, 1 for the columns and 2 for
// the depth. Nothing is computed, so NaN passes. Shapes that do not fit throw
// std::invalid_argument.

#include <tubal/algebra/operand.hpp>

#include <algorithm>
#include <array>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

namespace detail {

/// The tensor of this shape within its unfolding along `axis`, given that matrix's strides.
template <class T>
Window<T> within_unfolding(T* matrix, const Shape& shape, Index axis, Index down, Index across) {
    Window<T> window{matrix, shape};
    for (Index other = 0; other < 3; ++other) {
        window.strides[other] =
            other == axis ? down : std::exchange(across, across * window.sizes()[other]);
    }
    return window;
}

/// From a matrix whose rows, or whose columns, run along `axis`.
template <class Derived, class Transform>
auto folded(const Eigen::DenseBase<Derived>& matrix, const Shape& shape, Index axis,
            bool is_by_columns, Transform transform) {
    using Element = Derived::Scalar;
    using Scalar = ScalarOf<View<Element>>;
    require_range("fold", "the axis", axis, 0, 2);
    const Index along = Triple{shape.rows, shape.cols, shape.depth}[axis];
    const Index rest = checked_size("fold", shape) / along;
    const auto [rows, cols] = is_by_columns ? std::pair(rest, along) : std::pair(along, rest);
    if (matrix.rows() != rows || matrix.cols() != cols) {
        refuse("fold", "the matrix is ", matrix.rows(), " x ", matrix.cols(), ", but for a ", shape,
               " tensor must be ", rows, " x ", cols);
    }
    auto result = Access::make<Tensor<Scalar, Transform>>(shape, Fill::none, std::move(transform));
    with_view_of(matrix.derived(), [&](const View<Element>& values) {
        copy_window(within_unfolding(values.data(), shape, axis,
                                     values.strides()[is_by_columns ? 1 : 0],
                                     values.strides()[is_by_columns ? 0 : 1]),
                    Window<Scalar>{result.data(), shape});
    });
    return result;
}

/// each(take) calls take(part) for every part, the first of which is `first`.
template <TensorLike A, class Each>
TensorOf<A> concatenated(Index axis, const A& first, const Each& each) {
    constexpr std::string_view caller = "concatenate";
    require_range(caller, "the axis", axis, 0, 2);
    Index length = 0;
    each([&](const auto& part) {
        require_same_transform(caller, policy_of(first), policy_of(part));
        if (window_of(part).resized(axis, 1).shape != window_of(first).resized(axis, 1).shape) {
            refuse(caller, "the shapes are ", first.shape(), " and ", part.shape(),
                   ", but may differ only along axis ", axis);
        }
        length += window_of(part).sizes()[axis];
    });
    TensorOf<A> result = unfilled_like(first, window_of(first).resized(axis, length).shape);
    const Window<ScalarOf<A>> whole{result.data(), result.shape()};
    Index done = 0;
    each([&](const auto& part) {
        const Index count = window_of(part).sizes()[axis];
        copy_window(window_of(part), whole.range(axis, std::exchange(done, done + count), count));
    });
    return result;
}

} // namespace detail

/// A copy with its axes reordered: axis n of the result is axis `order[n]` of `a`, as in NumPy's
/// transpose. Throws std::invalid_argument unless the order holds each of 0, 1 and 2.
template <TensorLike A>
TensorOf<A> permute(const A& a, const std::array<Index, 3>& order) {
    if (!std::is_permutation(order.begin(), order.end(), detail::Triple{0, 1, 2}.begin())) {
        detail::refuse("permute", "the order is {", order[0], ", ", order[1], ", ", order[2],
                       "}, but must hold each of 0, 1 and 2");
    }
    const auto source = detail::window_of(a).permuted(order);
    TensorOf<A> result = detail::unfilled_like(a, source.shape);
    detail::copy_window(source, detail::Window<ScalarOf<A>>{result.data(), source.shape});
    return result;
}

/// Joins tensors or views along `axis`: 0 for the rows, 1 for the columns, 2 for the depth. Throws
/// std::invalid_argument for another axis, or if their other sizes or their transforms differ.
template <TensorLike A, SameKindAs<A>... Rest>
TensorOf<A> concatenate(Index axis, const A& first, const Rest&... rest) {
    return detail::concatenated(axis, first,
                                [&](const auto& take) { (take(first), ..., take(rest)); });
}

/// Joins a vector of tensors or views along `axis`. Also throws std::invalid_argument if it is
/// empty.
template <TensorLike A>
TensorOf<A> concatenate(Index axis, const std::vector<A>& parts) {
    if (parts.empty()) {
        detail::refuse("concatenate", "there are no tensors, but must be at least one");
    }
    return detail::concatenated(
        axis, parts[0], [&](const auto& take) { std::for_each(parts.begin(), parts.end(), take); });
}

/// The frontal slices, one above another (Kilmer and Martin, 2011): rows * depth x cols.
template <TensorLike A>
Matrix<ScalarOf<A>> unfold(const A& a) {
    Matrix<ScalarOf<A>> result(a.rows() * a.depth(), a.cols());
    detail::copy_window(detail::window_of(a),
                        detail::within_unfolding(result.data(), a.shape(), 1, result.rows(), 1));
    return result;
}

/// The mode unfolding: the fibres along `axis` as columns, with the earlier of the other two axes
/// running fastest (Kolda and Bader, 2009). Throws std::invalid_argument unless the axis is 0, 1 or
/// 2.
template <TensorLike A>
Matrix<ScalarOf<A>> unfold(const A& a, Index axis) {
    detail::require_range("unfold", "the axis", axis, 0, 2);
    const auto& source = detail::window_of(a);
    Matrix<ScalarOf<A>> result(source.sizes()[axis], source.size() / source.sizes()[axis]);
    detail::copy_window(source,
                        detail::within_unfolding(result.data(), a.shape(), axis, 1, result.rows()));
    return result;
}

/// The tensor of this shape whose `unfold(a)` is `matrix`. Throws std::invalid_argument unless the
/// matrix is (rows * depth) x cols.
template <class Derived, TransformPolicy Transform = Dct>
auto fold(const Eigen::DenseBase<Derived>& matrix, const Shape& shape, Transform transform = {}) {
    return detail::folded(matrix, shape, 1, true, std::move(transform));
}

/// The tensor of this shape whose `unfold(a, axis)` is `matrix`. Throws std::invalid_argument for
/// an axis out of range or a matrix of the wrong size.
template <class Derived, TransformPolicy Transform = Dct>
auto fold(const Eigen::DenseBase<Derived>& matrix, const Shape& shape, Index axis,
          Transform transform = {}) {
    return detail::folded(matrix, shape, axis, false, std::move(transform));
}

/// The n x n x depth tensor that has the tubes of an n x 1 x depth one on its diagonal. Throws
/// std::invalid_argument for more than one column.
template <TensorLike A>
TensorOf<A> as_diagonal(const A& tubes) {
    detail::require_range("as_diagonal", "the number of columns", tubes.cols(), 1, 1);
    TensorOf<A> result(tubes.rows(), tubes.rows(), tubes.depth(), detail::policy_of(tubes));
    detail::copy_block(
        detail::window_of(tubes),
        detail::Window<ScalarOf<A>>{
            result.data(), tubes.shape(), {tubes.rows() + 1, 0, tubes.rows() * tubes.rows()}});
    return result;
}

} // namespace tubal::inline TUBAL_BUILD
