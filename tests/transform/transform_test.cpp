#include "support/catch.hpp"
#include "support/inputs.hpp"
#include "support/policies.hpp"

#include <future>

using namespace testing;
using tubal::Dct;
using tubal::Fft;
using tubal::OrthoDct;
using tubal::Tensor;

static_assert(tubal::OrthogonalTransform<Dct> && tubal::OrthogonalTransform<Fft> &&
              tubal::OrthogonalTransform<OrthoDct> && tubal::OrthogonalTransform<SkewFft>);
static_assert(tubal::TransformPolicy<Blur> && !tubal::OrthogonalTransform<Blur>);
static_assert(!tubal::TransformPolicy<int>);

TEMPLATE_TEST_CASE("a spectrum is M times each tube, by matrix and by FFTW", "",
                   (Tensor<double, Dct>), (Tensor<double, Fft>), (Tensor<double, OrthoDct>),
                   (Tensor<float, Dct>), (Tensor<float, Fft>)) {
    const Index depth = GENERATE(1, 2, 3, 4, 19, 28, 64, 131, 400, 525, 1031);
    CAPTURE(depth);
    const auto a = random_tensor<TestType>(depth > 200 ? 7 : 23, 11, depth);
    using Scalar = std::remove_cvref_t<decltype(*a.data())>;
    const MatrixXcd m = transform_matrix(a.transform(), depth);
    const Faces expected = along_tubes(m, faces_of(a));
    const tubal::Spectrum spectrum(a);
    for (Index f = 0; f < std::ssize(spectrum.frequencies()); ++f) {
        const tubal::Frequency& frequency = spectrum.frequencies()[f];
        const MatrixXcd slice = spectrum.slice(f).template cast<std::complex<double>>();
        REQUIRE(relative_error(Faces{slice}, Faces{expected[frequency.index]}) < tolerance<Scalar>);
        REQUIRE(relative_error(Faces{slice.conjugate()}, Faces{expected[frequency.conjugate]}) <
                tolerance<Scalar>);
        REQUIRE(std::abs((frequency.weight * m.row(frequency.index).squaredNorm()) - 1) < 1e-12);
    }
    CHECK(relative_error(spectrum.tensor(), a) < tolerance<Scalar>);
}

TEST_CASE("Fft keeps half the spectrum, and its first and middle slices are real") {
    const auto real_slices = [](Index depth) {
        std::vector<bool> result;
        for (const tubal::Frequency& frequency : Fft::frequencies(depth)) {
            result.push_back(frequency.is_real());
        }
        return result;
    };
    CHECK(real_slices(1) == std::vector{true});
    CHECK(real_slices(2) == std::vector{true, true});
    CHECK(real_slices(5) == std::vector{true, false, false});
    CHECK(real_slices(6) == std::vector{true, false, false, true});
}

namespace {

struct DropsLastSlice : Blur {
    static std::vector<tubal::Frequency> frequencies(Index depth) {
        return Blur::frequencies(depth - 1);
    }
};

} // namespace

TEST_CASE("a transform of the wrong length is refused and cuts no tube") {
    CHECK_REFUSED("each of the 4 slices exactly once",
                  tubal::Spectrum(Tensor<double, DropsLastSlice>(2, 2, 4)));
    MatrixXd tubes = MatrixXd::Zero(2, 9);
    const Eigen::OuterStride<> next(2);
    CHECK_REFUSED("must be equal",
                  Dct().forward(tubal::ConstTubes<double>(tubes.data(), 2, 5, next),
                                tubal::Tubes<double>(&tubes(0, 5), 2, 4, next)));
}

TEST_CASE("many threads can make and drop FFTW plans at once") {
    const auto worst_round_trip = [](Index first_depth) {
        double worst = 0;
        for (Index depth = first_depth; depth < first_depth + 12; ++depth) {
            const auto a = random_tensor<Tensor<double, Fft>>(2, 1, depth);
            worst = std::max(worst, norm(tubal::Spectrum(a).tensor() - a));
        }
        return worst;
    };
    std::vector<std::future<double>> results;
    for (Index thread = 0; thread < 6; ++thread) {
        results.push_back(std::async(std::launch::async, worst_round_trip, 600 + thread));
    }
    for (auto& result : results) {
        CHECK(result.get() < 1e-12);
    }
}
