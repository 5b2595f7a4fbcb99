// Compiled twice, with different -march, into one program: once with FIRST defined.

#include <tubal/tubal.hpp>

#include <iostream>
#include <vector>

// NOLINTNEXTLINE(*-use-internal-linkage): the other build defines it
tubal::Tensor<> rebuilt_elsewhere(const tubal::Tensor<>& a);

namespace {

tubal::Tensor<> rebuilt(const tubal::Tensor<>& a) {
    const std::vector<int> labels{0, 1, 2, 3, 4, 5};
    if (tubal::LocalClassifier<>(a, labels).predict(a) != labels || tubal::thread_count() != 3) {
        throw tubal::NotConverged("wrong");
    }
    return (2 * svd(a * tubal::Tensor<>::identity(a.cols(), a.depth())).reconstruct()) - a;
}

} // namespace

#ifdef FIRST
int main(int count, char** /*arguments*/) {
    tubal::set_thread_count(3);
    tubal::Tensor<> a(20, 6, 30);
    tubal::Random random(0);
    std::generate_n(a.data(), a.size(), [&] { return random.uniform(); });
    const tubal::Tensor<> b = count > 1 ? rebuilt_elsewhere(rebuilt(a)) : rebuilt(a);
    std::cout << tubal::instruction_set() << (norm(b - a) < 1e-12 * norm(a) ? " right" : " wrong")
              << '\n';
}
#else
tubal::Tensor<> rebuilt_elsewhere(const tubal::Tensor<>& a) { return rebuilt(a); }
#endif
