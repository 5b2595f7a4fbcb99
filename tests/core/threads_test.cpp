#include "support/catch.hpp"
#include "support/inputs.hpp"
#include "support/policies.hpp"

#include <atomic>
#include <future>
#include <new>

using namespace testing;

TEST_CASE("many threads can share one model of each kind") {
    const auto train = random_tensor(9, 600, 8, 1);
    const auto test = random_tensor(9, 40, 8, 2);
    std::vector<int> labels(600);
    std::ranges::generate(labels, [next = 0]() mutable { return next++ % 3; });
    const tubal::LocalClassifier<> local(train, labels);
    const tubal::ResidualClassifier<> residual(train, labels);
    tubal::NearestClassifier<> nearest(train, labels, {.rank = 3});
    nearest.add(train, labels); // which leaves its sketches to the first who asks
    const auto factors = svd(train, {.rank = 2});
    const auto answers = [&] {
        return std::tuple(local.predict(test), residual.predict(test), nearest.predict(test),
                          norm(factors.reconstruct()));
    };
    std::vector<std::future<decltype(answers())>> results(6);
    std::ranges::generate(results, [&] { return std::async(std::launch::async, answers); });
    const auto expected = answers();
    for (auto& result : results) {
        CHECK((result.get() == expected));
    }
}

namespace {

/// Asks for more memory than there is, on its tenth batch of tubes.
struct Greedy : SkewFft {
    std::shared_ptr<std::atomic<int>> calls = std::make_shared<std::atomic<int>>();

    template <class Scalar>
    void forward(tubal::ConstTubes<Scalar> in, tubal::Tubes<Scalar> out) const {
        if (++*calls == 10) {
            const tubal::detail::Buffer<char> vast(Index{1} << 60);
        }
        SkewFft::forward(in, out);
    }
};

} // namespace

TEST_CASE("a failed allocation inside a parallel loop reaches the caller") {
    const auto a = random_tensor(100, 2000, 4);
    CHECK_THROWS_AS(tubal::Spectrum(tubal::Tensor<double, Greedy>(a.view())), std::bad_alloc);
}
