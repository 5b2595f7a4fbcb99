#pragma once

#include <tubal/core/detail/error.hpp>
#include <tubal/kernel/factorisations/lu.hpp>
#include <tubal/kernel/factorisations/singular_values.hpp>
#include <tubal/transform/detail/staged_matrix.hpp>

#include <cmath>
#include <memory>
#include <tuple>
#include <vector>

namespace tubal {

/// Any real, invertible matrix M, which takes a tube x to M x. It gives the algebra; learning and
/// truncation by energy need an OrthogonalMatrixTransform. Copies share the matrix.
///
/// Results lose as many digits as the condition has, so that may be at most 1e8, or 1e4 for float.
class MatrixTransform : public detail::ForwardAndInverse<MatrixTransform> {
public:
    using InPlace = MatrixTransform;

    template <class Derived>
        requires std::is_arithmetic_v<typename Derived::Scalar>
    explicit MatrixTransform(const Eigen::MatrixBase<Derived>& m)
        : state_(prepare(m.unaryExpr([](auto x) { return static_cast<double>(x); }))) {}

    const Matrix<double>& matrix() const { return state_->matrix; }

    /// Of M with its rows scaled to length 1, which is what decides the accuracy.
    double condition() const { return state_->condition; }

    bool operator==(const MatrixTransform& other) const {
        return state_ == other.state_ ||
               (matrix().rows() == other.matrix().rows() && matrix() == other.matrix());
    }

    std::vector<Frequency> frequencies(Index depth) const {
        require_depth(depth);
        return state_->frequencies;
    }

    template <Real Scalar>
    bool run(detail::Direction direction, detail::Input<Scalar> in,
             const detail::MatrixView<Scalar>& out) const {
        require_depth(in.cols);
        if constexpr (std::same_as<Scalar, float>) {
            require_condition(condition(), 1e4, "float");
        }
        return std::get<detail::StagedMatrix<Scalar>>(state_->products).run(direction, in, out);
    }

private:
    static constexpr std::string_view caller = "MatrixTransform";

    struct State {
        Matrix<double> matrix;
        std::tuple<detail::StagedMatrix<double>, detail::StagedMatrix<float>> products;
        std::vector<Frequency> frequencies;
        double condition;
    };

    static std::shared_ptr<const State> prepare(Matrix<double> m) {
        using namespace detail;
        const Index n = m.rows();
        if (n < 1 || m.cols() != n) {
            refuse(caller, "the matrix is ", n, " x ", m.cols(),
                   ", but must be square and not empty");
        }
        if (!all_finite(view_of(m))) {
            refuse(caller, "the matrix holds NaN or infinity, but every value must be finite");
        }
        std::vector<Frequency> frequencies;
        Dense<double> rows = copy_of(view_of(m).transposed());
        for (Index f = 0; f < n; ++f) {
            const double length = frobenius_norm(rows.view().columns(f, 1));
            if (length < 1e-30 || length > 1e30) {
                refuse(caller, "row ", f, " has the length ", length,
                       ", but the matrix must be invertible, with rows from 1e-30 to 1e30 long");
            }
            frequencies.push_back({f, f, 1 / (length * length)});
            scale_column(rows.view(), f, 1 / length);
        }
        const std::vector<double> sigma = RightFactor(rows.view(), {}).sigma();
        const double condition = std::ssize(sigma) == n ? sigma.front() / sigma.back() : HUGE_VAL;
        require_condition(condition, 1e8, "double");

        Matrix<double> inverse(n, n);
        Lu lu;
        lu.factor(rows.view().transposed(), 1);
        lu.invert(view_of(inverse));
        for (Index f = 0; f < n; ++f) {
            scale_column(view_of(inverse), f, std::sqrt(frequencies[f].weight));
        }
        const BlockFactors factors(m, inverse);
        return std::make_shared<const State>(
            State{std::move(m),
                  {StagedMatrix<double>(factors), StagedMatrix<float>(factors)},
                  std::move(frequencies),
                  condition});
    }

    static void require_condition(double condition, double most, const char* type) {
        if (condition > most) {
            detail::refuse(caller, "the matrix is singular or nearly so: its condition is ",
                           condition, ", but must be at most ", most, " for ", type);
        }
    }

    void require_depth(Index depth) const {
        if (depth != matrix().rows()) {
            detail::refuse(caller, "the tubes have length ", depth,
                           ", but must have the matrix's length, ", matrix().rows());
        }
    }

    std::shared_ptr<const State> state_;
};

/// A matrix whose rows are orthogonal, of any lengths, which the constructor verifies. It serves
/// every algorithm.
class OrthogonalMatrixTransform : public MatrixTransform {
public:
    using InPlace = OrthogonalMatrixTransform;
    static constexpr bool orthogonal_rows = true;

    template <class Derived>
        requires std::is_arithmetic_v<typename Derived::Scalar>
    explicit OrthogonalMatrixTransform(const Eigen::MatrixBase<Derived>& m) : MatrixTransform(m) {
        require_orthogonal(std::same_as<typename Derived::Scalar, float> ? 1e-5 : 1e-10);
    }

private:
    void require_orthogonal(double tolerance) const {
        const detail::Dense<double> gram = detail::gram_of(detail::view_of(matrix()).transposed());
        const detail::MatrixView<const double> g = gram.view();
        for (Index j = 0; j < g.cols; ++j) {
            for (Index i = 0; i < j; ++i) {
                if (const double cosine = g(i, j) / std::sqrt(g(i, i) * g(j, j));
                    std::abs(cosine) > tolerance) {
                    detail::refuse("OrthogonalMatrixTransform", "rows ", i, " and ", j,
                                   " have the cosine ", cosine,
                                   ", but must be orthogonal to within ", tolerance);
                }
            }
        }
    }
};

} // namespace tubal
