#include "support/inputs.hpp"

#include <cmath>

namespace testing {
namespace {

/// By Gram-Schmidt, twice.
MatrixXcd random_orthonormal(Index rows, Index cols, bool is_complex, Random& random) {
    MatrixXcd q = random_matrix(rows, cols, is_complex, random);
    for (Index j = 0; j < cols; ++j) {
        for (Index i = 0; i < 2 * j; ++i) {
            q.col(j) -= q.col(i % j) * q.col(i % j).dot(q.col(j));
        }
        q.col(j).normalize();
    }
    return q;
}

/// Entries 0 and 1, or 0, +-1 and +-i.
MatrixXcd sparse_units(Index rows, Index cols, double density, bool is_complex, Random& random) {
    MatrixXcd a = MatrixXcd::Zero(rows, cols);
    for (std::complex<double>& entry : a.reshaped()) {
        entry = random.uniform() < density ? 1 : 0;
        for (Index turns = is_complex ? random.below(4) : 0; turns > 0; --turns) {
            entry *= std::complex<double>(0, 1);
        }
    }
    return a;
}

} // namespace

MatrixXd random_matrix(Index rows, Index cols, Random& random) {
    MatrixXd a(rows, cols);
    std::generate_n(a.data(), a.size(), [&] { return random.symmetric(); });
    return a;
}

MatrixXcd random_matrix(Index rows, Index cols, bool is_complex, Random& random) {
    MatrixXcd a = random_matrix(rows, cols, random);
    if (is_complex) {
        a.imag() = random_matrix(rows, cols, random);
    }
    return a;
}

MatrixXcd with_singular_values(Index rows, Index cols, const VectorXd& sigma, bool is_complex,
                               Random& random) {
    const MatrixXcd u = random_orthonormal(rows, sigma.size(), is_complex, random);
    const MatrixXcd v = random_orthonormal(cols, sigma.size(), is_complex, random);
    return times(u * sigma.asDiagonal(), v.adjoint());
}

std::vector<NamedMatrix> hard_matrices(Index rows, Index cols, bool is_complex, Random& random) {
    const Index size = std::min(rows, cols);
    const auto plain = [&] { return random_matrix(rows, cols, is_complex, random); };
    const auto spectrum = [&](auto value) {
        VectorXd sigma(size);
        for (Index i = 0; i < size; ++i) {
            sigma[i] = value(static_cast<double>(i) / static_cast<double>(size));
        }
        return with_singular_values(rows, cols, sigma, is_complex, random);
    };
    const auto scales = [&](Index count) -> VectorXd {
        return (40 * random_matrix(count, 1, random)).array().exp();
    };
    const MatrixXcd ones = MatrixXcd::Ones(rows, cols);
    return {
        {"random", plain()},
        {"zero", MatrixXcd::Zero(rows, cols)},
        {"ones", ones},
        {"identity", MatrixXcd::Identity(rows, cols)},
        {"triangle", ones.triangularView<Eigen::Upper>()},
        {"few units", sparse_units(rows, cols, 0.04, is_complex, random)},
        {"many units", sparse_units(rows, cols, 0.5, is_complex, random)},
        {"graded", spectrum([](double t) { return std::pow(1e-17, t); })},
        {"low rank", spectrum([](double t) { return t < 0.3 ? 1 - t : 0; })},
        {"repeated", spectrum([](double t) { return std::pow(1e-3, std::floor(3 * t)); })},
        {"at the guard", spectrum([](double t) { return std::pow(0.03, std::ceil(2 * t)); })},
        {"at the lower guard",
         spectrum([](double t) { return std::pow(0.003, std::ceil(2 * t)); })},
        {"at the noise", spectrum([](double t) { return t < 0.5 ? 1 : 3e-15; })},
        {"scaled rows", scales(rows).asDiagonal() * plain()},
        {"scaled columns", plain() * scales(cols).asDiagonal()},
        {"repeated rows", plain().row(0).replicate(rows, 1)},
        {"offset", plain() + (1e6 * ones)},
        {"huge", 1e300 * plain()},
        {"large", 1e160 * plain()},
        {"small", 1e-170 * plain()},
        {"tiny", 1e-290 * plain()},
    };
}

tubal::detail::Dense<double> to_dense(const MatrixXcd& a, bool is_complex) {
    tubal::detail::Dense<double> result(a.rows(), a.cols(), is_complex);
    for (Index j = 0; j < a.cols(); ++j) {
        for (Index i = 0; i < a.rows(); ++i) {
            set_element(result.view(), i, j, a(i, j));
        }
    }
    return result;
}

MatrixXcd to_eigen(tubal::detail::MatrixView<const double> a) {
    return MatrixXcd::NullaryExpr(a.rows, a.cols,
                                  [&](Index i, Index j) { return element(a, i, j); });
}

Blobs blobs(Index height, Index width, const std::vector<Index>& sizes, double noise,
            std::uint64_t seed) {
    std::vector<int> labels;
    for (int label = 0; label < std::ssize(sizes); ++label) {
        labels.insert(labels.end(), sizes[label], label);
    }
    const auto centres = random_tensor(height, std::ssize(sizes), width, 1000);
    tubal::Tensor<> images = noise * random_tensor(height, std::ssize(labels), width, seed);
    for (Index j = 0; j < images.cols(); ++j) {
        images.lateral(j) += centres.lateral(labels[j]);
    }
    return {std::move(images), std::move(labels)};
}

tubal::Tensor<> rescaled(tubal::Tensor<> a, double scale, double offset) {
    std::for_each_n(a.data(), a.size(), [&](double& x) { x = (x * scale) + offset; });
    return a;
}

} // namespace testing
