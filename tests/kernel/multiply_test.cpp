#include "support/catch.hpp"
#include "support/inputs.hpp"

#include <tubal/kernel/products/gram.hpp>

using namespace testing;
using namespace tubal::detail;

namespace {

/// `a` in memory as itself or as its adjoint.
struct Stored {
    Stored(const MatrixXcd& a, bool is_complex, bool as_adjoint)
        : memory(to_dense(as_adjoint ? MatrixXcd(a.adjoint()) : a, is_complex)),
          view(as_adjoint ? memory.view().adjoint() : memory.view()) {}

    Dense<double> memory;
    MatrixView<double> view;
};

} // namespace

TEST_CASE("multiply agrees with Eigen at every edge of its tiles and blocks") {
    Random random(1);
    const std::vector<Index> sizes{1, 2, 5, 6, 7, 8, 13, 16, 24, 31, 32, 33, 65, 257, 300};
    for (int trial = 0; trial < 300; ++trial) {
        const auto pick = [&] { return sizes[random.below(std::ssize(sizes))]; };
        const auto coin = [&] { return random.below(2) == 1; };
        const Index rows = pick();
        const Index cols = trial % 50 == 0 ? 800 : pick();
        const Index inner = pick();
        const bool is_complex = coin();
        const MatrixXcd a = random_matrix(rows, inner, is_complex, random);
        const MatrixXcd b = random_matrix(inner, cols, is_complex, random);
        const MatrixXcd c = random_matrix(rows, cols, is_complex, random);
        const Stored left(a, is_complex, coin());
        const Stored right(b, is_complex, coin());
        const Stored result(c, is_complex, coin());
        const auto update = static_cast<Update>(trial % 3);
        multiply(left.view, right.view, result.view, update);
        const MatrixXcd expected = (update == Update::assign ? 0.0 : 1.0) * c +
                                   (update == Update::subtract ? -1.0 : 1.0) * times(a, b);
        CAPTURE(trial, rows, cols, inner);
        REQUIRE(largest_entry({to_eigen(result.view) - expected}) < 1e-12);
    }
}

TEST_CASE("gram_of gives the upper triangle, also of long and of wide matrices") {
    const auto [rows, cols] = GENERATE(std::pair(3, 5), std::pair(20001, 7), std::pair(40, 801));
    const bool is_complex = GENERATE(false, true);
    Random random(2);
    const MatrixXcd x = random_matrix(rows, cols, is_complex, random);
    const MatrixXcd gram = to_eigen(gram_of(to_dense(x, is_complex).view()).view());
    const MatrixXcd expected = times(x.adjoint(), x);
    CHECK(relative_error(Faces{gram.triangularView<Eigen::Upper>()},
                         Faces{expected.triangularView<Eigen::Upper>()}) < 1e-13);
}

TEMPLATE_TEST_CASE("copy transposes any shape and touches nothing else", "", float, double) {
    for (Index rows = 1; rows < 150; rows += 1 + (rows / 6)) {
        for (Index cols = 1; cols < 40; cols += 1 + (cols / 6)) {
            Random random(3);
            const tubal::Matrix<TestType> from = random_matrix(cols, rows, random).cast<TestType>();
            tubal::Matrix<TestType> to = tubal::Matrix<TestType>::Constant(rows + 1, cols + 1, 7);
            tubal::Matrix<TestType> expected = to;
            expected.topLeftCorner(rows, cols) = -2 * from.transpose();
            copy(view_of(from).transposed(), view_of(to).block(0, 0, rows, cols), -2);
            REQUIRE((to == expected));
        }
    }
}

TEST_CASE("three real products give a large complex one") {
    using namespace tubal::detail;
    Random random(1);
    const MatrixXcd a = random_matrix(530, 150, true, random);
    const MatrixXcd b = random_matrix(150, 147, true, random);
    const MatrixXcd expected = times(a, b);
    const Dense<double> left = to_dense(a, true);
    const Dense<double> right_adjoint = to_dense(b.adjoint(), true);
    Dense<double> c = product_of(left.view(), right_adjoint.view().adjoint());
    CHECK(relative_error({to_eigen(c.view())}, {expected}) < 1e-14);
    multiply(right_adjoint.view(), left.view().adjoint(), c.view().adjoint(), Update::subtract);
    CHECK(largest_magnitude(c.view()) < 1e-12);
    const MatrixXcd gram = to_eigen(gram_of(left.view()).view()).triangularView<Eigen::Upper>();
    CHECK(
        relative_error(
            {gram}, {MatrixXcd(times(MatrixXcd(a.adjoint()), a).triangularView<Eigen::Upper>())}) <
        1e-14);
}

TEST_CASE("a column of a product has the same bits alone as among others") {
    Random random(1);
    const Index rows = GENERATE(1, 3, 8, 40);
    const auto a = to_dense(random_matrix(rows, 30, false, random), false);
    const auto b = to_dense(random_matrix(30, 9, false, random), false);
    const MatrixXcd all = to_eigen(tubal::detail::product_of(a.view(), b.view()).view());
    CHECK(to_eigen(tubal::detail::product_of(a.view(), b.view().columns(4, 1)).view()) ==
          all.col(4));
}
