#include "support/catch.hpp"
#include "support/inputs.hpp"
#include "support/policies.hpp"

#include <tubal/transform/detail/block_factors.hpp>

#include <future>
#include <numbers>
#include <numeric>

using namespace testing;
using tubal::Dct;
using tubal::Fft;
using tubal::OrthoDct;
using tubal::Tensor;

static_assert(tubal::OrthogonalTransform<Dct> && tubal::OrthogonalTransform<Fft> &&
              tubal::OrthogonalTransform<OrthoDct> && tubal::OrthogonalTransform<SkewFft>);
static_assert(tubal::TransformPolicy<Blur> && !tubal::OrthogonalTransform<Blur>);
static_assert(!tubal::TransformPolicy<int>);

TEMPLATE_TEST_CASE("a spectrum is M times each tube, in one stage or several", "",
                   (Tensor<double, Dct>), (Tensor<double, Fft>), (Tensor<double, OrthoDct>),
                   (Tensor<float, Dct>), (Tensor<float, Fft>)) {
    const Index depth = GENERATE(1, 2, 3, 4, 19, 28, 64, 131, 168, 262, 400, 525);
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

namespace {

/// The worst of a few rows of the spectrum, summed by the definition, and of the way back.
template <class Scalar, class Transform>
double transform_error(Index depth) {
    const auto a = random_tensor<Tensor<Scalar, Transform>>(3, 1, depth);
    const tubal::Spectrum spectrum(a);
    const Index slices = std::ssize(spectrum.frequencies());
    double worst = relative_error(spectrum.tensor(), a);
    for (Index f = slices - 1; f >= 0; f -= 1 + (slices / 200 * 14)) {
        Eigen::Vector3cd sum = Eigen::Vector3cd::Zero();
        const auto half_turns = [&](Index times) {
            return std::polar(1.0, -std::numbers::pi * static_cast<double>(times % (4 * depth)) /
                                       static_cast<double>(2 * depth));
        };
        for (Index k = 0; k < depth; ++k) {
            const std::complex<double> entry =
                std::same_as<Transform, Fft>
                    ? half_turns(4 * f * k)
                    : half_turns(f * ((2 * k) + 1)).real() *
                          std::sqrt((f == 0 ? 1 : 2) / static_cast<double>(depth));
            sum += entry * a.frontal(k).template cast<std::complex<double>>();
        }
        const double gap = (spectrum.slice(f).template cast<std::complex<double>>() - sum).norm();
        worst = std::max(worst, gap * std::sqrt(spectrum.frequencies()[f].weight));
    }
    return worst;
}

} // namespace

TEST_CASE("every depth is transformed right, by stages or by FFTW") {
    std::vector<Index> depths(200);
    std::ranges::iota(depths, 1);
    depths.insert(depths.end(), {729, 1024, 1257, 2048, 2053, 2100, 2187, 4112, 9001});
    for (const Index depth : depths) {
        CAPTURE(depth);
        REQUIRE(transform_error<double, Fft>(depth) < 2e-14);
        REQUIRE(transform_error<double, OrthoDct>(depth) < 2e-14);
        REQUIRE(transform_error<float, Fft>(depth) < 4e-6);
    }
    CHECK(tubal::detail::stages_for<double>(64));
    CHECK(tubal::detail::StageLengths::best_for(64).lengths.size() > 1);
    CHECK_FALSE(tubal::detail::stages_for<double>(2053));
}

TEST_CASE("a tube's spectrum has the same bits wherever it stands, beside tubes of any size") {
    const Index depth = GENERATE(7, 96, 2100);
    auto a = random_tensor<Tensor<double, Dct>>(150, 1, depth);
    a.tube(1, 0) *= 1e200;
    a.tube(149, 0) = a.tube(0, 0);
    const tubal::Spectrum spectrum(a);
    for (Index f = 0; f < depth; f += 1 + (depth / 100)) {
        REQUIRE(spectrum.slice(f)(149, 0) == spectrum.slice(f)(0, 0));
    }
}

TEST_CASE("a transform finds NaN anywhere, and an overflow in any slice") {
    const Index depth = GENERATE(5, 6, 96, 2100);
    Tensor<double, Fft> a(70, 1, depth);
    for (const Index k : {Index{0}, depth / 2, depth - 1}) {
        a(69, 0, k) = NAN;
        CHECK_REFUSED("NaN at (69, 0, " + std::to_string(k), tubal::Spectrum(a));
        a(69, 0, k) = 0;
    }
    a(3, 0, 1) = 1.5e308; // the first slice is their sum, which is zero
    a(3, 0, depth - 2) = -1.5e308;
    CHECK_FAILS(std::overflow_error, "too large", tubal::Spectrum(a));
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

struct NeverUndoes : Blur {
    template <class Scalar>
    void inverse(tubal::ConstTubes<Scalar> in, tubal::Tubes<Scalar> out) const {
        out = in;
    }
};

struct ClaimsOrthogonalRows : Blur {
    static constexpr bool orthogonal_rows = true;
};

struct MisweighsOneSlice : Fft {
    static std::vector<tubal::Frequency> frequencies(Index depth) {
        std::vector<tubal::Frequency> stored = Fft::frequencies(depth);
        stored[1].weight *= 2;
        return stored;
    }
};

struct ReflectsNothing : Fft {
    static Index reflected(Index k, Index /*depth*/) { return k; }
};

struct CopiesFft : Fft {};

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

TEST_CASE("a policy that does not do what it declares is refused") {
    using tubal::detail::Layout;
    CHECK_REFUSED("inverse() must undo forward(), but at depth 4",
                  tubal::Spectrum(Tensor<double, NeverUndoes>(2, 2, 4)));
    CHECK_REFUSED("the rows of M must be orthogonal", Layout(ClaimsOrthogonalRows(), 4));
    CHECK_REFUSED("each weight must be 1 / |row|^2", Layout(MisweighsOneSlice(), 28));
    CHECK_REFUSED("reflected() must conjugate",
                  transpose(Tensor<double, ReflectsNothing>(2, 2, 4)));
    CHECK(Layout(CopiesFft(), 7).slices() == 4);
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
        results.push_back(std::async(std::launch::async, worst_round_trip, 8200 + thread));
    }
    for (auto& result : results) {
        CHECK(result.get() < 1e-12);
    }
}
