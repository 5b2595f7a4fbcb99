// One suite of laws, over every scalar and every policy.

#include "support/catch.hpp"
#include "support/inputs.hpp"
#include "support/policies.hpp"

#include <tubal/transform/any_transform.hpp>

using namespace testing;
using tubal::Spectrum;
using tubal::Tensor;

using ComplexFloat = std::complex<float>;

namespace {

void check_close(const Faces& a, const Faces& b, double bound, const char* law) {
    CAPTURE(law);
    CHECK(relative_error(a, b) < bound);
}

template <tubal::TensorLike A, tubal::TensorLike B>
void check_close(const A& a, const B& b, double bound, const char* law) {
    check_close(faces_of(a), faces_of(b), bound, law);
}

template <class T>
void check_functions_of_slices(const T& a, const T& square, double bound) {
    using tubal::Frequency;
    const Faces slices = spectrum_of(a);
    const auto [gram, outer] =
        map_slices(a, a, [](const auto& x, const auto& y, const Frequency& at) {
            if (at.is_real() != tubal::Real<typename std::decay_t<decltype(x)>::Scalar>) {
                throw std::logic_error("a slice has the wrong field");
            }
            return std::pair(x.adjoint().lazyProduct(y).eval(), x.lazyProduct(y.adjoint()).eval());
        });
    check_close(spectrum_of(gram), times(adjoints(slices), slices), bound, "first mapped");
    check_close(spectrum_of(outer), times(slices, adjoints(slices)), bound, "second mapped");

    const auto weighted = [](double sigma, Index i) {
        return sigma / static_cast<double>(1 + (i * i));
    };
    check_close(
        spectrum_of(map_singular_values(a, weighted)),
        each_of(slices, [&](const MatrixXcd& x) { return with_mapped_values(x, weighted); }), bound,
        "weighted singular values");

    const Faces squares = spectrum_of(square);
    const Faces l = spectrum_of(cholesky(square));
    check_close(times(l, adjoints(l)), squares, bound, "L L^T");
    check_close(
        each_of(l,
                [](const MatrixXcd& x) -> MatrixXcd { return x.triangularView<Eigen::Lower>(); }),
        l, bound, "L is lower triangular");
    const Faces root = spectrum_of(matrix_sqrt(square));
    check_close(times(root, adjoints(root)), squares, bound, "square root");
    check_close(root, adjoints(root), bound, "the root is symmetric");
    check_close(times(spectrum_of(matrix_power(square, -1.5)), times(squares, squares)), root,
                bound, "power");
    const T general = T::random(a.cols(), a.cols(), a.depth(), 5, a.transform()) / a.depth();
    check_close(spectrum_of(matrix_exp(general)), each_of(spectrum_of(general), exponential_of),
                bound, "exponential");
    check_close(
        spectrum_of(trace(general)),
        each_of(spectrum_of(general),
                [](const MatrixXcd& x) { return MatrixXcd::Constant(1, 1, x.trace()).eval(); }),
        bound, "trace");
}

/// With a copy of `a` in the order of C, and `b` at scattered places of a larger tensor.
template <class T>
void check_views(const T& a, const T& b, double bound) {
    const T by_rows = permute(a, {2, 1, 0});
    const tubal::TensorView x(by_rows.data(), a.rows(), a.cols(), a.depth(),
                              {a.cols() * a.depth(), a.depth(), 1}, a.transform());
    T larger(b.rows() + 2, 5, b.depth(), b.transform());
    larger.horizontals(1, b.rows()).laterals({4, 0, 2}) = b;
    const auto y = std::as_const(larger).horizontals(1, b.rows()).laterals({4, 0, 2});
    CHECK((x == a && y == b && x * y == a * b && transpose(x) == transpose(a)));
    CHECK((svd(x).u() == svd(a).u() && x + x == a + a));

    std::complex<double> sum = 0;
    const T c = T::random(a.rows(), a.cols(), a.depth(), 6, a.transform());
    for (Index n = 0; n < a.size(); ++n) {
        sum += std::conj(std::complex<double>(a.data()[n])) * std::complex<double>(c.data()[n]);
    }
    CHECK(std::abs(std::complex<double>(dot(x, c)) - sum) < bound * norm(x));
    if constexpr (tubal::OrthogonalTransform<typename T::transform_type>) {
        CHECK(std::abs(std::complex<double>(dot(Spectrum(x), Spectrum(c))) - sum) <
              bound * norm(x));
    }
}

template <class Scalar, class Transform>
void check_factorizations(const Tensor<Scalar, Transform>& a, const Tensor<Scalar, Transform>& b,
                          double bound) {
    using T = Tensor<Scalar, Transform>;
    const T unit = T::identity(std::min(a.rows(), a.cols()), a.depth(), a.transform());
    const auto f = svd(a);
    check_close(f.u() * f.s() * transpose(f.v()), a, bound, "U S V^T");
    check_close(svd(Spectrum(a)).reconstruct(), a, bound, "SVD of a spectrum");
    check_close(transpose(f.u()) * f.u(), unit, bound, "U^T U");
    check_close(transpose(f.v()) * f.v(), unit, bound, "V^T V");

    const auto [q, r] = qr(a);
    check_close(q * r, a, bound, "Q R");
    check_close(transpose_times(q, q), unit, bound, "Q^T Q");

    const T identity = T::identity(a.cols(), a.depth(), a.transform());
    const T square = (transpose_times(a, a) / std::pow(spectral_norm(a), 2)) + identity;
    const auto [vectors, values] = symmetric_eigen(square);
    check_close(vectors * values * transpose(vectors), square, bound, "Q D Q^T");
    check_close(inverse(square) * square, identity, bound, "inverse");
    check_close(square * solve(square, b), b, bound, "solve");
    check_close(least_squares(square, b), solve(square, b), bound, "least squares");
    check_close(shrink(square, 0.5), square - (0.5 * identity), bound, "shrink");
    check_functions_of_slices(a, square, bound);
}

template <class Scalar, class Transform>
void check_laws(Index rows, Index cols, Index depth, const Transform& transform) {
    using T = Tensor<Scalar, Transform>;
    CAPTURE(rows, cols, depth);
    const double bound = 10 * tolerance<Scalar>;
    const T a = T::random(rows, cols, depth, 1, transform);
    const T b = T::random(cols, 3, depth, 2, transform);
    const T c = T::random(cols, 3, depth, 3, transform);
    const T d = T::random(3, 2, depth, 4, transform);

    CHECK(relative_error(spectrum_of(a * b), times(spectrum_of(a), spectrum_of(b))) < bound);
    CHECK(relative_error(spectrum_of(transpose(a)), adjoints(spectrum_of(a))) < bound);
    check_close((a * b) * d, a * (b * d), bound, "associative");
    check_close(a * (b + (2 * c)), (a * b) + (2 * (a * c)), bound, "linear");
    check_close(T::identity(rows, depth, transform) * a, a, bound, "left identity");
    check_close(a * T::identity(cols, depth, transform), a, bound, "right identity");
    check_close(transpose(a * b), transpose(b) * transpose(a), bound, "transposed product");
    check_close(transpose(transpose(a)), a, bound, "transposed twice");

    const Spectrum chain =
        transpose(Spectrum(a) * ((2 * Spectrum(b)) - Spectrum(c) + (-Spectrum(b) * 0.5)));
    check_close(chain.tensor(), transpose(a * ((1.5 * b) - c)), bound, "chain in the spectrum");
    if constexpr (tubal::OrthogonalTransform<Transform>) {
        CHECK(std::abs((norm(Spectrum(a)) / norm(a)) - 1) < bound);
    }

    check_close(transpose_times(b, c), transpose(b) * c, bound, "A^T B");
    const T tube = T::random(1, 1, depth, 7, transform);
    Faces scaled = spectrum_of(a);
    for (Index k = 0; const MatrixXcd& factor : spectrum_of(tube)) {
        scaled[k++] *= factor(0, 0);
    }
    check_close(spectrum_of(tube * a), scaled, bound, "a tube times a tensor");
    check_close(spectrum_of(a * tube), scaled, bound, "a tensor times a tube");

    check_factorizations(a, b, bound);
    check_views(a, b, bound);
}

template <class Scalar, class Transform>
void check_laws(Index depth, const Transform& transform) {
    for (const auto& [rows, cols] : {std::pair(4, 7), std::pair(9, 2), std::pair(1, 1)}) {
        check_laws<Scalar>(rows, cols, depth, transform);
    }
}

} // namespace

