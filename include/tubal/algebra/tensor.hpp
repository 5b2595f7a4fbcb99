#pragma once

#include <tubal/algebra/as_tensor.hpp>
#include <tubal/algebra/detail/fill.hpp>
#include <tubal/algebra/tensor_view.hpp>

#include <cmath>
#include <cstdint>
#include <utility>

#define TUBAL_NOT_OF_A_TEMPORARY(...)                                                              \
    TUBAL_REFUSED("a view of a temporary would dangle: give the tensor a name", __VA_ARGS__ const&&)

// A member of TensorView as one of Tensor: writable, read-only, or refused.
// NOLINTBEGIN(*-macro-parentheses)
#define TUBAL_PART(name, parameters, arguments)                                                    \
    TUBAL_PER_BUILD TensorView<Scalar, Transform> name parameters& {                               \
        return whole(data()).name arguments;                                                       \
    }                                                                                              \
    TUBAL_PER_BUILD TensorView<const Scalar, Transform> name parameters const& {                   \
        return view().name arguments;                                                              \
    }                                                                                              \
    TUBAL_NOT_OF_A_TEMPORARY(name parameters)
// NOLINTEND(*-macro-parentheses)

namespace tubal {

/// A dense rows x cols x depth array, and the transform that defines its product. `Scalar` is
/// `float`, `double` or `std::complex` of either. Element (i, j, k) is
/// `data()[i + rows * (j + cols * k)]`, as in MATLAB.
///
/// A size below 1 or a position out of range throws std::invalid_argument, in every build. Views
/// and Eigen maps stay valid as long as pointers into a `std::vector` would: copy assignment from
/// the same shape keeps the memory, and move assignment replaces it. Taking a view of a temporary
/// does not compile.
/// \snippet examples.cpp Tensor
template <RealOrComplex Scalar = double, TransformPolicy Transform = Dct>
class Tensor {
public:
    /// The type of the elements.
    using value_type = Scalar;

    /// The scalar type in which the algebra computes.
    using scalar_type = Scalar;

    /// The transform policy.
    using transform_type = Transform;

    /// An empty tensor, like one that has been moved from. It can be assigned to, copied, compared
    /// and printed; other uses throw std::invalid_argument.
    TUBAL_PER_BUILD Tensor()
        requires std::default_initializable<Transform>
    = default;

    /// All zeros. Throws std::invalid_argument for a size below 1, or a shape that overflows.
    TUBAL_PER_BUILD Tensor(Index rows, Index cols, Index depth, Transform transform = {})
        : Tensor({}, {rows, cols, depth}, detail::Fill::zeros, std::move(transform)) {}

    /// Copies a view, a tensor of any scalar type and transform, an array that as_tensor() takes,
    /// or an Eigen expression, under the given transform. Throws std::overflow_error for a value
    /// that is too large for float.
    template <detail::Copyable Source>
    TUBAL_PER_BUILD Tensor(const Source& source, Transform transform)
        : transform_(std::move(transform)) {
        detail::with_view_of(source, [&](const auto& values) { copy_from(values); });
    }

    /// Copies a view, a tensor or an array. It keeps the source's transform if that has this
    /// tensor's policy type. The conversion is implicit only from a view with the same scalar type
    /// and policy.
    template <detail::Copyable Source>
        requires(!std::same_as<Source, Tensor>)
    TUBAL_PER_BUILD explicit(!std::convertible_to<Source, TensorView<const Scalar, Transform>>)
        Tensor(const Source& source) // NOLINT(*-explicit-*)
        : Tensor(source, detail::transform_or_default<Transform>(source)) {}

    /// From an Eigen expression, such as `a.array().abs()`, read column by column. Throws
    /// std::invalid_argument unless it has as many elements as the shape.
    template <class Derived>
    TUBAL_PER_BUILD Tensor(const Shape& shape, const Eigen::DenseBase<Derived>& values,
                           Transform transform = {})
        : Tensor({}, shape, detail::Fill::none, std::move(transform)) {
        detail::require_range("Tensor", "the number of values", values.size(), size(), size());
        detail::evaluate(values.derived(), data());
    }

    /// Copies the elements.
    TUBAL_PER_BUILD Tensor(const Tensor&) = default;

