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
    CHECK_REFUSED("robust_pca: lateral slice 3 has no known entry", robust_pca(a));
    a(1, 2, 1) = INFINITY;
    CHECK_REFUSED("infinity at (1, 2, 1)", complete(a));
}

TEST_CASE("restoration does not depend on the lengths of the transform's rows") {
    Tensor<> a = random_tensor(20, 24, 16); // of full rank, so that the norm decides
    a = a + (5 * low_rank_tensor<Tensor<>>(20, 24, 16));
    using Ortho = Tensor<double, tubal::OrthoDct>;
    const Tensor<> holed = with_holes(a, 0.4);
    CHECK(norm(complete(holed) - Tensor<>(complete(Ortho(holed.view())))) < 1e-6 * norm(a));
    CHECK(norm(robust_pca(a).low_rank - Tensor<>(robust_pca(Ortho(a.view())).low_rank)) <
          1e-6 * norm(a));
}

TEST_CASE("fill values leave robust PCA unharmed, or are refused with their place") {
    const auto truth = low_rank_tensor<Tensor<>>(40, 40, 8);
    Tensor<> a = spoiled(truth, 0.01, [](double, Random&) { return 9.97e36; });
    const auto [low_rank, sparse] = robust_pca(a);
    CHECK(norm(low_rank - truth) < 1e-5 * norm(truth));
    CHECK(norm(low_rank + sparse - a) < 1e-12 * norm(a));
    a(0, 0, 0) = NAN;
    CHECK_REFUSED("holds 9.97e+36 at (", complete(a));
    a = truth;
    for (Index j = 0; j < 40; ++j) { // a border, which has low rank itself
        a.lateral(j).topRows(12).setConstant(9.97e36);
    }
    CHECK_REFUSED("holds 9.97e+36 at (0, 0, 0)", robust_pca(a));
}

TEST_CASE("gaps that low rank would fill with zeros are refused") {
    using T = Tensor<double, tubal::Fft>;
    const T video(rescaled(random_tensor(12, 14, 12), 1, 100));
    const auto without = [&](auto is_missing) {
        T a = video;
        for (Index i = 0; i < a.size(); ++i) {
            a.data()[i] = is_missing(i % 12, i / 12 % 14, i / 168) ? NAN : a.data()[i];
        }
        return a;
    };
    CHECK_REFUSED("6 of the 12 frontal slices",
                  complete(without([](Index, Index, Index k) { return k % 2 == 1; })));
    CHECK_REFUSED("too regular a pattern",
                  complete(without([](Index i, Index, Index k) { return (i + k) % 2 == 1; })));
    CHECK_REFUSED("too regular a pattern",
                  complete(without([](Index i, Index j, Index) { return (i + j) % 2 == 1; })));
    CHECK(norm(complete(without([](Index, Index, Index k) { return k == 5; })) - video) <
          0.01 * norm(video));
}
