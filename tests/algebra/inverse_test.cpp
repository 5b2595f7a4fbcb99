#include "support/catch.hpp"
#include "support/inputs.hpp"

#include <numbers>

using namespace testing;
using tubal::Tensor;

TEST_CASE("inverse and solve agree with Eigen's LU, through every level of the recursion") {
    using T = Tensor<double, tubal::Fft>;
    for (const Index n : {1, 2, 7, 8, 9, 16, 17, 33, 70, 130}) {
        CAPTURE(n);
        const T a = random_tensor<T>(n, n, 3);
        const T b = random_tensor<T>(n, 1 + (n % 40), 3, 2);
        Faces expected = spectrum_of(a);
        std::ranges::transform(expected, expected.begin(), inverse_of);
        CHECK(relative_error(spectrum_of(inverse(a)), expected) < 1e-10);
        CHECK(relative_error(spectrum_of(solve(a, b)), times(expected, spectrum_of(b))) < 1e-10);
    }
}

TEST_CASE("elimination pivots, and works at any scale") {
    Tensor<> a(20, 20, 2);
    for (Index i = 0; i < 20; ++i) {
        a(i, 19 - i, 0) = 2;
    }
    for (const double scale : {1e-200, 1.0, 1e200}) {
        CHECK(relative_error(inverse(scale * a), a / (4 * scale)) < 1e-14);
        CHECK(relative_error(solve(scale * a, scale * a), Tensor<>::identity(20, 2)) < 1e-14);
    }
}

TEMPLATE_TEST_CASE("a singular slice is named", "", (Tensor<double, tubal::Fft>),
                   (Tensor<float, tubal::Dct>)) {
    for (const Index n : {1, 3, 40}) {
        CAPTURE(n);
        auto steady = random_tensor<TestType>(n, n, 7); // all slices but the first are rounding
        for (Index k = 1; k < 7; ++k) {
            steady.frontal(k) = steady.frontal(0);
        }
        CHECK_REFUSED("slice 1 of the spectrum is singular", inverse(steady));
        CHECK_REFUSED("slice 1 of the spectrum is singular", solve(steady, steady));
        const TestType low =
            random_tensor<TestType>(n + 1, n, 4) * random_tensor<TestType>(n, n + 1, 4, 2);
        CHECK_REFUSED("slice 0 of the spectrum is singular", inverse(low));
        CHECK_REFUSED("slice 0 of the spectrum is singular", solve(low, low));
        CHECK_REFUSED("slice 0", inverse(TestType(n, n, 2)));
    }
    CHECK_REFUSED("Try pinv", inverse(TestType(2, 3, 2)));
    CHECK_REFUSED("Try least_squares", solve(TestType(2, 3, 2), TestType(2, 3, 2)));
    CHECK_REFUSED("must have 2 rows", solve(TestType(2, 2, 2), TestType(3, 1, 2)));
}

TEST_CASE("an ill-conditioned tensor is still solved, with a small residual") {
    Random random(1);
    const VectorXd sigma = Eigen::pow(10.0, Eigen::ArrayXd::LinSpaced(50, 0, -12));
    const Tensor<> a = tensor_of({with_singular_values(50, 50, sigma, false, random)});
    const Tensor<> b = a * random_tensor(50, 2, 1);
    CHECK(relative_error(a * solve(a, b), b) < 1e-13);
}

TEMPLATE_TEST_CASE("pinv meets the four Penrose conditions below full rank", "",
                   (Tensor<double, tubal::Fft>), (Tensor<float, tubal::Dct>)) {
    const double bound = 100 * tolerance<typename TestType::scalar_type>;
    for (const auto& [rows, cols] : {std::pair(9, 20), std::pair(20, 9), std::pair(6, 6)}) {
        const TestType a =
            random_tensor<TestType>(rows, 3, 6) * random_tensor<TestType>(3, cols, 6, 2);
        const TestType x = pinv(a);
        CHECK(relative_error(a * x * a, a) < bound);
        CHECK(relative_error(x * a * x, x) < bound);
        CHECK(relative_error(transpose(a * x), a * x) < bound);
        CHECK(relative_error(transpose(x * a), x * a) < bound);
        const auto b = random_tensor<TestType>(rows, 2, 6, 3);
        CHECK(relative_error(least_squares(a, b), x * b) < bound);
    }
    CHECK(norm(pinv(TestType(2, 3, 4))) == 0);
    CHECK_REFUSED("the tolerance is -1", pinv(TestType(2, 3, 4), {.tolerance = -1}));
}

