#include "support/catch.hpp"
#include "support/inputs.hpp"
#include "support/policies.hpp"

#include <cstdint>

using namespace testing;
using tubal::Dct;
using tubal::Fft;
using tubal::Projection;
using tubal::Tensor;

namespace {

template <class Transform>
concept Learnable = requires { typename Projection<double, Transform>; };

static_assert(Learnable<SkewFft> && !Learnable<Blur>);

template <class Scalar, class Transform>
void check_projection(Index height, Index count, Index width, Index rank) {
    CAPTURE(height, count, width, rank);
    const auto train = random_tensor(height, count, width, 1);
    const auto test = random_tensor(height, 11, width, 2);
    const Projection<Scalar, Transform> pca(train, {.rank = rank});
    const double bound =
        1000 * tolerance<double> + tolerance<Scalar>; // close singular values blur the vectors
    const auto coefficients = pca.project(test);
    const Faces expected = projected_spectrum(transform_matrix(Transform(), width), faces_of(train),
                                              faces_of(test), rank);
    CHECK(relative_error(spectrum_of(coefficients), expected) < bound);

    Faces rebuilt = faces_of(pca.basis() * coefficients);
    for (Index k = 0; k < width; ++k) {
        rebuilt[k].colwise() += Eigen::VectorXcd(train.frontal(k).rowwise().mean());
    }
    CHECK(relative_error(faces_of(pca.reconstruct(coefficients)), rebuilt) < bound);
}

} // namespace

TEST_CASE("a projection follows its definition, with more images than rows and with fewer") {
    const auto [height, count, width, rank] =
        GENERATE(std::array{7, 40, 6, 3}, std::array{12, 5, 5, 4}, std::array{9, 4000, 9, 9},
                 std::array{70, 150, 30, 2});
    check_projection<double, Dct>(height, count, width, rank);
    check_projection<double, Fft>(height, count, width, rank);
    check_projection<float, Fft>(height, count, width, rank);
    check_projection<double, SkewFft>(height, count, width, rank);
}

TEMPLATE_TEST_CASE("with images one pixel wide, a projection is PCA", "", Dct, Fft) {
    const auto train = random_tensor(10, 200, 1);
    const MatrixXd centred =
        train.frontal(0).colwise() - VectorXd(train.frontal(0).rowwise().mean());
    const JacobiFactors pca = jacobi_svd(centred);
    const MatrixXd scores = pca.sigma.head(4).asDiagonal() * pca.v.leftCols(4).real().transpose();
    const auto ours = Projection<double, TestType>(train, {.rank = 4}).project(train);
    for (Index i = 0; i < 4; ++i) {
        const auto row = ours.frontal(0).row(i);
        CHECK(std::min((row - scores.row(i)).norm(), (row + scores.row(i)).norm()) < 1e-11);
    }
}

TEMPLATE_TEST_CASE("the components are orthonormal, and the coefficients weigh them", "", Dct, Fft,
                   SkewFft) {
    const auto train = random_tensor(6, 30, 5);
    const Projection<double, TestType> pca(train, {.rank = 2});
    const auto flattened = [](const auto& images) {
        MatrixXd columns(images.rows() * images.depth(), images.cols());
        for (Index k = 0; k < images.depth(); ++k) {
            columns.middleRows(k * images.rows(), images.rows()) = images.frontal(k);
        }
        return columns;
    };
    REQUIRE(pca.dimension() == 10);
    const MatrixXd components = flattened(pca.components(10));
    CHECK(orthogonality_error(components) < 1e-12);
    const MatrixXd centred = flattened(train).colwise() - flattened(pca.mean()).col(0);
    CHECK((components.transpose().lazyProduct(centred) - pca.coefficients(train)).norm() < 1e-11);
    for (Index count = 1; count < 10; ++count) {
        CHECK((flattened(pca.components(count)) - components.leftCols(count)).norm() < 1e-14);
    }
    CHECK_REFUSED("the count is 11, but must be from 1 to 10", pca.components(11));
}

