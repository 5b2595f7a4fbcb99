#pragma once

#include <tubal/learn/screening.hpp>
#include <tubal/restore/detail/admm.hpp>
#include <tubal/restore/detail/gaps.hpp>

#include <algorithm>
#include <cmath>

namespace tubal::inline TUBAL_BUILD {

/// The tensor of least nuclear norm that has A's known entries. NaN marks a missing one. The
/// norm is that under rows of M that have one length. Refuses gaps that low rank cannot fill, and a
/// wild value. For pictures, inpaint() is far better.
template <class Scalar, OrthogonalTransform Transform>
Tensor<Scalar, Transform> complete(const Tensor<Scalar, Transform>& a,
                                   const RestoreOptions& options = {}) {
    using namespace detail;
    if (!check_gaps(a.view(), "complete")) {
        return a;
    }
    refuse_wild_values(a, "complete");
    const Restoration<Scalar> problem{
        a.view(), a.transform(), {a.transform(), a.depth()}, std::nullopt, "complete"};
    auto result = Access::make<Tensor<Scalar, Transform>>(
        a.shape(), minimise(problem, options).first, a.transform());
    put_back_known(a.view(), result.data());
    require_filled(a.view(), result.view());
    return result;
}

} // namespace tubal::inline TUBAL_BUILD
