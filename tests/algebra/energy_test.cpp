#include "support/catch.hpp"
#include "support/inputs.hpp"
#include "support/policies.hpp"

#include <numeric>

using namespace testing;
using tubal::Dct;
using tubal::Fft;
using tubal::Projection;
using tubal::Tensor;

namespace {

/// w sigma^2 for every triplet of the full spectrum, falling.
template <class Transform>
std::vector<double> triplet_energies(const Faces& a) {
    const MatrixXcd m = transform_matrix(Transform(), std::ssize(a));
    const Faces spectrum = along_tubes(m, a);
    std::vector<double> energies;
    for (Index f = 0; f < m.rows(); ++f) {
        for (const double sigma : jacobi_svd(spectrum[f]).sigma) {
            energies.push_back(sigma * sigma / m.row(f).squaredNorm());
        }
    }
    std::ranges::sort(energies, std::greater());
    return energies;
}

/// The first `kept` triplets hold `share`, and would not without the last or its conjugate pair.
void check_fewest(const std::vector<double>& energies, const std::vector<Index>& ranks,
                  double share) {
    const auto sum_of = [&](Index count) {
        return std::reduce(energies.begin(), energies.begin() + count);
    };
    const Index kept = std::reduce(ranks.begin(), ranks.end());
    const bool ends_in_pair = kept > 1 && energies[kept - 2] < energies[kept - 1] * (1 + 1e-10);
    CHECK(sum_of(kept) >= share * sum_of(std::ssize(energies)));
    CHECK(sum_of(kept - (ends_in_pair ? 2 : 1)) < share * sum_of(std::ssize(energies)));
}

Faces centred(Faces a) {
    for (MatrixXcd& face : a) {
        face.colwise() -= Eigen::VectorXcd(face.rowwise().mean());
    }
    return a;
}

} // namespace

TEMPLATE_TEST_CASE("an energy cut keeps the fewest triplets that suffice", "", Dct, Fft, SkewFft) {
    const double share = GENERATE(1e-9, 0.3, 0.9, 0.999, 1.0);
    const Index depth = GENERATE(1, 6, 7);
    CAPTURE(share, depth);
    const auto a = random_tensor<Tensor<double, TestType>>(5, 20, depth);
    const auto cut = svd(a, {.energy = share});
    const std::vector<Index> ranks = cut.ranks();
    check_fewest(triplet_energies<TestType>(faces_of(a)), ranks, share);
    CHECK(cut.relative_error() == Approx(norm(a - cut.reconstruct()) / norm(a)).margin(1e-14));
    CHECK(relative_error(cut.u() * cut.s() * transpose(cut.v()), cut.reconstruct()) < 1e-12);
    CHECK(svd(1e-200 * a, {.energy = share}).ranks() == ranks);

    const Projection<double, TestType> pca(a, {.energy = share});
    check_fewest(triplet_energies<TestType>(centred(faces_of(a))), pca.ranks(), share);
    CHECK(pca.explained_variance().sum() >= share - 1e-14);
}

TEST_CASE("storage follows each slice's rank") {
    Tensor<> a(10, 30, 8);
    for (Index k = 0; k < 8; ++k) {
        a.frontal(k).setOnes();
    }
    const auto cut = svd(a, {.energy = 1});
    CHECK(cut.ranks() == std::vector<Index>{1, 0, 0, 0, 0, 0, 0, 0});
    CHECK(cut.compression_ratio() == 2400.0 / (10 + 1 + 30));
    const auto none = svd(Tensor<>(3, 4, 2), {.energy = 0.5});
    CHECK(norm(none.reconstruct()) == 0);
    CHECK(none.relative_error() == 0);
}

TEST_CASE("a truncation by rank reports even a tiny error") {
    const double noise = GENERATE(1.0, 1e-10);
    const auto a = (random_tensor(9, 2, 4, 1) * random_tensor(2, 12, 4, 2)) +
                   (noise * random_tensor(9, 12, 4, 3));
    const auto cut = svd(a, {.rank = 2});
    CHECK(cut.relative_error() == Approx(norm(a - cut.reconstruct()) / norm(a)).epsilon(1e-4));
}

TEMPLATE_TEST_CASE("coefficients come by falling energy, with their share of the variance", "", Dct,
                   Fft) {
    const auto images = 50.0 * random_tensor(6, 40, 5);
    const std::vector<double> energies = triplet_energies<TestType>(centred(faces_of(images)));
    const double total = std::reduce(energies.begin(), energies.end());
    const Projection<double, TestType> whole(images);
    for (Index i = 0; i < 30; ++i) {
        CHECK(whole.singular_values()[i] == Approx(std::sqrt(energies[i])));
        CHECK(whole.explained_variance()[i] == Approx(energies[i] / total));
    }
    const MatrixXd all = whole.coefficients(images);
    CHECK((all.col(3) - all.col(8)).norm() ==
          Approx((images.lateral(3) - images.lateral(8)).norm()));

    const Projection<double, TestType> few(images, {.coefficients = 11});
    const MatrixXd some = few.coefficients(images);
    CHECK(some.rows() == 11);
    CHECK(some.topRows(10).isApprox(all.topRows(10), 1e-9));
    CHECK(few.explained_variance().sum() == Approx(some.squaredNorm() / total));
}

TEST_CASE("a truncation that makes no sense is refused") {
    const auto a = random_tensor(3, 4, 2);
    CHECK_REFUSED("the energy is 0, but must be above 0 and at most 1", svd(a, {.energy = 0}));
    CHECK_REFUSED("the energy is 99", Projection<>(a, {.energy = 99}));
    CHECK_REFUSED("the energy is nan", svd(a, {.energy = std::nan("")}));
    CHECK_REFUSED("a rank and an energy are both given", svd(a, {.rank = 1, .energy = 0.5}));
    CHECK_REFUSED("coefficients is 7, but must be from 1 to 6",
                  Projection<>(a, {.coefficients = 7}));
}
