#pragma once

// How far down the eigenpairs of a Gram matrix may be taken for singular triplets.

#include <tubal/kernel/factorisations/gram_eigen.hpp>

#include <algorithm>

namespace tubal::inline TUBAL_BUILD::detail {

/// How many of the first `wanted` eigenpairs of a Gram matrix give accurate singular triplets:
/// those whose singular value is at least `least_ratio` of the largest.
inline Index trusted_count(const auto& gram, Index wanted, double least_ratio) {
    Index count = 0;
    while (count < wanted && gram.value(count) >= least_ratio * least_ratio * gram.value(0)) {
        ++count;
    }
    return count;
}

inline double tail_sum(const auto& eigen, Index first) {
    double sum = 0;
    for (Index i = eigen.size() - 1; i >= first; --i) {
        sum += eigen.value(i);
    }
    return sum;
}

/// Down to this share of the largest, a Gram matrix of this size gives singular values to 5e-13 of
/// it. Where roundings add up, as on a matrix of ones, their error is 1e-17 * size over the share.
inline double least_gram_ratio(Index size) {
    return std::clamp(2e-5 * static_cast<double>(size), 0.003, 0.5);
}

/// The same for whole triplets, whose vectors lose orthogonality as the square of the share.
inline double least_triplet_ratio(Index size) { return std::max(0.03, least_gram_ratio(size)); }

/// A round's rounding is relative to its own largest value, and errors count against the first
/// round's. So a later round may go further down, by the `share` that its largest is of that.
inline double least_ratio_in_round(double first_ratio, double share) {
    return std::max(first_ratio * share, 1e-5);
}

/// Whether the directions that are left cost less as reflections than as eigenvectors.
inline bool are_many_left(const GramEigen& gram, Index accepted) {
    return !gram.has_all_vectors() || (gram.size() >= 48 && 3 * accepted < gram.size());
}

/// How many eigenvectors the later rounds need: only the `wanted` ones, if the Gram matrix resolves
/// those and also the norm of the rest. Those rounds measure the values again, so that roundings
/// which add up count only through the vectors, and the size does not matter.
inline Index needed_count(const auto& gram, Index wanted) {
    return trusted_count(gram, wanted, least_gram_ratio(0)) == wanted &&
                   tail_sum(gram, wanted) > 1e-6 * gram.value(0)
               ? wanted
               : gram.size();
}

/// Whether the Gram matrix gives the norm of what follows `wanted` triplets. A tail that is lost in
/// its rounding must be measured on the remainder.
inline bool resolves_tail(const auto& gram, Index wanted) {
    return wanted == gram.size() || tail_sum(gram, wanted) > 1e-8 * gram.value(0);
}

} // namespace tubal::inline TUBAL_BUILD::detail
