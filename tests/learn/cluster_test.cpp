#include "support/catch.hpp"
#include "support/inputs.hpp"
#include "support/pictures.hpp"
#include "support/policies.hpp"

#include <numbers>

using namespace testing;
using tubal::cluster;
using tubal::Tensor;

TEMPLATE_TEST_CASE("cluster finds plain groups with no options", "", tubal::Dct, tubal::Fft,
                   SkewFft) {
    const auto sizes = GENERATE(std::vector<Index>(8, 5), std::vector<Index>(3, 60),
                                std::vector<Index>{100, 20, 12});
    const Blobs set = blobs(8, 8, sizes, 0.1, 1);
    CHECK(cluster<TestType>(set.images, {.clusters = std::ssize(sizes)}) == set.labels);
}

TEST_CASE("cluster follows rings that no centre could separate") {
    Tensor<> images(3, 400, 1);
    std::vector<int> truth;
    for (Index j = 0; j < 400; ++j) {
        const double angle = static_cast<double>(j) * std::numbers::pi / 100;
        images.lateral(j) << std::cos(angle), std::sin(angle), j < 200 ? 0.01 : -0.01;
        truth.push_back(j < 200 ? 0 : 1);
    }
    CHECK(cluster(images, {.clusters = 2}) == truth);
}

TEST_CASE("a graph in many pieces is cut between them, or within them as far as it must") {
    const Blobs set = blobs(8, 8, std::vector<Index>(12, 30), 0.05, 1);
    const Index clusters = GENERATE(1, 5, 15);
    const std::vector<int> groups = cluster(set.images, {.clusters = clusters});
    const tubal::Matrix<Index> overlaps = tubal::ConfusionMatrix(set.labels, groups).matrix();
    CHECK(std::ranges::max(groups) == clusters - 1);
    CHECK((overlaps.array() > 0).count() == std::max<Index>(12, clusters));
}

TEST_CASE("clusters do not depend on the pixels' scale or offset, nor on the threads") {
    const Blobs set = blobs(10, 9, {200, 200, 200}, 3, 1);
    const auto job = [&] { return cluster(set.images, {.clusters = 3}); };
    const std::vector<int> expected = with_threads(1, job);
    CHECK(with_threads(3, job) == expected);
    CHECK(cluster(rescaled(set.images, 1e-150, 0), {.clusters = 3}) == expected);
    CHECK(cluster(rescaled(set.images, 255, -1e5), {.clusters = 3}) == expected);
}

TEST_CASE("equal images share a cluster") {
    const auto method = GENERATE(tubal::ClusterMethod::graph, tubal::ClusterMethod::two_sided);
    CHECK(cluster(random_tensor(4, 1, 4), {.clusters = 1, .method = method}) == std::vector{0});
    const Blobs copies = blobs(8, 8, {30, 1, 9}, 0, 1);
    CHECK(cluster(copies.images, {.clusters = GENERATE(3, 5), .method = method}) == copies.labels);
}

TEST_CASE("cluster refuses bad input") {
    auto images = random_tensor(4, 5, 4);
    CHECK_REFUSED("cluster: the number of clusters is missing",
                  cluster(images, {.method = tubal::ClusterMethod::two_sided}));
    CHECK_REFUSED("clusters is 6, but must be from 1 to 5", cluster(images, {.clusters = 6}));
    CHECK_REFUSED("only the two-sided method", cluster(images, {.clusters = 2, .rank = 2}));
    images(0, 4, 1) = std::nan("");
    CHECK_REFUSED("cluster: sample 4 holds NaN", cluster(images, {.clusters = 2}));
}

TEST_CASE("images that differ only in brightness are told apart, under any policy") {
    std::vector<int> pixels;
    std::vector<int> expected;
    for (int j = 0; j < 50; ++j) {
        pixels.insert(pixels.end(), 6, (j / 10 * 60) + (j % 10));
        expected.push_back(j / 10);
    }
    const auto flat = tubal::images(pixels.data(), 50, 2, 3);
    CHECK(tubal::cluster(flat, {.clusters = 5}) == expected);
    const tubal::MultiAxis<> colour({3, 1});
    CHECK(tubal::cluster(flat, {.clusters = 5}, colour) == expected);
    CHECK_REFUSED(
        "the second transform is missing",
        tubal::cluster(flat, {.clusters = 5, .method = tubal::ClusterMethod::two_sided}, colour));
}

TEST_CASE("cluster finds the representation under which the groups show") {
    const Blobs set = GENERATE(stripes(20, 1), lit_textures(20, 1), measurements(20, 1));
    const Index clusters = set.labels.back() + 1;
    const tubal::Clustering found = tubal::find_clusters(set.images, {.clusters = clusters});
    CHECK(found.groups == set.labels);
    CHECK(!found.proposal);
    CHECK((found.representation != tubal::Representation::pixels) ==
          (cluster(set.images, {.clusters = clusters,
                                .representation = tubal::Representation::pixels}) != set.labels));
}

TEST_CASE("cluster proposes the number of plain groups, and doubts that of noise") {
    const auto sizes = GENERATE(std::vector<Index>(2, 15), std::vector<Index>(30, 12),
                                std::vector<Index>{200, 40, 15});
    const Blobs set = blobs(8, 8, sizes, GENERATE(0.02, 0.3), 1);
    const tubal::Clustering found = tubal::find_clusters(set.images);
    CHECK(found.groups == set.labels);
    CHECK(found.proposal.value_or(tubal::Proposal()).clusters == std::ssize(sizes));
    CHECK(found.proposal.value_or(tubal::Proposal()).clarity > 0.5);
    CHECK(tubal::find_clusters(random_tensor(8, set.images.cols(), 8))
              .proposal.value_or(tubal::Proposal{.clarity = 1})
              .clarity < 0.5);
}

TEST_CASE("images beyond what the graph holds join their nearest") {
    const Blobs set = blobs(1, 4, {40'000, 30'000, 5'000}, 0.05, 1);
    CHECK(cluster(set.images, {.clusters = 3}) == set.labels);
}

TEST_CASE("faint differences on a strong common picture still make groups") {
    Blobs set = blobs(8, 8, {12, 12, 12}, 0.1, 1);
    for (Index j = 0; j < set.images.cols(); ++j) {
        set.images.lateral(j).topRows(4).array() += 1e4;
    }
    CHECK(cluster(set.images, {.clusters = 3}) == set.labels);
}
