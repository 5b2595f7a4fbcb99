#include "support/catch.hpp"
#include "support/inputs.hpp"

using namespace testing;
using tubal::Dct;
using tubal::Fft;
using tubal::Tensor;

namespace {

struct Measured {
    Faces a;
    Faces u;
    Faces s;
    Faces v;
    Faces rebuilt;
    MatrixXd sigma;
};

/// All in the spectrum, relative to the largest singular value.
void check_bounds(const Measured& m, double bound, double orthogonality_bound) {
    std::vector<VectorXd> expected;
    double largest = 0;
    for (const MatrixXcd& slice : m.a) {
        expected.push_back(jacobi_svd(slice).sigma);
        largest = std::max(largest, expected.back()[0]);
    }
    const Index rank = m.sigma.rows();
    REQUIRE(m.sigma.cols() == std::ssize(m.a));
    for (Index f = 0; f < std::ssize(m.a); ++f) {
        const MatrixXcd s = m.sigma.col(f).asDiagonal();
        const double dropped = rank < expected[f].size() ? expected[f][rank] : 0;
        CHECK(largest_entry({m.sigma.col(f) - expected[f].head(rank)}) <= bound * largest);
        CHECK(largest_entry({m.s[f] - s}) <= bound * largest);
        CHECK(orthogonality_error(m.u[f]) < orthogonality_bound);
        CHECK(orthogonality_error(m.v[f]) < orthogonality_bound);
        CHECK(largest_entry({times(times(m.u[f], s), m.v[f].adjoint()) - m.rebuilt[f]}) <=
              bound * largest);
        CHECK(std::abs(jacobi_svd(m.a[f] - m.rebuilt[f]).sigma[0] - dropped) <= bound * largest);
    }
}

template <class Scalar, class Transform>
void check_svd(const Tensor<Scalar, Transform>& a) {
    const Index most = std::min(a.rows(), a.cols());
    for (const Index rank : {most, (most + 1) / 2}) {
        CAPTURE(rank);
        const auto f = rank == most ? svd(a) : svd(a, {.rank = rank});
        REQUIRE(f.ranks() == std::vector<Index>(a.depth(), rank));
        REQUIRE(f.v().shape() == tubal::Shape{a.cols(), rank, a.depth()});
        check_bounds({spectrum_of(a), spectrum_of(f.u()), spectrum_of(f.s()), spectrum_of(f.v()),
                      spectrum_of(f.reconstruct()), f.singular_values().template cast<double>()},
                     tolerance<Scalar>, orthogonality_tolerance<Scalar>);
    }
}

/// For each hard kind, the tensor whose slices in the spectrum are all of that kind.
template <class Transform>
std::vector<std::pair<std::string, Faces>> hard_tensors(Index rows, Index cols, Index depth) {
    Random random(rows + cols + depth);
    std::vector<std::pair<std::string, Faces>> result;
    for (const tubal::Frequency& frequency : Transform::frequencies(depth)) {
        const auto slices = hard_matrices(rows, cols, !frequency.is_real(), random);
        result.resize(slices.size(), {"", Faces(depth)});
        for (Index kind = 0; kind < std::ssize(slices); ++kind) {
            result[kind].first = slices[kind].kind;
            result[kind].second[frequency.conjugate] = slices[kind].values.conjugate();
            result[kind].second[frequency.index] = slices[kind].values;
        }
    }
    for (auto& [kind, faces] : result) {
        faces = along_tubes(inverse_of(transform_matrix(Transform(), depth)), faces);
    }
    return result;
}

} // namespace

