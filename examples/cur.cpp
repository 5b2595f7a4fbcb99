// Tensor CUR (Tarzanagh and Michailidis, 2018): A is near C * U * R, where C and R are some of A's
// own lateral and horizontal slices, and so mean what the data means.

#include <tubal/tubal.hpp>

#include <algorithm>
#include <print>
#include <vector>

namespace {

using tubal::Index;
using Tensor = tubal::Tensor<double, tubal::Fft>;

/// `count` different rows of a basis, each drawn with a chance that goes by its leverage score.
std::vector<Index> by_leverage(const Tensor& basis, Index count, tubal::Random& random) {
    std::vector<std::pair<double, Index>> arrivals;
    for (Index i = 0; i < basis.rows(); ++i) {
        const double leverage = dot(basis.horizontals(i, 1), basis.horizontals(i, 1));
        arrivals.emplace_back(-std::log(1 - random.uniform()) / leverage, i);
    }
    std::ranges::sort(arrivals);
    std::vector<Index> rows;
    for (Index i = 0; i < count; ++i) {
        rows.push_back(arrivals[i].second);
    }
    return rows;
}

} // namespace

int main() {
    const Index rank = 5;
    const Tensor signal = Tensor::random(120, rank, 16, 1) * Tensor::random(rank, 200, 16, 2);
    const Tensor a = signal + (0.05 * Tensor::random(120, 200, 16, 3));

    const auto factors = tubal::randomized_svd(a, {.rank = rank});
    tubal::Random random(0);
    const auto c = a.laterals(by_leverage(factors.v(), 4 * rank, random));
    const auto r = a.horizontals(by_leverage(factors.u(), 4 * rank, random));
    const Tensor u = least_squares(c, a) * pinv(r);

    std::println("CUR of {} lateral and {} horizontal slices: error {:g}", c.cols(), r.rows(),
                 norm(a - (c * u * r)) / norm(a));
    std::println("SVD of rank {}: error {:g}", rank, factors.relative_error());
}
