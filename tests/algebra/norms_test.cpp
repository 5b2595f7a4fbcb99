#include "support/catch.hpp"
#include "support/inputs.hpp"

#include <tubal/kernel/factorisations/map_values.hpp>
#include <tubal/kernel/factorisations/singular_values.hpp>

using namespace testing;
using tubal::Tensor;

namespace {

/// The expected figures were computed with Lu's toolbox.
template <class Transform>
void check_published_norms(double nuclear, double spectral, double shrunk) {
    Tensor<double, Transform> a(4, 3, 5);
    for (Index i = 0; i < a.size(); ++i) {
        a.data()[i] = static_cast<double>((i + 1) * (i + 1) % 17);
    }
    CHECK(nuclear_norm(a) == Approx(nuclear).epsilon(1e-13));
    CHECK(spectral_norm(a) == Approx(spectral).epsilon(1e-13));
    CHECK(norm(shrink(a, 10)) == Approx(shrunk).epsilon(1e-13));
}

} // namespace

TEST_CASE("the norms are Lu's") {
    check_published_norms<tubal::Fft>(94.041269291696, 142.067906231003, 65.5146075380888);
    check_published_norms<tubal::OrthoDct>(213.476427227248, 63.5346991507177, 55.4030479147864);
}

TEST_CASE("singular values alone, and shrinking, are right on hard matrices") {
    Random random(2);
    for (const auto& [rows, cols] :
         {std::pair(1, 4), std::pair(30, 12), std::pair(25, 25), std::pair(18, 300)}) {
        for (const bool is_complex : {false, true}) {
            for (const auto& [kind, a] : hard_matrices(rows, cols, is_complex, random)) {
                CAPTURE(rows, cols, is_complex, kind);
                const JacobiFactors exact = jacobi_svd(a);
                const auto dense = to_dense(a, is_complex);
                std::vector<double> sigma =
                    tubal::detail::RightFactor(tall_side(dense.view()), {}).sigma();
                sigma.resize(exact.sigma.size());
                CHECK((Eigen::Map<VectorXd>(sigma.data(), exact.sigma.size()) - exact.sigma)
                          .cwiseAbs()
                          .maxCoeff() <= 1e-12 * exact.sigma[0]);
                for (const double share : {0.0, 1e-9, 1e-3, 0.4, 2.0}) {
                    CAPTURE(share);
                    auto shrunk = dense;
                    shrink_matrix(shrunk.view(), share * exact.sigma[0]);
                    const VectorXd kept = (exact.sigma.array() - (share * exact.sigma[0])).max(0);
                    const MatrixXcd expected =
                        times(MatrixXcd(exact.u * kept.asDiagonal()), MatrixXcd(exact.v.adjoint()));
                    CHECK(largest_entry({to_eigen(shrunk.view()) - expected}) <=
                          1e-12 * exact.sigma[0]);
                }
            }
        }
    }
}

TEST_CASE("shrink is the proximal map of the nuclear norm, where weights differ too") {
    const Tensor<> a = random_tensor(5, 4, 6);
    const auto cost = [&](const Tensor<>& x) {
        return (3 * nuclear_norm(x)) + (std::pow(norm(x - a), 2) / 2);
    };
    const Tensor<> best = shrink(a, 3);
    for (std::uint64_t seed = 2; seed < 20; ++seed) {
        CHECK(cost(best) < cost(best + (1e-3 * random_tensor(5, 4, 6, seed))));
    }
    CHECK(cost(best) < std::min(cost(1.001 * best), cost(0.999 * best)));
    CHECK_REFUSED("the threshold is -1", shrink(a, -1));
}

TEMPLATE_TEST_CASE("ranks do not change with the scale", "", (Tensor<double, tubal::Fft>),
                   (Tensor<float, tubal::Dct>)) {
    const TestType low = random_tensor<TestType>(9, 3, 4) * random_tensor<TestType>(3, 12, 4, 2);
    TestType steady(3, 3, 4);
    for (Index k = 0; k < 4; ++k) {
        steady.frontal(k) << 1, 2, 3, 4, 5, 6, 7, 8, 9;
    }
    for (const double scale : {1e-20, 1.0, 1e20}) {
        CHECK(tubal_rank(scale * low) == 3);
        CHECK(multi_rank(scale * steady) == std::vector<Index>{2, 0, 0, 0});
    }
    CHECK(tubal_rank(steady, {.tolerance = 0.1}) == 1);
    CHECK(tubal_rank(TestType(2, 2, 2)) == 0);
    CHECK(singular_values(low).isApprox(svd(low).singular_values(), 1e-5F));
}

TEST_CASE("singular values keep their accuracy where roundings add up") {
    const Index n = 1000;
    const double shift = GENERATE(3.0, 3.0625, 3.25);
    tubal::Tensor<> a(n, n, 1);
    a.frontal(0).setOnes();
    a.frontal(0).diagonal().array() += shift + 0.019;
    const VectorXd small = singular_values(a).col(0).tail(n - 1);
    CHECK((small.array() - (a(0, 0, 0) - 1)).abs().maxCoeff() < 1e-12 * n);
}
