// One suite of laws, over every scalar and every policy.

#include "support/catch.hpp"
#include "support/inputs.hpp"
#include "support/policies.hpp"

#include <tubal/transform/any_transform.hpp>

using namespace testing;
using tubal::Spectrum;
using tubal::Tensor;

namespace {

void check_close(const tubal::Samples& a, const tubal::Samples& b, double bound, const char* law) {
    CAPTURE(law);
    CHECK(relative_error(faces_of(a), faces_of(b)) < bound);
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
}

template <class Scalar, class Transform>
void check_laws(Index rows, Index cols, Index depth, const Transform& transform) {
    using T = Tensor<Scalar, Transform>;
    CAPTURE(rows, cols, depth);
    const double bound = 10 * tolerance<Scalar>;
    const T a(random_tensor(rows, cols, depth, 1).view(), transform);
    const T b(random_tensor(cols, 3, depth, 2).view(), transform);
    const T c(random_tensor(cols, 3, depth, 3).view(), transform);
    const T d(random_tensor(3, 2, depth, 4).view(), transform);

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
    check_factorizations(a, b, bound);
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
                            (float, Blur))) {
    for (const Index depth : {1, 2, 5, 6}) {
        check_laws<typename TestType::scalar_type>(depth, typename TestType::transform_type());
    }
}

TEMPLATE_TEST_CASE("the laws hold under a matrix and over several axes", "", double, float) {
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
        CHECK(same_bits(Tensor<>(transpose(a).view()), Tensor<>(transpose(b).view())));
        CHECK(same_bits(Tensor<>((a * a).view()), Tensor<>((b * b).view())));
        check_close(svd(b).u(), svd(a).u(), 1e-15, "U");
        check_close(transpose(b * b), transpose(b) * transpose(b), 1e-14, "transposed product");
    };
    check(tubal::Dct());
    check(tubal::OrthoDct());
    check(tubal::Fft());
    check(tubal::MultiAxis<tubal::Fft>({2, 3}));
    check(tubal::learned_transform(random_tensor(3, 4, 6)));
}
