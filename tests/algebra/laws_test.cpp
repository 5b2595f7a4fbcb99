// One suite of laws, over every scalar and every policy.

#include "support/catch.hpp"
#include "support/inputs.hpp"
#include "support/policies.hpp"

using namespace testing;
using tubal::Spectrum;
using tubal::Tensor;

namespace {

void check_close(const tubal::Samples& a, const tubal::Samples& b, double bound, const char* law) {
    CAPTURE(law);
    CHECK(relative_error(faces_of(a), faces_of(b)) < bound);
}

template <class Scalar, class Transform>
void check_laws(const Tensor<Scalar, Transform>& a) {
    using T = Tensor<Scalar, Transform>;
    const double bound = 10 * tolerance<Scalar>;
    const Index depth = a.depth();
    const T b = random_tensor<T>(a.cols(), 3, depth, 2);
    const T c = random_tensor<T>(a.cols(), 3, depth, 3);
    const T d = random_tensor<T>(3, 2, depth, 4);

    CHECK(relative_error(spectrum_of(a * b), times(spectrum_of(a), spectrum_of(b))) < bound);
    CHECK(relative_error(spectrum_of(transpose(a)), adjoints(spectrum_of(a))) < bound);
    check_close((a * b) * d, a * (b * d), bound, "associative");
    check_close(a * (b + (2 * c)), (a * b) + (2 * (a * c)), bound, "linear");
    check_close(T::identity(a.rows(), depth) * a, a, bound, "left identity");
    check_close(a * T::identity(a.cols(), depth), a, bound, "right identity");
    check_close(transpose(a * b), transpose(b) * transpose(a), bound, "transposed product");
    check_close(transpose(transpose(a)), a, bound, "transposed twice");

    const Spectrum chain =
        transpose(Spectrum(a) * ((2 * Spectrum(b)) - Spectrum(c) + (-Spectrum(b) * 0.5)));
    check_close(chain.tensor(), transpose(a * ((1.5 * b) - c)), bound, "chain in the spectrum");
    if constexpr (tubal::OrthogonalTransform<Transform>) {
        CHECK(std::abs((norm(Spectrum(a)) / norm(a)) - 1) < bound);
    }

    const auto f = svd(a);
    const T unit = T::identity(std::min(a.rows(), a.cols()), depth);
    check_close(f.u() * f.s() * transpose(f.v()), a, bound, "U S V^T");
    check_close(svd(Spectrum(a)).reconstruct(), a, bound, "SVD of a spectrum");
    check_close(transpose(f.u()) * f.u(), unit, bound, "U^T U");
    check_close(transpose(f.v()) * f.v(), unit, bound, "V^T V");
}

} // namespace

TEMPLATE_PRODUCT_TEST_CASE("the laws of the algebra hold", "", Tensor,
                           ((double, tubal::Dct), (double, tubal::Fft), (double, tubal::OrthoDct),
                            (double, SkewFft), (double, Blur), (float, tubal::Dct),
                            (float, tubal::Fft), (float, tubal::OrthoDct), (float, SkewFft),
                            (float, Blur))) {
    for (const Index depth : {1, 2, 5, 6}) {
        for (const auto& [rows, cols] : {std::pair(4, 7), std::pair(9, 2), std::pair(1, 1)}) {
            CAPTURE(rows, cols, depth);
            check_laws(random_tensor<TestType>(rows, cols, depth));
        }
    }
}
