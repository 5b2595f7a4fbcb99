#pragma once

// The concepts that let one function take tensors and views alike.

#include <tubal/algebra/detail/tube_reader.hpp>
#include <tubal/algebra/tensor.hpp>

#include <type_traits>
#include <utility>

namespace tubal::inline TUBAL_BUILD {

namespace detail {

template <class T>
inline constexpr bool is_tensor = false;
template <class Scalar, class Transform>
inline constexpr bool is_tensor<Tensor<Scalar, Transform>> = true;

template <class T>
inline constexpr bool is_view = false;
template <class T>
inline constexpr bool is_view<View<T>> = true;
template <class T, class Transform>
inline constexpr bool is_view<TensorView<T, Transform>> = true;

/// Dct for a View, which has no transform of its own.
template <class A>
decltype(auto) policy_of(const A& a) {
    if constexpr (requires { a.transform(); }) {
        return a.transform();
    } else {
        static constexpr Dct dct;
        return std::as_const(dct);
    }
}

} // namespace detail

/// A Tensor, a TensorView or a View.
template <class T>
concept TensorLike = detail::is_tensor<T> || detail::is_view<T>;

/// The scalar type in which the algebra computes on a tensor, a view or a spectrum of type A.
template <class A>
using ScalarOf = A::scalar_type;

/// The transform policy of A, which is Dct for a plain View.
template <class A>
using TransformOf = std::remove_cvref_t<decltype(detail::policy_of(std::declval<const A&>()))>;

/// The Tensor with the scalar type and the transform of A.
template <class A>
using TensorOf = Tensor<ScalarOf<A>, TransformOf<A>>;

/// A tensor or a view of real numbers, as learning and the restoration of pictures require.
template <class T>
concept RealTensorLike = TensorLike<T> && Real<ScalarOf<T>>;

namespace detail {

/// The type of the parts of A's scalars.
template <class A>
using PartOf = RealOf<ScalarOf<A>>;

template <TensorLike A>
decltype(auto) window_of(const A& a) {
    if constexpr (is_tensor<A>) {
        return Window<const ScalarOf<A>>{a.data(), a.shape()};
    } else {
        return Access::state(a);
    }
}

/// It refers to `a`.
template <TensorLike A>
TubeReader<PartOf<A>> tubes_of(const A& a) {
    if constexpr (is_tensor<A>) {
        return TubeReader<PartOf<A>>(MatrixView<const PartOf<A>>{
            as_reals(a.data()), parts_of<ScalarOf<A>> * a.rows() * a.cols(), a.depth()});
    } else {
        return TubeReader<PartOf<A>>(Access::state(a));
    }
}

/// A tensor like `a` of another shape, whose values are yet to be written.
template <class A>
TensorOf<A> unfilled_like(const A& a, const Shape& shape) {
    return Access::make<TensorOf<A>>(shape, Fill::none, policy_of(a));
}

/// A tensor itself, or a copy of a view.
template <TensorLike A>
decltype(auto) as_dense(const A& a) {
    if constexpr (is_tensor<A>) {
        return std::as_const(a);
    } else {
        return TensorOf<A>(a);
    }
}

} // namespace detail

} // namespace tubal::inline TUBAL_BUILD
