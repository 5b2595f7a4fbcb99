#pragma once

#include <tubal/restore/admm.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

namespace tubal {

struct RobustPcaOptions {
    /// The price of the sparse part. By default sqrt(mean(w) / max(rows, cols)), where w_f is
    /// 1 / |row f of M|^2. A larger one leaves more to the low rank.
    std::optional<double> lambda = std::nullopt;
    /// As in RestoreOptions.
    std::optional<double> tolerance = std::nullopt;
    Index max_iterations = RestoreOptions().max_iterations;
    ProgressCallback progress = nullptr;
};

template <Real Scalar = double, OrthogonalTransform Transform = Dct>
struct RobustPca {
    Tensor<Scalar, Transform> low_rank;
    Tensor<Scalar, Transform> sparse;
};

/// Splits A into the L + E of least nuclear_norm(L) + lambda |E|_1 (Lu et al., 2019).
template <class Scalar, OrthogonalTransform Transform>
RobustPca<Scalar, Transform> robust_pca(const Tensor<Scalar, Transform>& a,
                                        const RobustPcaOptions& options = {}) {
    using namespace detail;
    constexpr std::string_view caller = "robust_pca";
    if (!all_finite(MatrixView<const Scalar>{a.data(), a.size(), 1})) {
        require_finite(caller, "the tensor", a.view());
    }
    double mean_weight = 0;
    for (const Frequency& frequency : a.transform().frequencies(a.depth())) {
        mean_weight += frequency.energy_weight() / static_cast<double>(a.depth());
    }
    const double lambda = options.lambda.value_or(
        std::sqrt(mean_weight / static_cast<double>(std::max(a.rows(), a.cols()))));
    if (!std::isfinite(lambda) || lambda <= 0) {
        refuse(caller, "lambda is ", lambda, ", but must be positive and finite");
    }
    const auto clip = [lambda](Pack<double> z, Pack<double> /*a*/, double mu) {
        const Pack<double> most = broadcast(lambda / mu);
        z = z < most ? z : most;
        return z > -most ? z : -most;
    };
    Admm admm(a, clip, {options.tolerance, options.max_iterations, options.progress}, caller);
    return {admm.take_low_rank(), admm.take_rest()};
}

} // namespace tubal
