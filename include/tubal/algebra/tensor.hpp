#pragma once

#include <tubal/algebra/detail/elementwise.hpp>
#include <tubal/core/view.hpp>
#include <tubal/kernel/vectors/copy.hpp>
#include <tubal/transform/dct.hpp>
#include <tubal/transform/detail/layout.hpp>

#include <utility>

namespace tubal {

/// A dense rows x cols x depth array, and the transform that defines its product.
/// Element (i, j, k) is data()[i + rows * (j + cols * k)]. No size is zero.
template <Real Scalar = double, TransformPolicy Transform = Dct>
class Tensor {
public:
    using scalar_type = Scalar;
    using transform_type = Transform;

    /// All zeros.
    TUBAL_PER_BUILD Tensor(Index rows, Index cols, Index depth, Transform transform = {})
        : Tensor({rows, cols, depth}, detail::Fill::zeros, std::move(transform)) {}

    /// A copy of the viewed values.
    template <class T>
    TUBAL_PER_BUILD explicit Tensor(const View<T>& source, Transform transform = {})
        : Tensor({source.rows(), source.cols(), source.depth()}, detail::Fill::none,
                 std::move(transform)) {
        copy_from(source);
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
        for (Index i = 0; i < size; ++i) {
            detail::copy(unit.view(),
                         detail::MatrixView<Scalar>{&result(i, i, 0), 1, depth, 1, size * size});
        }
        return result;
    }

    Index rows() const { return shape().rows; }
    Index cols() const { return shape().cols; }
    Index depth() const { return shape().depth; }

    /// 0 if it has been moved from. Any other use but assignment then throws.
    Index size() const { return values_.size(); }

    const Shape& shape() const {
        if (size() == 0) {
            detail::refuse_moved_from();
        }
        return shape_;
    }

    const Transform& transform() const { return transform_; }
    Scalar* data() { return values_.data(); }
    const Scalar* data() const { return values_.data(); }

    Scalar& operator()(Index i, Index j, Index k) { return data()[offset(i, j, k)]; }
    const Scalar& operator()(Index i, Index j, Index k) const { return data()[offset(i, j, k)]; }

    /// A(:, :, k), rows x cols.
    Eigen::Map<Matrix<Scalar>> frontal(Index k) { return {&(*this)(0, 0, k), rows(), cols()}; }
    Eigen::Map<const Matrix<Scalar>> frontal(Index k) const {
        return {&(*this)(0, 0, k), rows(), cols()};
    }

    /// A(:, j, :), rows x depth: image j.
    auto lateral(Index j) { return lateral_at(&(*this)(0, j, 0)); }
    auto lateral(Index j) const { return lateral_at(&(*this)(0, j, 0)); }

    /// A(i, j, :), a column of length depth.
    auto tube(Index i, Index j) { return tube_at<Vector<Scalar>>(&(*this)(i, j, 0)); }
    auto tube(Index i, Index j) const { return tube_at<const Vector<Scalar>>(&(*this)(i, j, 0)); }

    TUBAL_PER_BUILD View<Scalar> view() const {
        return {data(), rows(), cols(), depth(), {1, rows(), face()}};
    }

    TUBAL_PER_BUILD friend Tensor operator+(const Tensor& a, const Tensor& b) {
        return a.combined("operator+", detail::Operation::add, &b);
    }

    TUBAL_PER_BUILD friend Tensor operator-(const Tensor& a, const Tensor& b) {
        return a.combined("operator-", detail::Operation::subtract, &b);
    }

    TUBAL_PER_BUILD friend Tensor operator-(const Tensor& a) {
        return a.combined("operator-", detail::Operation::multiply, nullptr, -1);
    }

    TUBAL_PER_BUILD friend Tensor operator*(double factor, const Tensor& a) {
        const auto times = detail::checked_factor<Scalar>("operator*", factor);
        return a.combined("operator*", detail::Operation::multiply, nullptr, times);
    }

    TUBAL_PER_BUILD friend Tensor operator*(const Tensor& a, double factor) { return factor * a; }

    TUBAL_PER_BUILD friend Tensor operator/(const Tensor& a, double divisor) {
        const auto by = detail::checked_factor<Scalar>("operator/", divisor);
        if (by == 0) {
            detail::refuse("operator/", "the divisor is 0, but must not be");
        }
        return a.combined("operator/", detail::Operation::divide, nullptr, by);
    }

