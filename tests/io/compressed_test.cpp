#include "support/catch.hpp"
#include "support/inputs.hpp"
#include "support/scratch_folder.hpp"

#include <tubal/io/compressed.hpp>

using namespace testing;
namespace io = tubal::io;
using tubal::Tensor;

namespace {

/// Three smooth pictures, each with a spectrum of its own, and a little noise.
Tensor<> mixed_cube(Index rows, Index cols, Index bands) {
    Tensor<> a = Tensor<>::random(rows, cols, bands, 1);
    const Tensor<> spectra = Tensor<>::random(3, 1, bands, 2);
    for (Index n = 0; n < a.size(); ++n) {
        const auto [rest, i] = std::div(n, rows);
        const auto [k, j] = std::div(rest, cols);
        a.data()[n] += 100 + (30 * spectra(0, 0, k) * std::sin(0.02 * static_cast<double>(i * j))) +
                       (40 * spectra(1, 0, k) * std::cos(0.2 * static_cast<double>(i + j))) +
                       (i > j ? 20 * spectra(2, 0, k) : 0);
    }
    return a;
}

double error_between(const io::Array& found, const io::Array& given) {
    const std::vector<double> x = found.values();
    const std::vector<double> y = given.values();
    REQUIRE((found.shape() == given.shape() && found.header().type == given.header().type));
    long double lost = 0;
    long double whole = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
        lost += std::pow(static_cast<long double>(x[i]) - y[i], 2);
        whole += std::pow(static_cast<long double>(y[i]), 2);
    }
    return lost > 0 ? static_cast<double>(std::sqrt(lost / whole)) : 0;
}

template <class T>
io::Array stored_as(const Tensor<>& a, const std::vector<Index>& shape) {
    const auto values = std::make_shared<std::vector<T>>(a.begin(), a.end());
    return {"",
            {T{}, shape, std::endian::native, true},
            std::shared_ptr<const void>(values, values->data())};
}

/// Saves it, loads it, and checks its error. Returns the file's bytes.
Index bytes_within(const io::Array& values, const io::CompressOptions& options) {
    const ScratchFolder folder;
    io::save(folder.path() / "a", io::Compressed(values, options));
    const io::Compressed loaded((io::ModelFile(folder.path() / "a")));
    const double error = error_between(loaded.expand(), values);
    CAPTURE(values.shape(), options.error);
    CHECK(error <= options.error);
    CHECK(loaded.relative_error() == Approx(error).epsilon(1e-6));
    return std::ssize(folder.read("a"));
}

} // namespace

TEST_CASE("compression keeps to its error, for every type, shape, scale and choice") {
    const Tensor<> a = mixed_cube(31, 24, 18);
    for (const double error : {0.5, 0.03, 0.003, 1e-5, 0.0}) {
        bytes_within(stored_as<std::uint8_t>(a, {31, 24, 18}), {.error = error});
        bytes_within(stored_as<std::int32_t>(-1000 * a, {31, 24, 3, 6}), {.error = error});
        bytes_within(stored_as<float>(1e30 * a, {31, 24, 18}), {.error = error});
        bytes_within(stored_as<double>(1e-300 * a, {1, 1, a.size()}), {.error = error});
    }
    for (const Index choice : {0, 1, 2, 3, 4, 5}) {
        bytes_within(io::Array(a),
                     {.error = 0.01, .tube_axis = choice / 2, .learns_transform = choice % 2 == 0});
    }
    for (const Tensor<>& flat : {Tensor<>(5, 4, 3), Tensor<>::constant(50, 40, 30, -1e308),
                                 Tensor<>::random(1, 1, 1, 1)}) {
        bytes_within(io::Array(flat), {});
    }
}

TEST_CASE("compression finds the tubes in any order, and never exceeds a lossless copy") {
    const Tensor<> a = mixed_cube(48, 40, 60);
    const Index bytes = bytes_within(io::Array(a), {});
    CHECK(bytes < a.size() / 20);
    const Tensor<> turned = permute(a, {2, 1, 0});
    CHECK(io::Compressed(io::Array(turned)).tube_axis() == 0);
    CHECK(bytes_within(io::Array(turned), {}) < bytes * 11 / 10);

    Tensor<> spikes(40, 40, 40);
    Random random(1);
    for (int i = 0; i < 300; ++i) {
        spikes.data()[random.below(spikes.size())] =
            0.37 * static_cast<double>(1 + random.below(3));
    }
    const ScratchFolder folder;
    CHECK(bytes_within(io::Array(spikes), {}) <
          std::ssize(folder.gzipped(std::string(io::Array(spikes).bytes()))) + 1400);
    CHECK(io::Compressed(io::Array(spikes)).relative_error() == 0);
}

TEST_CASE("a compressed tensor takes more lateral slices, and refuses bad input") {
    Tensor<> a = mixed_cube(20, 30, 12);
    io::Compressed all((io::Array(a.laterals(0, 18))));
    all.append(io::Array(a.laterals(18, 12)));
    CHECK(all.relative_error() == Approx(error_between(all.expand(), io::Array(a))));
    CHECK(all.relative_error() <= 0.03);
    CHECK_REFUSED("are 5 x 30 x 12 of float64, but must be 20 x 30 x 12",
                  all.append(io::Array(a.horizontals(0, 5))));
    CHECK_REFUSED("the error is 1, but", io::Compressed(io::Array(a), {.error = 1}));
    a(1, 2, 3) = NAN;
    CHECK_REFUSED("NaN at (1, 2, 3)", all.append(io::Array(a)));
    CHECK(all.shape() == std::vector<Index>{20, 30, 12});
}

TEST_CASE("a file of format version 2 opens, in each coding") {
    const std::string name = GENERATE("cosine", "learned", "deflated", "differences");
    const io::Compressed all(io::ModelFile(TUBAL_TESTS_FOLDER "/io/models-v2/" + name + ".npz"));
    const Tensor<> cube = mixed_cube(12, 10, 8);
    const Tensor<> saved =
        name == "differences" ? Tensor<>(cube.shape(), cube.array().round()) : cube;
    CHECK(norm(all.expand().tensor() - saved) < (all.tube_axis() ? 0.01 : 1e-14) * norm(cube));
    CHECK(all.geometry.unit == "mm");
}
