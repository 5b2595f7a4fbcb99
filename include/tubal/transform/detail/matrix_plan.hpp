#pragma once

// A transform by any matrix.

#include <tubal/transform/detail/apply.hpp>

#include <memory>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

struct MatrixProducts;

struct MatrixPlan {
    std::shared_ptr<const MatrixProducts> products; ///< by M and by its inverse
    std::vector<Frequency> frequencies;
    double condition;
};

/// Refuses a matrix that is not square, finite and well conditioned.
MatrixPlan plan_matrix(Input<double> m);

template <Real Scalar>
bool matrix_transform(const MatrixPlan& plan, Direction direction, Input<Scalar> in,
                      const MatrixView<Scalar>& out);

void require_orthogonal_rows(Input<double> m, double tolerance);

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/factorisations/lu.hpp>
#include <tubal/kernel/factorisations/singular_values.hpp>
#include <tubal/transform/detail/staged_matrix.hpp>

#include <cmath>
#include <tuple>

namespace tubal::inline TUBAL_BUILD::detail {

struct MatrixProducts {
    std::tuple<StagedMatrix<double>, StagedMatrix<float>> by_scalar;
};

inline void require_condition(double condition, double most, const char* type) {
    if (condition > most) {
        refuse("MatrixTransform", "the matrix is singular or nearly so: its condition is ",
               condition, ", but must be at most ", most, " for ", type);
    }
}

TUBAL_INLINE MatrixPlan plan_matrix(Input<double> m) {
    constexpr std::string_view caller = "MatrixTransform";
    const Index n = m.rows;
    if (n < 1 || m.cols != n) {
        refuse(caller, "the matrix is ", n, " x ", m.cols, ", but must be square and not empty");
    }
    if (!all_finite(m)) {
        refuse(caller, "the matrix holds NaN or infinity, but every value must be finite");
    }
    std::vector<Frequency> frequencies;
    Dense<double> rows = copy_of(m.transposed());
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

    Dense<double> inverse(n, n);
    Lu lu;
    lu.factor(rows.view().transposed(), 1);
    lu.invert(inverse.view());
    for (Index f = 0; f < n; ++f) {
        scale_column(inverse.view(), f, std::sqrt(frequencies[f].weight));
    }
    const BlockFactors factors(m, inverse.view());
    return {std::make_shared<const MatrixProducts>(
                MatrixProducts{{StagedMatrix<double>(factors), StagedMatrix<float>(factors)}}),
            std::move(frequencies), condition};
}

template <Real Scalar>
bool matrix_transform(const MatrixPlan& plan, Direction direction, Input<Scalar> in,
                      const MatrixView<Scalar>& out) {
    if constexpr (std::same_as<Scalar, float>) {
        require_condition(plan.condition, 1e4, "float");
    }
    return run_stages(std::get<StagedMatrix<Scalar>>(plan.products->by_scalar), direction, in, out);
}
TUBAL_INSTANTIATE(matrix_transform);

TUBAL_INLINE void require_orthogonal_rows(Input<double> m, double tolerance) {
    const Dense<double> gram = gram_of(m.transposed());
    const MatrixView<const double> g = gram.view();
    for (Index j = 0; j < g.cols; ++j) {
        for (Index i = 0; i < j; ++i) {
            if (const double cosine = g(i, j) / std::sqrt(g(i, i) * g(j, j));
                std::abs(cosine) > tolerance) {
                refuse("OrthogonalMatrixTransform", "rows ", i, " and ", j, " have the cosine ",
                       cosine, ", but must be orthogonal to within ", tolerance);
            }
        }
    }
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
