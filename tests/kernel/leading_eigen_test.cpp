#include "support/catch.hpp"
#include "support/inputs.hpp"

#include <tubal/kernel/factorisations/leading_eigen.hpp>

using namespace testing;

TEST_CASE("subspace iteration finds every copy of a repeated eigenvalue") {
    const Index size = 300;
    const Index count = GENERATE(1, 12, 30);
    const Index repeats = GENERATE(1, 10, 100);
    CAPTURE(count, repeats);
    VectorXd values = VectorXd::LinSpaced(size, 1, 0);
    values.head(repeats).setOnes();
    const auto apply = [&](tubal::detail::Input<double> in, const auto& out) {
        as_eigen(out) = as_eigen(in) * values.asDiagonal();
    };
    const MatrixXd x =
        to_eigen(
            tubal::detail::leading_eigenpairs({apply, size, count, 1e-9}, nullptr).vectors.view())
            .real();
    CHECK(orthogonality_error(x.transpose()) < 1e-10);
    CHECK((x * values.asDiagonal() - values.head(count).asDiagonal() * x).norm() < 1e-8);
}
