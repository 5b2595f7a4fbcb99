// What the laws leave out: hard inputs, and refusals.

#include "support/catch.hpp"
#include "support/inputs.hpp"

using namespace testing;
using tubal::Fft;
using tubal::Spectrum;
using tubal::Tensor;

TEST_CASE("a spectrum is built from slices, written to, and has a tensor's arithmetic") {
    const auto a = Tensor<double, Fft>::random(3, 2, 4, 1);
    Faces slices = spectrum_of(a);
    slices.pop_back();
    Spectrum<double, Fft> s(slices, 4);
    CHECK(relative_error(s.tensor(), a) < 1e-14);

    s.set_slice(1, MatrixXd::Ones(3, 2));
    CHECK(relative_error({spectrum_of(s.tensor())[3]}, {MatrixXcd::Ones(3, 2)}) < 1e-14);
    const auto before = s;
    CHECK_REFUSED("this slice must be real", s.set_slice(2, slices[1]));
    CHECK_REFUSED("is 2 x 2, but every slice must be 3 x 2", s.set_slice(0, MatrixXd::Ones(2, 2)));
    CHECK_REFUSED("holds NaN", s.set_slice(1, slices[1] / 0.0));
    CHECK_REFUSED("the slice is 3, but must be from 0 to 2", s.set_slice(3, slices[1]));
    CHECK_REFUSED("the number of slices is 3, but must be from 4 to 4",
                  Spectrum<double, Fft>(slices, 6));
    CHECK(s == before);
    (((s += before) *= 4) -= before * 4) /= 2;
    CHECK(s == before / 0.5);
}

TEST_CASE("map_slices takes plain functions, numbers and spectra, and passes on exceptions") {
    const auto a = Tensor<>::random(3, 2, 40, 1);
    CHECK(relative_error(map_slices(a, [](const MatrixXd& x) -> MatrixXd { return x.transpose(); }),
                         transpose(a)) < 1e-13);
    const auto b = Tensor<double, Fft>::random(3, 3, 6, 2);
    const Spectrum traces = map_slices(Spectrum(b), [](const MatrixXcd& x) { return x.trace(); });
    CHECK(relative_error(traces.tensor(), trace(b)) < 1e-13);

    const auto odd_at = [](Index place, auto odd) {
        return [=](const MatrixXd& x, const tubal::Frequency& at) {
            return at.index == place ? MatrixXd(odd()) : x;
        };
    };
    CHECK_FAILS(std::range_error, "mine",
                map_slices(a, odd_at(31, []() -> MatrixXd { throw std::range_error("mine"); })));
    CHECK_REFUSED("but every slice must be",
                  map_slices(a, odd_at(5, [] { return MatrixXd::Ones(1, 1); })));
    CHECK_REFUSED("slice 5 holds NaN",
                  map_slices(a, odd_at(5, [] { return MatrixXd::Constant(3, 2, NAN); })));
    CHECK_REFUSED("at least 1", map_slices(a, [](const MatrixXd& /*x*/) { return MatrixXd(); }));
    CHECK_REFUSED("depth is 3",
                  map_slices(a, a.frontals(0, 3),
                             [](const MatrixXd& x, const MatrixXd& /*y*/) { return x; }));
}

TEST_CASE("map_singular_values is right on hard matrices, for maps that cut, keep and lift") {
    using Map = std::function<double(double, Index)>;
    Random random(3);
    const auto [rows, cols] = GENERATE(std::pair(30, 12), std::pair(9, 45));
    for (const auto& [kind, matrix] : hard_matrices(rows, cols, false, random)) {
        CAPTURE(kind, rows);
        const double top = jacobi_svd(matrix).sigma[0];
        const Tensor<> a(matrix.real());
        for (const Map& map : std::vector<Map>{
                 [](double sigma, Index) { return sigma; },
                 [=](double sigma, Index) { return std::max(sigma - (1e-5 * top), 0.0); },
                 [=](double sigma, Index) { return std::max(sigma - (0.3 * top), 0.0); },
                 [=](double sigma, Index) { return std::min(sigma, 0.01 * top); }}) {
            const MatrixXcd gap =
                faces_of(map_singular_values(a, map))[0] - with_mapped_values(matrix, map);
            CHECK(largest_entry({gap}) <= 1e-11 * top);
        }
        const Tensor<> polar = map_singular_values(a, [](double /*sigma*/) { return 1; });
        const MatrixXcd q = faces_of(polar)[0];
        CHECK(orthogonality_error(rows > cols ? q : MatrixXcd(q.adjoint())) < 1e-10);
    }
}

