#include "support/catch.hpp"
#include "support/inputs.hpp"
#include "support/pictures.hpp"
#include "support/policies.hpp"

#include <Eigen/Cholesky>

using namespace testing;
using tubal::Classifier;
using tubal::Representation;
using tubal::Rule;

namespace {

/// The scores of (kernel) ridge regression, from its definition: a row for each class.
MatrixXd ridge_scores(const MatrixXd& known, const std::vector<int>& classes,
                      const MatrixXd& queries, const tubal::Choice& choice,
                      const VectorXd& heights) {
    const auto kernel = [&](const MatrixXd& others) {
        return MatrixXd(MatrixXd::NullaryExpr(known.cols(), others.cols(), [&](Index i, Index j) {
            const double distance = (known.col(i) - others.col(j)).squaredNorm();
            return 1 + (choice.rule == Rule::ridge
                            ? known.col(i).dot(others.col(j))
                            : std::pow(1 + (distance / choice.bandwidth), -2));
        }));
    };
    const MatrixXd targets =
        MatrixXd::NullaryExpr(heights.size(), known.cols(),
                              [&](Index c, Index j) { return classes[j] == c ? heights(c) : 0; });
    MatrixXd gram = kernel(known);
    gram.diagonal().array() += choice.penalty;
    return targets * gram.llt().solve(kernel(queries));
}

/// How far the logarithms of the probabilities are from one multiple of the scores, each less their
/// mean.
double misfit(const MatrixXd& probabilities, MatrixXd scores) {
    MatrixXd logs = probabilities.array().log();
    logs.rowwise() -= logs.colwise().mean().eval();
    scores.rowwise() -= scores.colwise().mean().eval();
    return (logs.normalized() - scores.normalized()).norm();
}

template <class Model>
double accuracy_of(const Model& model, const Blobs& test) {
    return tubal::evaluate(model, test.images, test.labels).accuracy();
}

} // namespace

TEST_CASE("a Classifier's scores and its estimate are those of ridge regression") {
    const Rule rule =
        GENERATE(Rule::ridge, Rule::kernel_ridge, Rule::local); // on all the points, here
    const bool mirror = GENERATE(false, true);
    CAPTURE(name_of(rule), mirror);
    const Blobs set = blobs(5, 4, {16, 4, 9}, 3, 1);
    const auto queries = blobs(5, 4, {5, 5, 5}, 3, 2).images;
    const Classifier<> model(set.images, set.labels,
                             {.representation = Representation::pixels,
                              .rule = rule,
                              .mirror = mirror,
                              .penalty = 0.1,
                              .bandwidth = 2});

    // All coefficients are kept, so the points are the centred pixels, turned and scaled.
    MatrixXd known = flattened(faces_of(set.images));
    const VectorXd mean = known.rowwise().mean();
    const double scale = std::sqrt(29 / (known.colwise() - mean).squaredNorm());
    std::vector<int> classes = set.labels;
    if (mirror) {
        Faces faces = faces_of(set.images);
        std::ranges::reverse(faces);
        known = (MatrixXd(20, 58) << known, flattened(faces)).finished();
        classes.insert(classes.end(), set.labels.begin(), set.labels.end());
    }
    known = scale * (known.colwise() - mean);
    const VectorXd heights = Eigen::Vector3d(1, 2, 4.0 / 3);
    CHECK(
        misfit(model.probabilities(queries),
               ridge_scores(known, classes, scale * (flattened(faces_of(queries)).colwise() - mean),
                            model.choice(), heights)) < 1e-3);

    double right = 0;
    for (Index out = 0; out < 29; ++out) {
        std::vector<Index> rest;
        std::vector<int> rest_classes;
        for (Index j = 0; j < known.cols(); ++j) {
            if (j % 29 != out) {
                rest.push_back(j);
                rest_classes.push_back(classes[j]);
            }
        }
        Index guess = 0;
        ridge_scores(known(Eigen::indexing::all, rest), rest_classes, known.col(out),
                     model.choice(), heights)
            .col(0)
            .maxCoeff(&guess);
        right += guess == classes[out] ? 1 : 0;
    }
    CHECK(right < 29);
    CHECK(model.estimated_accuracy().value_or(-1) == Approx(right / 29));
}

