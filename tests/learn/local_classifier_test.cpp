#include "support/catch.hpp"
#include "support/inputs.hpp"
#include "support/policies.hpp"

#include <tubal/kernel/search/local_hull.hpp>

using namespace testing;
using tubal::Dct;
using tubal::Fft;
using tubal::LocalClassifier;
using tubal::Tensor;

TEST_CASE("the local residual solves its least-squares problem") {
    using namespace tubal::detail;
    Random random(1);
    const Index k = GENERATE(1, 5, 20);
    const Index moves = GENERATE(0, 6);
    const MatrixXd points = random_matrix(13, k, random);
    const MatrixXd tangents = random_matrix(13, moves, random).colwise().normalized();
    const VectorXd query = random_matrix(13, 1, random);
    NearestSet set;
    set.reset(query.data(), k);
    for (Index j = 0; j < k; ++j) {
        set.measure(view_of(points), j);
    }
    // The minimiser, from Lagrange's equations, put back into the cost.
    MatrixXd x(13, k + moves);
    x << points.colwise() - query, tangents;
    VectorXd penalties = VectorXd::Constant(k + moves, 0.2);
    penalties.head(k).setConstant(0.3 * x.leftCols(k).colwise().squaredNorm().mean());
    MatrixXd system = MatrixXd::Zero(k + moves + 1, k + moves + 1);
    system.topLeftCorner(k + moves, k + moves) =
        x.transpose() * x + MatrixXd(penalties.asDiagonal());
    system.rightCols(1).topRows(k).setOnes();
    system.bottomRows(1).leftCols(k).setOnes();
    const VectorXd a = inverse_of(system).real().rightCols(1).topRows(k + moves);
    const double cost = (x * a).squaredNorm() + penalties.dot(a.cwiseAbs2());
    CHECK(LocalHull().residual(query.data(), view_of(tangents), view_of(points), set.nearest()) ==
          Approx(std::sqrt(cost)).epsilon(1e-10));
}

TEMPLATE_TEST_CASE("the local classifier needs no options on small data", "", Dct, Fft, SkewFft) {
    const auto [height, width] = GENERATE(std::pair(8, 8), std::pair(1, 9), std::pair(20, 11));
    const Blobs train = blobs(height, width, std::vector<Index>(8, 5), 0.2, 1);
    const Blobs test = blobs(height, width, std::vector<Index>(8, 9), 0.2, 2);
    const LocalClassifier<double, TestType> model(train.images, train.labels);
    CHECK(model.predict(test.images) == test.labels);
    CHECK(model.predict(test.images.view().laterals(70, 1)) == std::vector{test.labels[70]});
}

TEST_CASE("local scores do not depend on the pixels' scale or offset, nor on the threads") {
    const Blobs train = blobs(9, 8, {30, 200, 7}, 2, 1);
    const Blobs test = blobs(9, 8, {100, 100, 100}, 2, 2);
    const auto scores = [&](double scale, double offset) {
        return LocalClassifier<>(rescaled(train.images, scale, offset), train.labels)
            .residuals(rescaled(test.images, scale, offset));
    };
    const MatrixXd expected = with_threads(1, [&] { return scores(1, 0); });
    CHECK(with_threads(3, [&] { return scores(1, 0); }) == expected);
    CHECK(scores(1e-200, 0).isApprox(expected, 1e-6));
    CHECK(scores(-255, 1e6).isApprox(expected, 1e-6));
}

TEST_CASE("a class of 5 beside a class of 5000 is still found") {
    const Blobs train = blobs(8, 8, {5000, 5}, 1.5, 1);
    const Blobs test = blobs(8, 8, {200, 200}, 1.5, 2);
    const tubal::ConfusionMatrix found(
        test.labels, LocalClassifier<>(train.images, train.labels).predict(test.images));
    CHECK(found.recall(0) > 0.9);
    CHECK(found.recall(1) > 0.9);
}

TEST_CASE("classes from one distribution share the queries, whatever their sizes") {
    std::vector<int> labels(505);
    std::fill_n(labels.begin(), 5, 1);
    const std::vector<int> guesses =
        LocalClassifier<>(random_tensor(8, 505, 8, 1), labels).predict(random_tensor(8, 400, 8, 2));
    CHECK(std::ranges::count(guesses, 0) > 80);
    CHECK(std::ranges::count(guesses, 1) > 80);
}

TEST_CASE("the local classifier takes a new class, and more of an old one") {
    const Blobs train = blobs(8, 8, {20, 20, 20}, 0.3, 1);
    const Blobs test = blobs(8, 8, {9, 9, 9}, 0.3, 2);
    LocalClassifier<float> model(train.images.view().laterals(20, 40),
                                 std::span(train.labels).subspan(20));
    model.add_class(train.images.view().laterals(0, 8), 0);
    CHECK(model.classes() == std::vector{0, 1, 2});
    CHECK(model.predict(test.images) == test.labels);
    const float before = model.residuals(test.images)(0, 0);
    model.add(test.images, test.labels);
    CHECK(model.residuals(test.images)(0, 0) < before);
    CHECK_REFUSED("the label 2 is taken", model.add_class(test.images, 2));
}

TEST_CASE("the local classifier takes zeros, copies and a single image") {
    const auto others = random_tensor(8, 3, 8);
    Tensor<> zeros(8, 7, 8);
    zeros.lateral(6) = others.lateral(0);
    const LocalClassifier<> blank(zeros, std::vector{4, 4, 4, 4, 3, 3, 5});
    CHECK(blank.residuals(others).allFinite());
    CHECK(blank.predict(zeros) == std::vector{3, 3, 3, 3, 3, 3, 5});
    CHECK(LocalClassifier<>(others.view().laterals(0, 1), std::vector{7}).predict(others) ==
          std::vector(3, 7));
    CHECK(LocalClassifier<>(others, std::vector{2, 0, 1}).predict(others) == std::vector{2, 0, 1});
}

TEST_CASE("the local classifier's projection is that of its toned images") {
    const Tensor<> images = 200 * random_tensor(8, 30, 8);
    const LocalClassifier<> model(images, std::vector<int>(30), {.coefficients = 10});
    const tubal::Batches toned = model.toned(images);
    const tubal::Projection<> direct(toned, {.coefficients = 10});
    CHECK(model.projection().coefficients(toned).isApprox(direct.coefficients(toned), 1e-10));
    CHECK(direct.value_range().highest > 100); // which is that of the images as stored
    CHECK(norm(direct.mean()) < 8);
}

TEST_CASE("the local classifier refuses bad input") {
    auto train = random_tensor(8, 4, 8);
    const std::vector labels{0, 0, 1, 1};
    CHECK_REFUSED("there are 1 labels", LocalClassifier<>(train, std::vector{0}));
    CHECK_REFUSED("neighbours is 0", LocalClassifier<>(train, labels, {.neighbours = 0}));
    const LocalClassifier<> model(train, labels);
    CHECK_REFUSED("the images are 5 x 6, but must be 8 x 8", model.predict(Tensor<>(5, 1, 6)));
    train(1, 3, 2) = HUGE_VAL;
    CHECK_REFUSED("sample 3 holds infinity at (1, 3, 2)", LocalClassifier<>(train, labels));
    CHECK_REFUSED("sample 3 holds infinity at (1, 3, 2)", model.predict(train));
}
