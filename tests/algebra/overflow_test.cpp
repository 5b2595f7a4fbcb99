// Finite input whose result is too large is reported, and never returned as infinity.

#include "support/catch.hpp"
#include "support/inputs.hpp"

using namespace testing;
using tubal::Tensor;

#define CHECK_OVERFLOWS(...) CHECK_FAILS(std::overflow_error, "too large", __VA_ARGS__)

TEST_CASE("a transform of great gain overflows on values whose squares do not") {
    const tubal::MatrixTransform loud(1e25 * MatrixXd::Identity(3, 3));
    Tensor<float, tubal::MatrixTransform> a(2, 2, 3, loud);
    a(1, 1, 2) = 1e10F;
    CHECK(tubal::Spectrum(a).slice(2)(1, 1).real() == Approx(1e35));
    a(1, 1, 2) = 1e15F;
    CHECK_OVERFLOWS(tubal::Spectrum(a));
}

TEST_CASE("the algebra reports an overflow") {
    Tensor<> a(2, 2, 1);
    a.frontal(0) << 1.5e308, 1.5e308, 1.5e308, -1.5e308;
    const tubal::Spectrum spectrum(a);
    CHECK_OVERFLOWS(spectrum + spectrum);
    CHECK_OVERFLOWS(singular_values(a));
    CHECK_OVERFLOWS(inverse(a));
    Tensor<float> b(2, 2, 1);
    b.frontal(0).setConstant(3e38F);
    CHECK_OVERFLOWS(singular_values(b));
    CHECK_OVERFLOWS(spectral_norm(b));
}

TEST_CASE("learning reports what its type cannot hold") {
    const auto images = 1e60 * random_tensor(4, 9, 3);
    const tubal::Projection<float> pca(images, {.rank = 2});
    CHECK_OVERFLOWS(pca.mean());
    CHECK_OVERFLOWS(pca.coefficients(images));
    CHECK_OVERFLOWS(pca.singular_values());
    CHECK_OVERFLOWS(tubal::one_sided_features<float>(images, {.rank = 2, .weighted = true}));
    CHECK_OVERFLOWS(tubal::kmeans(MatrixXd{{1e200, -1e200, 0}}, {.clusters = 1}));
}
