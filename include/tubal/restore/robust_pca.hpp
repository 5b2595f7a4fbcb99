#pragma once

#include <tubal/core/random.hpp>
#include <tubal/learn/screening.hpp>
#include <tubal/restore/detail/admm.hpp>
#include <tubal/restore/detail/gaps.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

/// The options of robust_pca().
struct RobustPcaOptions {
    /// The weight of the sparse part's penalty: a larger one leaves more in the low-rank part. By
    /// default sqrt(mean(w) / max(rows, cols)), where w_f is 1 / |row f of M|^2.
    std::optional<double> lambda = std::nullopt;
    /// As RestoreOptions::tolerance.
    std::optional<double> tolerance = std::nullopt;
    /// NotConverged is thrown after this many iterations.
    Index max_iterations = RestoreOptions().max_iterations;
    /// Gets the iterations so far in Progress::done, and their Progress::residual.
    ProgressCallback progress = nullptr;
};

/// The result of robust_pca(): two tensors of the input's shape.
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
struct RobustPca {
    Tensor<Scalar, Transform> low_rank; ///< L, which is filled in at a missing entry
    Tensor<Scalar, Transform> sparse;   ///< E, which is 0 at a missing entry
};

namespace detail {

/// The median size of a sample of the entries that are not zero.
template <class Scalar, class Transform>
double usual_magnitude(const Tensor<Scalar, Transform>& a) {
    Random random(0);
    std::vector<double> sizes{0};
    for (int i = 0; i < 1000; ++i) {
        if (const double size = std::abs(a.data()[random.below(a.size())]); size > 0) {
            sizes.push_back(size);
        }
    }
    std::ranges::nth_element(sizes, sizes.begin() + (std::ssize(sizes) / 2));
    return sizes[sizes.size() / 2];
}

/// Huge entries would swamp the tolerance. But an entry that is in E can be moved further out
/// without changing L: so if all that are cut off at `bound` end up in E, L is that of A itself.
template <class Scalar, class Transform, class Split>
std::optional<RobustPca<Scalar, Transform>> split_when_cut_off(const Tensor<Scalar, Transform>& a,
                                                               Scalar bound, Split split) {
    Tensor<Scalar, Transform> cut = a;
    std::transform(a.data(), a.data() + a.size(), cut.data(),
                   [=](Scalar x) { return std::clamp(x, -bound, bound); });
    RobustPca<Scalar, Transform> parts = split(cut);
    for (Index i = 0; i < a.size(); ++i) {
        const Scalar excess = a.data()[i] - cut.data()[i];
        if (std::abs(excess) > 0) {
            if (parts.sparse.data()[i] / cut.data()[i] < 0.5) {
                return std::nullopt;
            }
            parts.sparse.data()[i] += excess;
        }
    }
    return parts;
}

} // namespace detail

/// Tensor robust PCA (Lu et al., 2019): splits A into the L + E that minimises nuclear(L) + lambda
/// |E|_1. The nuclear norm is taken as if all rows of the transform had the mean weight. NaN marks
/// a missing entry.
///
/// Throws std::invalid_argument for a lambda that is not positive and finite, for gaps that
/// complete() rejects, and for extreme outliers that are too regular to go into E; and
/// NotConverged.
template <RealTensorLike A>
    requires OrthogonalTransform<TransformOf<A>>
RobustPca<ScalarOf<A>, TransformOf<A>> robust_pca(const A& tensor,
                                                  const RobustPcaOptions& options = {}) {
    using namespace detail;
    using Scalar = ScalarOf<A>;
    using Transform = TransformOf<A>;
    constexpr std::string_view caller = "robust_pca";
    const TensorOf<A>& a = as_dense(tensor);
    const MatrixView<const Scalar> values{a.data(), a.size(), 1};
    if (!all_finite(values)) {
        check_gaps(a.view(), caller);
    }
    const double lambda =
        options.lambda.value_or(std::sqrt(mean_weight(Layout(a.transform(), a.depth())) /
                                          static_cast<double>(std::max(a.rows(), a.cols()))));
    if (!std::isfinite(lambda) || lambda <= 0) {
        refuse(caller, "lambda is ", lambda, ", but must be positive and finite");
    }
    const auto split = [&](const Tensor<Scalar, Transform>& x) {
        using Result = Tensor<Scalar, Transform>;
        const View<Scalar>& given = x.view();
        auto [low_rank, sparse] =
            minimise<Scalar>({given, x.transform(), {x.transform(), x.depth()}, lambda, caller},
                             {options.tolerance, options.max_iterations, options.progress});
        return RobustPca<Scalar, Transform>{
            Access::make<Result>(x.shape(), std::move(low_rank), x.transform()),
            Access::make<Result>(x.shape(), std::move(sparse), x.transform())};
    };
    if (const double usual = usual_magnitude(a);
        usual > 0 && largest_magnitude(values) > 1e4 * usual) {
        if (auto parts = split_when_cut_off(a, static_cast<Scalar>(100 * usual), split)) {
            return std::move(*parts);
        }
        refuse_wild_values(a, caller);
    }
    return split(a);
}

} // namespace tubal::inline TUBAL_BUILD