    /// Takes over the other's memory, and leaves it empty.
    TUBAL_PER_BUILD Tensor(Tensor&&) noexcept = default;

    /// Copies the elements, into the same memory if the shapes are equal.
    TUBAL_PER_BUILD Tensor& operator=(const Tensor&) = default;

    /// Takes over the other's memory, and leaves it empty.
    TUBAL_PER_BUILD Tensor& operator=(Tensor&&) noexcept = default;

    /// Releases the memory, which invalidates its views.
    TUBAL_PER_BUILD ~Tensor() = default;

    /// The identity of the product, size x size x depth: every slice of its spectrum is the
    /// identity matrix.
    TUBAL_PER_BUILD static Tensor identity(Index size, Index depth, Transform transform = {}) {
        Tensor result(size, size, depth, std::move(transform));
        const detail::Dense<double> unit =
            detail::unit_tube(result.transform_, detail::Layout(result.transform_, depth));
        for (Index k = 0; k < depth; ++k) {
            for (Index i = 0; i < size && unit(0, k) != 0; ++i) {
                result(i, i, k) = static_cast<RealOf<Scalar>>(unit(0, k));
            }
        }
        return result;
    }

    /// Every element is `value`.
    TUBAL_PER_BUILD static Tensor constant(Index rows, Index cols, Index depth, Scalar value,
                                           Transform transform = {}) {
        Tensor result({}, {rows, cols, depth}, detail::Fill::none, std::move(transform));
        detail::fill_constant(result.data(), result.size(), value);
        return result;
    }

    /// Uniform on [-1, 1), as are both parts of a complex number. A seed gives the same values on
    /// every machine.
    TUBAL_PER_BUILD static Tensor random(Index rows, Index cols, Index depth, std::uint64_t seed,
                                         Transform transform = {}) {
        Tensor result({}, {rows, cols, depth}, detail::Fill::none, std::move(transform));
        detail::fill_random(result.values_.data(), result.values_.size(), seed);
        return result;
    }

    /// The number of horizontal slices.
    Index rows() const { return shape().rows; }

    /// The number of lateral slices.
    Index cols() const { return shape().cols; }

    /// The number of frontal slices, which is the length of a tube.
    Index depth() const { return shape().depth; }

    /// The number of elements; 0 if it is empty.
    Index size() const { return values_.size() / detail::parts_of<Scalar>; }

    /// Whether it was default-constructed or has been moved from.
    bool empty() const { return size() == 0; }

    /// The three sizes. Throws std::invalid_argument if it is empty.
    const Shape& shape() const {
        if (empty()) {
            detail::refuse_moved_from();
        }
        return shape_;
    }

    /// The transform that defines its product.
    const Transform& transform() const { return transform_; }

    /// The contiguous elements, with the first index running fastest.
    Scalar* data() { return detail::as_numbers<Scalar>(values_.data()); }

    /// The contiguous elements, read-only.
    const Scalar* data() const { return detail::as_numbers<const Scalar>(values_.data()); }

    /// A pointer to the first element, so that a tensor is a contiguous range.
    auto* begin(this auto&& self) { return self.data(); }

    /// A pointer past the last element.
    auto* end(this auto&& self) { return self.data() + self.size(); }

    /// A reference to one element, with its position checked.
    auto& operator()(this auto&& self, Index i, Index j, Index k) {
        return self.data()[self.Tensor::offset(i, j, k)];
    }

    /// An Eigen array map of all the elements as one column, for element-wise operations.
    auto array(this auto&& self) {
        return Eigen::Array<Scalar, Eigen::Dynamic, 1>::Map(self.data(), self.size());
    }

    /// An Eigen map of the frontal slice A(:, :, k), rows x cols.
    auto frontal(this auto&& self, Index k) {
        return Matrix<Scalar>::Map(&self(0, 0, k), self.rows(), self.cols());
    }

    /// An Eigen map of the lateral slice A(:, j, :), rows x depth. In a set of images it is image
    /// j.
    auto lateral(this auto&& self, Index j) {
        using Slice = detail::MatrixView<std::remove_reference_t<decltype(*self.data())>>;
        return detail::as_eigen(
            Slice{&self(0, j, 0), self.rows(), self.depth(), 1, self.rows() * self.cols()});
    }

