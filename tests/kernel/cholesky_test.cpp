#include "support/catch.hpp"
#include "support/inputs.hpp"

#include <tubal/kernel/factorisations/cholesky.hpp>

using namespace testing;

TEST_CASE("the Cholesky factor is lower, rebuilds its matrix and solves with it") {
    const bool is_complex = GENERATE(false, true);
    const Index n = GENERATE(1, 7, 32, 33, 70, 131);
    Random random(n);
    const MatrixXcd x = random_matrix(2 * n, n, is_complex, random);
    const MatrixXcd gram = x.adjoint() * x;
    tubal::detail::Cholesky cholesky;
    cholesky.factor(to_dense(gram.triangularView<Eigen::Upper>(), is_complex).view());
    const MatrixXcd l = to_eigen(cholesky.lower());
    CHECK(l.isLowerTriangular(0));
    CHECK((l * l.adjoint() - gram).norm() < 1e-14 * gram.norm());

    const MatrixXcd wanted = random_matrix(n, 3, is_complex, random);
    auto b = to_dense(gram * wanted, is_complex);
    cholesky.solve(b.view());
    CHECK((to_eigen(b.view()) - wanted).norm() < 1e-12 * wanted.norm());

    cholesky.factor(to_dense(-gram, is_complex).view());
    CHECK_FALSE(to_eigen(cholesky.lower()).allFinite());
}
