// Data on which a model would give nonsense is refused, and ordinary data is not.

#include "support/catch.hpp"
#include "support/inputs.hpp"

#include <ranges>

using namespace testing;
using tubal::LocalClassifier;
using tubal::NearestClassifier;
using tubal::ResidualClassifier;
using tubal::Tensor;

namespace {

/// Whole numbers from 0 to 255.
Blobs byte_images(Index each, std::uint64_t seed, double noise = 1) {
    Blobs set = blobs(8, 8, std::vector<Index>(4, each), noise, seed);
    std::for_each_n(set.images.data(), set.images.size(),
                    [](double& x) { x = std::clamp(std::round(100 + (120 * x)), 0.0, 255.0); });
    return set;
}

Tensor<> first_image(const Tensor<>& images) { return images.laterals(0, 1); }

double accuracy_of(const LocalClassifier<>& model, const Blobs& test) {
    return tubal::ConfusionMatrix(test.labels, model.predict(test.images)).accuracy();
}

/// Each image from `first` on stands `times` times, with this much noise.
Blobs with_copies(const Blobs& set, Index first, Index times, double noise) {
    const Index count = first + ((set.images.cols() - first) * times);
    Blobs result{noise * random_tensor(8, count, 8, 7), {}};
    for (Index j = 0; j < count; ++j) {
        const Index original = j < first ? j : first + ((j - first) % (set.images.cols() - first));
        result.images.lateral(j) += set.images.lateral(original);
        result.labels.push_back(set.labels[original]);
    }
    return result;
}

} // namespace

TEMPLATE_TEST_CASE("a classifier refuses images on another scale, and names both ranges", "",
                   LocalClassifier<>, NearestClassifier<>, ResidualClassifier<>) {
    const Blobs train = byte_images(20, 1);
    const Tensor<> test = byte_images(5, 2).images;
    const TestType model(train.images, train.labels);
    CHECK_REFUSED("run from 0 to 1, but the model was fitted to values from 0 to 255",
                  model.predict(test / 255));
    CHECK_REFUSED("from 0 to 4080, but", model.predict(16 * test));
    CHECK_REFUSED("Scale them alike", model.predict(4 * test));
    CHECK_REFUSED("Scale them alike", model.predict(rescaled(test, 1 / 80.0, -1.5)));
    CHECK_REFUSED("Scale them alike", model.predict(first_image(test) / 255));
    CHECK_REFUSED("Scale them alike", model.predict(16 * first_image(test)));
    Tensor<> mixed = test / 255;
    mixed.lateral(0) = test.lateral(0);
    CHECK_REFUSED("Scale them alike", model.predict(mixed));
    CHECK_REFUSED(
        "Scale them alike",
        TestType(rescaled(train.images, 2 / 255.0, -1), train.labels).predict(test / 255));
    const TestType unit(train.images / 255, train.labels);
    CHECK_REFUSED("Scale them alike", unit.predict(test));
    CHECK_REFUSED("Scale them alike", unit.predict(rescaled(test, 2 / 255.0, -1)));
    CHECK_REFUSED("Scale them alike", TestType(16 * train.images, train.labels).predict(test));
}

TEMPLATE_TEST_CASE("dim, bright and blank images are labelled", "", LocalClassifier<>,
                   NearestClassifier<>, ResidualClassifier<>) {
    const Blobs train = byte_images(20, 1);
    const Blobs test = byte_images(5, 2, 0.3);
    const TestType model(train.images, train.labels);
    Tensor<> one_speck(8, 1, 8);
    one_speck(3, 0, 3) = 1;
    for (const Tensor<>& images :
         {0.02 * first_image(test.images), 4 * first_image(test.images), one_speck,
          0.2 * test.images, 2 * test.images, Tensor<>(8, 20, 8), rescaled(test.images, 0, 255)}) {
        CHECK(std::ssize(model.predict(images)) == images.cols());
    }
    Tensor<> one_dim = test.images;
    one_dim.lateral(19) /= 255;
    CHECK(std::ranges::equal(std::span(test.labels).first(19),
                             model.predict(one_dim) | std::views::take(19)));
}

TEMPLATE_TEST_CASE("a wild value is refused with its place", "", LocalClassifier<>,
                   NearestClassifier<>, ResidualClassifier<>) {
    const Blobs clean = byte_images(20, 1);
    Tensor<> images = clean.images;
    images(3, 45, 2) = -3.4e38;
    CHECK_REFUSED("sample 45 holds -3.4e+38 at (3, 45, 2), but the other values run from 0 to 255",
                  TestType(images, clean.labels));
    CHECK_REFUSED("sample 45 holds -3.4e+38 at (3, 45, 2)",
                  TestType(clean.images, clean.labels).predict(images));
    CHECK_REFUSED("at (3, 45, 2)", tubal::cluster(images, {.clusters = 4}));
    CHECK_REFUSED("at (3, 45, 2)", tubal::Projection<>(images));
    images(3, 46, 2) = -1e37; // no longer a lone value
    CHECK_REFUSED("at (3, 45, 2), but most", TestType(images, clean.labels));
    images.frontal(5).row(1).setConstant(-1e37); // nor in only a few images
    CHECK_REFUSED("values run from 0 to 255", TestType(images, clean.labels));
    images = clean.images / 255;
    images.frontal(0).setConstant(-9999); // the border of every image
    images.frontal(7).setConstant(9000);
    CHECK_REFUSED("holds -9999 at (0, ", TestType(images, clean.labels));
}

