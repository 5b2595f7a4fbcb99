#include "support/catch.hpp"
#include "support/inputs.hpp"

using namespace testing;
using tubal::Batches;

namespace {

Batches in_batches_of(Index step, const tubal::Samples& all) {
    return {all.count(), all.height(), all.width(), [=](const Batches::Take& take) {
                for (Index first = 0; first < all.count(); first += step) {
                    take(all.range(first, std::min(step, all.count() - first)));
                }
            }};
}

} // namespace

TEST_CASE("every fit gives the same from batches as from one piece") {
    const Blobs set = blobs(8, 8, {40, 9, 31}, 1, 1);
    const Batches parts = in_batches_of(GENERATE(1, 13, 50), set.images);
    const auto test = random_tensor(8, 30, 8);
    const Batches queries = in_batches_of(7, test);

    CHECK(
        tubal::Projection<>(parts, {.energy = 0.8})
            .coefficients(queries)
            .isApprox(tubal::Projection<>(set.images, {.energy = 0.8}).coefficients(test), 1e-10));
    CHECK(tubal::NearestClassifier<>(parts, set.labels, {.rank = 2}).predict(queries) ==
          tubal::NearestClassifier<>(set.images, set.labels, {.rank = 2}).predict(test));
    CHECK(tubal::LocalClassifier<>(parts, set.labels)
              .residuals(queries)
              .isApprox(tubal::LocalClassifier<>(set.images, set.labels).residuals(test), 1e-6));
    CHECK(
        two_sided_features(parts, {.rank = 3, .second_rank = 2})
            .isApprox(tubal::two_sided_features(set.images, {.rank = 3, .second_rank = 2}), 1e-9));
    CHECK(cluster(parts, {.clusters = 3}) == tubal::cluster(set.images, {.clusters = 3}));
    CHECK(learned_transform(parts).matrix().isApprox(tubal::learned_transform(set.images).matrix(),
                                                     1e-10));

    const MatrixXd expected = tubal::ResidualClassifier<>(set.images, set.labels).residuals(test);
    CHECK(tubal::ResidualClassifier<>(parts, set.labels)
              .residuals(queries)
              .isApprox(expected, 1e-11));
    tubal::ClassAccumulator<> seen(8, 8);
    tubal::ClassAccumulator<> elsewhere(8, 8);
    parts.for_each([&](Index first, const tubal::Samples& batch) {
        (first % 2 == 0 ? seen : elsewhere)
            .add(batch, std::span(set.labels).subspan(first, batch.count()));
    });
    seen.merge(elsewhere);
    CHECK(tubal::ResidualClassifier<>(seen).residuals(test).isApprox(expected, 1e-11));
}

TEST_CASE("a nearest classifier takes more samples under its basis") {
    const Blobs set = blobs(8, 8, {40, 9, 31}, 1, 1);
    const auto test = random_tensor(8, 30, 8);
    tubal::NearestClassifier<> model(set.images.view().laterals(0, 10),
                                     std::span(set.labels).first(10), {.rank = 2});
    const auto before = model;
    for (Index j = 10; j < 80; j += 7) {
        model.add(set.images.view().laterals(j, 7), std::span(set.labels).subspan(j, 7));
        CHECK(model.predict(test) == tubal::NearestClassifier(before.projection(),
                                                              set.images.view().laterals(0, j + 7),
                                                              std::span(set.labels).first(j + 7))
                                         .predict(test));
    }
    CHECK(model.classes() == std::vector{0, 1, 2});
    CHECK(before.predict(test) == std::vector<int>(30, 0));
}

TEST_CASE("a bad batch is named by its place in the whole, and changes nothing") {
    Blobs set = blobs(4, 4, {10, 10}, 1, 1);
    tubal::ClassAccumulator<> seen(4, 4);
    seen.add(set.images, set.labels);
    set.images(1, 17, 2) = NAN;
    const tubal::Tensor<> last(set.images.view().laterals(15, 5));
    const Batches parts = Batches(set.images.view().laterals(0, 15)).followed_by(last);
    CHECK_REFUSED("sample 17 holds NaN", tubal::Projection<>(parts));
    CHECK_REFUSED("sample 17 holds NaN", seen.add(parts, set.labels));
    CHECK(seen.count() == 20);
    CHECK_REFUSED("must be 4 x 4", seen.merge(tubal::ClassAccumulator<>(4, 5)));
    CHECK_REFUSED("must be 4 x 4", parts.followed_by(Batches(5, 4)));
    CHECK_REFUSED("no samples", tubal::Projection<>(Batches(4, 4)));
    CHECK_REFUSED("no samples", tubal::LocalClassifier<>(Batches(4, 4), {}));
    CHECK_REFUSED("no samples", tubal::ResidualClassifier<>(tubal::ClassAccumulator<>(4, 4)));
    for (const Index count : {2, 4}) {
        const Batches miscounted(count, 4, 4, [&](const Batches::Take& take) {
            take(set.images.view().laterals(0, 3));
        });
        CHECK_REFUSED("images in a pass is 3", tubal::Projection<>(miscounted));
    }
}
