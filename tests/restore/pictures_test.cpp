#include "support/catch.hpp"
#include "support/inputs.hpp"

#include <functional>
#include <numbers>

using namespace testing;
using tubal::FillMethod;
using tubal::Tensor;

namespace {

using Where = std::function<bool(Index, Index, Index)>;

Tensor<> drawn(Index height, Index width, Index depth,
               const std::function<double(double, double, double)>& value) {
    Tensor<> a(height, width, depth);
    for (Index n = 0; n < a.size(); ++n) {
        const std::array place{n % height, n / height % width, n / height / width};
        a.data()[n] = value(static_cast<double>(place[0]), static_cast<double>(place[1]),
                            static_cast<double>(place[2]));
    }
    return a;
}

/// Slanted waves and a disc on a slope, from about 30 to 220, tinted plane by plane.
Tensor<> scenery(Index height, Index width, Index depth) {
    return drawn(height, width, depth, [](double y, double x, double k) {
        const double shade =
            std::hypot(y - 30, x - 25) < 14
                ? 170
                : 100 + (30 * std::sin((x + (2 * y)) / 4)) + (20 * std::cos(x * y / 900));
        return shade * (1 + (0.2 * std::sin(k / 3)));
    });
}

Tensor<> with_gaps(Tensor<> a, const Where& is_missing) {
    for (Index n = 0; n < a.size(); ++n) {
        a.data()[n] = is_missing(n % a.rows(), n / a.rows() % a.cols(), n / a.rows() / a.cols())
                          ? NAN
                          : a.data()[n];
    }
    return a;
}

Where at_random(double share) {
    return [share, random = std::make_shared<Random>(1)](Index, Index, Index) {
        return random->uniform() < share;
    };
}

/// Gaussian, by the method of Box and Muller.
Tensor<> with_noise(Tensor<> a, const std::vector<double>& sigmas) {
    Random random(2);
    for (Index n = 0; n < a.size(); ++n) {
        const double length = std::sqrt(-2 * std::log(1 - random.uniform()));
        a.data()[n] += sigmas[n / (a.rows() * a.cols()) % sigmas.size()] * length *
                       std::cos(std::numbers::pi * random.symmetric());
    }
    return a;
}

double rms(const Tensor<>& a, const Tensor<>& b) { return norm(a - b) / std::sqrt(a.size()); }

/// The error in the gaps, once sure that the known entries are as they were.
double gap_error(const Tensor<>& gapped, const Tensor<>& filled, const Tensor<>& truth) {
    Index gaps = 0;
    Index kept = 0;
    for (Index n = 0; n < truth.size(); ++n) {
        gaps += std::isnan(gapped.data()[n]) ? 1 : 0;
        kept += gapped.data()[n] == filled.data()[n] ? 1 : 0;
    }
    CHECK(gaps + kept == truth.size());
    return norm(filled - truth) / std::sqrt(gaps);
}

} // namespace

TEST_CASE("inpaint fills gaps of every pattern, and keeps what is known") {
    const auto [name, where, most] = GENERATE(table<std::string, Where, double>(
        {{"entries", at_random(0.7), 4},
         {"a chequerboard", [](Index i, Index j, Index) { return (i + j) % 2 == 0; }, 4},
         {"dead lines", [](Index i, Index j, Index) { return i % 20 == 7 || j % 30 == 9; }, 4},
         {"dead in one band", [](Index, Index j, Index k) { return j / 4 == 5 && k == 1; }, 2},
         {"a blob across a seam",
          [](Index i, Index j, Index) { return std::hypot(i - 30, j - 150) < 7; }, 15},
         {"a border", [](Index i, Index, Index) { return i < 2; }, 15},
         {"lost bands", [](Index, Index, Index k) { return k % 2 == 1; }, 1}}));
    CAPTURE(name);
    const Tensor<> truth = scenery(60, 300, 5); // its deviation is 29
    const Tensor<> gapped = with_gaps(truth, where);
    CHECK(gap_error(gapped, tubal::inpaint(gapped), truth) < most);
}

TEST_CASE("a lost frame in colour lies between its neighbours, colour by colour") {
    const Tensor<> truth = drawn(5, 4, 9, [](double y, double x, double k) {
        return y + x + (50 * std::fmod(k, 3)) + std::floor(k / 3);
    });
    const Tensor gapped(with_gaps(truth, [](Index, Index, Index k) { return k / 3 == 1; }),
                        tubal::MultiAxis<>({3, 3}));
    CHECK(same_bits(Tensor<>(tubal::inpaint(gapped)), truth));
}

