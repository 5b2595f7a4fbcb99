#pragma once

// NumPy's arrays as tubal's views, and tubal's results as NumPy's arrays. Neither is copied.

#include <tubal/algebra/tensor.hpp>
#include <tubal/io/array_header.hpp>

#include <nanobind/nanobind.h>

#include <array>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace binding {

namespace nb = nanobind;
using tubal::Index;

/// Holds on to the memory of a Python array. It is made and destroyed under the GIL.
class Buffer {
public:
    /// Copies an array that is not aligned. Throws unless it holds numbers, or text in bytes, in
    /// this machine's byte order.
    explicit Buffer(nb::handle array);
    Buffer(const Buffer&) = delete;
    Buffer(Buffer&&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    Buffer& operator=(Buffer&&) = delete;
    ~Buffer() { PyBuffer_Release(&memory_); }

    const tubal::io::ElementType& type() const { return type_; }
    tubal::io::ArrayHeader::Encoding encoding() const { return encoding_; }
    const void* data() const { return memory_.buf; }
    Index item_bytes() const { return memory_.itemsize; }
    Index axes() const { return memory_.ndim; }
    Index length(Index axis) const { return memory_.shape[axis]; }

    /// In elements.
    Index stride(Index axis) const {
        return length(axis) > 1 ? memory_.strides[axis] / item_bytes() : 0;
    }

    template <class T>
    bool holds() const {
        using enum tubal::io::ArrayHeader::Encoding;
        return std::holds_alternative<tubal::RealOf<T>>(type_) &&
               encoding_ == (std::is_arithmetic_v<T> ? plain : complex);
    }

    /// Its axes in this order. Throws unless it has three, and holds T.
    template <class T>
    tubal::View<T> view(const std::array<Index, 3>& order = {0, 1, 2}) const {
        require_tensor(holds<T>());
        const auto [i, j, k] = order;
        return {static_cast<const T*>(data()),
                length(i),
                length(j),
                length(k),
                {stride(i), stride(j), stride(k)}};
    }

private:
    void require_tensor(bool has_right_type) const;

    Py_buffer memory_{};
    tubal::io::ElementType type_;
    tubal::io::ArrayHeader::Encoding encoding_{};
};

/// An array on memory that `owner` keeps alive. The strides are in elements.
nb::object numpy_array(const void* data, const tubal::io::ElementType& part, bool is_complex,
                       std::span<const Index> shape, std::span<const Index> strides,
                       nb::handle owner);

template <class T>
nb::object numpy_array(const T* data, std::span<const Index> shape, std::span<const Index> strides,
                       nb::handle owner) {
    return numpy_array(data, tubal::RealOf<T>{}, !std::is_arithmetic_v<T>, shape, strides, owner);
}

/// A Python object that owns the value, and where the value now lies.
template <class T>
std::pair<nb::capsule, const T*> owned_by_python(T value) {
    auto kept = std::make_unique<T>(std::move(value));
    nb::capsule owner(kept.get(), [](void* given) noexcept {
        const std::unique_ptr<T> freed(static_cast<T*>(given));
    });
    return {std::move(owner), kept.release()};
}

/// Gives `values` to a new array, whose memory is their data().
template <class Values, std::size_t Axes>
nb::object give_to_numpy(Values values, const std::array<Index, Axes>& shape,
                         const std::array<Index, Axes>& strides) {
    const auto [owner, kept] = owned_by_python(std::move(values));
    return numpy_array(kept->data(), shape, strides, owner);
}

/// Rows x cols x depth, in Fortran's order.
template <class Scalar, class Transform>
nb::object to_python(tubal::Tensor<Scalar, Transform> a) {
    const auto [rows, cols, depth] = a.shape();
    return give_to_numpy(std::move(a), std::array{rows, cols, depth}, {1, rows, rows * cols});
}

/// Its transpose, since samples and slices are columns in tubal and rows in NumPy.
template <class Scalar>
nb::object to_python(tubal::Matrix<Scalar> a) {
    const std::array shape{a.cols(), a.rows()};
    return give_to_numpy(std::move(a), shape, {shape[1], 1});
}

template <class Scalar>
nb::object to_python(std::vector<Scalar> values) {
    const std::array shape{std::ssize(values)};
    values.reserve(1); // NumPy takes no null pointer
    return give_to_numpy(std::move(values), shape, {1});
}

template <class Scalar>
nb::object to_python(const tubal::Vector<Scalar>& values) {
    return to_python(std::vector<Scalar>(values.begin(), values.end()));
}

} // namespace binding
