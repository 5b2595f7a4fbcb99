#include "support/catch.hpp"
#include "support/inputs.hpp"
#include "support/policies.hpp"

using namespace testing;
using tubal::Dct;
using tubal::FeatureSweep;
using tubal::Fft;
using tubal::one_sided_features;
using tubal::two_sided_features;

namespace {

/// The frontal slices of V^T, or of S * V^T.
template <class Transform>
Faces right_side(const Faces& a, Index rank, bool weighted) {
    const MatrixXcd m = transform_matrix(Transform(), std::ssize(a));
    Faces spectrum = projected_spectrum(m, a, a, rank);
    for (MatrixXcd& slice : spectrum) {
        if (!weighted) {
            slice.rowwise().normalize();
        }
    }
    return along_tubes(inverse_of(m), spectrum);
}

Faces first_and_third_swapped(const Faces& a) {
    Faces result(a[0].rows(), MatrixXcd(a.size(), a[0].cols()));
    for (Index i = 0; i < a[0].rows(); ++i) {
        for (Index k = 0; k < std::ssize(a); ++k) {
            result[i].row(k) = a[k].row(i);
        }
    }
    return result;
}

} // namespace

TEMPLATE_TEST_CASE("features follow their definitions, alone and in a sweep", "", Dct, Fft,
                   SkewFft) {
    const bool weighted = GENERATE(false, true);
    const Index count = GENERATE(7, 50);
    CAPTURE(weighted, count);
    const auto images = 100.0 * random_tensor(8, count, 6);
    const FeatureSweep<double, TestType> sweep(images, 6);

    const Faces first = right_side<TestType>(faces_of(images), 4, weighted);
    const tubal::FeatureOptions one{.rank = 4, .weighted = weighted};
    CHECK(one_sided_features<double, TestType>(images, one).isApprox(flattened(first), 1e-9));
    CHECK(sweep.one_sided(one).isApprox(flattened(first), 1e-9));

    const MatrixXd second =
        flattened(right_side<TestType>(first_and_third_swapped(first), 3, false));
    const tubal::FeatureOptions two{.rank = 4, .second_rank = 3, .weighted = weighted};
    CHECK(two_sided_features<double, TestType>(images, two).isApprox(second, 1e-8));
    CHECK(sweep.two_sided(two).isApprox(second, 1e-8));
}

TEST_CASE("equal images, and a single one, have features of zero") {
    const auto image = random_tensor(5, 1, 4);
    const tubal::View<double> copies(image.data(), 5, GENERATE(1, 20), 4, {1, 0, 5});
    CHECK(one_sided_features(copies, {.rank = 1}).isZero(0));
    CHECK(two_sided_features<float, Fft>(copies, {.rank = 1, .second_rank = 1}).isZero(0));
}

TEST_CASE("TwoSidedFeatures gives an image the same features alone as in its fit") {
    const tubal::Tensor<> images = rescaled(random_tensor(9, 20, 7), 50, 3);
    const tubal::FeatureOptions options{
        .rank = 4, .second_rank = 3, .weighted = GENERATE(false, true)};
    const tubal::TwoSidedFeatures<double, Fft> model(images, options);
    const MatrixXd wanted = two_sided_features<double, Fft>(images, options);
    CHECK(model.features(images.laterals(5, 2)).isApprox(wanted.middleCols(5, 2), 1e-12));
    CHECK_REFUSED("must be 9 x 7", model.features(random_tensor(7, 2, 9)));
}

TEST_CASE("features refuse bad ranks") {
    const auto images = random_tensor(6, 9, 5);
    CHECK_REFUSED("the rank is missing", one_sided_features(images, {}));
    CHECK_REFUSED("only two-sided", one_sided_features(images, {.rank = 2, .second_rank = 2}));
    CHECK_REFUSED("the second rank is 6, but must be from 1 to 5",
                  two_sided_features(images, {.rank = 2, .second_rank = 6}));
    CHECK_REFUSED("the rank is 4", FeatureSweep<>(images, 3).one_sided({.rank = 4}));
}

TEST_CASE("the second side is under the first side's transform, state and all") {
    const auto images = random_tensor(6, 20, 5);
    const tubal::FeatureOptions options{.rank = 4, .second_rank = 2};
    const SkewFft skew{3};
    CHECK(tubal::two_sided_features(images, options, skew) ==
          tubal::two_sided_features(images, options, skew, skew));
}