TEST_CASE("an outlier that is not wild leaves the local classifier unharmed") {
    Blobs train = byte_images(30, 1, 1.5);
    const Blobs test = byte_images(100, 2, 1.5);
    const MatrixXd expected = LocalClassifier<>(train.images, train.labels).residuals(test.images);
    train.images(3, 45, 2) = -9999;
    CHECK(LocalClassifier<>(train.images, train.labels)
              .residuals(test.images)
              .isApprox(expected, 0.05));
}

TEST_CASE("images that are all equal are refused") {
    const Tensor<> black(8, 6, 8);
    const std::vector labels{0, 0, 0, 1, 1, 1};
    CHECK_REFUSED("the 6 images are all equal", LocalClassifier<>(black, labels));
    CHECK_REFUSED("the 6 images are all equal", NearestClassifier<>(black, labels));
    CHECK_REFUSED("the 6 images are all equal", ResidualClassifier<>(black, labels));
    CHECK_REFUSED("the 6 images are all equal", tubal::cluster(black, {.clusters = 2}));
    CHECK_REFUSED(
        "the 6 images are all equal",
        tubal::cluster(black, {.clusters = 2, .method = tubal::ClusterMethod::two_sided}));
}

TEST_CASE("the residual classifier keeps to a rank that leaves a residual") {
    const Index height = GENERATE(1, 5);
    Blobs set = blobs(height, 32, {20, 20, 20}, 0.5, 1);
    for (Index k = 0; k < 32; ++k) { // only the first row holds anything
        set.images.frontal(k).bottomRows(height - 1).setZero();
    }
    CHECK(ResidualClassifier<>(set.images, set.labels).predict(set.images) == set.labels);
    CHECK_REFUSED("leaves no residual", ResidualClassifier<>(set.images, set.labels, {.rank = 1}));
}

TEST_CASE("copies and near-copies do the local classifier no harm") {
    const double noise = GENERATE(0.0, 1e-4, 0.03);
    const Blobs train = blobs(8, 8, {40, 40, 4, 4}, 2, 1);
    const Blobs test = blobs(8, 8, {100, 100, 100, 100}, 2, 2);
    const Blobs copied = with_copies(train, 80, 20, noise);
    LocalClassifier<> model(train.images, train.labels);
    const double expected = accuracy_of(model, test);
    CHECK(accuracy_of(LocalClassifier<>(copied.images, copied.labels), test) > expected - 0.015);
    model.add(copied.images, copied.labels);
    CHECK(accuracy_of(model, test) > expected - 0.015);
}

TEST_CASE("near-copies do clustering no harm") {
    const Blobs set = blobs(8, 8, std::vector<Index>(4, 40), 2, 1);
    const Blobs copied = with_copies(set, 0, GENERATE(6, 15), GENERATE(1e-6, 1e-4));
    const std::vector<int> groups = tubal::cluster(copied.images, {.clusters = 4});
    CHECK(tubal::nmi(tubal::cluster(set.images, {.clusters = 4}), std::span(groups).first(160)) >
          0.97);
}

TEST_CASE("a small, tight cluster is not taken for copies") {
    Blobs set = blobs(8, 8, {135, 135, 30}, 0.4, 1);
    const Blobs tight = blobs(8, 8, {135, 135, 30}, 0.02, 1);
    for (Index j = 270; j < 300; ++j) {
        set.images.lateral(j) = tight.images.lateral(j);
    }
    CHECK(tubal::cluster(set.images, {.clusters = 3}) == set.labels);
}

TEST_CASE("noisy images that differ only in brightness are told apart") {
    const int levels = GENERATE(3, 5);
    Tensor<> images = 9 * random_tensor(16, 300, 16);
    std::vector<int> truth;
    for (int j = 0; j < 300; ++j) {
        images.lateral(j).array() += 40 + (40 * truth.emplace_back(j % levels));
    }
    CHECK(tubal::cluster(images, {.clusters = levels}) == truth);
}

TEST_CASE("batches keep a temporary tensor alive") {
    const tubal::Batches kept = random_tensor(200, 9, 100);
    const Tensor<> other = -random_tensor(200, 9, 100, 2); // which would take its memory
    kept.for_each([](Index /*first*/, const tubal::Samples& batch) {
        CHECK(relative_error(faces_of(batch), faces_of(random_tensor(200, 9, 100))) == 0);
    });
}

TEST_CASE("screening can be left out, and can be asked for") {
    const Blobs train = byte_images(20, 1);
    const NearestClassifier<> model(train.images, train.labels);
    Tensor<> wild = train.images / 255;
    CHECK(model.predict(tubal::unscreened(wild)).size() == 80);
    const tubal::Projection<> projection = model.projection();
    CHECK_REFUSED("Scale them alike",
                  projection.coefficients(screened(wild, projection.value_range())));
    wild(1, 2, 3) = 1e20;
    CHECK(tubal::Projection<>(tubal::unscreened(wild)).singular_values()[0] > 1e19);
    CHECK_REFUSED("at (1, 2, 3)", tubal::require_no_wild_value(wild));
}

TEST_CASE("screening sees all the batches, and a model's range grows with what it takes") {
    const Blobs train = byte_images(20, 1);
    NearestClassifier<> model(train.images, train.labels);
    Tensor<> wild = train.images;
    wild(1, 2, 3) = 1e20;
    CHECK_REFUSED("sample 82 holds 1e+20",
                  tubal::Projection<>(tubal::Batches(train.images).followed_by(wild)));
    CHECK_REFUSED("Scale them alike", model.add(train.images / 255, train.labels));
    CHECK(model.value_range().highest == 255);
    model.add(4 * train.images, train.labels);
    CHECK(model.value_range().highest == 1020);
    CHECK(model.predict(4 * train.images) == train.labels);
}
