#pragma once

#include <tubal/transform/detail/matrix_plan.hpp>

#include <memory>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

/// Any real, invertible matrix M, which takes a tube x to M x. It supports the algebra; learning
/// and truncation by energy need an OrthogonalMatrixTransform. It has the `forward` and `inverse`
/// of a TransformPolicy. Copies share the matrix.
///
/// Rounding errors grow with condition(), so that may be at most 1e8, or 1e4 for float.
/// \snippet examples.cpp MatrixTransform
class MatrixTransform : public detail::ForwardAndInverse<MatrixTransform> {
public:
    static constexpr bool real_spectrum = true; ///< it satisfies RealTransform

    /// Copies a depth x depth matrix. Throws std::invalid_argument unless it is square, finite and
    /// well enough conditioned.
    template <class Derived>
        requires std::is_arithmetic_v<typename Derived::Scalar>
    explicit MatrixTransform(const Eigen::MatrixBase<Derived>& m)
        : state_(std::make_shared<const State>(
              m.unaryExpr([](auto x) { return static_cast<double>(x); }))) {}

    /// M, in double.
    const Matrix<double>& matrix() const { return state_->matrix; }

    /// The condition number of M with its rows scaled to length 1, which decides the accuracy.
    double condition() const { return state_->plan.condition; }

    /// Whether the matrices are equal.
    bool operator==(const MatrixTransform& other) const {
        return state_ == other.state_ ||
               (matrix().rows() == other.matrix().rows() && matrix() == other.matrix());
    }

    /// The `depth` stored slices, all real. Throws std::invalid_argument unless the depth is the
    /// size of the matrix.
    std::vector<Frequency> frequencies(Index depth) const {
        require_depth(depth);
        return state_->plan.frequencies;
    }

private:
    friend struct detail::Access;

    struct State {
        explicit State(Matrix<double> m)
            : matrix(std::move(m)), plan(detail::plan_matrix(detail::view_of(matrix))) {}

        Matrix<double> matrix;
        detail::MatrixPlan plan;
    };

    template <Real Scalar>
    bool run(detail::Direction direction, detail::Input<Scalar> in,
             const detail::MatrixView<Scalar>& out) const {
        require_depth(in.cols);
        return detail::matrix_transform<Scalar>(state_->plan, direction, in, out);
    }

    void require_depth(Index depth) const {
        if (depth != matrix().rows()) {
            detail::refuse("MatrixTransform", "the tubes have length ", depth,
                           ", but must have the matrix's length, ", matrix().rows());
        }
    }

    std::shared_ptr<const State> state_;
};

/// A MatrixTransform whose rows are orthogonal, of any lengths. Every algorithm accepts it.
/// \snippet examples.cpp OrthogonalMatrixTransform
class OrthogonalMatrixTransform : public MatrixTransform {
public:
    static constexpr bool orthogonal_rows = true; ///< it satisfies OrthogonalTransform

    /// Throws as MatrixTransform does, and std::invalid_argument if the cosine between two rows
    /// exceeds 1e-10, or 1e-5 for a matrix of float.
    template <class Derived>
        requires std::is_arithmetic_v<typename Derived::Scalar>
    explicit OrthogonalMatrixTransform(const Eigen::MatrixBase<Derived>& m) : MatrixTransform(m) {
        detail::require_orthogonal_rows(detail::view_of(matrix()),
                                        std::same_as<typename Derived::Scalar, float> ? 1e-5
                                                                                      : 1e-10);
    }
};

template <>
inline constexpr bool detail::is_own_policy<OrthogonalMatrixTransform> = true;

} // namespace tubal::inline TUBAL_BUILD
