// Every rank runs these tests, under tests/scripts/mpi_test.sh.

#define CATCH_CONFIG_RUNNER
#include "support/catch.hpp"
#include "support/inputs.hpp"

#include <tubal/mpi/mpi.hpp>

using namespace testing;
using tubal::Batches;
using tubal::Fft;
namespace mpi = tubal::mpi;

namespace {

MPI_Comm world() { return MPI_COMM_WORLD; }

/// This rank's part of some things. The parts are uneven, and of three ranks the first has none.
struct Part {
    explicit Part(Index total) {
        MPI_Comm_rank(world(), &rank);
        MPI_Comm_size(world(), &ranks);
        const auto edge = [&](Index r) {
            return std::array{total, r > 0 ? total / 3 : 0, Index{0}}.at(
                std::min<Index>(ranks - r, 2));
        };
        first = edge(rank);
        count = edge(rank + 1) - first;
    }

    Batches of(const tubal::Tensor<>& a) const {
        return count > 0 ? a.view().laterals(first, count) : Batches(a.rows(), a.depth());
    }
    std::vector<int> of(const std::vector<int>& labels) const {
        return {labels.begin() + first, labels.begin() + first + count};
    }
    bool is_last() const { return rank + 1 == ranks; }

    int rank = 0;
    int ranks = 0;
    Index first;
    Index count;
};

} // namespace

TEST_CASE("fits over the ranks equal those on one") {
    const Blobs set = blobs(8, 6, {40, 9, 41}, 1, 1);
    const auto test = random_tensor(8, 30, 6);
    const Part part(90);
    const Batches own = part.of(set.images);

    CHECK(mpi::projection<double, Fft>(world(), own, {.energy = 0.8})
              .coefficients(test)
              .isApprox(
                  tubal::Projection<double, Fft>(set.images, {.energy = 0.8}).coefficients(test),
                  1e-10));
    CHECK(
        mpi::residual_classifier(world(), own, part.of(set.labels))
            .residuals(test)
            .isApprox(tubal::ResidualClassifier<>(set.images, set.labels).residuals(test), 1e-11));
    const mpi::NearestClassifier<> nearest(world(), own, part.of(set.labels), {.rank = 2});
    CHECK(
        nearest.predict(Part(30).of(test)) ==
        Part(30).of(tubal::NearestClassifier<>(set.images, set.labels, {.rank = 2}).predict(test)));

    const tubal::FeatureOptions one{.rank = 3, .weighted = true};
    const tubal::FeatureOptions two{.rank = 3, .second_rank = 2};
    CHECK(
        mpi::one_sided_features(world(), own, one)
            .isApprox(tubal::one_sided_features(set.images, one).middleCols(part.first, part.count),
                      1e-10));
    CHECK(
        mpi::two_sided_features(world(), own, two)
            .isApprox(tubal::two_sided_features(set.images, two).middleCols(part.first, part.count),
                      1e-9));

    tubal::Accumulator<> seen(8, 6);
    CHECK(mpi::reduce(world(), seen).count() == 0);
    seen.add(own);
    CHECK(mpi::reduce(world(), seen).count() == 90);
}

TEST_CASE("a tie goes to the first sample of the first rank") {
    const tubal::Tensor<> same(2, 9, 2);
    const Part part(9);
    const mpi::NearestClassifier<> model(world(), part.of(same),
                                         part.of({5, 1, 1, 2, 2, 2, 3, 3, 3}));
    CHECK(model.predict(random_tensor(2, 2, 2)) == std::vector{5, 5});
}

TEST_CASE("k-means over the ranks equals that on one") {
    Random random(1);
    MatrixXd points = random_matrix(5, 300, random);
    const bool has_few_distinct = GENERATE(false, true);
    for (Index j = 4; has_few_distinct && j < 300; ++j) {
        points.col(j) = points.col(j % 4);
    }
    const Part part(300);
    const tubal::KMeansOptions options{
        .clusters = 7,
        .distance = GENERATE(tubal::Distance::euclidean, tubal::Distance::cosine),
        .restarts = 1};
    const tubal::KMeans found =
        mpi::kmeans(world(), points.middleCols(part.first, part.count), options);
    const tubal::KMeans expected = tubal::kmeans(points, options);
    CHECK(found.inertia == Approx(expected.inertia).margin(1e-9));
    CHECK((has_few_distinct || found.labels == part.of(expected.labels)));
}

TEST_CASE("bad input on one rank ends all with its message") {
    const Part part(30);
    tubal::Tensor<> a = random_tensor(4, 30, 3);
    const auto cancel = [&](const tubal::Progress& progress) {
        return !part.is_last() || progress.done == 0;
    };
    CHECK_FAILS(tubal::Cancelled, "cancelled",
                mpi::projection(world(), part.of(a), {.progress = cancel}));
    CHECK_FAILS(tubal::Cancelled, "k-means",
                mpi::kmeans(world(), a.frontal(0), {.clusters = 2, .progress = cancel}));
    CHECK_REFUSED("labels",
                  mpi::NearestClassifier<>(world(), a, std::vector<int>(part.is_last() ? 29 : 30)));
    CHECK_FAILS(std::runtime_error, "no such file (on rank", mpi::together(world(), [&] {
                    if (part.is_last()) {
                        throw std::logic_error("no such file");
                    }
                }));
    if (part.ranks > 1) {
        CHECK_REFUSED("height and width must be the same",
                      mpi::projection(world(), random_tensor(part.is_last() ? 5 : 4, 9, 3)));
        CHECK_REFUSED("options must be the same",
                      mpi::projection(world(), a, {.rank = part.rank + 1}));
        CHECK_REFUSED("transform must be the same",
                      mpi::projection(world(), a, {},
                                      tubal::learned_transform(random_tensor(4, 9, 3, part.rank))));
    }
    a(1, 29, 2) = NAN;
    CHECK_REFUSED("holds NaN",
                  mpi::two_sided_features(world(), part.of(a), {.rank = 2, .second_rank = 2}));
    CHECK_REFUSED("no samples", mpi::projection(world(), Batches(4, 3)));
}

namespace {

bool loses_messages = false; // NOLINT(*-non-const-global-variables)

} // namespace

// Through MPI's profiling interface, as if the network had failed.
// NOLINTNEXTLINE(*-identifier-naming, *-inconsistent-declaration-parameter-name)
extern "C" int MPI_Sendrecv(const void* out, int out_count, MPI_Datatype out_type, int to,
                            int out_tag, void* in, int in_count, MPI_Datatype in_type, int from,
                            int in_tag, MPI_Comm communicator, MPI_Status* status) {
    return loses_messages ? MPI_ERR_OTHER
                          : PMPI_Sendrecv(out, out_count, out_type, to, out_tag, in, in_count,
                                          in_type, from, in_tag, communicator, status);
}

TEST_CASE("a call of MPI that fails is an exception on every rank") {
    if (Part(1).ranks > 1) {
        tubal::Accumulator<> seen(4, 3);
        seen.add(random_tensor(4, 9, 3));
        loses_messages = true;
        CHECK_FAILS(std::runtime_error, "a call of MPI failed", mpi::reduce(world(), seen));
        loses_messages = false;
        CHECK(mpi::reduce(world(), seen).count() == Index{9} * Part(1).ranks);
    }
}

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    const int status = Catch::Session().run(argc, argv);
    MPI_Finalize();
    return status;
}