TEMPLATE_PRODUCT_TEST_CASE("the SVD keeps its bounds on hard tensors", "", Tensor,
                           ((double, Dct), (double, Fft), (float, Dct), (float, Fft))) {
    using Shape = tubal::Shape;
    const Shape shape =
        GENERATE(Shape{17, 17, 1}, Shape{5, 7, 2}, Shape{7, 5, 13}, Shape{1, 9, 6}, Shape{9, 1, 5},
                 Shape{8, 120, 4}, Shape{60, 9, 3}, Shape{6, 6, 30});
    const auto constant_tubes = faces_of(random_tensor(shape.rows, shape.cols, 1));
    const auto plain = tensor_of<TestType>(Faces(shape.depth, constant_tubes[0]));
    using Scalar = std::remove_cvref_t<decltype(*plain.data())>;
    using Transform = std::remove_cvref_t<decltype(plain.transform())>;
    check_svd(plain);
    for (auto& hard : hard_tensors<Transform>(shape.rows, shape.cols, shape.depth)) {
        CAPTURE(hard.first, shape);
        const double size = largest_entry(hard.second);
        if (std::same_as<Scalar, float> && size > 0 && std::abs(std::log10(size)) > 30) {
            for (MatrixXcd& face : hard.second) {
                face = face / size * (size > 1 ? 1e30 : 1e-28); // the same extremes, for float
            }
        }
        check_svd(tensor_of<TestType>(hard.second));
    }
}

TEMPLATE_TEST_CASE("the largest entry of each left singular vector is real and positive", "", Dct,
                   Fft) {
    const auto [rows, cols] = GENERATE(std::pair(4, 9), std::pair(9, 4));
    for (const MatrixXcd& u :
         spectrum_of(svd(random_tensor<Tensor<double, TestType>>(rows, cols, 6)).u())) {
        for (const auto column : u.colwise()) {
            Index largest = 0;
            const double size = column.cwiseAbs().maxCoeff(&largest);
            CHECK(std::abs(column[largest] - size) < 1e-12);
        }
    }
}

TEST_CASE("Dct and OrthoDct truncate alike") {
    const auto a = random_tensor(6, 9, 7);
    const Tensor<double, tubal::OrthoDct> b(a.view());
    CHECK(relative_error(faces_of(svd(a, {.rank = 2}).reconstruct()),
                         faces_of(svd(b, {.rank = 2}).reconstruct())) < 1e-12);
}

TEST_CASE("the SVD of very wide slices is thin") {
    // A full V would take 8 TB.
    const auto f = svd(random_tensor(2, 1000000, 1));
    CHECK(f.v().cols() == 2);
    CHECK(norm((transpose(f.v()) * f.v()) - Tensor<>::identity(2, 1)) < 1e-10);
}

TEST_CASE("svd refuses a bad rank, reports overflow, and can be cancelled") {
    const auto a = random_tensor(40, 50, 30);
    CHECK_REFUSED("svd: the rank is 41, but must be from 1 to 40", svd(a, {.rank = 41}));
    CHECK_REFUSED("the rank is 0", svd(a, {.rank = 0}));
    CHECK_FAILS(std::overflow_error, "svd", svd(1e308 * random_tensor(40, 50, 1)));
    CHECK_FAILS(tubal::Cancelled, "factoring",
                svd(a, {.progress = [](const tubal::Progress& p) { return p.done == 0; }}));
}

TEMPLATE_TEST_CASE("a small rank of very wide slices is the same without a spectrum", "",
                   (tubal::Tensor<double, tubal::Fft>), (tubal::Tensor<float, tubal::Dct>)) {
    auto a = random_tensor<TestType>(10, 70001, 6);
    const auto check = [&](bool is_in_tiles) {
        CHECK(tubal::detail::decompose_in_tiles<typename TestType::scalar_type>(
                  tubal::detail::tubes_of(a), a.shape(), a.transform(), {a.transform(), a.depth()},
                  {.rank = 3}, nullptr)
                  .has_value() == is_in_tiles);
        const auto found = svd(a, {.rank = 3});
        const auto expected = svd(tubal::Spectrum(a), {.rank = 3});
        CHECK(norm(found.v() - expected.v()) < 100 * tolerance<typename TestType::scalar_type>);
        CHECK(found.singular_values().isApprox(expected.singular_values()));
        CHECK(found.relative_error() == Approx(expected.relative_error()));
    };
    check(true);
    for (Index k = 0; k < a.depth(); ++k) {
        a.frontal(k).row(0) *= 1000;
    }
    check(false);
    a(1, 69999, 2) = NAN;
    CHECK_REFUSED("NaN at (1, 69999, 2)", svd(a, {.rank = 3}));
}