TEST_CASE("least squares loses no more digits than the condition has") {
    using T = tubal::Tensor<double, tubal::Fft>;
    Random random(2);
    const double digits = GENERATE(0.5, 3, 4.5, 6, 9);
    const VectorXd sigma = VectorXd::LinSpaced(40, 0, -digits * std::numbers::ln10).array().exp();
    T a(90, 40, 3);
    a.frontal(1) = with_singular_values(90, 40, sigma, false, random).real();
    a.frontal(2) = a.frontal(1) / 4;
    const T x = random_tensor<T>(40, 2, 3);
    for (const double scale : {1.0, 1e-90, 1e170}) {
        CHECK(relative_error(least_squares(scale * a, scale * (a * x)), x) <
              2e-15 * std::pow(10, digits));
    }
}

TEMPLATE_TEST_CASE(
    "least squares leaves a residual that is orthogonal to A, and heeds the tolerance", "",
    (tubal::Tensor<double, tubal::Fft>), (tubal::Tensor<float, tubal::Dct>)) {
    const double bound = tolerance<typename TestType::scalar_type>;
    const auto a = random_tensor<TestType>(70, 20, 4);
    const auto b = random_tensor<TestType>(70, 3, 4, 2);
    CHECK(norm(transpose_times(a, b - (a * least_squares(a, b)))) < 10 * bound * norm(a) * norm(b));
    const auto cut = least_squares(a, b, {.tolerance = 0.5});
    CHECK(relative_error(cut, pinv(a, {.tolerance = 0.5}) * b) < bound);
    CHECK(relative_error(cut, least_squares(a, b)) > 0.1);
}

TEST_CASE("least squares needs no reciprocal of a tiny singular value") {
    tubal::Tensor<> a(2, 2, 1);
    a.frontal(0) << 1e-300, 1e-300, 1e-300, 1.000000001e-300;
    CHECK(relative_error(least_squares(a, a), tubal::Tensor<>::identity(2, 1)) < 1e-5);
    CHECK_REFUSED("large enough for float", 1e-50 * tubal::Tensor<float>(1, 1, 1));
}

TEST_CASE("ranks and least squares do not depend on the lengths of the transform's rows") {
    using Ortho = tubal::Tensor<float, tubal::OrthoDct>;
    const auto a = random_tensor<tubal::Tensor<float>>(GENERATE(4, 6), 4, 10000);
    CHECK(multi_rank(a) == multi_rank(Ortho(a.view())));
    CHECK(std::ranges::count(multi_rank(a), 4) > 9990);
    const auto tall = random_tensor<tubal::Tensor<float>>(6, 4, 10000);
    const auto b = tall * tubal::Tensor<float>::identity(4, 10000);
    CHECK(norm(tall * least_squares(tall, b) - b) < 1e-4 * norm(b));
    const tubal::Spectrum s(tall);
    CHECK(norm((s * pinv(s) * s) - s) < 1e-4 * norm(s));
}

TEST_CASE("a matrix on which elimination grows is solved another way") {
    const Index n = GENERATE(12, 60, 500, 1100);
    tubal::Tensor<double, tubal::Fft> a(n, n, 3); // Wilkinson's, in a real and a complex slice
    a.frontal(0).triangularView<Eigen::StrictlyLower>().setConstant(-1);
    a.frontal(0).diagonal().setOnes();
    a.frontal(0).col(n - 1).setOnes();
    const auto x = random_tensor<decltype(a)>(n, 2, 3);
    const auto b = a * x;
    CHECK(norm(solve(a, b) - x) < 1e-11 * norm(x));
    CHECK(norm(inverse(a) * b - x) < 1e-11 * norm(x));
}
