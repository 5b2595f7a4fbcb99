#include "support/catch.hpp"
#include "support/inputs.hpp"

#include <tubal/kernel/factorisations/hermitian_eigen.hpp>
#include <tubal/kernel/factorisations/tridiagonal_eigen.hpp>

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

TEST_CASE("the leading vectors of a repeated eigenvalue belong to it") {
    Random random(2);
    for (Index count = 3; count < 60; count += 7) {
        const VectorXd sigma =
            VectorXd::NullaryExpr(64, [&](Index i) { return i < count ? 1.0 : 0.0; });
        const MatrixXcd root = with_singular_values(64, 64, sigma, false, random);
        const MatrixXcd projector = times(root, root.adjoint());
        const tubal::detail::HermitianEigen eigen(to_dense(projector, false).view());
        const MatrixXcd vectors = to_eigen(eigen.vectors(count).view());
        CHECK(largest_entry({times(projector, vectors) - vectors}) < 1e-13);
    }
}

TEST_CASE("the QL iteration ends on equal eigenvalues whose coupling is at their rounding") {
    const bool records = GENERATE(false, true);
    Random random(1);
    double worst = 0;
    for (int trial = 0; trial < 20000; ++trial) {
        std::vector<double> diagonal;
        std::vector<double> off_diagonal;
        for (int block = 0; block < 4; ++block) { // each has the eigenvalues 8 and 0
            const double c = random.uniform();
            diagonal.insert(diagonal.end(), {8 * c, 8 * (1 - c)});
            off_diagonal.insert(off_diagonal.end(), {8 * std::sqrt(c * (1 - c)),
                                                     block < 3 ? 6e-15 * random.uniform() : 0});
        }
        const tubal::detail::TridiagonalEigen eigen(diagonal, off_diagonal, records);
        for (const double value : eigen.values()) {
            worst = std::max(worst, std::min(std::abs(value), std::abs(value - 8)));
        }
    }
    CHECK(worst < 1e-13);
}
