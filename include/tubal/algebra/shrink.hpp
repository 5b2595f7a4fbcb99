#pragma once

#include <tubal/algebra/operand.hpp>

#include <cmath>
#include <utility>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

template <Real Scalar>
void shrink_slices(Slices<Scalar>& slices, double threshold);

} // namespace detail

/// Takes `threshold` off every singular value, down to zero: the proximal map of the nuclear norm.
template <Operand A>
A shrink(const A& a, double threshold) {
    using namespace detail;
    if (!std::isfinite(threshold) || threshold < 0) {
        refuse("shrink", "the threshold is ", threshold, ", but must be finite and at least 0");
    }
    auto slices = to_slices(a, "shrink");
    shrink_slices(slices, threshold);
    return same_kind_as(a, std::move(slices), "shrink");
}

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/factorisations/singular_values.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

template <Real Scalar>
void shrink_slices(Slices<Scalar>& slices, double threshold) {
    parallel_for(slices.count(), factoring_work(slices.shape()),
                 [&, room = Dense<double>()](Index f) mutable {
                     write_in_double(slices[f], room, [&](const MatrixView<double>& /*result*/) {
                         shrink_matrix(in_double(slices[f], room), threshold);
                     });
                 });
}
TUBAL_INSTANTIATE(shrink_slices);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
