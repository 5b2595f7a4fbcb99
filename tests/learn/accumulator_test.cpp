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
    for (Index f = 0; f < scatter.layout.slices(); ++f) {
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
        check_state(seen.scatter(), transform_matrix(TestType(), 4), samples);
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