TEMPLATE_TEST_CASE("images are rebuilt from their coefficients as from their projections", "", Dct,
                   Fft) {
    const tubal::Tensor<> images = random_tensor(7, 15, 6);
    const tubal::Projection<double, TestType> model(images, {.energy = 0.6});
    MatrixXd coefficients = model.coefficients(images);
    CHECK(norm(model.reconstruct(coefficients) - model.reconstruct(model.project(images))) < 1e-12);
    CHECK_REFUSED("the number of coefficients is 1", model.reconstruct(coefficients.topRows(1)));
    coefficients(1, 2) = NAN;
    CHECK_REFUSED("NaN at (1, 2, 0)", model.reconstruct(coefficients));
}

TEST_CASE("a projection with no rank keeps every component") {
    const Index count = GENERATE(1, 2, 6, 50);
    const auto train = random_tensor(6, count, 5);
    const Projection<> pca(train);
    CHECK(pca.rank() == std::min<Index>(6, count));
    CHECK(relative_error(pca.reconstruct(pca.project(train)), train) < 1e-12);
}

TEST_CASE("a projection does not depend on the pixels' type, layout, scale or offset") {
    std::vector<std::uint8_t> pixels(std::size_t{90} * 5 * 6);
    Random random(1);
    std::ranges::generate(pixels, [&] { return random.below(256); });
    const auto view = tubal::images(pixels.data(), 90, 5, 6);
    const auto coefficients = [](const tubal::Samples& samples) {
        return Projection<>(samples, {.rank = 2}).project(samples);
    };
    const Tensor<> tensor(view);
    const Tensor<> expected = coefficients(view);
    CHECK(same_bits(coefficients(tensor), expected));
    for (const double scale : {1e-250, 1e250}) {
        CHECK(relative_error(coefficients(scale * tensor) / scale, expected) < 1e-12);
    }
    Tensor<> shifted = tensor;
    std::for_each_n(shifted.data(), shifted.size(), [](double& x) { x += 1e12; });
    CHECK(relative_error(coefficients(shifted), expected) < 1e-12);
}

TEST_CASE("identical images give a whole orthonormal basis and no NaN") {
    const auto image = random_tensor(5, 1, 4);
    const tubal::View<double> copies(image.data(), 5, 30, 4, {1, 0, 5});
    const Projection<double, Fft> pca(copies, {.rank = 3});
    CHECK(norm(pca.project(copies)) == 0);
    for (const MatrixXcd& u : spectrum_of(pca.basis())) {
        CHECK(orthogonality_error(u) < 1e-12);
    }
}

TEST_CASE("a projection has the same bits for every thread count") {
    const auto [height, count, width] = GENERATE(std::array{12, 9000, 10}, std::array{70, 300, 40});
    const auto train = random_tensor(height, count, width);
    const auto job = [&] { return Projection<double, Fft>(train, {.rank = 3}).project(train); };
    CHECK(same_bits(with_threads(1, job), with_threads(3, job)));
}

TEST_CASE("a projection refuses bad input") {
    auto train = random_tensor(6, 4, 5);
    CHECK_REFUSED("Projection: the rank is 5, but must be from 1 to 4",
                  Projection<>(train, {.rank = 5}));
    CHECK_REFUSED("are both given", Projection<>(train, {.energy = 0.5, .coefficients = 2}));
    const Projection<> pca(train, {.rank = 2});
    CHECK_REFUSED("the images are 5 x 6, but must be 6 x 5", pca.project(Tensor<>(5, 4, 6)));
    CHECK_REFUSED("must be 2 x count x 5", pca.reconstruct(train));
    CHECK_FAILS(std::overflow_error, "project",
                Projection<>(1e-200 * train).project(1e200 * train));
    train(3, 2, 1) = std::nan("");
    CHECK_REFUSED("Projection: sample 2 holds NaN at (3, 2, 1)", Projection<>(train));
    CHECK_REFUSED("project: sample 2 holds NaN at (3, 2, 1)", pca.project(train));
}