    /// An Eigen map of the tube A(i, j, :), a column of length depth.
    auto tube(this auto&& self, Index i, Index j) {
        return Vector<Scalar>::Map(&self(i, j, 0), self.depth(),
                                   Eigen::InnerStride<>(self.rows() * self.cols()));
    }

    /// A read-only view of the whole tensor.
    TUBAL_PER_BUILD TensorView<const Scalar, Transform> view() const& { return whole(data()); }
    TUBAL_NOT_OF_A_TEMPORARY(view());

    /// A view of `count` horizontal slices from `first` on: count x cols x depth. Like the views
    /// below, it is writable unless the tensor is const.
    TUBAL_PART(horizontals, (Index first, Index count), (first, count));

    /// A view of `count` lateral slices from `first` on: rows x count x depth.
    TUBAL_PART(laterals, (Index first, Index count), (first, count));

    /// A view of `count` frontal slices from `first` on: rows x cols x count.
    TUBAL_PART(frontals, (Index first, Index count), (first, count));

    /// A view of the listed horizontal slices, in that order.
    TUBAL_PART(horizontals, (const Indices& list), (list));

    /// A view of the listed lateral slices, in that order.
    TUBAL_PART(laterals, (const Indices& list), (list));

    /// A view of the listed frontal slices, in that order.
    TUBAL_PART(frontals, (const Indices& list), (list));

    /// A view of the part of this shape whose first element is at `corner`.
    TUBAL_PART(block, (const std::array<Index, 3>& corner, const Shape& part), (corner, part));

    /// A view of the tubes A(i, i, :), as one lateral slice: min(rows, cols) x 1 x depth.
    TUBAL_PART(diagonal, (), ());

    /// A copy with another scalar type. Throws std::overflow_error for a value that is too large
    /// for float.
    template <RealOrComplex To>
    TUBAL_PER_BUILD Tensor<To, Transform> cast() const {
        return Tensor<To, Transform>(*this);
    }

private:
    friend struct detail::Access;

    /// Takes over `values`, which holds the elements in order.
    TUBAL_PER_BUILD Tensor(detail::Access /*key*/, Shape shape,
                           detail::Buffer<RealOf<Scalar>> values, Transform transform)
        : shape_(shape), values_(std::move(values)), transform_(std::move(transform)) {}

    TUBAL_PER_BUILD Tensor(detail::Access /*key*/, Shape shape, detail::Fill fill,
                           Transform transform)
        : shape_(shape), values_(room_for(shape, fill)), transform_(std::move(transform)) {}

    TUBAL_PER_BUILD static detail::Buffer<RealOf<Scalar>> room_for(const Shape& shape,
                                                                   detail::Fill fill) {
        return detail::Buffer<RealOf<Scalar>>(
            detail::parts_of<Scalar> * detail::checked_size("Tensor", shape), fill);
    }

    TUBAL_PER_BUILD Index offset(Index i, Index j, Index k) const {
        detail::require_inside("Tensor", shape(), i, j, k);
        return i + (rows() * (j + (cols() * k)));
    }

    template <class T>
    TUBAL_PER_BUILD TensorView<T, Transform> whole(T* start) const {
        return {start, rows(), cols(), depth(), {1, rows(), rows() * cols()}, transform_};
    }

    template <class T>
    TUBAL_PER_BUILD void copy_from(const View<T>& source) {
        shape_ = source.shape();
        values_ = room_for(shape_, detail::Fill::none);
        detail::copy_window(detail::Access::state(source), detail::Window<Scalar>{data(), shape_});
        if constexpr (detail::narrows<T, Scalar>) {
            if (!std::isfinite(detail::norm_of(values_.data(), values_.size()))) {
                detail::require_in_range<Scalar>("Tensor", detail::Access::state(source));
            }
        }
    }

    Shape shape_{};
    detail::Buffer<RealOf<Scalar>> values_;
    [[no_unique_address]] Transform transform_{};
};

/// Deduces the scalar type and the transform from a view.
template <class T, class Transform>
Tensor(const TensorView<T, Transform>&)
    -> Tensor<typename TensorView<T, Transform>::scalar_type, Transform>;

} // namespace tubal

#undef TUBAL_PART
#undef TUBAL_NOT_OF_A_TEMPORARY
