#pragma once

#include <tubal/learn/screening.hpp>
#include <tubal/restore/detail/admm.hpp>
#include <tubal/restore/detail/gaps.hpp>

#include <algorithm>
#include <cmath>

namespace tubal::inline TUBAL_BUILD {

namespace detail {

/// Of a tensor that has passed the checks. A complex one is, in memory, a real one with twice the
/// rows.
template <class Scalar, class Transform>
Tensor<Scalar, Transform> completed(const Tensor<Scalar, Transform>& a,
                                    const RestoreOptions& options) {
    using Part = RealOf<Scalar>;
    const auto parts = [&](const Scalar* values) {
        const Index rows = parts_of<Scalar> * a.rows();
        return View<Part>(as_reals(values), rows, a.cols(), a.depth(), {1, rows, rows * a.cols()});
    };
    const auto& policy = policy_for<Scalar, double>(a.transform(), a.depth());
    const Restoration<Part> problem{parts(a.data()), policy,
                                    layout_for<Scalar>(a.transform(), a.depth()), std::nullopt,
                                    "complete"};
    auto result = Access::make<Tensor<Scalar, Transform>>(
        a.shape(), minimise(problem, options).first, a.transform());
    put_back_known(problem.a, as_reals(result.data()));
    require_filled(problem.a, parts(result.data()));
    return result;
}

} // namespace detail

/// Low-rank completion: the tensor of least nuclear norm that has A's known entries. NaN marks a
/// missing entry, in either part if it is complex. The norm is taken as if all rows of the
/// transform had the same length. For pictures, inpaint() is far better.
///
/// Throws std::invalid_argument for gaps that low rank cannot fill, such as a whole lateral slice,
/// and, if there are gaps, for an extreme outlier; and NotConverged.
template <TensorLike A>
    requires OrthogonalTransform<TransformOf<A>>
TensorOf<A> complete(const A& a, const RestoreOptions& options = {}) {
    using namespace detail;
    const auto has_gaps = [](const View<PartOf<A>>& values) {
        const bool is_any_missing = check_gaps(values, "complete");
        if (is_any_missing) {
            refuse_wild_values(values, "complete");
        }
        return is_any_missing;
    };
    if constexpr (Real<ScalarOf<A>>) {
        const TensorOf<A>& dense = as_dense(a);
        return has_gaps(dense.view()) ? completed(dense, options) : dense;
    } else {
        TensorOf<A> marked(a);
        for (ScalarOf<A>& z : marked) {
            z = std::isnan(z.real()) || std::isnan(z.imag()) ? ScalarOf<A>(NAN, NAN) : z;
        }
        const Tensor<PartOf<A>> sizes(a.shape(), marked.array().abs());
        return has_gaps(sizes.view()) ? completed(marked, options) : marked;
    }
}

} // namespace tubal::inline TUBAL_BUILD
