#include "support/catch.hpp"
#include "support/inputs.hpp"
#include "support/policies.hpp"

#include <unsupported/Eigen/CXX11/Tensor>

#include <map>
#include <mdspan>
#include <numeric>
#include <sstream>

using namespace testing;
using tubal::Tensor;

namespace {

/// Element (i, j, k) is 100 i + 10 j + k.
Tensor<> numbered(Index rows, Index cols, Index depth) {
    Tensor<> a(rows, cols, depth);
    for (Index n = 0; n < a.size(); ++n) {
        const Index code = (100 * (n % rows)) + (10 * (n / rows % cols)) + (n / rows / cols);
        a.data()[n] = static_cast<double>(code);
    }
    return a;
}

template <class A>
std::vector<double> elements_of(const A& a) {
    return {a.begin(), a.end()};
}

using Span = std::mdspan<float, std::dextents<std::size_t, 3>>;

template <class T>
concept GivesViews =
    requires { std::declval<T>().laterals(0, 1); } || requires { std::declval<T>().view(); };

template <class T>
concept ConvertsInPlace = requires { tubal::as_tensor(std::declval<T>()); };

template <class T>
concept TakesValues = requires(T a, const Tensor<>& b) { a.laterals(0, 1) = b; };

} // namespace

static_assert(GivesViews<const Tensor<>&> && !GivesViews<Tensor<>>);
static_assert(ConvertsInPlace<MatrixXd&> && ConvertsInPlace<Span> && !ConvertsInPlace<MatrixXd> &&
              !ConvertsInPlace<Eigen::Tensor<double, 3>>);
static_assert(TakesValues<Tensor<>&> && !TakesValues<const Tensor<>&>);
static_assert(!std::swappable<tubal::TensorView<double>> &&
              std::swappable<tubal::TensorView<const double>>);
static_assert(std::regular<Tensor<>> && std::regular<tubal::Spectrum<>>);
static_assert(std::ranges::contiguous_range<Tensor<>> &&
              std::ranges::forward_range<tubal::TensorView<double>>);

TEST_CASE("ranges, lists and blocks show the elements that they name") {
    using Values = std::vector<double>;
    const Tensor<> a = numbered(4, 5, 3);
    CHECK(elements_of(a.horizontals(2, 2).laterals(4, 1).frontals(1, 2)) ==
          Values{241, 341, 242, 342});
    CHECK(elements_of(a.block({2, 4, 1}, {2, 1, 2})) == Values{241, 341, 242, 342});
    const auto listed = a.horizontals({3, 0, 3}).laterals(std::vector<int>{4, 1}).frontals({2});
    CHECK(elements_of(listed) == Values{342, 42, 342, 312, 12, 312});
    CHECK(elements_of(Tensor<>(listed)) == elements_of(listed));
    CHECK(elements_of(listed.horizontals(1, 2).laterals({1})) == Values{12, 312});
    CHECK(elements_of(listed.diagonal()) == Values{342, 12});
    CHECK(elements_of(a.diagonal().frontals(1, 1)) == Values{1, 111, 221, 331});
    CHECK(&listed(0, 0, 0) == &a(3, 4, 2));
    CHECK(flattened(faces_of(listed)) == flattened(faces_of(Tensor<>(listed))));
    CHECK(flattened(faces_of(a.laterals({3, 1}))) ==
          flattened(faces_of(Tensor<>(a.laterals({3, 1})))));

    CHECK_REFUSED("laterals: the column is 5, but must be from 0 to 4", a.laterals(5, 1));
    CHECK_REFUSED("the row count is 3, but must be from 1 to 2", a.horizontals(2, 3));
    CHECK_REFUSED("the frontal slice is -1, but must be from 0 to 2", a.frontals({0, -1}));
    CHECK_REFUSED("the list is empty", a.laterals(std::vector<Index>()));
    CHECK_REFUSED("block: the column count is 0", a.block({0, 0, 0}, {1, 0, 1}));
    CHECK_REFUSED("the row is 3, but must be from 0 to 2", listed(3, 0, 0));
    CHECK_REFUSED("has no strides", listed.strides());
}

