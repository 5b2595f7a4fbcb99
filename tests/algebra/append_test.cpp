#include "support/catch.hpp"
#include "support/inputs.hpp"

using namespace testing;
using tubal::Tensor;

namespace {

template <class T>
auto grown(const T& a, Index start, Index step, const tubal::SvdOptions& options) {
    auto factors = svd(T(a.view().laterals(0, start)), options);
    for (Index first = start; first < a.cols(); first += step) {
        factors.append(T(a.view().laterals(first, std::min(step, a.cols() - first))));
    }
    return factors;
}

} // namespace

TEMPLATE_TEST_CASE("a thin SVD that grows stays exact", "", (Tensor<double, tubal::Fft>),
                   (Tensor<float, tubal::Dct>)) {
    const double bound = tolerance<typename TestType::scalar_type>;
    const Index inner = GENERATE(2, 9);
    const TestType a =
        random_tensor<TestType>(7, inner, 4) * random_tensor<TestType>(inner, 60, 4, 2);
    const auto factors = grown(a, 2, GENERATE(1, 4, 58), {});
    CHECK(relative_error(factors.u() * factors.s() * transpose(factors.v()), a) < bound);
    CHECK(relative_error(transpose_times(factors.v(), factors.v()), TestType::identity(7, 4)) <
          10 * bound);
    CHECK(factors.singular_values().isApprox(svd(a).singular_values(), bound));
    CHECK(factors.relative_error() < bound);
}

TEST_CASE("a truncated SVD that grows keeps its rule, and reports what it lost") {
    using T = Tensor<double, tubal::Fft>;
    const T a = (random_tensor<T>(9, 3, 6) * random_tensor<T>(3, 200, 6, 2)) +
                (0.3 * random_tensor<T>(9, 200, 6, 3));
    const auto by_rank = grown(a, 3, 11, {.rank = 3});
    CHECK(by_rank.ranks() == std::vector<Index>(6, 3));
    CHECK(by_rank.discarded_norm() == Approx(norm(a - by_rank.reconstruct())).epsilon(1e-10));
    CHECK(by_rank.relative_error() < 1.05 * svd(a, {.rank = 3}).relative_error());

    auto by_energy = grown(a, 20, 11, {.energy = 0.7});
    CHECK(by_energy.relative_error() ==
          Approx(norm(a - by_energy.reconstruct()) / norm(a)).epsilon(1e-10));
    CHECK(by_energy.relative_error() <= std::sqrt(0.3));
    CHECK(by_energy.compression_ratio() > by_rank.compression_ratio());

    const T before = by_energy.reconstruct();
    CHECK_REFUSED("must be equal", by_energy.append(T(8, 1, 6)));
    CHECK_THROWS_AS(by_energy.append(
                        a, {.progress = [](const tubal::Progress& p) { return p.done < p.total; }}),
                    tubal::Cancelled);
    CHECK(same_bits(by_energy.reconstruct(), before));
    by_energy.append(a, {.rank = 5});
    CHECK(relative_error(transpose_times(by_energy.v(), by_energy.v()), T::identity(5, 6)) < 1e-11);
}
