#pragma once

#include <tubal/algebra/detail/elementwise.hpp>
#include <tubal/core/view.hpp>
#include <tubal/kernel/vectors/copy.hpp>
#include <tubal/transform/dct.hpp>
#include <tubal/transform/detail/layout.hpp>

#include <functional>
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
    Tensor(Index rows, Index cols, Index depth, Transform transform = {})
        : Tensor({rows, cols, depth}, detail::Fill::zeros, std::move(transform)) {}

    /// A copy of the viewed values.
    template <class T>
    explicit Tensor(const View<T>& source, Transform transform = {})
        : Tensor({source.rows(), source.cols(), source.depth()}, detail::Fill::none,
                 std::move(transform)) {
        copy_from(source);
    }

    /// Takes over `values`, which holds the elements in order.
    Tensor(detail::Shape shape, detail::Buffer<Scalar> values, Transform transform)
        : shape_(shape), values_(std::move(values)), transform_(std::move(transform)) {}

    Tensor(detail::Shape shape, detail::Fill fill, Transform transform)
        : Tensor(shape, detail::Buffer<Scalar>(detail::checked_size("Tensor", shape), fill),
                 std::move(transform)) {}

    /// The size x size tensor whose every slice, in the spectrum, is the identity matrix.
    static Tensor identity(Index size, Index depth, Transform transform = {}) {
        Tensor result(size, size, depth, std::move(transform));
        const Vector<Scalar> unit = result.unit_tube().template cast<Scalar>();
        for (Index i = 0; i < size; ++i) {
            result.tube(i, i) = unit;
        }
        return result;
    }

    Index rows() const { return shape().rows; }
    Index cols() const { return shape().cols; }
    Index depth() const { return shape().depth; }

    /// 0 if it has been moved from. Any other use but assignment then throws.
    Index size() const { return values_.size(); }

    const detail::Shape& shape() const {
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

    View<Scalar> view() const { return {data(), rows(), cols(), depth(), {1, rows(), face()}}; }

    friend Tensor operator+(const Tensor& a, const Tensor& b) {
        return a.combined("operator+", std::plus<>(), b);
    }

    friend Tensor operator-(const Tensor& a, const Tensor& b) {
        return a.combined("operator-", std::minus<>(), b);
    }

    friend Tensor operator-(const Tensor& a) { return a.combined("operator-", std::negate<>()); }

    friend Tensor operator*(double factor, const Tensor& a) {
        const auto times = detail::checked_factor<Scalar>("operator*", factor);
        return a.combined("operator*", [=](auto x) { return times * x; });
    }

    friend Tensor operator*(const Tensor& a, double factor) { return factor * a; }

    friend Tensor operator/(const Tensor& a, double divisor) {
        const auto by = detail::checked_factor<Scalar>("operator/", divisor);
        if (by == 0) {
            detail::refuse("operator/", "the divisor is 0, but must not be");
        }
        return a.combined("operator/", [=](auto x) { return x / by; });
    }

    // These leave the tensor as it was if they throw, and views of it stay valid.
    Tensor& operator+=(const Tensor& other) { return overwrite(*this + other); }
    Tensor& operator-=(const Tensor& other) { return overwrite(*this - other); }
    Tensor& operator*=(double factor) { return overwrite(*this * factor); }
    Tensor& operator/=(double divisor) { return overwrite(*this / divisor); }

private:
    Index face() const { return rows() * cols(); }

    Index offset(Index i, Index j, Index k) const {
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
    void copy_from(const View<T>& source) {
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

    /// The tube whose spectrum is all ones.
    Vector<double> unit_tube() const {
        Matrix<double> ones = Matrix<double>::Zero(1, depth());
        ones.leftCols(detail::Layout(transform_, depth()).slices()).setOnes();
        const Vector<double> tube =
            detail::transformed(transform_, detail::Direction::inverse, ones).transpose();
        // Under a convolution it is the first unit vector: give that without the rounding.
        const Vector<double> first = Vector<double>::Unit(depth(), 0);
        return (tube - first).cwiseAbs().maxCoeff() < 1e-14 ? first : tube;
    }

    template <class Operation, class... Others>
    Tensor combined(std::string_view caller, Operation operation, const Others&... others) const {
        (detail::require_same_shape(caller, shape(), others.shape()), ...);
        (detail::require_same_transform(caller, transform_, others.transform_), ...);
        Tensor result(shape(), detail::Fill::none, transform_);
        if (!detail::map_elements(size(), result.data(), operation, data(), others.data()...)) {
            detail::require_finite(caller, sizeof...(others) > 0 ? "the left tensor" : "the tensor",
                                   view());
            (detail::require_finite(caller, "the right tensor", others.view()), ...);
            detail::overflow<Scalar>(caller);
        }
        return result;
    }

    Tensor& overwrite(const Tensor& other) {
        detail::map_elements(size(), data(), std::identity(), other.data());
        return *this;
    }

    detail::Shape shape_;
    detail::Buffer<Scalar> values_;
    [[no_unique_address]] Transform transform_;
};

/// The Frobenius norm.
template <class Scalar, class Transform>
Scalar norm(const Tensor<Scalar, Transform>& a) {
    const double result = detail::norm_of(a.data(), a.rows() * a.cols() * a.depth());
    if (!detail::fits_in<Scalar>(result)) {
        detail::require_finite("norm", "the tensor", a.view());
        detail::overflow<Scalar>("norm");
    }
    return static_cast<Scalar>(result);
}

} // namespace tubal
