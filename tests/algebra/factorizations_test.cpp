// QR, the symmetric eigendecomposition and the randomized SVD.

#include "support/catch.hpp"
#include "support/inputs.hpp"

#include <tubal/kernel/factorisations/householder.hpp>

using namespace testing;
using tubal::Tensor;

TEST_CASE("QR is orthogonal and triangular on hard matrices") {
    Random random(1);
    tubal::detail::HouseholderQr householder;
    for (const auto& [rows, cols] : {std::pair(1, 1), std::pair(5, 9), std::pair(40, 17),
                                     std::pair(70, 70), std::pair(35, 80)}) {
        for (const bool is_complex : {false, true}) {
            for (const auto& [kind, a] : hard_matrices(rows, cols, is_complex, random)) {
                CAPTURE(rows, cols, is_complex, kind);
                tubal::detail::Dense<double> q(rows, std::min(rows, cols), is_complex);
                tubal::detail::Dense<double> r(q.cols(), cols, is_complex);
                householder.factor(to_dense(a, is_complex).view());
                householder.write_q(q.view());
                householder.write_r(r.view());
                const MatrixXcd upper = to_eigen(r.view());
                CHECK(orthogonality_error(to_eigen(q.view())) < 1e-13);
                CHECK(relative_error({times(to_eigen(q.view()), upper)}, {a}) < 1e-13);
                CHECK(upper == MatrixXcd(upper.triangularView<Eigen::Upper>()));
                CHECK(upper.diagonal().real().minCoeff() >= 0);
                CHECK(upper.diagonal().imag().isZero(0));
            }
        }
    }
}

TEST_CASE("the eigenvalues of a symmetric tensor descend, signs and all") {
    using T = Tensor<double, tubal::Fft>;
    const T q = qr(random_tensor<T>(3, 3, 4)).q;
    T d(3, 3, 4);
    d.frontal(0).diagonal() << 2, -1, -5;
    CHECK(relative_error(symmetric_eigen(q * d * transpose(q)).values, d) < 1e-13);
    CHECK_REFUSED("must equal its transpose", symmetric_eigen(q));
    CHECK_REFUSED("as many rows as columns", symmetric_eigen(T(2, 3, 4)));
}

TEMPLATE_TEST_CASE("the randomized SVD is near the best, and knows its error", "",
                   (Tensor<double, tubal::Fft>), (Tensor<float, tubal::Dct>)) {
    const TestType low = random_tensor<TestType>(70, 4, 4) * random_tensor<TestType>(4, 90, 4, 2);
    const TestType a = low + random_tensor<TestType>(70, 90, 4, 3);
    const auto found = randomized_svd(a, {.rank = 6});
    const double error = norm(a - found.reconstruct()) / norm(a);
    CHECK(error < 1.02 * svd(a, {.rank = 6}).relative_error());
    CHECK(found.relative_error() == Approx(error).epsilon(1e-4));
    CHECK(relative_error(transpose(found.v()) * found.v(), TestType::identity(6, 4)) < 1e-4);
    CHECK(
        same_bits(found.u(), with_threads(3, [&] { return randomized_svd(a, {.rank = 6}).u(); })));
    CHECK_FALSE(same_bits(found.u(), randomized_svd(a, {.rank = 6, .seed = 1}).u()));

    const double bound = 100 * tolerance<typename TestType::scalar_type>;
    const auto exact = randomized_svd(low, {.rank = 4, .oversampling = 2, .power_iterations = 0});
    CHECK(exact.relative_error() < bound);
    CHECK(relative_error(exact.u(), svd(low, {.rank = 4}).u()) < bound);
    CHECK(randomized_svd(TestType(30, 30, 2), {.rank = 2}).relative_error() == 0);
    CHECK_REFUSED("the rank is missing", randomized_svd(a, {}));
}

TEST_CASE("a randomized SVD whose sketch would be no smaller is the exact one") {
    const auto a = random_tensor(9, 30, 4);
    CHECK(
        same_bits(randomized_svd(a, {.rank = 3}).reconstruct(), svd(a, {.rank = 3}).reconstruct()));
}
