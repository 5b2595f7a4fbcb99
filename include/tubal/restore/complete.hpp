#pragma once

#include <tubal/restore/admm.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace tubal {
namespace detail {

/// Refuses infinity, and a gap that low rank cannot fill. Returns whether anything is missing.
template <class Scalar, class Transform>
bool check_gaps(const Tensor<Scalar, Transform>& a) {
    std::vector<Index> in_row(a.rows());
    std::vector<Index> in_col(a.cols());
    Index known = 0;
    for (Index column = 0; column < a.cols() * a.depth(); ++column) {
        const Scalar* const values = a.data() + (column * a.rows());
        for (Index i = 0; i < a.rows(); ++i) {
            if (std::isinf(values[i])) {
                refuse("complete", "the tensor holds infinity at (", i, ", ", column % a.cols(),
                       ", ", column / a.cols(),
                       "), but every value must be finite, or NaN if it is missing");
            }
            const Index is_known = std::isnan(values[i]) ? 0 : 1;
            in_row[i] += is_known;
            in_col[column % a.cols()] += is_known;
            known += is_known;
        }
    }
    if (known == 0) {
        refuse("complete", "every entry is missing, but some must be known");
    }
    for (const auto& [counts, kind] :
         {std::pair(&in_row, "horizontal"), std::pair(&in_col, "lateral")}) {
        if (const auto empty = std::ranges::find(*counts, 0); empty != counts->end()) {
            refuse("complete", kind, " slice ", empty - counts->begin(),
                   " has no known entry, so low rank alone cannot recover it");
        }
    }
    return known < a.size();
}

} // namespace detail

/// The tensor of least nuclear norm that has A's known entries. NaN marks a missing one.
template <class Scalar, OrthogonalTransform Transform>
Tensor<Scalar, Transform> complete(const Tensor<Scalar, Transform>& a,
                                   const RestoreOptions& options = {}) {
    using namespace detail;
    if (!check_gaps(a)) {
        return a;
    }
    // E is free where A is missing, and zero elsewhere.
    const auto where_known = [](Pack<double> z, Pack<double> value, double /*mu*/) {
        return value == value ? z : Pack<double>{}; // NOLINT(*-redundant-expression): false for NaN
    };
    Tensor<Scalar, Transform> result = Admm(a, where_known, options, "complete").take_low_rank();
    std::transform(a.data(), a.data() + a.size(), result.data(), result.data(),
                   [](Scalar given, Scalar found) { return std::isnan(given) ? found : given; });
    return result;
}

} // namespace tubal