TEST_CASE(
    "a set too large for an exact fit gets nearly the best accuracy, and honest probabilities") {
    const Rule rule = GENERATE(Rule::ridge, Rule::kernel_ridge);
    const Blobs set = blobs(2, 3, {2200, 2200}, 2.5, 1);
    const Blobs test = blobs(2, 3, {1500, 1500}, 2.5, 2);
    const Classifier<> model(
        set.images, set.labels,
        {.representation = Representation::pixels, .rule = rule, .penalty = 4, .bandwidth = 10});
    const double nearest_mean =
        accuracy_of(tubal::ResidualClassifier<>(set.images, set.labels, {.rank = 0}), test);
    const double accuracy = accuracy_of(model, test);
    CHECK(nearest_mean < 0.95);
    CHECK(accuracy > nearest_mean - 0.015);
    CHECK(model.estimated_accuracy().value_or(-1) == Approx(accuracy).margin(0.05));
    CHECK(model.probabilities(test.images).colwise().maxCoeff().mean() ==
          Approx(accuracy).margin(0.04));
}

TEMPLATE_TEST_CASE("a Classifier finds the representation that suits the images", "", tubal::Dct,
                   tubal::Fft, SkewFft) {
    const auto check = [](Blobs (*make)(Index, std::uint64_t), Representation suited) {
        const Blobs set = make(4, 1);
        const Blobs test = make(20, 2);
        const double ours = accuracy_of(Classifier<double, TestType>(set.images, set.labels), test);
        CHECK(ours > 0.95);
        CHECK(accuracy_of(
                  Classifier<double, TestType>(set.images, set.labels, {.representation = suited}),
                  test) > 0.95);
        CHECK(accuracy_of(tubal::NearestClassifier<>(set.images, set.labels), test) < 0.85);
    };
    check(stripes, Representation::edges);
    check(lit_textures, Representation::contrast);
    check(measurements, Representation::standardised);
}

TEST_CASE("a Classifier sees colour, under a policy of one length too") {
    const Blobs set = tinted(4, 1);
    const Blobs test = tinted(20, 2);
    CHECK(accuracy_of(Classifier<>(set.images, set.labels, {.channels = 3}), test) == 1);
    const tubal::MultiAxis<> colour({3, 12});
    CHECK(accuracy_of(
              Classifier<double, tubal::MultiAxis<>>(
                  set.images, set.labels, {.representation = Representation::edges_tones}, colour),
              test) == 1);
}

TEST_CASE("mirror images are learnt from only where they are of the same class") {
    const Blobs slanted = stripes(6, 1); // a mirror swaps two of its classes
    CHECK(!Classifier<>(slanted.images, slanted.labels).choice().mirror);
    Blobs flipped = blobs(8, 8, std::vector<Index>(12, 2), 0.3, 1);
    for (Index j = 0; j < 24; j += 2) {
        flipped.images.lateral(j).rowwise().reverseInPlace();
    }
    const Classifier<> model(flipped.images, flipped.labels,
                             {.representation = Representation::pixels});
    CHECK(model.choice().mirror);
    CHECK(model.estimated_accuracy() == 1);
}

TEST_CASE(
    "probabilities, guesses and labels agree, whatever the scale, the batches and the threads") {
    Blobs set = stripes(30, 1);
    std::ranges::transform(set.labels, set.labels.begin(), [](int c) { return 7 - (5 * c); });
    const auto test = random_tensor(24, 40, 24);
    const auto fit = [&](const tubal::Batches& images) { return Classifier<>(images, set.labels); };
    const Classifier<> model = fit(set.images);
    const MatrixXd p = model.probabilities(test);
    const auto guesses = model.best_guesses(test, 9);
    const std::vector<int> labels = model.predict(test);
    CHECK(model.classes() == std::vector{-8, -3, 2, 7});
    for (Index j = 0; j < p.cols(); ++j) {
        Index best = 0;
        REQUIRE(guesses[j].size() == 4);
        CHECK(p.col(j).sum() == Approx(1));
        CHECK(guesses[j].front().probability == p.col(j).maxCoeff(&best));
        CHECK(guesses[j].back().probability == p.col(j).minCoeff());
        CHECK((labels[j] == model.classes()[best] && labels[j] == guesses[j].front().label));
    }
    CHECK(with_threads(GENERATE(1, 3), [&] { return fit(set.images).probabilities(test); }) == p);
    const tubal::Samples all = set.images;
    CHECK(fit(tubal::Batches(all.range(0, 50)).followed_by(all.range(50, 70)))
              .probabilities(test)
              .isApprox(p, 1e-3));
    CHECK(fit(rescaled(set.images, 1e-150, 0))
              .probabilities(rescaled(test, 1e-150, 0))
              .isApprox(p, 1e-3));
    CHECK(fit(rescaled(set.images, 1e150, 1e153))
              .probabilities(rescaled(test, 1e150, 1e153))
              .isApprox(p, 1e-3));
}

