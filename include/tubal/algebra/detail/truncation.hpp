#pragma once

// Which singular triplets to keep.

#include <tubal/transform/detail/layout.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// One singular value of a stored slice, times the root of that slice's weight.
struct Triplet {
    double size;
    Index slice;
    Index place;
};

/// The triplets of all slices, by falling energy. Column f of `sigma` belongs to stored slice f,
/// which has its first widths[f] values.
std::vector<Triplet> ranked_triplets(const Layout& layout, Input<double> sigma,
                                     const std::vector<Index>& widths);

/// A rule for the number of triplets in each slice. At most one of the first three is set.
struct Truncation {
    std::optional<Index> rank = std::nullopt;
    std::optional<double> energy = std::nullopt;
    std::optional<Index> coefficients = std::nullopt;
    double noise = 0; ///< a triplet this far below the largest is never kept

    /// Refuses a rule that makes no sense for slices of this many triplets.
    void check(std::string_view caller, Index most_rank, Index depth) const;

    /// Whether a slice's share depends on the other slices' singular values.
    bool is_global() const { return energy || coefficients; }

    /// How many triplets each stored slice keeps. `unlisted` is the norm of what `sigma` leaves
    /// out.
    std::vector<Index> widths(const Layout& layout, Input<double> sigma, double unlisted = 0) const;

private:
    /// Sums from the small end, so that a share near 1 is judged on all its digits.
    static void drop_spare_energy(const Layout& layout, std::vector<Triplet>& triplets,
                                  double spare, double unlisted);
};

/// Singular values this far below the largest count as zero in a rank.
template <Real Scalar>
inline constexpr double rank_tolerance = std::same_as<Scalar, float> ? 1e-5 : 1e-11;

/// Singular values this far below the largest are rounding alone: epsilon, or 32 in double.
template <Real Scalar>
inline constexpr double rounding_level = std::same_as<Scalar, float> ? 0x1p-23 : 0x1p-47;

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE std::vector<Triplet> ranked_triplets(const Layout& layout, Input<double> sigma,
                                                  const std::vector<Index>& widths) {
    std::vector<Triplet> triplets;
    for (Index f = 0; f < layout.slices(); ++f) {
        for (Index i = 0; i < widths[f]; ++i) {
            triplets.push_back({sigma(i, f) * std::sqrt(layout[f].weight), f, i});
        }
    }
    std::ranges::sort(triplets, [](const Triplet& a, const Triplet& b) {
        return std::tie(b.size, a.slice, a.place) < std::tie(a.size, b.slice, b.place);
    });
    return triplets;
}

TUBAL_INLINE void Truncation::check(std::string_view caller, Index most_rank, Index depth) const {
    if (rank && (energy || coefficients)) {
        refuse(caller, "a rank and ", energy ? "an energy" : "a count of coefficients",
               " are both given, but only one may be");
    }
    if (energy && coefficients) {
        refuse(caller, "an energy and a count of coefficients are both given, but only one may be");
    }
    if (energy && (std::isnan(*energy) || *energy <= 0 || *energy > 1)) {
        refuse(caller, "the energy is ", *energy, ", but must be above 0 and at most 1");
    }
    require_range(caller, "the rank", rank.value_or(1), 1, most_rank);
    require_range(caller, "the count of coefficients", coefficients.value_or(1), 1,
                  most_rank * depth);
}

TUBAL_INLINE std::vector<Index> Truncation::widths(const Layout& layout, Input<double> sigma,
                                                   double unlisted) const {
    const Index most = std::min(rank.value_or(sigma.rows), sigma.rows);
    std::vector<Index> kept(layout.slices(), most);
    if (!is_global() && noise == 0) {
        return kept;
    }
    std::vector<Triplet> triplets = ranked_triplets(layout, sigma, kept);
    const double largest = triplets.front().size;
    if (energy && largest > 0) {
        drop_spare_energy(layout, triplets, 1 - *energy, unlisted / largest);
    }
    kept.assign(kept.size(), 0);
    Index room = coefficients.value_or(most * layout.depth());
    for (const Triplet& triplet : triplets) {
        const Index cost = layout[triplet.slice].multiplicity();
        if (cost <= room && (triplet.size > noise * largest || noise == 0)) {
            room -= cost;
            ++kept[triplet.slice];
        }
    }
    return kept;
}

TUBAL_INLINE void Truncation::drop_spare_energy(const Layout& layout,
                                                std::vector<Triplet>& triplets, double spare,
                                                double unlisted) {
    std::vector<double> from(triplets.size() + 1, unlisted * unlisted);
    for (Index i = std::ssize(triplets) - 1; i >= 0; --i) {
        const double size = triplets[i].size / triplets.front().size;
        from[i] = from[i + 1] +
                  (static_cast<double>(layout[triplets[i].slice].multiplicity()) * size * size);
    }
    while (triplets.size() > 1 && from[triplets.size() - 1] <= spare * from.front()) {
        triplets.pop_back();
    }
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
