#include "support/catch.hpp"
#include "support/inputs.hpp"

using namespace testing;
using tubal::Accumulator;
using tubal::Dct;
using tubal::Fft;
using tubal::Tensor;

namespace {

/// Each factor has the singular values of the centred spectrum, to 1e-12 of the largest.
void check_state(const tubal::detail::Scatter& scatter, const MatrixXcd& m,
                 const tubal::Samples& samples) {
    Faces centred = faces_of(samples);
    for (MatrixXcd& face : centred) { // the first image first, so that a far origin costs nothing
        face.colwise() -= Eigen::VectorXcd(face.col(0));
        face.colwise() -= Eigen::VectorXcd(face.rowwise().mean());
    }
    const Faces spectrum = along_tubes(m, centred);
    double largest = 0;
    double worst = 0;
    for (Index f = 0; f < scatter.layout().slices(); ++f) {
        REQUIRE(scatter.factors[f].rows() <= std::min(samples.count(), samples.height()));
        MatrixXcd r = MatrixXcd::Zero(samples.height(), samples.height());
        r.topRows(scatter.factors[f].rows()) =
            to_eigen(scatter.factors[f].view()) * (1 / scatter.centre.scale());
        MatrixXcd wide = MatrixXcd::Zero(samples.height(), samples.height() + samples.count());
        wide.leftCols(samples.count()) = spectrum[f];
        const JacobiFactors expected = jacobi_svd(wide);
        const VectorXd sigma = jacobi_svd(r).sigma;
        const VectorXd along_u = times(r, expected.u).colwise().stableNorm();
        largest = std::max(largest, expected.sigma[0]);
        worst = std::max(worst, largest_entry({sigma - expected.sigma, along_u - expected.sigma}));
    }
    CHECK(scatter.count == samples.count());
    CHECK(worst <= 1e-12 * largest);
}

} // namespace

TEMPLATE_TEST_CASE("an accumulator keeps small singular values, in one batch or in many", "", Dct,
                   Fft) {
    const Index count = GENERATE(5, 300);
    const Index batch = std::min<Index>(count, GENERATE(1, 17, 300));
    Random random(count);
    for (const auto& hard : hard_matrices(8, count, false, random)) {
        CAPTURE(hard.kind, count, batch);
        const auto samples = tensor_of(
            {hard.values, -0.5 * hard.values, 0.25 * hard.values.rowwise().reverse(), hard.values});
        Accumulator<double, TestType> seen(8, 4);
        Accumulator<double, TestType> elsewhere(8, 4);
        for (Index first = 0; first < count; first += batch) {
            (first % 2 == 0 ? seen : elsewhere)
                .add(samples.view().laterals(first, std::min(batch, count - first)));
        }
        seen.merge(elsewhere);
        check_state(tubal::detail::Access::state(seen), transform_matrix(TestType(), 4), samples);
    }
}

TEST_CASE("a projection from an accumulator equals one from the images") {
    const auto samples = random_tensor(6, 80, 5);
    Accumulator<> seen(6, 5);
    seen.add(samples);
    const tubal::Projection<> direct(samples, {.rank = 3});
    CHECK(relative_error(tubal::Projection<>(seen, {.rank = 3}).project(samples),
                         direct.project(samples)) < 1e-11);
    CHECK((seen.mean().frontal(2) - samples.frontal(2).rowwise().mean()).norm() < 1e-15);
}

TEST_CASE("a refused or cancelled batch leaves an accumulator as it was") {
    Accumulator<> seen(6, 5);
    CHECK_REFUSED("no samples", tubal::Projection<>(seen));
    CHECK_REFUSED("no samples", seen.mean());
    auto batch = random_tensor(6, 20, 5);
    seen.add(batch);
    const auto before = tubal::Projection<>(seen).basis();

    CHECK_REFUSED("the images are 6 x 4, but must be 6 x 5", seen.add(Tensor<>(6, 3, 4)));
    CHECK_REFUSED("are 5 x 6, but must be 6 x 5", seen.merge(Accumulator<>(5, 6)));
    CHECK_FAILS(tubal::Cancelled, "accumulating",
                seen.add(batch, [](const tubal::Progress& p) { return p.done < p.total; }));
    batch(0, 19, 0) = HUGE_VAL;
    CHECK_REFUSED("sample 19 holds infinity", seen.add(batch));
    CHECK(seen.count() == 20);
    CHECK(same_bits(tubal::Projection<>(seen).basis(), before));
    CHECK_REFUSED("at least 1", Accumulator<>(0, 5));
}

TEMPLATE_TEST_CASE("merges in any order are exact far from the origin and across scales", "", Dct,
                   Fft) {
    const bool is_far = GENERATE(false, true);
    Tensor<> samples = rescaled(random_tensor(20, 240, 4), 1, is_far ? 1e7 : 0);
    Random random(1);
    std::vector<Accumulator<double, TestType>> parts;
    for (Index first = 0, size = 0; first < 240; first += size) {
        size = std::min(240 - first, 1 + (random.below(2) * random.below(60)));
        const double scale = is_far ? 1 : std::pow(10.0, 40 * random.symmetric());
        for (Index j = first; j < first + size; ++j) {
            samples.lateral(j) *= scale;
        }
        parts.emplace_back(20, 4).add(samples.view().laterals(first, size));
    }
    while (parts.size() > 1) {
        parts[random.below(std::ssize(parts) - 1)].merge(parts.back());
        parts.pop_back();
    }
    check_state(tubal::detail::Access::state(parts[0]), transform_matrix(TestType(), 4), samples);
}

TEST_CASE("forgetting by half is having seen the later images twice") {
    const auto earlier = random_tensor(6, 30, 5);
    const auto later = rescaled(random_tensor(6, 20, 5, 2), 3, 1);
    Accumulator<> fading(6, 5);
    fading.add(earlier);
    Accumulator<> twice = fading;
    fading.forget(0.5);
    fading.add(later);
    twice.add(later);
    twice.add(later);
    CHECK(fading.count() == 50);
    CHECK(fading.weight() == 35);
    CHECK(relative_error(fading.mean(), twice.mean()) < 1e-14);
    CHECK(tubal::Projection<>(twice).singular_values().isApprox(
        std::sqrt(2) * tubal::Projection<>(fading).singular_values(), 1e-13));
    CHECK_REFUSED("the factor is 0", fading.forget(0));
}

TEST_CASE("what is forgotten leaves no trace, however large it was") {
    const auto small = rescaled(random_tensor(6, 30, 5), 1e-100, 1e-95);
    Accumulator<> seen(6, 5);
    seen.add(rescaled(random_tensor(6, 30, 5, 2), 1e100, 1e101));
    for (int round = 0; round < 30; ++round) {
        seen.forget(1e-20);
        seen.add(small);
    }
    CHECK(tubal::Projection<>(seen).singular_values().isApprox(
        tubal::Projection<>(small).singular_values(), 1e-10));
}
