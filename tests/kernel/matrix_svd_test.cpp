#include "support/catch.hpp"
#include "support/inputs.hpp"

#include <tubal/kernel/factorisations/matrix_svd.hpp>

using namespace testing;
using namespace tubal::detail;

namespace {

void check_svd(const MatrixXcd& a, bool is_complex, Index rank, const VectorXd& expected) {
    Dense<double> u(a.rows(), rank, is_complex);
    Dense<double> v(a.cols(), rank, is_complex);
    const SingularValues values = MatrixSvd()(to_dense(a, is_complex).view(), u.view(), v.view());
    const VectorXd sigma = VectorXd::Map(values.sigma.data(), rank);
    const MatrixXcd left = to_eigen(u.view());
    const MatrixXcd right = to_eigen(v.view());
    const double bound = 1e-12 * expected[0];

    CHECK(largest_entry({sigma - expected.head(rank)}) <= bound);
    CHECK(std::abs(values.discarded - expected.tail(expected.size() - rank).stableNorm()) <=
          100 * bound);
    CHECK(std::ranges::is_sorted(sigma, std::greater<>()));
    CHECK(orthogonality_error(left) < 1e-10);
    CHECK(orthogonality_error(right) < 1e-10);
    CHECK(jacobi_svd(times(a, right) - left * sigma.asDiagonal()).sigma[0] <= bound);
    CHECK(largest_entry({times(a.adjoint(), left) - right * sigma.asDiagonal()}) <= bound);
    for (const auto column : left.colwise()) {
        const double largest = column.cwiseAbs().maxCoeff();
        REQUIRE(std::ranges::any_of(
            column, [&](auto x) { return x.imag() == 0 && x.real() > largest - 1e-12; }));
    }
}

} // namespace

TEST_CASE("the matrix SVD keeps its bounds on hard matrices") {
    const auto [short_side, long_side] =
        GENERATE(std::pair(1, 1), std::pair(1, 9), std::pair(2, 2), std::pair(3, 4),
                 std::pair(8, 300), std::pair(9, 9), std::pair(16, 16), std::pair(17, 17),
                 std::pair(33, 66), std::pair(40, 40));
    const bool is_wide = GENERATE(false, true);
    const bool is_complex = GENERATE(false, true);
    const Index rows = is_wide ? short_side : long_side;
    const Index cols = is_wide ? long_side : short_side;
    Random random((100 * rows) + cols + Index{is_wide});
    for (const auto& hard : hard_matrices(rows, cols, is_complex, random)) {
        const VectorXd expected = jacobi_svd(hard.values).sigma;
        for (const Index rank : {Index{short_side}, 1 + random.below(short_side)}) {
            CAPTURE(hard.kind, rows, cols, is_complex, rank);
            check_svd(hard.values, is_complex, rank, expected);
        }
    }
}

TEST_CASE("the matrix SVD is right on large matrices of known singular values") {
    const auto [rows, cols] =
        GENERATE(std::pair(195, 195), std::pair(20000, 9), std::pair(130, 270));
    const bool is_complex = GENERATE(false, true);
    const Index size = std::min(rows, cols);
    CAPTURE(rows, cols, is_complex);
    Random random(4);
    const VectorXd graded = VectorXd::LinSpaced(size, 0, -40).array().exp();
    check_svd(with_singular_values(rows, cols, graded, is_complex, random), is_complex, size,
              graded);
    check_svd(MatrixXcd::Ones(rows, cols), is_complex, size,
              std::sqrt(rows * cols) * VectorXd::Unit(size, 0));
}

TEST_CASE("the matrix SVD keeps its bounds through many rounds, whole and truncated") {
    const auto [rows, cols] = GENERATE(std::pair(110, 100), std::pair(70, 150));
    const bool is_complex = GENERATE(false, true);
    const double decades = GENERATE(3, 9, 18, 60);
    const double steps = GENERATE(4, 1000); // few give clusters of equal values
    const Index size = std::min(rows, cols);
    const VectorXd falling =
        ((VectorXd::LinSpaced(size, 0, steps).array().floor() / steps) * -2.3 * decades).exp();
    Random random(5);
    const MatrixXcd a = with_singular_values(rows, cols, falling, is_complex, random);
    for (const Index rank : {size, 1 + random.below(size)}) {
        CAPTURE(rows, is_complex, decades, steps, rank);
        check_svd(a, is_complex, rank, falling);
    }
}

TEST_CASE("the eigensolver is right on indefinite and clustered matrices") {
    const Index size = GENERATE(1, 2, 7, 8, 9, 33, 70);
    const bool is_complex = GENERATE(false, true);
    Random random(size);
    for (const auto& hard : hard_matrices(size, size, is_complex, random)) {
        CAPTURE(hard.kind, size, is_complex);
        const MatrixXcd a = hard.values + hard.values.adjoint();
        const HermitianEigen eigen(to_dense(a.triangularView<Eigen::Upper>(), is_complex).view());
        const VectorXd values =
            VectorXd::NullaryExpr(size, [&](Index i) { return eigen.value(i); });
        const MatrixXcd vectors = to_eigen(eigen.vectors(size).view());
        CHECK(std::ranges::is_sorted(values, std::greater<>()));
        CHECK(orthogonality_error(vectors) < 1e-13);
        CHECK(largest_entry({times(a, vectors) - vectors * values.asDiagonal()}) <=
              1e-13 * largest_entry({values}));
    }
}

TEST_CASE("a few triplets behind one far larger keep their bounds") {
    const bool is_complex = GENERATE(false, true);
    Random random(7);
    for (const double second : {0.025, 0.0035, 0.002}) {
        VectorXd sigma = second * VectorXd::LinSpaced(90, 0, -1.2).array().exp();
        sigma[0] = 1;
        check_svd(with_singular_values(90, 200, sigma, is_complex, random), is_complex, 8, sigma);
    }
}

TEST_CASE("a cut through nearly equal small singular values keeps its bounds") {
    const double gap = GENERATE(0, 1e-12, 1e-8);
    Random random(1);
    VectorXd sigma = 0.0031 * VectorXd::LinSpaced(40, 1 + (40 * gap), 1);
    sigma[0] = 1;
    check_svd(with_singular_values(40, 90, sigma, false, random), false, 8, sigma);
}

TEST_CASE("triplets that the Gram matrix blurs keep their bounds, though their tail is large") {
    Random random(2);
    VectorXd sigma = 6e-5 * VectorXd::LinSpaced(300, 1 + 1e-7, 1);
    sigma[0] = 1;
    check_svd(with_singular_values(300, 310, sigma, false, random), false, 4, sigma);
}

TEST_CASE("the vector of a zero singular value is as orthogonal as the others") {
    VectorXd sigma = VectorXd::Constant(6, 0.031);
    sigma[0] = 1;
    sigma[5] = 0;
    double worst = 0;
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        Random random(seed);
        Dense<double> u(6, 6);
        Dense<double> v(6, 6);
        MatrixSvd()(to_dense(with_singular_values(6, 6, sigma, false, random), false).view(),
                    u.view(), v.view());
        worst = std::max(worst, orthogonality_error(to_eigen(v.view())));
    }
    CHECK(worst < 4e-12);
}
