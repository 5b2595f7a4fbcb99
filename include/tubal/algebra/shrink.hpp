#pragma once

#include <tubal/algebra/operand.hpp>
#include <tubal/kernel/factorisations/singular_values.hpp>

#include <cmath>
#include <utility>

namespace tubal {

/// Takes `threshold` off every singular value, down to zero: the proximal map of the nuclear norm.
template <Operand A>
A shrink(const A& a, double threshold) {
    using namespace detail;
    if (!std::isfinite(threshold) || threshold < 0) {
        refuse("shrink", "the threshold is ", threshold, ", but must be finite and at least 0");
    }
    auto slices = to_slices(a, "shrink");
    parallel_for(slices.count(), factoring_work(a.shape()),
                 [&, room = Dense<double>()](Index f) mutable {
                     write_in_double(slices[f], room, [&](const MatrixView<double>& /*result*/) {
                         shrink_matrix(in_double(slices[f], room), threshold);
                     });
                 });
    return like(a, std::move(slices), "shrink");
}

} // namespace tubal
