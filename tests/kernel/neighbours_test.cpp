#include "support/catch.hpp"
#include "support/inputs.hpp"

#include <tubal/kernel/search/sketch.hpp>

using namespace testing;
using namespace tubal::detail;

namespace {

std::vector<Index> search(const MatrixXd& points, const MatrixXd& queries, Index count) {
    std::vector<Index> found;
    for (const Neighbour& neighbour :
         NeighbourIndex(copy_of(view_of(points)), count).search(view_of(queries), count)) {
        found.push_back(neighbour.index);
    }
    return found;
}

void check_exact(const MatrixXd& points, const MatrixXd& queries) {
    CHECK(search(points, queries, 1) == brute_force_nearest(points, queries));
}

/// Most of the variance lies in a few coordinates, as in images, so that sketches are short.
MatrixXd decaying(Index dimension, Index count, Random& random) {
    return VectorXd::LinSpaced(dimension, 0, -6).array().exp().matrix().asDiagonal() *
           random_matrix(dimension, count, random);
}

} // namespace

TEST_CASE("the search is exact") {
    const Index dimension = GENERATE(1, 5, 70);
    const Index count = GENERATE(1, 7, 2500);
    CAPTURE(dimension, count);
    Random random(dimension + count);
    MatrixXd points = decaying(dimension, count, random);
    MatrixXd queries = decaying(dimension, 131, random);

    SECTION("on plain data, at any scale") {
        for (const double scale : {1.0, 1e-120, 1e120}) {
            check_exact(scale * points, scale * queries);
        }
        check_exact(points, queries.leftCols(1));
    }
    SECTION("where every direction matters") {
        check_exact(random_matrix(dimension, count, random), random_matrix(dimension, 70, random));
    }
    SECTION("among near-duplicates") {
        const MatrixXd originals = decaying(dimension, 9, random);
        for (const double gap : {1e-3, 1e-6, 1e-9, 1e-13}) {
            const auto copies = [&](const MatrixXd& noise) -> MatrixXd {
                return originals.replicate(1, 300).leftCols(noise.cols()) + (gap * noise);
            };
            check_exact(copies(points), copies(queries));
        }
    }
    SECTION("in clusters far from the origin and from each other") {
        for (const double distance : {1e3, 1e7}) {
            const MatrixXd centres =
                (distance * (random_matrix(dimension, 3, random).array() + 5)).replicate(1, 900);
            check_exact(points + centres.leftCols(count),
                        queries + centres.leftCols(queries.cols()));
        }
    }
    SECTION("with ties, which go to the first point") {
        check_exact((2 * points).array().round(), (4 * queries).array().round() / 2);
        check_exact(MatrixXd::Ones(dimension, count), queries);
    }
    SECTION("with outliers beyond the range of float") {
        queries.col(3) *= 1e60;
        points.col(count - 1) = queries.col(3);
        check_exact(points, queries);
    }
}

TEST_CASE("the search is exact among thousands of points that no sketch tells apart") {
    Random random(2);
    MatrixXd points = decaying(20, 9000, random);
    points.rightCols(8000) = (1e-9 * points.rightCols(8000)).array() + 0.5;
    check_exact(points, (1e-9 * decaying(20, 30, random)).array() + 0.5);
}

TEST_CASE("the search finds several neighbours, nearest first") {
    Random random(1);
    const MatrixXd points = decaying(48, 5000, random);
    MatrixXd queries = decaying(48, 20, random);
    const Index count = GENERATE(2, 24);
    const std::vector<Index> found = search(points, queries, count);
    for (Index q = 0; q < queries.cols(); ++q) {
        MatrixXd remaining = points;
        for (Index place = 0; place < count; ++place) {
            const Index expected = brute_force_nearest(remaining, queries.col(q))[0];
            REQUIRE(found[(q * count) + place] == expected);
            remaining.col(expected).setConstant(100);
        }
    }
}

TEST_CASE("the search stays exact when sketches have only 8 digits") {
    using namespace tubal::detail;
    Random random(5);
    MatrixXd points = random_matrix(40, 1500, random);
    points.bottomRows(28) *= 1e-3; // so that the bound is tight
    MatrixXd queries = points.leftCols(300) + (1e-3 * random_matrix(40, 300, random));
    points.rightCols(200) = points.leftCols(200) + (1e-3 * random_matrix(40, 200, random));
    CHECK(Sketch(view_of(points), 2).uses_bfloat16() == has_bfloat16());
    const NeighbourIndex index(copy_of(view_of(points)), 2);
    std::vector<Index> found;
    for (const Neighbour& nearest : index.search(view_of(queries), 1)) {
        found.push_back(nearest.index);
    }
    CHECK(found == brute_force_nearest(points, queries));
}

TEST_CASE("the search stays exact behind a rough sketch") {
    Random random(6);
    const VectorXd spread = VectorXd::LinSpaced(100, 1, 100).array().pow(-0.8);
    const MatrixXd points = spread.asDiagonal() * random_matrix(100, 6001, random);
    const MatrixXd queries = spread.asDiagonal() * random_matrix(100, 150, random);
    CHECK(Sketch(view_of(points), 1).rough_end() > 0);
    check_exact(points, queries);
}
