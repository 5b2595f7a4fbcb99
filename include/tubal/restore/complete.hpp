#pragma once

#include <tubal/learn/screening.hpp>
#include <tubal/restore/detail/admm.hpp>
#include <tubal/restore/detail/gaps.hpp>

#include <algorithm>
#include <cmath>

namespace tubal {

/// The tensor of least nuclear norm that has A's known entries. NaN marks a missing one. The
/// norm is that under rows of M that have one length. Refuses gaps that low rank cannot fill, and a
/// wild value.
template <class Scalar, OrthogonalTransform Transform>
Tensor<Scalar, Transform> complete(const Tensor<Scalar, Transform>& a,
                                   const RestoreOptions& options = {}) {
    using namespace detail;
    if (!check_gaps(a)) {
        return a;
    }
    survey_of(a, "complete");
    // E is free where A is missing, and zero elsewhere.
    const auto where_known = [](Pack<double> z, Pack<double> value, double /*mu*/) {
        return value == value ? z : Pack<double>{}; // NOLINT(*-redundant-expression): false for NaN
    };
    Tensor<Scalar, Transform> result = Admm(a, where_known, options, "complete").take_low_rank();
    std::transform(a.data(), a.data() + a.size(), result.data(), result.data(),
                   [](Scalar given, Scalar found) { return std::isnan(given) ? found : given; });
    require_filled(a, result);
    return result;
}

} // namespace tubal
