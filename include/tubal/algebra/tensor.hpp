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

/// A dense rows x cols x depth array, and the transform that defines its product.
/// Element (i, j, k) is data()[i + rows * (j + cols * k)]. No size is zero. A shape or a position
/// that is out of range throws std::invalid_argument. Its views stay valid as long as pointers into
/// a std::vector would: a copy of the same shape keeps its memory, and a temporary replaces it.
template <RealOrComplex Scalar = double, TransformPolicy Transform = Dct>
class Tensor {
public:
    using value_type = Scalar;
    using scalar_type = Scalar;
    using transform_type = Transform;

    /// Holds nothing, like one that has been moved from. It can be assigned to, copied, compared
    /// and printed; other uses throw.
    TUBAL_PER_BUILD Tensor()
        requires std::default_initializable<Transform>
    = default;

    /// All zeros.
    TUBAL_PER_BUILD Tensor(Index rows, Index cols, Index depth, Transform transform = {})
        : Tensor({}, {rows, cols, depth}, detail::Fill::zeros, std::move(transform)) {}

    /// A copy of a view, of a tensor of another type, of what as_tensor() takes, or of an Eigen
    /// expression. Throws std::overflow_error for a value that is too large for float.
    template <detail::Copyable Source>
    TUBAL_PER_BUILD Tensor(const Source& source, Transform transform)
        : transform_(std::move(transform)) {
        detail::with_view_of(source, [&](const auto& values) { copy_from(values); });
    }

    /// The same under the source's transform, if that is of this type. Only a view of a tensor of
    /// this very type converts implicitly.
    template <detail::Copyable Source>
        requires(!std::same_as<Source, Tensor>)
    TUBAL_PER_BUILD explicit(!std::convertible_to<Source, TensorView<const Scalar, Transform>>)
        Tensor(const Source& source) // NOLINT(*-explicit-*)
        : Tensor(source, detail::transform_or_default<Transform>(source)) {}

    /// From an Eigen expression with as many elements, such as `a.array().abs()`, by columns.
    template <class Derived>
    TUBAL_PER_BUILD Tensor(const Shape& shape, const Eigen::DenseBase<Derived>& values,
                           Transform transform = {})
        : Tensor({}, shape, detail::Fill::none, std::move(transform)) {
        detail::require_range("Tensor", "the number of values", values.size(), size(), size());
        detail::evaluate(values.derived(), data());
    }

    TUBAL_PER_BUILD Tensor(const Tensor&) = default;
    TUBAL_PER_BUILD Tensor(Tensor&&) noexcept = default;
    TUBAL_PER_BUILD Tensor& operator=(const Tensor&) = default;
    TUBAL_PER_BUILD Tensor& operator=(Tensor&&) noexcept = default;
    TUBAL_PER_BUILD ~Tensor() = default;

    /// The size x size tensor whose every slice, in the spectrum, is the identity matrix.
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

    Index rows() const { return shape().rows; }
    Index cols() const { return shape().cols; }
    Index depth() const { return shape().depth; }

    /// 0 if it holds nothing.
    Index size() const { return values_.size() / detail::parts_of<Scalar>; }
    bool empty() const { return size() == 0; }

    const Shape& shape() const {
        if (empty()) {
            detail::refuse_moved_from();
        }
        return shape_;
    }

    const Transform& transform() const { return transform_; }
    Scalar* data() { return detail::as_numbers<Scalar>(values_.data()); }
    const Scalar* data() const { return detail::as_numbers<const Scalar>(values_.data()); }
    auto* begin(this auto&& self) { return self.data(); }
    auto* end(this auto&& self) { return self.data() + self.size(); }

    auto& operator()(this auto&& self, Index i, Index j, Index k) {
        return self.data()[self.Tensor::offset(i, j, k)];
    }

    /// All the elements as one column, for Eigen's element-wise operations.
    auto array(this auto&& self) {
        return Eigen::Array<Scalar, Eigen::Dynamic, 1>::Map(self.data(), self.size());
    }

    /// A(:, :, k), rows x cols.
    auto frontal(this auto&& self, Index k) {
        return Matrix<Scalar>::Map(&self(0, 0, k), self.rows(), self.cols());
    }

    /// A(:, j, :), rows x depth: image j.
    auto lateral(this auto&& self, Index j) {
        using Slice = detail::MatrixView<std::remove_reference_t<decltype(*self.data())>>;
        return detail::as_eigen(
            Slice{&self(0, j, 0), self.rows(), self.depth(), 1, self.rows() * self.cols()});
    }

    /// A(i, j, :), a column of length depth.
    auto tube(this auto&& self, Index i, Index j) {
        return Vector<Scalar>::Map(&self(i, j, 0), self.depth(),
                                   Eigen::InnerStride<>(self.rows() * self.cols()));
    }

    /// The whole, read-only.
    TUBAL_PER_BUILD TensorView<const Scalar, Transform> view() const& { return whole(data()); }
    TUBAL_NOT_OF_A_TEMPORARY(view());

    // Views of its parts, as those of a View.
    TUBAL_PART(horizontals, (Index first, Index count), (first, count));
    TUBAL_PART(laterals, (Index first, Index count), (first, count));
    TUBAL_PART(frontals, (Index first, Index count), (first, count));
    TUBAL_PART(horizontals, (const Indices& list), (list));
    TUBAL_PART(laterals, (const Indices& list), (list));
    TUBAL_PART(frontals, (const Indices& list), (list));
    TUBAL_PART(block, (const std::array<Index, 3>& corner, const Shape& part), (corner, part));
    TUBAL_PART(diagonal, (), ());

    /// A copy with another scalar type.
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

template <class T, class Transform>
Tensor(const TensorView<T, Transform>&)
    -> Tensor<typename TensorView<T, Transform>::scalar_type, Transform>;

} // namespace tubal

#undef TUBAL_PART
#undef TUBAL_NOT_OF_A_TEMPORARY