TEST_CASE(
    "restoring pictures depends neither on the scale nor on the threads, and takes any shape") {
    const auto [height, width, depth] =
        GENERATE(table<Index, Index, Index>({{50, 45, 3}, {1, 90, 1}, {1, 1, 1}, {3, 4, 220}}));
    const Tensor<> given =
        with_gaps(with_noise(scenery(height, width, depth), {9}),
                  [](Index i, Index j, Index k) { return (i + (2 * j) + k) % 7 == 1; });
    using Job = std::function<Tensor<>(const Tensor<>&)>;
    const Job job = GENERATE(Job([](const Tensor<>& a) { return tubal::inpaint(a); }),
                             Job([](const Tensor<>& a) { return tubal::denoise(a); }),
                             Job([](const Tensor<>& a) { return tubal::fill_gaps(a).tensor; }));
    CAPTURE(height, width, depth);
    const Tensor<> expected = with_threads(1, [&] { return job(given); });
    CHECK(rms(expected, scenery(height, width, depth)) < 14);
    CHECK(same_bits(with_threads(3, [&] { return job(given); }), expected));
    CHECK(same_bits(job(rescaled(given, 0x1p900, 0)), rescaled(expected, 0x1p900, 0)));
    CHECK(same_bits(job(rescaled(given, 0x1p-900, 0)), rescaled(expected, 0x1p-900, 0)));
}

TEST_CASE("denoise finds each band's level of noise, and takes most of it out") {
    const auto [depth, sigmas] = GENERATE(
        table<Index, std::vector<double>>({{1, {20}}, {3, {20}}, {3, {30, 8, 15}}, {24, {8, 25}}}));
    CAPTURE(depth, sigmas);
    const Tensor<> truth = scenery(70, 80, depth);
    const Tensor<> noisy = with_noise(truth, sigmas);
    const auto [clean, noise] = tubal::separate_noise(noisy);
    for (Index k = 0; k < depth; ++k) {
        CHECK(noise.sigma[k] == Approx(sigmas[k % sigmas.size()]).epsilon(0.15));
    }
    CHECK(noise.impulses == 0);
    CHECK(rms(clean, truth) < 0.3 * rms(noisy, truth));
    CHECK(rms(tubal::denoise(rescaled(noisy, 1, 1e9)), rescaled(clean, 1, 1e9)) < 0.5);
}

TEST_CASE("denoise takes a given level, float, gaps, and colours that share their noise") {
    const Tensor<> truth = scenery(70, 80, 1);
    const Tensor<> noisy = with_noise(truth, {20});
    CHECK(rms(Tensor<>(tubal::denoise(Tensor<float>(noisy.view()), {.sigma = 20})), truth) < 6);
    CHECK(same_bits(tubal::denoise(noisy, {.sigma = 0}), noisy));
    CHECK(rms(tubal::denoise(with_gaps(noisy, at_random(0.2))), truth) < 8);
    const auto thrice = [](const Tensor<>& a) {
        return Tensor<>(tubal::View(a.data(), 70, 80, 3, {1, 70, 0}));
    };
    CHECK(rms(tubal::denoise(thrice(noisy)), thrice(truth)) < 6);
}

TEST_CASE("denoise removes salt and pepper, but leaves a clean picture and a drawing") {
    const Tensor<> truth = scenery(70, 80, 3);
    Tensor<> salted = truth;
    Random random(1);
    Index spoiled = 0;
    for (Index n = 0; n < salted.size(); ++n) {
        if (random.uniform() < 0.2) {
            salted.data()[n] = 255 * static_cast<double>(++spoiled % 2);
        }
    }
    const auto [clean, noise] = tubal::separate_noise(salted);
    CHECK(noise.impulses == spoiled);
    CHECK(rms(clean, truth) < 1);
    CHECK(rms(tubal::denoise(truth), truth) < 0.5);
    const Tensor<> drawing = drawn(70, 80, 1, [](double y, double x, double /*k*/) {
        return std::fmod(x, 9) == 0 || std::fmod(x + y, 23) == 0 ? 0 : 255;
    });
    CHECK(rms(tubal::denoise(drawing), drawing) < 0.5);
}

