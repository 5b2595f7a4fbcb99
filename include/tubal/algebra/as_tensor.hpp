#pragma once

// Views of other libraries' arrays as tensors, with no copy and without including their headers.

#include <tubal/algebra/tensor_view.hpp>

#include <array>
#include <type_traits>
#include <utility>

namespace tubal::inline TUBAL_BUILD {

namespace detail {

template <class T>
concept LikeMdspan = requires(const T& x) {
    x.data_handle();
    x.extent(0);
    x.stride(0);
    T::rank();
};

template <class T>
concept ComputesElements = std::is_object_v<typename T::reference>;

template <class T>
concept LikeEigenTensor = requires(const T& x) {
    x.data();
    x.dimension(0);
    T::NumIndices;
    T::Layout;
};

template <class Derived>
void as_dense_base(const Eigen::DenseBase<Derived>& x);

template <class T>
concept EigenDense = requires(const T& x) { as_dense_base(x); };

/// A matrix, an array, a map or a block, but not a sum or a product.
template <class T>
concept EigenInMemory =
    EigenDense<T> && (T::Flags & Eigen::DirectAccessBit) != 0 && requires(const T& x) { x.data(); };

template <class T>
concept ForeignArray = LikeMdspan<T> || LikeEigenTensor<T> || EigenInMemory<T>;

/// Eigen's matrices and tensors, which unlike its maps own their memory.
template <class T>
concept OwnsMemory = std::default_initializable<T> && !LikeMdspan<T>;

} // namespace detail

/// A TensorView of an Eigen matrix, map or block, of an `Eigen::Tensor` or `TensorMap`, or of
/// anything shaped like a strided `std::mdspan`. It is writable if `array` is. Missing axes have
/// length 1. Throws std::invalid_argument for an empty array. A temporary that owns its memory does
/// not compile.
template <class Array, TransformPolicy Transform = Dct>
    requires detail::ForeignArray<std::remove_cvref_t<Array>>
auto as_tensor(Array&& array, Transform transform = {}) { // NOLINT(*-missing-std-forward)
    using Plain = std::remove_cvref_t<Array>;
    std::array<Index, 3> n{1, 1, 1};
    std::array<Index, 3> strides{};
    const auto at = [&]<class T>(T* data) {
        return TensorView<T, Transform>(data, n[0], n[1], n[2], strides, std::move(transform));
    };
    if constexpr (detail::LikeMdspan<Plain>) {
        static_assert(Plain::rank() <= 3, "the array has more than three axes");
        static_assert(
            !detail::ComputesElements<Plain>,
            "the mdspan's accessor computes its elements, so its memory is not the tensor");
        for (std::size_t axis = 0; axis < Plain::rank(); ++axis) {
            n[axis] = static_cast<Index>(array.extent(axis));
            strides[axis] = static_cast<Index>(array.stride(axis));
        }
        return at(array.data_handle());
    } else if constexpr (detail::LikeEigenTensor<Plain>) {
        constexpr Index rank = Plain::NumIndices;
        static_assert(rank <= 3, "the array has more than three axes");
        constexpr bool by_rows = static_cast<int>(Plain::Layout) == Eigen::RowMajor;
        for (Index i = 0, step = 1; i < rank; ++i) {
            const Index axis = by_rows ? rank - 1 - i : i;
            n[axis] = array.dimension(axis);
            strides[axis] = std::exchange(step, step * n[axis]);
        }
        return at(array.data());
    } else {
        n = {array.rows(), array.cols(), 1};
        strides = {array.rowStride(), array.colStride(), 0};
        return at(array.data());
    }
}

template <class Array, TransformPolicy Transform = Dct>
    requires detail::ForeignArray<std::remove_cvref_t<Array>> &&
             detail::OwnsMemory<std::remove_const_t<Array>>
TUBAL_REFUSED("a view of a temporary would dangle. Give the array a name, or copy it with "
              "Tensor<>(array)",
              as_tensor(Array&&, Transform = {}));

} // namespace tubal::inline TUBAL_BUILD
