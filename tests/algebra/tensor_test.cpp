#include "support/catch.hpp"
#include "support/inputs.hpp"
#include "support/policies.hpp"

#include <numeric>

using namespace testing;
using tubal::Tensor;

static_assert(std::same_as<Tensor<>, Tensor<double, tubal::Dct>>);

TEST_CASE("a tensor starts as zeros, lies as in MATLAB, and its views write through") {
    Tensor<> a(2, 3, 4);
    CHECK(std::count(a.data(), a.data() + 24, 0.0) == 24);
    std::iota(a.data(), a.data() + 24, 0);
    const Tensor<>& fixed = a;
    CHECK(fixed(1, 2, 3) == 1 + (2 * (2 + (3 * 3))));
    CHECK(fixed.frontal(2)(1, 1) == a(1, 1, 2));
    CHECK(fixed.lateral(1)(1, 3) == a(1, 1, 3));
    CHECK(fixed.tube(1, 2)[2] == a(1, 2, 2));

    const Tensor<> before = a;
    a.frontal(0)(1, 2) = -1;
    a.lateral(1)(0, 2) = -2;
    a.tube(1, 0)[3] = -3;
    CHECK(a(1, 2, 0) == -1);
    CHECK(a(0, 1, 2) == -2);
    CHECK(a(1, 0, 3) == -3);
    CHECK(before(1, 2, 0) == 5);
}

TEST_CASE("a tensor copies a view with any strides") {
    std::vector<short> values(4000);
    std::ranges::iota(values, 0);
    const std::vector<double> wide(values.begin(), values.end());
    using Strides = std::array<Index, 3>;
    const Strides s =
        GENERATE(Strides{1, 9, 45}, Strides{11, 99, 1}, Strides{-3, 70, 2}, Strides{0, 1, -5});
    const Tensor<> narrow(tubal::View(&values[2000], 9, 5, 11, s));
    const Tensor<> same(tubal::View(&wide[2000], 9, 5, 11, s));
    for (Index n = 0; n < narrow.size(); ++n) {
        REQUIRE(narrow.data()[n] ==
                wide[2000 + (n % 9 * s[0]) + (n / 9 % 5 * s[1]) + (n / 45 * s[2])]);
    }
    CHECK(same_bits(same, narrow));
}

TEMPLATE_TEST_CASE("arithmetic goes element by element", "", float, double) {
    const auto a = random_tensor<Tensor<TestType>>(37, 41, 43, 1);
    const auto b = random_tensor<Tensor<TestType>>(37, 41, 43, 2);
    const auto c = (2.0 * a) - (b / 4) + (-a * 0.5);
    auto d = a;
    const TestType* const memory = d.data();
    (((d += b) *= 3) -= a) /= 2;
    double worst = 0;
    double squares = 0;
    for (Index n = 0; n < a.size(); ++n) {
        const double x = a.data()[n];
        const double y = b.data()[n];
        worst = std::max({worst, std::abs(c.data()[n] - (1.5 * x) + (y / 4)),
                          std::abs(d.data()[n] - x - (1.5 * y))});
        squares += x * x;
    }
    CHECK(worst < tolerance<TestType>);
    CHECK(d.data() == memory);
    CHECK(std::abs((norm(a) / std::sqrt(squares)) - 1) < tolerance<TestType>);
}

TEST_CASE("the norm survives squares that overflow or underflow") {
    const auto a = random_tensor(30, 40, 50);
    for (const double scale : {1e300, 1e160, 1e-170, 1e-300}) {
        CHECK(std::abs((norm(scale * a) / scale / norm(a)) - 1) < 1e-14);
    }
    const Tensor<float> narrow(a.view());
    CHECK(std::abs((norm(1e30 * narrow) / 1e30 / norm(a)) - 1) < 1e-6);
    CHECK(norm(Tensor<>(2, 2, 2)) == 0);
}