TEST_CASE("a view writes through, and refuses to overlap") {
    const Tensor<> before = numbered(4, 5, 3);
    Tensor<> a = before;
    a.horizontals(0, 2) = a.horizontals(2, 2); // they alternate in memory
    a.laterals({4, 0}) += before.laterals(1, 2);
    a.frontals(2, 1) *= -1;
    a.diagonal()(3, 0, 0) = 7;
    CHECK(a(1, 2, 1) == 321);
    CHECK(a(0, 4, 1) == 241 + 11);
    CHECK(a(3, 0, 2) == -(302 + 322));
    CHECK(a(3, 3, 0) == 7);
    a = a.laterals(1, 2);
    CHECK(a(1, 1, 1) == 321);

    a = before;
    CHECK_REFUSED("element (0, 0, 0) of the source lies in the target",
                  a.laterals(0, 3) = a.laterals(2, 3));
    CHECK_REFUSED("the views overlap", a.laterals({0, 1}) = a.laterals({1, 0}));
    CHECK_REFUSED("lists the column 1 twice", a.laterals({1, 1}) = before.laterals(0, 2));
    CHECK_REFUSED("the shapes are 4 x 2 x 3 and 4 x 5 x 3", a.laterals(0, 2) = before);
    CHECK_REFUSED("the stride of axis 1 is 3, but to be written it must be at least 4",
                  tubal::TensorView(a.data(), 4, 5, 3, {1, 3, 20}) = before);
    a.laterals(0, 2) = a.laterals(0, 2);
    CHECK(a == before);
}

TEST_CASE("a view outlasts a move of itself, and a copy into its tensor") {
    Tensor<> a(4, 5, 3);
    auto listed = a.laterals({3, 2});
    const Index moved_cols = tubal::TensorView(std::move(listed)).cols();
    CHECK(moved_cols == 2);
    const Tensor<> other = numbered(4, 5, 3);
    a = other;
    CHECK(listed(1, 0, 2) == 132); // NOLINT(*-use-after-move, *.Move)
}

TEST_CASE("a value that is too large for float is refused, and NaN passes") {
    auto a = Tensor<>::constant(2, 2, 2, std::nan(""));
    CHECK(std::isnan(a.cast<float>()(1, 1, 1)));
    a(1, 0, 1) = 1e300;
    CHECK_THROWS_AS(a.cast<float>(), std::overflow_error);
    Tensor<float> narrow(2, 2, 2);
    CHECK_THROWS_AS(narrow.frontals(0, 2) = a, std::overflow_error);
    CHECK(norm(narrow) == 0);
}

TEST_CASE("a view keeps its tensor's transform, and its errors name its own positions") {
    auto a = Tensor<double, SkewFft>::random(3, 4, 5, 1, {.gain = 3});
    const Tensor copy(a.laterals(1, 3));
    CHECK(copy.transform().gain == 3);
    CHECK(a.laterals(1, 3) * a.laterals(1, 3) == copy * copy);
    a(2, 3, 4) = std::nan("");
    CHECK_REFUSED("svd: the tensor holds NaN at (2, 0, 4)", svd(a.laterals({3, 0})));
    CHECK_REFUSED("the right tensor holds NaN at (2, 2, 4)", copy + a.laterals(1, 3));
    CHECK_REFUSED("NaN at (2, 2, 4)", transpose(a.laterals(1, 3)));
    CHECK_REFUSED("NaN at (2, 2, 4)", norm(a.laterals(1, 3)));
}

