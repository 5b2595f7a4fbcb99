#pragma once

// The gaps that low rank cannot fill. It leaves zeros in them, and the iteration gives no sign.
// The views are those of whole tensors.

#include <tubal/algebra/tensor.hpp>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The known entries of each horizontal, lateral and frontal slice.
struct KnownCounts {
    std::vector<Index> in_row;
    std::vector<Index> in_col;
    std::vector<Index> in_frontal;
    Index total = 0;
};

/// Refuses infinity, and a tensor with no known entry.
template <Real Scalar>
KnownCounts count_known(const View<Scalar>& a, std::string_view caller);

/// Refuses those, a horizontal or lateral slice with no known entry, and several, and more than
/// a tenth, of the frontal slices with none. Returns whether anything is missing.
template <Real Scalar>
bool check_gaps(const View<Scalar>& a, std::string_view caller);

/// Gaps in a regular pattern, such as a chequerboard, can change sign together and leave the
/// nuclear norm as it is, so its minimum has zeros in them. A gap across most of a picture sinks
/// toward zero too. Refuses a result in which most gaps have done so, though no known entry beside
/// them has.
template <Real Scalar>
void require_filled(const View<Scalar>& a, const View<Scalar>& filled);

template <Real Scalar>
void put_back_known(const View<Scalar>& a, Scalar* filled);

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

namespace tubal::inline TUBAL_BUILD::detail {

template <Real Scalar>
KnownCounts count_known(const View<Scalar>& a, std::string_view caller) {
    std::vector<Index> in_row(a.rows());
    std::vector<Index> in_col(a.cols());
    std::vector<Index> in_frontal(a.depth());
    Index known = 0;
    for (Index column = 0; column < a.cols() * a.depth(); ++column) {
        const Scalar* const values = a.data() + (column * a.rows());
        const Index before = known;
        for (Index i = 0; i < std::ssize(in_row); ++i) {
            if (std::isinf(values[i])) {
                refuse(caller, "the tensor holds infinity at (", i, ", ", column % a.cols(), ", ",
                       column / a.cols(),
                       "), but every value must be finite, or NaN if it is missing");
            }
            const Index is_known = std::isnan(values[i]) ? 0 : 1;
            in_row[i] += is_known;
            known += is_known;
        }
        in_col[column % a.cols()] += known - before;
        in_frontal[column / a.cols()] += known - before;
    }
    if (known == 0) {
        refuse(caller, "every entry is missing, but some must be known");
    }
    return {std::move(in_row), std::move(in_col), std::move(in_frontal), known};
}
TUBAL_INSTANTIATE(count_known);

template <Real Scalar>
bool check_gaps(const View<Scalar>& a, std::string_view caller) {
    const auto [in_row, in_col, in_frontal, known] = count_known(a, caller);
    for (const auto& [counts, kind] :
         {std::pair(&in_row, "horizontal"), std::pair(&in_col, "lateral")}) {
        if (const auto empty = std::ranges::find(*counts, 0); empty != counts->end()) {
            refuse(caller, kind, " slice ", empty - counts->begin(),
                   " has no known entry, so low rank alone cannot recover it");
        }
    }
    if (const Index lost = std::ranges::count(in_frontal, 0);
        10 * lost > a.depth() && (lost > 1 || a.depth() < 3)) {
        refuse(caller, lost, " of the ", a.depth(),
               " frontal slices (frames) have no known entry, the first being ",
               std::ranges::find(in_frontal, 0) - in_frontal.begin(),
               ", so low rank alone cannot recover them");
    }
    return known < a.rows() * a.cols() * a.depth();
}
TUBAL_INSTANTIATE(check_gaps);

template <Real Scalar>
void require_filled(const View<Scalar>& a, const View<Scalar>& filled) {
    const Scalar* const given = a.data();
    const Index size = a.rows() * a.cols() * a.depth();
    const bool is_picture = std::none_of(given, given + size, [](Scalar x) { return x < 0; });
    const double share = is_picture ? 0.5 : 1e-6;
    Index gaps = 0;
    Index zeros = 0;
    for (Index i = 0; i < size; ++i) {
        double least = HUGE_VAL;
        for (const Index step : {Index{1}, a.rows(), a.rows() * a.cols()}) {
            for (const Index j : {i - step, i + step}) { // std::min passes over NaN
                least = std::isnan(given[i]) && j >= 0 && j < size
                            ? std::min<double>(least, std::abs(given[j]))
                            : least;
            }
        }
        gaps += least < HUGE_VAL ? 1 : 0;
        zeros += least < HUGE_VAL && std::abs(filled.data()[i]) < share * least ? 1 : 0;
    }
    if (2 * zeros > gaps && zeros >= 16) { // a few may truly be zero
        refuse("complete",
               "the gaps are too long, too many or in too regular a pattern, so low rank alone "
               "cannot recover them");
    }
}
TUBAL_INSTANTIATE(require_filled);

template <Real Scalar>
void put_back_known(const View<Scalar>& a, Scalar* filled) {
    std::transform(a.data(), a.data() + (a.rows() * a.cols() * a.depth()), filled, filled,
                   [](Scalar given, Scalar found) { return std::isnan(given) ? found : given; });
}
TUBAL_INSTANTIATE(put_back_known);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
