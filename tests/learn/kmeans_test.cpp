#include "support/catch.hpp"
#include "support/inputs.hpp"

#include <tubal/kernel/kmeans/lloyd.hpp>

#include <set>

using namespace testing;
using tubal::Distance;
using tubal::kmeans;

TEST_CASE("k-means finds the clusters, centres and inertia worked out by hand") {
    const auto [scale, offset] =
        GENERATE(std::pair(1.0, 0.0), std::pair(1e-100, 0.0), std::pair(1.0, 1e9));
    const MatrixXd points =
        (MatrixXd{{0, 10, 2, 10, 30}, {0, 0, 0, 4, 30}}.array() * scale) + offset;
    const tubal::KMeans found = kmeans(points, {.clusters = 3});
    CHECK(tubal::nmi(found.labels, std::vector{0, 1, 0, 1, 2}) == Approx(1));
    CHECK(found.inertia / scale / scale == Approx(2 + 8));
    CHECK((found.centres(1, found.labels[1]) - offset) / scale == Approx(2));
}

TEST_CASE("under the cosine distance only directions count") {
    const MatrixXd points{{3, 400, -1, -1e-200, 0}, {4, 300, 0, 0, 0}};
    const tubal::KMeans found = kmeans(points, {.clusters = 2, .distance = Distance::cosine});
    CHECK(found.labels[0] == found.labels[1]);
    CHECK(found.labels[2] == found.labels[3]);
    CHECK(found.labels[0] != found.labels[2]);
    CHECK(found.inertia == Approx((2 * (1 - (1.4 / std::numbers::sqrt2))) + 1));
}

TEST_CASE("k-means ends where each point is at its nearest centre, the mean of its cluster") {
    Random random(3);
    const MatrixXd points = random_matrix(5, 700, random);
    const auto job = [&] { return kmeans(points, {.clusters = 9, .restarts = 7, .seed = 5}); };
    const tubal::KMeans found = with_threads(3, job);
    const std::vector<Index> nearest = brute_force_nearest(found.centres, points);
    CHECK(std::ranges::equal(nearest, found.labels));
    MatrixXd gaps = MatrixXd::Zero(5, 9);
    for (Index j = 0; j < 700; ++j) {
        gaps.col(nearest[j]) += points.col(j) - found.centres.col(nearest[j]);
    }
    CHECK(gaps.isZero(1e-11));
    CHECK(with_threads(1, job).centres == found.centres);
    CHECK(found.inertia < kmeans(points, {.clusters = 9, .restarts = 1, .seed = 5}).inertia);
}

TEST_CASE("k-means fills every cluster that distinct points allow, and never parts equal ones") {
    const Distance distance = GENERATE(Distance::euclidean, Distance::cosine);
    Random random(1);
    const MatrixXd points = random_matrix(3, 4, random).replicate(1, 10);
    for (const Index clusters : {1, 4, 7, 40}) {
        const tubal::KMeans found = kmeans(points, {.clusters = clusters, .distance = distance});
        CHECK(std::ssize(std::set(found.labels.begin(), found.labels.end())) ==
              std::min<Index>(clusters, 4));
        CHECK(std::equal(found.labels.begin() + 4, found.labels.end(), found.labels.begin()));
        CHECK(found.centres.allFinite());
    }
    CHECK(kmeans(MatrixXd::Zero(2, 5), {.clusters = 2, .distance = distance}).centres.isZero(0));
}

TEST_CASE("a centre that wins no point takes the furthest one, with its copies") {
    using namespace tubal::detail;
    const MatrixXd values{{0, 0.1, 0.2, 1, 1}};
    const MatrixXd centres{{0, -50}};
    const ProcessGroup processes;
    const Partition found = Lloyd::run(LloydPoints(copy_of(view_of(values)), false, processes),
                                       copy_of(view_of(centres)), 10);
    CHECK(found.labels == std::vector{0, 0, 0, 1, 1});
    CHECK(found.squared_error == Approx(0.02));
}

TEST_CASE("k-means refuses bad input") {
    MatrixXd points = MatrixXd::Ones(2, 5);
    CHECK_REFUSED("the number of clusters is missing", kmeans(points, {}));
    CHECK_REFUSED("clusters is 6, but must be from 1 to 5", kmeans(points, {.clusters = 6}));
    CHECK_REFUSED("restarts is 0", kmeans(points, {.clusters = 2, .restarts = 0}));
    points(1, 3) = std::nan("");
    CHECK_REFUSED("NaN at (1, 3, 0)", kmeans(points, {.clusters = 2}));
}
