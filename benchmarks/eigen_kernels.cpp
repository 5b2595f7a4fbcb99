// Eigen's own routines, built for this processor, for benchmarks/run --kernels.

#include "measure.hpp"

#include <Eigen/Dense>
#include <unsupported/Eigen/MatrixFunctions>

#include <iostream>
#include <map>
#include <span>

namespace {

using benchmarks::keep;
using Eigen::MatrixXd;

constexpr int thin = Eigen::ComputeThinU | Eigen::ComputeThinV;

/// Why the library does not call BDCSVD.
void report_wrong_factors() {
    const MatrixXd a = MatrixXd::NullaryExpr(
        23, 23, [](Eigen::Index i, Eigen::Index j) { return (i + j) % 8 == 0 ? 1.0 : 0.0; });
    const Eigen::BDCSVD<MatrixXd> f(a, thin);
    const MatrixXd rebuilt = f.matrixU() * f.singularValues().asDiagonal() * f.matrixV().adjoint();
    std::cout << "BDCSVD of a 23 x 23 matrix of zeros and ones reports "
              << (f.info() == Eigen::Success ? "success" : "failure")
              << ", with a relative error of " << (rebuilt - a).norm() / a.norm() << '\n';
}

double seconds_of(const std::string& task, Eigen::Index n) {
    const MatrixXd a = MatrixXd::Random(n, n);
    const MatrixXd definite = (a.adjoint() * a) + MatrixXd::Identity(n, n);
    const std::map<std::string, benchmarks::Job> jobs{
        {"product", [&] { keep(MatrixXd(a * definite)); }},
        {"gram", [&] { keep(MatrixXd(a.adjoint() * a)); }},
        {"qr", [&] { keep(MatrixXd(a.householderQr().householderQ())); }},
        {"solve", [&] { keep(MatrixXd(definite.partialPivLu().solve(a))); }},
        {"cholesky", [&] { keep(definite.llt()); }},
        {"eigen", [&] { keep(Eigen::SelfAdjointEigenSolver<MatrixXd>(definite)); }},
        {"svd", [&] { keep(Eigen::BDCSVD<MatrixXd>(a, thin)); }},
        {"exp", [&] { keep(MatrixXd(a.exp())); }},
    };
    return benchmarks::best_seconds(jobs.at(task));
}

} // namespace

int main(int argc, char** argv) try {
    if (const std::span arguments(argv, argc); argc == 3) {
        std::cout << seconds_of(arguments[1], std::stol(arguments[2])) << '\n';
    } else {
        report_wrong_factors();
    }
} catch (const std::exception& error) {
    std::cerr << "eigen_kernels: " << error.what() << '\n';
    return 1;
}