    // These leave the tensor as it was if they throw, and views of it stay valid.
    TUBAL_PER_BUILD Tensor& operator+=(const Tensor& other) { return overwrite(*this + other); }
    TUBAL_PER_BUILD Tensor& operator-=(const Tensor& other) { return overwrite(*this - other); }
    TUBAL_PER_BUILD Tensor& operator*=(double factor) { return overwrite(*this * factor); }
    TUBAL_PER_BUILD Tensor& operator/=(double divisor) { return overwrite(*this / divisor); }

private:
    friend struct detail::Access;

    /// Takes over `values`, which holds the elements in order.
    TUBAL_PER_BUILD Tensor(detail::Access /*key*/, Shape shape, detail::Buffer<Scalar> values,
                           Transform transform)
        : shape_(shape), values_(std::move(values)), transform_(std::move(transform)) {}

    TUBAL_PER_BUILD Tensor(Shape shape, detail::Fill fill, Transform transform)
        : Tensor({}, shape, detail::Buffer<Scalar>(detail::checked_size("Tensor", shape), fill),
                 std::move(transform)) {}

    Index face() const { return rows() * cols(); }

    TUBAL_PER_BUILD Index offset(Index i, Index j, Index k) const {
        detail::require_range("Tensor", "the row", i, 0, rows() - 1);
        detail::require_range("Tensor", "the column", j, 0, cols() - 1);
        detail::require_range("Tensor", "the frontal slice", k, 0, depth() - 1);
        return i + (rows() * (j + (cols() * k)));
    }

    template <class T>
    auto lateral_at(T* start) const {
        return detail::as_eigen(detail::MatrixView<T>{start, rows(), depth(), 1, face()});
    }

    template <class Mapped, class T>
    Eigen::Map<Mapped, 0, Eigen::InnerStride<>> tube_at(T* start) const {
        return {start, depth(), Eigen::InnerStride<>(face())};
    }

    template <class T>
    TUBAL_PER_BUILD void copy_from(const View<T>& source) {
        const std::array<Index, 3>& strides = source.strides();
        // By the slices that hold the source's shortest stride, so that its lines are read once.
        const bool by_laterals =
            cols() == 1 || (depth() > 1 && std::abs(strides[2]) < std::abs(strides[1]));
        const Index width = by_laterals ? depth() : cols();
        const auto copy_slice = [&](Index j) {
            const T* const from = source.data() + (j * strides[by_laterals ? 1 : 2]);
            detail::copy(detail::MatrixView<const T>{from, rows(), width, strides[0],
                                                     strides[by_laterals ? 2 : 1]},
                         detail::MatrixView<Scalar>{data() + (j * (by_laterals ? rows() : face())),
                                                    rows(), width, 1,
                                                    by_laterals ? face() : rows()});
        };
        detail::parallel_for(by_laterals ? cols() : depth(), detail::Work::pass(rows() * width),
                             copy_slice);
    }

    /// With another tensor, or else with the factor.
    TUBAL_PER_BUILD Tensor combined(std::string_view caller, detail::Operation operation,
                                    const Tensor* other, Scalar factor = 1) const {
        const Tensor& right = other != nullptr ? *other : *this;
        detail::require_same_shape(caller, shape(), right.shape());
        detail::require_same_transform(caller, transform_, right.transform_);
        Tensor result(shape(), detail::Fill::none, transform_);
        if (!detail::map_elements(operation, data(), right.data(), factor, result.data(), size())) {
            detail::require_finite(caller, other != nullptr ? "the left tensor" : "the tensor",
                                   view());
            detail::require_finite(caller, "the right tensor", right.view());
            detail::overflow<Scalar>(caller);
        }
        return result;
    }

    TUBAL_PER_BUILD Tensor& overwrite(const Tensor& other) {
        detail::map_elements<Scalar>(detail::Operation::multiply, other.data(), other.data(), 1,
                                     data(), size());
        return *this;
    }

    Shape shape_;
    detail::Buffer<Scalar> values_;
    [[no_unique_address]] Transform transform_;
};

/// The Frobenius norm.
template <class Scalar, class Transform>
TUBAL_PER_BUILD Scalar norm(const Tensor<Scalar, Transform>& a) {
    const double result = detail::norm_of(a.data(), a.rows() * a.cols() * a.depth());
    if (!detail::fits_in<Scalar>(result)) {
        detail::require_finite("norm", "the tensor", a.view());
        detail::overflow<Scalar>("norm");
    }
    return static_cast<Scalar>(result);
}

} // namespace tubal
