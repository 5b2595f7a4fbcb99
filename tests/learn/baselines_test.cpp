#include "support/catch.hpp"
#include "support/inputs.hpp"

#include <tubal/learn/baselines/hosvd.hpp>
#include <tubal/learn/baselines/nmf.hpp>

using namespace testing;

TEST_CASE("HOSVD gives the leading right singular vectors of the flattened images") {
    const auto images = random_tensor(4, 30, 3);
    const MatrixXd v = jacobi_svd(flattened(faces_of(images))).v.leftCols(5).real();
    CHECK((tubal::hosvd_features(images, 5) * v).cwiseAbs().isIdentity(1e-10));
    CHECK_REFUSED("the rank is 13", tubal::hosvd_features(images, 13));
}

TEST_CASE("NMF rebuilds images that have non-negative factors, and reports its true error") {
    Random random(2);
    const MatrixXd pixels =
        random_matrix(35, 3, random).cwiseMax(0) * random_matrix(3, 50, random).cwiseMax(0);
    const auto images = tubal::images(pixels.data(), 50, 5, 7);
    const tubal::Nmf<double> exact = tubal::nmf(images, {.rank = 3});
    CHECK((exact.parts * exact.features).isApprox(pixels, 1e-5));

    const tubal::Nmf<double> rough = tubal::nmf(images, {.rank = 1});
    CHECK(rough.parts.minCoeff() >= 0);
    CHECK(rough.features.minCoeff() >= 0);
    // The leading singular vectors of a non-negative matrix are non-negative.
    CHECK(rough.error == Approx(jacobi_svd(pixels).sigma.tail(34).norm()));
    CHECK(rough.error == Approx((pixels - rough.parts * rough.features).norm()));
}

TEST_CASE("NMF takes zeros, and refuses negative pixels") {
    tubal::Tensor<> images(3, 4, 2);
    CHECK(tubal::nmf<float>(images, {.rank = 2}).features.isZero(1e-6F));
    images(2, 1, 0) = -1;
    CHECK_REFUSED("sample 1 is negative in row 2, column 0", tubal::nmf(images, {.rank = 2}));
}

TEST_CASE("HOSVD of many large images finds the vectors that they were made from") {
    Random random(5);
    const MatrixXd left = with_singular_values(2070, 2, VectorXd::Ones(2), false, random).real();
    const MatrixXd right = with_singular_values(2060, 2, VectorXd::Ones(2), false, random).real();
    const MatrixXd pixels = 3 * left.col(0).lazyProduct(right.col(0).transpose()) +
                            left.col(1).lazyProduct(right.col(1).transpose());
    CHECK((tubal::hosvd_features(tubal::images(pixels.data(), 2060, 45, 46), 2) * right)
              .cwiseAbs()
              .isIdentity(1e-7));
}