TEST_CASE("the algebra reads large views of any order and element type") {
    using Strides = std::array<Index, 3>;
    const auto [rows, cols, depth] =
        GENERATE(Strides{70, 310, 9}, Strides{1, 900, 40}, Strides{5000, 3, 7});
    std::vector<std::uint8_t> bytes(rows * cols * depth);
    Random random(1);
    std::ranges::generate(bytes, [&] { return random.below(256); });
    const std::vector<double> wide(bytes.begin(), bytes.end());
    for (const Strides& strides : {Strides{cols * depth, depth, 1}, Strides{depth, rows * depth, 1},
                                   Strides{cols, 1, rows * cols}, Strides{1, rows, 0}}) {
        const tubal::View narrow(bytes.data(), rows, cols, depth, strides);
        const tubal::View same(wide.data(), rows, cols, depth, strides);
        const Tensor<> a(narrow);
        REQUIRE(std::equal(a.begin(), a.end(), narrow.begin()));
        CHECK((tubal::Spectrum(narrow) == tubal::Spectrum(a) &&
               tubal::Spectrum(same) == tubal::Spectrum(a)));
        CHECK((same + narrow == 2 * a && same == a && same != 2 * a));
        CHECK(dot(same, a) == std::inner_product(a.begin(), a.end(), a.begin(), 0.0));
        CHECK(norm(narrow) == Approx(norm(a)).epsilon(1e-14));
        CHECK(transpose(same) == transpose(a));
    }
}

TEST_CASE("restoration and updates take views") {
    Tensor<> a = Tensor<>::random(14, 2, 4, 1) * Tensor<>::random(2, 20, 4, 2);
    auto factors = svd(a.laterals(0, 10));
    factors.append(a.laterals(10, 10));
    CHECK(relative_error(factors.reconstruct(), a) < 1e-12);
    a(3, 5, 1) = std::nan("");
    const Tensor<> part = a.horizontals(1, 12);
    CHECK(complete(a.horizontals(1, 12)) == complete(part));
    CHECK(inpaint(a.horizontals(1, 12)) == inpaint(part));
    CHECK(robust_pca(a.horizontals(1, 12)).low_rank == robust_pca(part).low_rank);
}

TEST_CASE("the arrays of other libraries convert in one call") {
    MatrixXd m(3, 4);
    std::iota(m.data(), m.data() + 12, 0);
    CHECK(elements_of(tubal::as_tensor(m.block(1, 2, 2, 2).transpose())) ==
          std::vector<double>{7, 10, 8, 11});
    CHECK(Tensor<>(m * 2)(2, 3, 0) == 22);
    tubal::as_tensor(m)(1, 1, 0) = -1;
    CHECK(m(1, 1) == -1);

    Eigen::Tensor<double, 3, Eigen::RowMajor> t(2, 3, 4);
    std::iota(t.data(), t.data() + 24, 0);
    CHECK(Tensor<float, tubal::Fft>(t)(1, 0, 2) == t(1, 0, 2));
    CHECK(&tubal::as_tensor(t, tubal::Fft())(1, 2, 3) == &t(1, 2, 3));
    CHECK(tubal::as_tensor(Eigen::TensorMap<Eigen::Tensor<double, 2>>(t.data(), 6, 4))(1, 2, 0) ==
          13);

    std::array<float, 24> values{};
    tubal::as_tensor(Span(values.data(), 2, 3, 4)) = numbered(2, 3, 4);
    CHECK(values[12 + 8 + 3] == 123);
    tubal::as_tensor(Span(values.data(), 2, 3, 4)).horizontals({1, 0}).diagonal() =
        numbered(2, 1, 4);
    CHECK(values[4 + 3] == 103);
    CHECK(Tensor<>(m(Eigen::seq(0, 2, 2), Eigen::seq(1, 3)))(1, 2, 0) == 11);
}