TEMPLATE_PRODUCT_TEST_CASE("the laws of the algebra hold", "", Tensor,
                           ((double, tubal::Dct), (double, tubal::Fft), (double, tubal::OrthoDct),
                            (double, SkewFft), (double, Blur), (float, tubal::Dct),
                            (float, tubal::Fft), (float, tubal::OrthoDct), (float, SkewFft),
                            (float, Blur), (Complex, tubal::Dct), (Complex, tubal::Fft),
                            (Complex, SkewFft), (Complex, Blur), (ComplexFloat, tubal::OrthoDct),
                            (ComplexFloat, tubal::Fft))) {
    for (const Index depth : {1, 2, 5, 6}) {
        check_laws<typename TestType::scalar_type>(depth, typename TestType::transform_type());
    }
}

TEMPLATE_TEST_CASE("the laws hold under a matrix and over several axes", "", double, float,
                   Complex) {
    Random random(1);
    const MatrixXd m = random_matrix(5, 5, random) + (3 * MatrixXd::Identity(5, 5));
    check_laws<TestType>(5, tubal::MatrixTransform(m));
    check_laws<TestType>(
        5, tubal::OrthogonalMatrixTransform(transform_matrix(tubal::Dct(), 5).real()));
    check_laws<TestType>(5, tubal::learned_transform(random_tensor(3, 4, 5)));
    check_laws<TestType>(24, tubal::MultiAxis<tubal::Fft>({4, 6}));
    check_laws<TestType>(60, tubal::MultiAxis<tubal::Fft>({3, 1, 4, 5}));
    check_laws<TestType>(12, tubal::MultiAxis<tubal::Dct>({3, 4}));
    check_laws<TestType>(12, tubal::MultiAxis<SkewFft>({3, 4}, {{2}, {0.5}}));
}

TEST_CASE("AnyTransform keeps the laws of the policy that it stands for, and its bits") {
    const auto check = [](const auto& policy) {
        const tubal::AnyTransform any(spec_of(policy));
        const auto values = random_tensor(3, 3, 6);
        const Tensor<double, std::decay_t<decltype(policy)>> a(values.view(), policy);
        const Tensor<double, tubal::AnyTransform> b(values.view(), any);
        CHECK(same_bits(Tensor<>(transpose(a)), Tensor<>(transpose(b))));
        CHECK(same_bits(Tensor<>(a * a), Tensor<>(b * b)));
        check_close(svd(b).u(), svd(a).u(), 1e-15, "U");
        check_close(transpose(b * b), transpose(b) * transpose(b), 1e-14, "transposed product");
    };
    check(tubal::Dct());
    check(tubal::OrthoDct());
    check(tubal::Fft());
    check(tubal::MultiAxis<tubal::Fft>({2, 3}));
    check(tubal::learned_transform(random_tensor(3, 4, 6)));
}