TEST_CASE("map_singular_values truncates, and refuses what is not a number") {
    const auto a = Tensor<double, Fft>::random(9, 7, 6, 1);
    CHECK(relative_error(
              map_singular_values(a, [](double sigma, Index i) { return i < 3 ? sigma : 0; }),
              svd(a, {.rank = 3}).reconstruct()) < 1e-12);
    const auto means = map_singular_values(a, [](double sigma, Index, const tubal::Frequency& at) {
        return at.index == 0 ? sigma : 0;
    });
    CHECK(means(1, 2, 3) == Approx(a.tube(1, 2).mean()));
    CHECK_REFUSED("gives NaN or infinity for",
                  map_singular_values(a, [](double sigma) { return std::log(sigma - 2); }));
    CHECK_FAILS(std::range_error, "mine",
                map_singular_values(a, [](double) -> double { throw std::range_error("mine"); }));
}

TEST_CASE("the exponential is right for large, tiny, stiff and far from normal slices") {
    Random random(1);
    const MatrixXd m = random_matrix(40, 40, random);
    MatrixXd sheared(2, 2);
    sheared << 1, 1e8, 0, -1;
    for (const MatrixXd& x : std::vector<MatrixXd>{m, 1e-200 * m, 0 * m, 30 * (m - m.transpose()),
                                                   -3 * m * m.transpose()}) {
        CHECK(relative_error(faces_of(matrix_exp(Tensor<>(x))), {exponential_of(x)}) < 1e-12);
    }
    const Tensor<> found = matrix_exp(Tensor<>(sheared));
    CHECK(found(0, 1, 0) == Approx(1e8 * std::sinh(1.0)).epsilon(1e-12));
    CHECK(found(1, 1, 0) == Approx(std::exp(-1.0)).epsilon(1e-12));
    sheared << -1e17, 0, 0, 1;
    CHECK(matrix_exp(Tensor<>(sheared))(1, 1, 0) == Approx(std::exp(1.0)).epsilon(1e-12));
    CHECK(matrix_exp(-50 * Tensor<>::identity(2, 1))(1, 1, 0) / std::exp(-50.0) ==
          Approx(1).epsilon(1e-12));
    CHECK(norm(matrix_exp(-1e300 * Tensor<>::identity(3, 1))) == 0);
    CHECK_FAILS(std::overflow_error, "matrix_exp", matrix_exp(1000 * Tensor<>::identity(3, 2)));
    CHECK_REFUSED("as many rows as columns", matrix_exp(Tensor<>(2, 3, 1)));
}

TEST_CASE(
    "functions of singular values and eigenvalues are right or refused at the ends of the range") {
    Tensor<> a = Tensor<>::identity(2, 1);
    a(1, 1, 0) = 1e-8;
    const auto band = [](double sigma) { return sigma > 1e-9 && sigma < 1e-7 ? sigma : 0; };
    CHECK(map_singular_values(a, band)(1, 1, 0) == Approx(1e-8));
    CHECK(1e170 * map_singular_values(1e170 * a, [](double sigma) { return 1 / sigma; })(0, 0, 0) ==
          Approx(1));
    const auto huge = Tensor<>::constant(2, 2, 1, 1.5e308);
    CHECK_FAILS(std::overflow_error, "matrix_sqrt", matrix_sqrt(huge));
    CHECK_FAILS(std::overflow_error, "shrink", shrink(huge, 1e308));
}

