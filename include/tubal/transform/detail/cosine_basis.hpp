#pragma once

// The DCT and the DFT as sampled cosines: all that their matrices are built from.

#include <tubal/core/types.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// cos(pi * numerator / denominator), accurate near its zeros too.
inline double cos_pi(Index numerator, Index denominator) {
    Index reduced = std::abs(numerator) % (2 * denominator);
    reduced = std::min(reduced, (2 * denominator) - reduced);
    return std::sin(std::numbers::pi * static_cast<double>(denominator - (2 * reduced)) /
                    static_cast<double>(2 * denominator));
}

inline double sin_pi(Index numerator, Index denominator) {
    return cos_pi(denominator - (2 * numerator), 2 * denominator);
}

/// scale * cos(2 pi frequency k / length + phase) at sample k. For tubes of depth n, a phase is in
/// units of pi / 2n.
struct SampledCosine {
    Index frequency;
    Index phase;
    double scale = 1;
};

/// A symmetry of orthogonal cosines: entry k pairs with entry `reflection` - k, and each output
/// depends only on the pairs' sums (even) or only on their differences (odd).
struct Folding {
    Index length;
    Index reflection; ///< length - 1 or length
    Index first_odd;  ///< outputs 0, step, ... are even; first_odd, first_odd + step, ... are odd
    Index step;

    /// About the middle, with even and odd outputs in turn.
    static Folding centred(Index length) { return {length, length - 1, 1, 2}; }

    Index first_pair() const { return reflection + 1 - length; }
    Index pairs() const { return (length - first_pair()) / 2; }
    Index evens() const { return length - pairs(); }
};

/// A transform of tubes.
struct CosineBasis {
    std::vector<SampledCosine> planes;
    std::vector<Index> entries; ///< sample k of the cosines meets this entry of a tube
    Folding folding;            ///< of the entries
};

} // namespace tubal::inline TUBAL_BUILD::detail
