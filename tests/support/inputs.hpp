#pragma once

// Seeded inputs.

#include "support/oracles.hpp"

#include <tubal/core/random.hpp>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace testing {

using tubal::Random;

MatrixXd random_matrix(Index rows, Index cols, Random& random);

/// Real unless `is_complex`.
MatrixXcd random_matrix(Index rows, Index cols, bool is_complex, Random& random);

/// A matrix with these singular values and random singular vectors.
MatrixXcd with_singular_values(Index rows, Index cols, const VectorXd& sigma, bool is_complex,
                               Random& random);

struct NamedMatrix {
    std::string kind;
    MatrixXcd values;
};

/// One matrix of each kind that breaks some simple SVD.
std::vector<NamedMatrix> hard_matrices(Index rows, Index cols, bool is_complex, Random& random);

tubal::detail::Dense<double> to_dense(const MatrixXcd& a, bool is_complex);
MatrixXcd to_eigen(tubal::detail::MatrixView<const double> a);

template <class Tensor = tubal::Tensor<>>
Tensor random_tensor(Index rows, Index cols, Index depth, std::uint64_t seed = 1) {
    Tensor result(rows, cols, depth);
    Random random(seed);
    std::generate_n(result.data(), result.size(), [&] { return random.symmetric(); });
    return result;
}

struct Blobs {
    tubal::Tensor<> images;
    std::vector<int> labels;
};

/// sizes[c] images of label c, in order: a centre that does not depend on the seed, plus noise.
Blobs blobs(Index height, Index width, const std::vector<Index>& sizes, double noise,
            std::uint64_t seed);

tubal::Tensor<> rescaled(tubal::Tensor<> a, double scale, double offset);

/// The real parts of `faces`.
template <class Tensor = tubal::Tensor<>>
Tensor tensor_of(const Faces& faces) {
    Tensor result(faces[0].rows(), faces[0].cols(), std::ssize(faces));
    for (Index k = 0; k < result.depth(); ++k) {
        const MatrixXd real = faces[k].real();
        std::copy_n(real.data(), real.size(), result.frontal(k).data());
    }
    return result;
}

template <class Tensor>
bool same_bits(const Tensor& a, const Tensor& b) {
    return a.shape() == b.shape() && std::equal(a.data(), a.data() + a.size(), b.data());
}

/// What `job` returns with this many threads.
template <class Job>
auto with_threads(Index threads, Job job) {
    tubal::set_thread_count(threads);
    auto result = job();
    tubal::set_thread_count(0);
    return result;
}

} // namespace testing