TEST_CASE("fill_gaps chooses the method and the axis that suit the data, and foresees its error") {
    const Tensor<> low_rank = random_tensor(24, 2, 10, 1) * random_tensor(2, 24, 10, 2);
    const Tensor<> gapped = with_gaps(low_rank, at_random(0.3));
    const auto exact = tubal::fill_gaps(gapped);
    CHECK((exact.choice.method == FillMethod::low_rank && exact.choice.tube_axis == 2));
    CHECK(same_bits(exact.tensor, complete(gapped)));
    const auto turned =
        tubal::fill_gaps(Tensor<>(tubal::View(gapped.data(), 10, 24, 24, {576, 24, 1})));
    CHECK((turned.choice.method == FillMethod::low_rank && turned.choice.tube_axis == 0));
    CHECK(turned.tensor(7, 3, 5) == exact.tensor(5, 3, 7));

    const Tensor<> picture = with_noise(scenery(80, 70, 3), {2});
    const Tensor<> thinned = with_gaps(picture, at_random(0.6));
    const auto [filled, choice] = tubal::fill_gaps(thinned);
    CHECK(choice.method == FillMethod::inpaint);
    CHECK(choice.expected_error.value_or(0) ==
          Approx(gap_error(thinned, filled, picture)).epsilon(0.25));

    const Tensor<> slopes = random_tensor(9, 1, 8);
    const Tensor<> ramps = drawn(9, 30, 8, [&](double y, double x, double k) {
        return x * slopes(std::lround(y), 0, std::lround(k));
    });
    const auto lines =
        tubal::fill_gaps(with_gaps(ramps, [](Index, Index j, Index) { return j == 14; }));

    CHECK(rms(lines.tensor, ramps) < 1e-14);
}

TEST_CASE("the background is the median under steady light, and follows a light that changes") {
    const Tensor<> still = scenery(48, 64, 1);
    const double dimming = GENERATE(0.0, 0.03);
    const auto scene = [&](bool has_walker) {
        return drawn(48, 64, 15, [&](double y, double x, double t) {
            return has_walker && std::abs(x - (4 * t)) < 4 && y > 20
                       ? 250
                       : still(std::lround(y), std::lround(x), 0) * (1 - (dimming * t * x / 64));
        });
    };
    const Tensor<> video = with_gaps(with_noise(scene(true), {1}),
                                     [](Index i, Index, Index t) { return i == 9 && t < 2; });
    const Tensor<> found = tubal::background(video);
    CHECK(rms(found, scene(false)) < 0.6);
    std::vector<double> tube(15);
    for (Index t = 0; t < 15; ++t) {
        tube[t] = video(30, 40, t);
    }
    std::ranges::sort(tube);
    CHECK((found(30, 40, 0) == tube[7]) == (dimming == 0));
}

TEST_CASE("robust PCA fills in what is missing") {
    const Tensor<> low_rank = random_tensor(40, 1, 4, 1) * random_tensor(1, 40, 4, 2);
    Tensor<> a = with_gaps(low_rank, at_random(0.1));
    a(3, 4, 1) = low_rank(3, 4, 1) + 9;
    a(5, 6, 2) = NAN;
    const auto parts = robust_pca(a);
    CHECK(rms(parts.low_rank, low_rank) < 1e-5);
    CHECK(parts.sparse(3, 4, 1) == Approx(9));
    CHECK(parts.sparse(5, 6, 2) == 0);
}

TEST_CASE("restoring pictures refuses bad input, and can be cancelled") {
    Tensor<> a = with_noise(scenery(40, 40, 2), {5});
    const auto stop = [](const tubal::Progress& now) { return now.done == 0; };
    CHECK_THROWS_AS(tubal::denoise(a, {.progress = stop}), tubal::Cancelled);
    CHECK_THROWS_AS(tubal::background(a, {stop}), tubal::Cancelled);
    CHECK_REFUSED("denoise: sigma is -1", tubal::denoise(a, {.sigma = -1}));
    CHECK_REFUSED("one frame", tubal::background(scenery(9, 9, 1)));
    CHECK_REFUSED("the tube axis is 3", tubal::fill_gaps(a, {.tube_axis = 3}));
    CHECK_REFUSED("inpaint: every entry is missing", tubal::inpaint(with_gaps(a, at_random(1))));
    a(0, 0, 0) = NAN;
    CHECK_THROWS_AS(tubal::inpaint(a, {stop}), tubal::Cancelled);
    CHECK_THROWS_AS(tubal::fill_gaps(a, {.progress = stop}), tubal::Cancelled);
    a(1, 2, 1) = -1e30;
    CHECK_REFUSED("If it marks missing data", tubal::inpaint(a));
    a(1, 2, 1) = HUGE_VAL;
    CHECK_REFUSED("denoise: the tensor holds infinity at (1, 2, 1)", tubal::denoise(a));
}
