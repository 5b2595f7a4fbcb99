#include "support/catch.hpp"
#include "support/inputs.hpp"

using namespace testing;
using tubal::Dct;
using tubal::Fft;
using tubal::Tensor;

namespace {

template <class A, class B>
concept Multipliable = requires(A a, B b) { a* b; };

static_assert(Multipliable<Tensor<>, Tensor<>>);
static_assert(!Multipliable<Tensor<double, Dct>, Tensor<double, Fft>>);
static_assert(!Multipliable<Tensor<double>, Tensor<float>>);

template <class Transform>
double tube_product_error(const Eigen::Vector3d& expected) {
    Tensor<double, Transform> a(1, 1, 3);
    Tensor<double, Transform> b(1, 1, 3);
    a.tube(0, 0) << 1, 2, 3;
    b.tube(0, 0) << 4, 5, 6;
    return ((a * b).tube(0, 0) - expected).norm();
}

} // namespace

TEST_CASE("(1, 2, 3) * (4, 5, 6) under each transform") {
    CHECK(tube_product_error<Dct>({32, 30, 28}) < 1e-13);
    CHECK(tube_product_error<Fft>({31, 31, 28}) < 1e-13);
    CHECK(tube_product_error<tubal::OrthoDct>({18.7347216381, 17.3205080757, 15.9062945133}) <
          1e-9);
}

TEMPLATE_TEST_CASE("the product is a block convolution", "", (Tensor<double, Dct>),
                   (Tensor<double, Fft>), (Tensor<float, Dct>), (Tensor<float, Fft>)) {
    const Index depth = GENERATE(1, 2, 3, 8, 9, 13, 28, 129, 200, 400, 521);
    CAPTURE(depth);
    const Index size = depth < 10 ? 70 : 3;
    const auto a = random_tensor<TestType>(size + 1, size, depth, 1);
    const auto b = random_tensor<TestType>(size, size - 1, depth, 2);
    using Scalar = std::remove_cvref_t<decltype(*a.data())>;
    CHECK(relative_error(faces_of(a * b), convolution(a.transform(), faces_of(a), faces_of(b))) <
          tolerance<Scalar>);
}

TEMPLATE_TEST_CASE("the identity of a convolution is exactly I in the first slice", "", Dct, Fft) {
    const Index depth = GENERATE(1, 6, 7, 600);
    Tensor<double, TestType> expected(3, 3, depth);
    expected.frontal(0).setIdentity();
    CHECK(same_bits(Tensor<double, TestType>::identity(3, depth), expected));
}

TEST_CASE("the transpose under Fft conjugates: it reverses all slices but the first") {
    const auto a = random_tensor<Tensor<double, Fft>>(2, 3, 4);
    const auto t = transpose(a);
    CHECK(t(2, 1, 0) == a(1, 2, 0));
    CHECK(t(2, 1, 1) == a(1, 2, 3));
    CHECK(t(2, 1, 2) == a(1, 2, 2));
}

TEST_CASE("a product of shapes that do not conform is refused") {
    const Tensor<> a(2, 3, 4);
    CHECK_REFUSED("must have 3 rows and depth 4", a * a);
    CHECK_REFUSED("2 x 3 x 4 and 3 x 2 x 5", a * Tensor<>(3, 2, 5));
    CHECK_REFUSED("must have 3 rows", tubal::Spectrum(a) * tubal::Spectrum(a));
}

TEMPLATE_TEST_CASE("products and SVDs have the same bits for every thread count", "", Dct, Fft) {
    const Index depth = GENERATE(1, 6);
    const auto a = random_tensor<Tensor<double, TestType>>(70, 9000 / depth, depth);
    const auto job = [&] {
        return std::vector{a * transpose(a), svd(a).v(), svd(a, {.rank = 3}).reconstruct()};
    };
    const auto serial = with_threads(1, job);
    const auto threaded = with_threads(3, job);
    CHECK(std::ranges::equal(serial, threaded, same_bits<Tensor<double, TestType>>));
}

TEST_CASE("a product in an operand's memory has the same bits") {
    using T = tubal::Tensor<double, tubal::Fft>;
    const T square = random_tensor<T>(40, 40, 20);
    const T tall = random_tensor<T>(400, 40, 20, 2);
    const T wide = transpose(tall);
    CHECK(same_bits(tall * square, (tubal::Spectrum(tall) * tubal::Spectrum(square)).tensor()));
    CHECK(same_bits(square * wide, (tubal::Spectrum(square) * tubal::Spectrum(wide)).tensor()));
}

TEMPLATE_TEST_CASE("a large A^T * A, which goes by half, is the whole product", "",
                   (tubal::Tensor<double, tubal::Fft>), (tubal::Tensor<float, tubal::Fft>)) {
    const auto a = random_tensor<TestType>(GENERATE(9, 300), GENERATE(131, 301), 3);
    CHECK(relative_error(transpose_times(a, a), transpose(a) * a) <
          tolerance<typename TestType::scalar_type>);
}
