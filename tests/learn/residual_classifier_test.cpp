#include "support/catch.hpp"
#include "support/inputs.hpp"
#include "support/policies.hpp"

using namespace testing;
using tubal::Dct;
using tubal::Fft;
using tubal::ResidualClassifier;
using tubal::Tensor;

namespace {

/// |B'|^2 - |U^T * B'|^2 for each test image, with everything transformed back.
VectorXd defined_residuals(const MatrixXcd& m, const tubal::Samples& train, const Tensor<>& test,
                           Index rank) {
    const MatrixXd along = flattened(
        along_tubes(inverse_of(m), projected_spectrum(m, faces_of(train), faces_of(test), rank)));
    const VectorXd mean = flattened(faces_of(train)).rowwise().mean();
    const MatrixXd centred = flattened(faces_of(test)).colwise() - mean;
    return (centred.colwise().squaredNorm() - along.colwise().squaredNorm()).cwiseSqrt();
}

/// Runs of `each` equal labels.
std::vector<int> in_runs(const std::vector<int>& labels, Index each) {
    std::vector<int> result;
    for (const int label : labels) {
        result.insert(result.end(), each, label);
    }
    return result;
}

} // namespace

TEMPLATE_TEST_CASE("Approach II gives the residuals and labels of its definition", "", Dct, Fft,
                   SkewFft) {
    const Index width = GENERATE(1, 4, 7);
    const Index each = GENERATE(5, 40);
    CAPTURE(width, each);
    const auto train = random_tensor(9, 3 * each, width, 1);
    const auto test = random_tensor(9, 37, width, 2);
    const std::vector<int> labels{-7, 0, 2'000'000'000};
    const ResidualClassifier<double, TestType> model(train, in_runs(labels, each), {.rank = 3});
    MatrixXd expected(3, 37);
    for (Index c = 0; c < 3; ++c) {
        expected.row(c) = defined_residuals(transform_matrix(TestType(), width),
                                            train.view().laterals(c * each, each), test, 3);
    }
    CHECK((model.residuals(test) - expected).cwiseAbs().maxCoeff() < 1e-10);
    const std::vector<int> guesses = model.predict(test);
    for (Index j = 0; j < 37; ++j) {
        Index best = 0;
        expected.col(j).minCoeff(&best);
        CHECK(guesses[j] == labels[best]);
    }
    const ResidualClassifier<double, TestType> lower(train, in_runs(labels, each), {.rank = 2});
    CHECK(model.truncated(2).residuals(test).isApprox(lower.residuals(test), 1e-10));
}

TEST_CASE("adding a class leaves the others' residuals as they were") {
    const auto train = random_tensor(6, 60, 5, 1);
    const auto test = random_tensor(6, 20, 5, 2);
    ResidualClassifier<double, Fft> model(train.view().laterals(0, 40), in_runs({1, 9}, 20));
    const MatrixXd before = model.residuals(test);
    model.add_class(train.view().laterals(40, 20), 4);
    const MatrixXd after = model.residuals(test);
    CHECK(model.classes() == std::vector{1, 4, 9});
    CHECK(after.row(0) == before.row(0));
    CHECK(after.row(2) == before.row(1));
    const ResidualClassifier<double, Fft> whole(train, in_runs({1, 9, 4}, 20));
    CHECK(after == whole.residuals(test));
    CHECK_REFUSED("the label 4 is taken", model.add_class(train, 4));
    CHECK_REFUSED("must be 6 x 5", model.add_class(Tensor<>(5, 2, 6), 5));
    CHECK(model.residuals(test) == after);
}

TEST_CASE("a class has only the directions that its images support") {
    const auto test = random_tensor(8, 10, 6, 2);
    const auto pair = random_tensor(8, 2, 6, 1);
    const MatrixXd two = ResidualClassifier<>(pair, std::vector{0, 0}, {.rank = 5}).residuals(test);
    CHECK(two.transpose().isApprox(defined_residuals(transform_matrix(Dct(), 6), pair, test, 1)));

    const Index copies = GENERATE(1, 30);
    const tubal::View<double> same(pair.data(), 8, copies, 6, {1, 0, 16});
    const ResidualClassifier<> model(same, std::vector<int>(copies, 3), {.rank = 5});
    CHECK(model.residuals(test)(0, 4) == Approx((test.lateral(4) - pair.lateral(0)).norm()));
    CHECK(model.predict(test) == std::vector<int>(10, 3));
}

TEST_CASE("Approach II refuses bad input") {
    auto train = random_tensor(6, 4, 5);
    const std::vector labels{0, 0, 1, 1};
    CHECK_REFUSED("there are 3 labels", ResidualClassifier<>(train, std::vector{0, 0, 1}));
    CHECK_REFUSED("the rank is 7", ResidualClassifier<>(train, labels, {.rank = 7}));
    const ResidualClassifier<> model(train, labels);
    CHECK_REFUSED("the images are 5 x 6, but must be 6 x 5", model.predict(Tensor<>(5, 1, 6)));
    train(1, 3, 2) = HUGE_VAL;
    CHECK_REFUSED("sample 3 holds infinity at (1, 3, 2)", ResidualClassifier<>(train, labels));
    CHECK_REFUSED("sample 3 holds infinity at (1, 3, 2)", model.predict(train));
}

TEST_CASE("a residual far smaller than its image keeps its digits") {
    using T = Tensor<double, Fft>;
    const auto train = random_tensor<T>(9, 40, 5, 1);
    const ResidualClassifier<double, Fft> model(train, in_runs({0, 1}, 20), {.rank = 3});
    const auto projection = model.projection(1);
    const auto others = random_tensor<T>(9, 6, 5, 2);
    const T within = projection.reconstruct(projection.project(others));
    const MatrixXd whole = model.residuals(others).row(1);
    CHECK((1e-140 * model.residuals(1e160 * others)).isApprox(model.residuals(1e20 * others)));
    for (const double share : {0.1, 1e-2, 1e-4, 1e-9}) {
        const MatrixXd found = model.residuals(within + (share * (others - within))).row(1);
        CHECK((found - share * whole).cwiseAbs().maxCoeff() < 1e-13);
    }
}