TEST_CASE("bad shapes and positions are refused") {
    CHECK_REFUSED("Tensor: the shape is 2 x 0 x 4", Tensor<>(2, 0, 4));
    CHECK_REFUSED("at least 1", Tensor<>(-2, -3, 4));
    CHECK_REFUSED("overflows", Tensor<>(Index{1} << 32, Index{1} << 32, 1));
    Tensor<> a(2, 3, 4);
    CHECK_REFUSED("the row is 2, but must be from 0 to 1", a(2, 0, 0));
    CHECK_REFUSED("the column is -1", a.lateral(-1));
    CHECK_REFUSED("the frontal slice is 4", a.frontal(4));
    CHECK_REFUSED("operator+: the shapes are 2 x 3 x 4 and 3 x 2 x 4", a + Tensor<>(3, 2, 4));
    CHECK_REFUSED("the divisor is 0", a / 0);
    CHECK_REFUSED("the factor is inf", HUGE_VAL * a);
    using Skew = Tensor<double, SkewFft>;
    CHECK_REFUSED("different transforms", Skew(2, 2, 2, {.gain = 1}) - Skew(2, 2, 2, {.gain = 3}));
}

TEST_CASE("NaN and infinity are refused with their position, and overflow is told apart") {
    const auto good = random_tensor(3, 3, 5);
    auto bad = good;
    bad(2, 1, 4) = GENERATE(std::nan(""), -HUGE_VAL);
    const std::string place =
        std::isnan(bad(2, 1, 4)) ? "NaN at (2, 1, 4)" : "infinity at (2, 1, 4)";
    CHECK_REFUSED("the right tensor holds " + place, good + bad);
    CHECK_REFUSED("the left tensor holds " + place, bad * good);
    CHECK_REFUSED("the right tensor holds " + place, good * bad);
    CHECK_REFUSED(place, 2 * bad);
    CHECK_REFUSED(place, norm(bad));
    CHECK_REFUSED(place, transpose(bad));
    CHECK_REFUSED(place, tubal::Spectrum(bad));
    CHECK_REFUSED("svd: the tensor holds " + place, svd(bad));

    auto huge = 1e200 * good;
    CHECK_FAILS(std::overflow_error, "too large for double", huge * huge);
    CHECK_FAILS(std::overflow_error, "operator*", tubal::Spectrum(huge) * tubal::Spectrum(huge));
    CHECK_FAILS(std::overflow_error, "operator*", huge *= 1e200);
    CHECK(same_bits(huge, 1e200 * good));
    CHECK_FAILS(std::overflow_error, "too large for float",
                norm(3e38 * Tensor<float>(good.view())));
}

TEST_CASE("a long norm in float is right to its last digit, at any scale") {
    const auto wide = random_tensor<Tensor<>>(301, 70, 3);
    for (const double scale : {1e-30, 1e-21, 1e-14, 1.0, 1e16, 1e30}) {
        const Tensor<float> narrow((scale * wide));
        CHECK(std::abs((norm(narrow) / norm(Tensor<>(narrow.view()))) - 1) < 0x1p-23);
    }
}

TEST_CASE("assigning a tensor copies it, and a view needs memory") {
    auto a = random_tensor(2, 3, 4);
    tubal::Tensor<> b(1, 1, 1);
    b = a;
    a *= 2;
    CHECK(same_bits(b, random_tensor(2, 3, 4)));
    CHECK_REFUSED("pointer is null", tubal::View<int>(nullptr, 1, 1, 1, {1, 1, 1}));
}

template <class Slice>
concept Writable = requires(Slice (*get)()) { get().setZero(); };

TEST_CASE("a slice of a spectrum, which is a copy, cannot be written to") {
    const tubal::Spectrum s(random_tensor(2, 2, 3));
    CHECK(!Writable<decltype(s.slice(0))>);
    CHECK(Writable<MatrixXcd>);
}

// NOLINTBEGIN(*-use-after-move, *cplusplus.Move)
TEST_CASE("an object that has been moved from refuses all but assignment") {
    tubal::Tensor<> a = random_tensor(3, 3, 4);
    tubal::Spectrum s(a);
    auto factors = svd(a);
    const auto taken = std::tuple(std::move(a), std::move(s).tensor(), std::move(factors));
    CHECK_REFUSED("moved from", a(0, 0, 0));
    CHECK_REFUSED("moved from", a * a);
    CHECK_REFUSED("moved from", a + a);
    CHECK_REFUSED("moved from", norm(a));
    CHECK_REFUSED("moved from", s.slice(0));
    CHECK_REFUSED("moved from", s * s);
    CHECK_REFUSED("moved from", factors.u());
    a = std::get<0>(taken);
    CHECK(a.rows() == 3);
}
// NOLINTEND(*-use-after-move, *cplusplus.Move)