TEST_CASE("tensors are permuted, joined, folded and unfolded") {
    const Tensor<> a = numbered(9, 8, 7);
    const Tensor<> turned = permute(a, {1, 2, 0});
    CHECK(turned.shape() == tubal::Shape{8, 7, 9});
    CHECK(turned(5, 6, 2) == 256);
    const auto large = Tensor<>::random(130, 70, 33, 1);
    std::array<Index, 3> order{0, 1, 2};
    do {
        const Tensor<> b = permute(large, order);
        const std::array<Index, 3> at{129, 41, 17};
        CHECK(b(at[order[0]], at[order[1]], at[order[2]]) == large(129, 41, 17));
        CHECK(norm(b) == Approx(norm(large)).epsilon(1e-14));
    } while (std::ranges::next_permutation(order).found);

    CHECK(concatenate(0, a.horizontals(0, 2), Tensor<>(a.horizontals(2, 3)), a.horizontals(5, 4)) ==
          a);
    CHECK(concatenate(2, std::vector{a, 2 * a})(1, 2, 10) == 246);
    CHECK(unfold(a)(2 + (9 * 4), 3) == 234);
    CHECK(unfold(a, 0)(2, 3 + (8 * 4)) == 234);
    CHECK(unfold(a, 1)(3, 2 + (9 * 4)) == 234);
    CHECK(unfold(a, 2)(4, 2 + (9 * 3)) == 234);
    CHECK(tubal::fold(unfold(a), a.shape()) == a);
    CHECK(tubal::fold(2 * unfold(a, 2), a.shape(), 2) == 2 * a);
    const Tensor<> d = as_diagonal(a.laterals(1, 1));
    CHECK((d(2, 2, 3) == 213 && d.diagonal() == a.laterals(1, 1) &&
           norm(d) == Approx(norm(d.diagonal()))));

    CHECK_REFUSED("the order is {0, 2, 2}", permute(a, {0, 2, 2}));
    CHECK_REFUSED("may differ only along axis 1", concatenate(1, a, turned));
    CHECK_REFUSED("the axis is 3, but must be from 0 to 2", unfold(a, 3));
    CHECK_REFUSED("the matrix is 9 x 56, but for a 9 x 8 x 7 tensor must be 63 x 8",
                  tubal::fold(unfold(a, 0), a.shape()));
    CHECK_REFUSED("the number of columns is 8", as_diagonal(a));
}

TEST_CASE("a seed gives the same uniform values for any type and number of threads") {
    const auto a = with_threads(1, [] { return Tensor<>::random(100, 100, 30, 7); });
    CHECK(a == with_threads(4, [] { return Tensor<>::random(100, 100, 30, 7); }));
    CHECK((a.array().minCoeff() >= -1 && a.array().maxCoeff() < 1));
    CHECK(std::abs(a.array().mean()) < 0.005);
    CHECK(std::abs(a.array().square().mean() - (1.0 / 3)) < 0.003);
    CHECK(std::abs(dot(a, Tensor<>::random(100, 100, 30, 8))) < 1000);
    CHECK(norm(a - Tensor<float>::random(100, 100, 30, 7).cast<double>()) < 1e-6 * norm(a));
    // The first output of SplitMix64 from the state 0, as its authors publish it.
    CHECK(Tensor<>::random(1, 1, 1, 0)(0, 0, 0) ==
          (static_cast<double>(0xE220A8397B1DCDAFULL >> 12U) * 0x1p-51) - 1);

    Tensor<> gaussian(100, 100, 10);
    std::ranges::generate(gaussian, [random = Random(1)]() mutable { return random.normal(); });
    CHECK(std::abs(gaussian.array().pow(4).mean() - 3) < 0.15);
}

TEST_CASE("tensors go through Eigen's arrays, into containers and onto streams") {
    const auto sevens = Tensor<>::constant(70, 90, 5, 7);
    CHECK(std::ranges::count(sevens, 7) == sevens.size());
    const Tensor<> a = numbered(2, 2, 2);
    CHECK(Tensor<>(a.shape(), (a.array() - 100).max(0))(1, 1, 1) == 11);
    CHECK_REFUSED("the number of values is 8, but must be from 9 to 9",
                  Tensor<>({3, 3, 1}, a.array()));

    std::map<int, Tensor<>> shelf;
    CHECK((shelf[1].empty() && shelf[1] == shelf[2] && shelf[1] != a));
    CHECK_REFUSED("never given a value", shelf[1] * a);
    std::ostringstream text;
    text << shelf[1] << '\n'
         << a.horizontals(1, 1) << '\n'
         << tubal::Spectrum(Tensor<double, tubal::Fft>::identity(1, 3));
    CHECK(text.str() == "empty tensor\n1 x 2 x 2 tensor\n(:, :, 0)\n100 110\n(:, :, 1)\n101 111\n"
                        "1 x 1 x 3 spectrum\nslice 0\n1\nslice 1\n(1,0)");
}
