#include "support/catch.hpp"
#include "support/inputs.hpp"
#include "support/policies.hpp"

#include <future>
#include <numeric>

using namespace testing;
using tubal::Dct;
using tubal::Fft;
using tubal::NearestClassifier;
using tubal::Tensor;

namespace {

/// A label of its own for each image.
std::vector<int> numbered(Index count) {
    std::vector<int> labels(count);
    std::ranges::iota(labels, 0);
    return labels;
}

std::vector<int> defined_labels(const MatrixXcd& m, const Tensor<>& train, const Tensor<>& test,
                                Index rank) {
    const auto coefficients = [&](const Tensor<>& images) {
        return flattened(along_tubes(
            inverse_of(m), projected_spectrum(m, faces_of(train), faces_of(images), rank)));
    };
    const std::vector<Index> nearest = brute_force_nearest(coefficients(train), coefficients(test));
    return {nearest.begin(), nearest.end()};
}

/// Image j is centre j % 4 plus noise.
Tensor<> clustered(Index count, Index width, double distance, double noise, std::uint64_t seed) {
    const auto centres = random_tensor(8, 4, width);
    Tensor<> images = noise * random_tensor(8, count, width, seed);
    for (Index j = 0; j < count; ++j) {
        images.lateral(j) += distance * centres.lateral(j % 4);
    }
    return images;
}

} // namespace

TEMPLATE_TEST_CASE("Approach I gives the labels of its definition", "", Dct, Fft, SkewFft) {
    const Index width = GENERATE(1, 2, 13, 14);
    const auto [distance, noise] =
        GENERATE(std::pair(0.0, 1.0), std::pair(1e6, 1.0), std::pair(1.0, 1e-7));
    CAPTURE(width, distance, noise);
    const Tensor<> train = clustered(1000, width, distance, noise, 2);
    const Tensor<> test = clustered(90, width, distance, noise, 3);
    const std::vector<int> expected =
        defined_labels(transform_matrix(TestType(), width), train, test, 3);
    const NearestClassifier<double, TestType> model(train, numbered(1000), {.rank = 3});
    CHECK(model.predict(test) == expected);
    CHECK(model.predict(test.view().laterals(17, 1)) == std::vector{expected[17]});
    CHECK(NearestClassifier<float, TestType>(train, numbered(1000), {.rank = 3}).predict(test) ==
          expected);
}

TEMPLATE_TEST_CASE("among equal training images the first wins", "", Dct, Fft) {
    const Index width = GENERATE(7, 600);
    const auto distinct = random_tensor(5, 7, width);
    Tensor<> train(5, 501, width);
    for (Index j = 0; j < train.cols(); ++j) {
        train.lateral(j) = distinct.lateral(j % 7);
    }
    const NearestClassifier<double, TestType> model(train, numbered(501), {.rank = 3});
    CHECK(model.predict(distinct + (0.01 * random_tensor(5, 7, width, 2))) == numbered(7));
}

TEST_CASE("a classifier is a value that many threads can share") {
    const auto test = random_tensor(4, 17000, 3);
    const auto make = [&] {
        const Tensor<> train(test.view().laterals(0, 300));
        return NearestClassifier<>(train, numbered(300));
    };
    const NearestClassifier<> model = make();
    const std::vector<int> expected = model.predict(test);
    CHECK(std::vector(expected.begin(), expected.begin() + 300) == numbered(300));
    CHECK(model.predict(test.view().laterals(16900, 100)) ==
          std::vector(expected.begin() + 16900, expected.end()));
    std::vector<std::future<std::vector<int>>> results;
    results.reserve(4);
    for (int thread = 0; thread < 4; ++thread) {
        results.push_back(std::async(std::launch::async, [&] { return model.predict(test); }));
    }
    for (auto& result : results) {
        CHECK(result.get() == expected);
    }
}

TEST_CASE("Approach I takes one sample and constant images, and refuses bad input") {
    auto images = random_tensor(4, 3, 5);
    CHECK(NearestClassifier<>(Tensor<>(4, 1, 5), std::vector{-7}).predict(images) ==
          std::vector{-7, -7, -7});
    Tensor<> blank(4, 9, 5);
    blank.lateral(8).setConstant(100);
    CHECK(NearestClassifier<>(blank, numbered(9)).predict(images) == std::vector{0, 0, 0});

    CHECK_REFUSED("there are 2 labels, but must be one for each of the 3",
                  NearestClassifier<>(images, numbered(2)));
    CHECK_REFUSED("NearestClassifier: the rank is -1",
                  NearestClassifier<>(images, numbered(3), {.rank = -1}));
    const NearestClassifier<> model(images, numbered(3));
    CHECK_REFUSED("the images are 4 x 4, but must be 4 x 5", model.predict(Tensor<>(4, 1, 4)));
    CHECK_FAILS(tubal::Cancelled, "searching",
                model.predict(images, [](const tubal::Progress&) { return false; }));
    images(1, 2, 3) = -HUGE_VAL;
    CHECK_REFUSED("predict: sample 2 holds infinity at (1, 2, 3)", model.predict(images));
}
