#include "support/catch.hpp"
#include "support/inputs.hpp"

using namespace testing;
using tubal::Tensor;

namespace {

/// Of tubal rank 2, with entries of size near 1.
template <class T>
T low_rank_tensor(Index rows, Index cols, Index depth) {
    const T a = random_tensor<T>(rows, 2, depth) * random_tensor<T>(2, cols, depth, 2);
    return a * (std::sqrt(a.size()) / norm(a));
}

/// change(value) for this share of the entries.
template <class T, class Change>
T spoiled(T a, double share, Change change) {
    Random random(3);
    std::transform(a.data(), a.data() + a.size(), a.data(), [&](double value) {
        return random.uniform() < share ? change(value, random) : value;
    });
    return a;
}

template <class T>
T with_holes(const T& a, double share) {
    return spoiled(a, share, [](double, Random&) { return double{NAN}; });
}

} // namespace

TEMPLATE_TEST_CASE("low tubal rank is recovered with no option", "", (Tensor<double, tubal::Dct>),
                   (Tensor<double, tubal::Fft>), (Tensor<float, tubal::OrthoDct>)) {
    for (const auto& [rows, cols, depth, scale] :
         {std::tuple(40, 40, 8, 1.0), std::tuple(36, 60, 7, 1e-6), std::tuple(60, 36, 10, 1e6)}) {
        CAPTURE(rows, cols, depth, scale);
        const TestType truth = scale * low_rank_tensor<TestType>(rows, cols, depth);
        const TestType noisy = spoiled(truth, 0.05, [by = 5 * scale](double value, Random& random) {
            return value + (by * random.symmetric());
        });
        const auto [low_rank, sparse] = robust_pca(noisy);
        CHECK(norm(low_rank - truth) < 1e-6 * norm(truth));
        CHECK(norm(low_rank + sparse - noisy) < 1e-6 * norm(noisy));
        CHECK(tubal_rank(low_rank) == 2);
        CHECK(norm(complete(with_holes(truth, 0.35)) - truth) < 1e-6 * norm(truth));
    }
}

TEST_CASE("completion waits for the minimum when few entries are known") {
    using T = Tensor<double, tubal::Fft>;
    const T truth = low_rank_tensor<T>(40, 40, 6);
    CHECK(norm(complete(with_holes(truth, 0.7)) - truth) < 1e-6 * norm(truth));
}

TEST_CASE("restoration keeps known entries, and the same bits on any number of threads") {
    const Tensor<> holed = with_holes(random_tensor(50, 60, 9), 0.3);
    const Tensor<> filled = complete(holed);
    CHECK(std::equal(holed.data(), holed.data() + holed.size(), filled.data(),
                     [](double given, double found) {
                         return std::isnan(given) ? std::isfinite(found) : given == found;
                     }));
    CHECK(same_bits(filled, with_threads(3, [&] { return complete(holed); })));
    CHECK(same_bits(complete(filled), filled));
    CHECK(norm(robust_pca(Tensor<>(3, 4, 2)).low_rank) == 0);
    CHECK(norm(complete(with_holes(Tensor<>(9, 9, 4), 0.2))) == 0);
}

TEST_CASE("restoration reports, can be cancelled, and does not pass off a failure") {
    const Tensor<> a = with_holes(low_rank_tensor<Tensor<>>(20, 20, 4), 0.3);
    std::vector<tubal::Progress> reports;
    complete(a, {.progress = [&](const tubal::Progress& progress) {
                 reports.push_back(progress);
                 return true;
             }});
    REQUIRE(reports.size() > 10);
    CHECK(reports[5].done == 5);
    CHECK(reports[5].residual > 1e-4);
    CHECK(reports.back().residual <= 1e-8);
    CHECK_THROWS_AS(
        complete(a,
                 {.progress = [](const tubal::Progress& progress) { return progress.done < 3; }}),
        tubal::Cancelled);
    CHECK_FAILS(tubal::NotConverged, "after 5 iterations", complete(a, {.max_iterations = 5}));
    CHECK_FAILS(tubal::NotConverged, "robust_pca",
                robust_pca(random_tensor(9, 9, 2), {.max_iterations = 2}));
}

TEST_CASE("restoration refuses what it cannot recover") {
    Tensor<> a = random_tensor(4, 5, 3);
    CHECK_REFUSED("lambda is 0", robust_pca(a, {.lambda = 0}));
    CHECK_REFUSED("the tolerance is 0", robust_pca(a, {.tolerance = 0}));
    CHECK_REFUSED("every entry is missing", complete(with_holes(a, 1)));
    a.lateral(3).setConstant(NAN);
    CHECK_REFUSED("lateral slice 3 has no known entry", complete(a));
    CHECK_REFUSED("horizontal slice 3 has no known entry",
                  complete(Tensor<>(tubal::View(a.data(), 5, 4, 3, {4, 1, 20}))));
    CHECK_REFUSED("NaN at (0, 3, 0)", robust_pca(a));
    a(1, 2, 1) = INFINITY;
    CHECK_REFUSED("infinity at (1, 2, 1)", complete(a));
}
