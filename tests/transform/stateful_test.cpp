// The policies that carry a matrix or a shape.

#include "support/catch.hpp"
#include "support/inputs.hpp"

using namespace testing;
using tubal::MatrixTransform;
using tubal::MultiAxis;
using tubal::OrthogonalMatrixTransform;
using tubal::Tensor;

TEST_CASE("a user's matrix gives the product of Kernfeld, Kilmer and Aeron") {
    MatrixXd shift = MatrixXd::Identity(3, 3);
    shift.diagonal(1).setOnes();
    const MatrixTransform transform(transform_matrix(tubal::Dct(), 3).real().lazyProduct(shift));
    Tensor a(1, 1, 3, transform);
    Tensor b = a;
    a.tube(0, 0) << 1, 2, 3;
    b.tube(0, 0) << 4, 5, 6;
    const Tensor c = a * b;
    CHECK(c.tube(0, 0).isApprox(Eigen::Vector3d(114, -14, 100), 1e-13));
    STATIC_REQUIRE_FALSE(tubal::OrthogonalTransform<MatrixTransform>);
    STATIC_REQUIRE_FALSE(tubal::OrthogonalTransform<MultiAxis<MatrixTransform>>);
}

TEST_CASE("a matrix that cannot serve is refused") {
    const Eigen::Matrix2d skewed{{1, 0}, {1, 1e-5}};
    CHECK(MatrixTransform(skewed).condition() == Approx(2e5));
    CHECK(MatrixTransform(Eigen::Matrix2d{{1e9, 0}, {0, 1e-9}}).condition() == Approx(1));
    CHECK_REFUSED("singular", MatrixTransform(Eigen::Matrix2d{{1, 2}, {2, 4}}));
    CHECK_REFUSED("row 1 has the length 0", MatrixTransform(Eigen::Matrix2d{{1, 2}, {0, 0}}));
    CHECK_REFUSED("NaN", MatrixTransform(Eigen::Matrix2d{{1, NAN}, {0, 1}}));
    CHECK_REFUSED("2 x 3, but must be square", MatrixTransform(MatrixXd::Ones(2, 3)));
    CHECK_REFUSED("rows 0 and 1 have the cosine", OrthogonalMatrixTransform(skewed));
    CHECK_REFUSED("tubes have length 3", svd(Tensor(2, 2, 3, MatrixTransform(skewed))));
    CHECK_REFUSED("for float",
                  svd(Tensor<float, MatrixTransform>(2, 2, 2, MatrixTransform(skewed))));
    CHECK_REFUSED("different transforms", Tensor(2, 2, 2, MatrixTransform(skewed)) *
                                              Tensor(2, 2, 2, MatrixTransform(skewed.transpose())));
    CHECK_REFUSED("tubes have length 7", svd(Tensor(2, 2, 7, MultiAxis({2, 3}))));
    CHECK_REFUSED("an axis's length is 0", MultiAxis({2, 0}));
}

TEST_CASE("an FFT over two even axes has four real slices, and convolves over both") {
    const MultiAxis<tubal::Fft> transform({4, 6});
    CHECK(std::ranges::count_if(transform.frequencies(24), &tubal::Frequency::is_real) == 4);
    const Tensor a(random_tensor(1, 1, 24), transform);
    const Tensor b(random_tensor(1, 1, 24, 2), transform);
    Tensor expected(1, 1, 24, transform);
    for (Index p = 0; p < 24; ++p) {
        for (Index q = 0; q < 24; ++q) {
            expected(0, 0, ((p + q) % 4) + (4 * (((p / 4) + (q / 4)) % 6))) +=
                a(0, 0, p) * b(0, 0, q);
        }
    }
    CHECK(relative_error(a * b, expected) < 1e-13);
}

TEST_CASE("the learned transform finds the span of the tubes") {
    Random random(1);
    const MatrixXd tubes = random_matrix(35, 2, random).lazyProduct(random_matrix(2, 6, random));
    const tubal::View view(tubes.data(), 5, 7, 6, {1, 5, 35});
    const Tensor a(view, tubal::learned_transform(view));
    CHECK(multi_rank(a) == std::vector<Index>{5, 5, 0, 0, 0, 0});
    CHECK(tubal::Spectrum(a).slice(0).norm() == Approx(jacobi_svd(tubes).sigma[0]));
    CHECK(svd(a, {.energy = 0.999999}).compression_ratio() > 1.5);
}

TEST_CASE("learning and restoration take several axes unchanged") {
    const MultiAxis<tubal::Fft> transform({3, 8});
    const Blobs train = blobs(8, 24, {20, 20}, 0.3, 1);
    const Blobs test = blobs(8, 24, {5, 5}, 0.3, 2);
    const tubal::Projection projection(train.images, {.rank = 3}, transform);
    const auto expected = projected_spectrum(transform_matrix(transform, 24),
                                             faces_of(train.images), faces_of(test.images), 3);
    CHECK(
        norm(projection.project(test.images)) ==
        Approx(
            flattened(along_tubes(inverse_of(transform_matrix(transform, 24)), expected)).norm()));
    CHECK(tubal::LocalClassifier(train.images, train.labels, {}, transform).predict(test.images) ==
          test.labels);

    const Tensor truth = Tensor(random_tensor(20, 1, 24), transform) *
                         Tensor(random_tensor(1, 20, 24, 2), transform);
    Tensor holed = truth;
    for (Index i = 0; i < holed.size(); i += 7) {
        holed.data()[i] = NAN;
    }
    CHECK(relative_error(complete(holed), truth) < 1e-6);
}