TEST_CASE("Cholesky's factor and powers hold at any scale, and name a slice that has none") {
    const auto x = Tensor<double, Fft>::random(70, 90, 4, 1);
    const auto a = x * transpose(x);
    for (const double scale : {1e-300, 1.0, 1e300}) {
        const auto l = cholesky(scale * a) / std::sqrt(scale);
        CHECK(relative_error(l * transpose(l), a) < 1e-13);
        const auto root = matrix_sqrt(scale * a) / std::sqrt(scale);
        CHECK(relative_error(root * root, a) < 1e-12);
    }
    CHECK(relative_error(matrix_exp(map_eigenvalues(a, [](double v) { return std::log(v); })), a) <
          1e-11);
    CHECK(relative_error(matrix_power(-a, 3), -(a * a * a)) < 1e-12);

    const auto low = x.laterals(0, 5) * transpose(x.laterals(0, 5));
    CHECK(tubal_rank(matrix_sqrt(low)) == 5);
    CHECK_REFUSED("slice 0 of the spectrum is singular", matrix_power(low, -1));
    CHECK_REFUSED("slice 0 of the spectrum has the eigenvalue -", matrix_sqrt(-a));
    CHECK_REFUSED("slice 0 of the spectrum is not positive definite", cholesky(-a));
    CHECK_REFUSED("not positive definite", cholesky(Tensor<>::constant(2, 2, 1, 1)));
    CHECK_REFUSED("not positive definite", cholesky(Tensor<>(3, 3, 2)));
    CHECK_REFUSED("must equal its transpose", cholesky(x.laterals(0, 70)));
    CHECK_REFUSED("NaN or infinity for -",
                  map_eigenvalues(-a, [](double v) { return std::log(v); }));
    CHECK_REFUSED("the power is nan", matrix_power(a, NAN));
}

TEMPLATE_TEST_CASE("complex tensors have norms, ranks, truncation and completion", "", tubal::Dct,
                   Fft) {

    using Z = Tensor<Complex, TestType>;
    const Z z = Z::random(24, 2, 5, 1) * Z::random(2, 22, 5, 2);
    const Faces slices = spectrum_of(z);
    const MatrixXcd m = transform_matrix(TestType(), 5);
    double nuclear = 0;
    for (Index k = 0; k < 5; ++k) {
        const VectorXd sigma = jacobi_svd(slices[k]).sigma;
        CHECK(singular_values(z)(1, k) == Approx(sigma[1]).epsilon(1e-12));
        CHECK(relative_error({Spectrum(z).slice(k)}, {slices[k]}) < 1e-13);
        nuclear += sigma.sum() / m.row(k).squaredNorm();
    }
    CHECK(nuclear_norm(z) == Approx(nuclear).epsilon(1e-11));
    CHECK(multi_rank(z) == std::vector<Index>(5, 2));
    const auto cut = svd(z, {.energy = 0.8});
    CHECK(cut.relative_error() == Approx(norm(z - cut.reconstruct()) / norm(z)).epsilon(1e-10));
    CHECK((cut.relative_error() > 0.2 && cut.relative_error() <= std::sqrt(0.2)));
    CHECK(svd(z, {.rank = 2}).compression_ratio() ==
          Approx(2.0 * 24 * 22 / ((2 * 2 * (24 + 22)) + 2)));
    auto grown = randomized_svd(z.laterals(0, 10), {.rank = 2});
    grown.append(z.laterals(10, 12));
    CHECK(relative_error(grown.reconstruct(), z) < 1e-11);

    const Complex factor(0.5, -2);
    CHECK(std::abs((factor * z)(3, 4, 2) - (factor * z(3, 4, 2))) < 1e-14);
    CHECK(relative_error((Spectrum(z) / factor).tensor() * factor, z) < 1e-13);
    CHECK(Tensor<>::constant(1, 1, 1, 3).cast<Complex>()(0, 0, 0) == 3.0);

    Z holed = z;
    Random random(4);
    for (Complex& entry : holed) {
        entry = random.uniform() < 0.3 ? Complex(NAN) : entry;
    }
    CHECK(relative_error(complete(holed), z) < 1e-6);
    holed = z;
    holed(1, 2, 3).imag(HUGE_VAL);
    CHECK_REFUSED("infinity at (1, 2, 3)", complete(holed));
    CHECK_REFUSED("infinity at (1, 2, 3)", svd(holed));
}
