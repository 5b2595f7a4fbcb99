#include "support/catch.hpp"
#include "support/inputs.hpp"

#include <tubal/kernel/factorisations/hermitian_eigen.hpp>

using namespace testing;

namespace {

void check_eigen(const MatrixXcd& a, bool is_complex) {
    const tubal::detail::HermitianEigen eigen(to_dense(a, is_complex).view());
    const MatrixXcd vectors = to_eigen(eigen.vectors(a.rows()).view());
    const VectorXd values =
        VectorXd::NullaryExpr(a.rows(), [&](Index i) { return eigen.value(i); });
    CHECK(orthogonality_error(vectors) < 2e-13);
    CHECK(largest_entry({times(a, vectors) - (vectors * values.asDiagonal())}) <=
          5e-14 * values.cwiseAbs().maxCoeff());
}

} // namespace

TEST_CASE("eigenvectors are orthogonal at every gap between eigenvalues") {
    Random random(1);
    const bool is_complex = GENERATE(false, true);
    const MatrixXcd q = jacobi_svd(random_matrix(70, 70, is_complex, random)).u;
    for (const double gap : {1e-2, 1e-4, 1e-7, 1e-10, 2e-12, 5e-13, 1e-15, 0.0}) {
        CAPTURE(is_complex, gap);
        const VectorXd values = VectorXd::NullaryExpr(70, [&](Index i) {
            return static_cast<double>((i % 3) - 1) + (gap * static_cast<double>(i) / 3);
        });
        check_eigen(times(MatrixXcd(q * values.asDiagonal()), MatrixXcd(q.adjoint())), is_complex);
    }
}

TEST_CASE("tridiagonal matrices with zero pivots, near pairs and no coupling are solved") {
    for (const Index n : {41, 64}) {
        for (const auto& [slope, coupling] : {std::pair(0.0, 1.0), std::pair(1.0, 1.0),
                                              std::pair(1.0, 1e-9), std::pair(1.0, 0.0)}) {
            for (const double middle : {0.0, static_cast<double>(n - 1) / 2}) {
                CAPTURE(n, slope, coupling, middle);
                MatrixXcd a = MatrixXcd::Zero(n, n);
                a.diagonal() =
                    (slope *
                     (Eigen::ArrayXd::LinSpaced(n, 0, static_cast<double>(n - 1)) - middle).abs())
                        .matrix();
                a.diagonal(1).setConstant(coupling);
                a.diagonal(-1).setConstant(coupling);
                check_eigen(a, false);
            }
        }
    }
}
