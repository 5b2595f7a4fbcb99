#include "support/catch.hpp"
#include "support/inputs.hpp"
#include "support/pictures.hpp"

using namespace testing;
using tubal::cross_validate;
using tubal::Validation;

namespace {

tubal::NearestClassifier<> fit_nearest(const tubal::Batches& images, const tubal::Labels& labels) {
    return {images, labels};
}

} // namespace

TEST_CASE("each fold is labelled by a model of the others, and has its share of every class") {
    const Blobs set = blobs(4, 4, {23, 7, 40}, 3, 1);
    const Validation result = cross_validate(set.images, set.labels, fit_nearest, {.folds = 4});
    const tubal::Matrix<Index> counts = tubal::ConfusionMatrix(set.labels, result.folds).matrix();
    CHECK((counts.rowwise().maxCoeff() - counts.rowwise().minCoeff()).maxCoeff() == 1);
    const MatrixXd pixels = flattened(faces_of(set.images));
    for (Index j = 0; j < pixels.cols(); ++j) {
        Index nearest = 0;
        VectorXd::NullaryExpr(pixels.cols(), [&](Index i) {
            return result.folds[i] == result.folds[j] ? HUGE_VAL
                                                      : (pixels.col(i) - pixels.col(j)).norm();
        }).minCoeff(&nearest);
        CHECK(result.guesses[j] == set.labels[nearest]);
    }
    CHECK(result.folds !=
          cross_validate(set.images, set.labels, fit_nearest, {.folds = 4, .seed = 1}).folds);

    // Wilson's limits are where the accuracy lies 1.96 standard errors away.
    const double accuracy = result.confusion.accuracy();
    CHECK((result.lowest_accuracy < accuracy && accuracy < result.highest_accuracy));
    for (const double limit : {result.lowest_accuracy, result.highest_accuracy}) {
        CHECK(std::abs(accuracy - limit) == Approx(1.96 * std::sqrt(limit * (1 - limit) / 70)));
    }
}

TEST_CASE("groups and copies stay in one fold, so that they cannot give each other away") {
    const bool are_copies = GENERATE(false, true);
    const Blobs patients = blobs(4, 4, std::vector<Index>(60, 5), are_copies ? 0 : 0.7, 1);
    std::vector<int> labels = patients.labels;
    std::ranges::transform(labels, labels.begin(), [](int patient) { return patient % 2; });
    const Validation result =
        cross_validate(patients.images, labels, fit_nearest,
                       {.groups = are_copies ? std::vector<int>() : patients.labels});
    CHECK((tubal::ConfusionMatrix(patients.labels, result.folds).matrix().array() > 0).count() ==
          60);
    CHECK((result.lowest_accuracy < 0.5 && 0.5 < result.highest_accuracy));
    CHECK(result.highest_accuracy - result.lowest_accuracy >
          0.14); // 300 independent images would give 0.11
    if (!are_copies) {
        CHECK(cross_validate(patients.images, labels, fit_nearest).confusion.accuracy() > 0.9);
    }
}

TEST_CASE("the default classifier scores chance on noise, and all on a plain set") {
    const std::vector<int> labels = blobs(1, 1, {100, 100}, 1, 1).labels;
    const Validation noise = cross_validate(random_tensor(8, 200, 8), labels);
    CHECK((noise.lowest_accuracy < 0.5 && 0.5 < noise.highest_accuracy));
    const Blobs set = stripes(5, 1);
    CHECK(cross_validate<tubal::Fft>(set.images, set.labels).guesses == set.labels);
}

TEST_CASE("a fit that takes subsets of its own can be validated on batches") {
    const Blobs set = blobs(6, 6, {15, 15, 15}, 0.3, 1);
    const tubal::Samples all = set.images;
    const auto fit = [](const tubal::Batches& images, const tubal::Labels& labels) {
        return tubal::ResidualClassifier<>(images, labels, {.rank = 1});
    };
    CHECK(cross_validate(tubal::Batches(all.range(0, 20)).followed_by(all.range(20, 25)),
                         set.labels, fit)
              .guesses == set.labels);
}

TEST_CASE("cross_validate refuses bad input") {
    const Blobs set = blobs(4, 4, {2, 1}, 1, 1);
    CHECK(std::ranges::max(cross_validate(set.images, set.labels).folds) == 2);
    CHECK_REFUSED("folds is 1", cross_validate(set.images, set.labels, {.folds = 1}));
    CHECK_REFUSED("2 group numbers", cross_validate(set.images, set.labels, {.groups = {0, 1}}));
    CHECK_REFUSED("all of one group",
                  cross_validate(set.images, set.labels, {.groups = {4, 4, 4}}));
}