TEST_CASE("copies change neither a Classifier nor its estimate") {
    const Blobs set = blobs(8, 8, {20, 20, 20}, 6, 1);
    std::vector<int> twice = set.labels;
    twice.insert(twice.end(), set.labels.begin(), set.labels.end());
    const Classifier<> model(set.images, set.labels);
    Classifier<> copied(tubal::Batches(set.images).followed_by(set.images), twice);
    copied.add(set.images, set.labels);
    CHECK(model.estimated_accuracy() < 0.95);
    CHECK(copied.estimated_accuracy() == model.estimated_accuracy());
    CHECK(copied.probabilities(set.images).isApprox(model.probabilities(set.images), 1e-4));
}

TEST_CASE("a Classifier copes with sets of any shape") {
    using Sizes = std::vector<Index>;
    const auto [height, width, sizes] =
        GENERATE(table<Index, Index, Sizes>({{1, 1, {9}},
                                             {9, 9, {1}},
                                             {9, 9, {1, 1, 1}},
                                             {1, 300, {3, 3}},
                                             {300, 1, {3, 3}},
                                             {8, 700, {2, 2}},
                                             {210, 190, {2, 1}},
                                             {9, 9, {1, 400, 3}},
                                             {4, 4, Sizes(2100, 2)}}));
    CAPTURE(height, width, sizes.size());
    const Blobs set = blobs(height, width, sizes, 0.05, 1);
    const Classifier<> model(set.images, set.labels);
    CHECK(accuracy_of(model, blobs(height, width, Sizes(sizes.size(), 2), 0.05, 2)) == 1);
    CHECK(model.estimated_accuracy().has_value() == (std::ranges::max(sizes) > 1));
}

TEST_CASE("a Classifier takes more images and classes, or else stays as it was") {
    const Blobs set = stripes(10, 1);
    const Blobs test = stripes(20, 2);
    const tubal::Samples all = set.images;
    Classifier<> model(all.range(0, 25), std::span(set.labels).first(25));
    const MatrixXd before = model.probabilities(test.images);
    CHECK_REFUSED("the label 2 is taken", model.add_class(all.range(30, 10), 2));
    CHECK_REFUSED("Scale them alike", model.add(rescaled(set.images, 100, 0), set.labels));
    CHECK_THROWS_AS(model.add(all, set.labels,
                              [](const tubal::Progress& now) { return now.stage != "fitting"; }),
                    tubal::Cancelled);
    CHECK(model.probabilities(test.images) == before);
    model.add(all.range(25, 5), std::span(set.labels).subspan(25, 5));
    model.add_class(all.range(30, 10), 3);
    CHECK(accuracy_of(model, test) == 1);
}

TEST_CASE("a Classifier refuses bad input") {
    Blobs set = blobs(8, 8, {5, 5}, 1, 1);
    const Classifier<> model(set.images, set.labels);
    CHECK_REFUSED("Classifier: there are 2 labels", Classifier<>(set.images, std::vector{0, 1}));
    CHECK_REFUSED("the penalty is 0", Classifier<>(set.images, set.labels, {.penalty = 0}));
    CHECK_REFUSED("3 channels", Classifier<>(set.images, set.labels, {.channels = 3}));
    CHECK_REFUSED("all equal", Classifier<>(tubal::Tensor<>(8, 10, 8), set.labels));
    CHECK_REFUSED("the images are 8 x 7", model.predict(random_tensor(8, 1, 7)));
    CHECK_REFUSED("Scale them alike", model.predict(rescaled(set.images, 255, 0)));
    CHECK_REFUSED("the count is 0", model.best_guesses(set.images, 0));
    set.images(1, 6, 2) = std::nan("");
    CHECK_REFUSED("Classifier: sample 6 holds NaN", Classifier<>(set.images, set.labels));
    CHECK_REFUSED("Classifier::predict: sample 6 holds NaN", model.predict(set.images));
}
