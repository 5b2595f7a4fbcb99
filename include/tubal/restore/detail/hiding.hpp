#pragma once

// Hiding known entries in a pattern like that of the gaps, to test a way of filling them.

#include <tubal/core/random.hpp>
#include <tubal/restore/detail/picture.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

using Place = std::array<Index, 3>;

/// A tensor of its own, in double.
struct Cube {
    /// A copy of the box of this size that starts at `first`.
    Cube(const View<double>& a, const Place& first, const Place& box)
        : sizes(box), values(box[0] * box[1] * box[2]) {
        for (Index k = 0, entry = 0; k < box[2]; ++k) {
            for (Index j = 0; j < box[1]; ++j) {
                for (Index i = 0; i < box[0]; ++i) {
                    values[entry++] = a(first[0] + i, first[1] + j, first[2] + k);
                }
            }
        }
    }

    explicit Cube(const View<double>& a) : Cube(a, {}, {a.rows(), a.cols(), a.depth()}) {}

    Index size() const { return std::ssize(values); }
    Index stride(Index axis) const { return (axis > 0 ? sizes[0] : 1) * (axis > 1 ? sizes[1] : 1); }
    Place place_of(Index entry) const {
        return {entry % sizes[0], entry / sizes[0] % sizes[1], entry / stride(2)};
    }
    View<double> view() const { return tensor_view(values.data(), {sizes[0], sizes[1], sizes[2]}); }

    Place sizes;
    std::vector<double> values;
};

/// About how far a gap reaches along an axis: 1 if entries are missing independently.
inline Index reach_of_gaps(const Cube& a, Index axis, double missing_share) {
    double changes = 1e-9;
    for (Index entry = 0; entry < a.size(); ++entry) {
        const bool has_next = a.place_of(entry).at(axis) + 1 < a.sizes.at(axis);
        changes +=
            has_next && std::isnan(a.values[entry]) != std::isnan(a.values[entry + a.stride(axis)])
                ? 1
                : 0;
    }
    const Index pairs = a.size() - (a.size() / a.sizes.at(axis));
    const double persistence =
        2 * missing_share * (1 - missing_share) * static_cast<double>(pairs) / changes;
    return std::lround(
        std::clamp((3 * persistence) - 2, 1.0, 3 * static_cast<double>(a.sizes.at(axis))));
}

/// Sets of known entries that the gaps would cover if they were shifted by a little more than their
/// own size. Where that is over a tenth of them, only some are taken, in cells of that size.
class Hider {
public:
    explicit Hider(const Cube& a) : a_(&a), was_hidden_(a.size()) {
        missing_ = static_cast<double>(std::count_if(a.values.begin(), a.values.end(),
                                                     [](double x) { return std::isnan(x); })) /
                   static_cast<double>(a.size());
        cell_ = {reach_of_gaps(a, 0, missing_), reach_of_gaps(a, 1, missing_),
                 reach_of_gaps(a, 2, missing_)};
    }

    /// Large gaps make few independent tests in one set, so they need several.
    int sets_needed() const { return cell_[0] * cell_[1] * cell_[2] > 16 ? 4 : 1; }

    bool hides_planes() const { return spans(0) && spans(1); }

    /// Entries that no earlier set had. It is empty if there are none, or if too few would be left.
    std::vector<Index> next_set() {
        const Cube& a = *a_;
        const Index down = divide_up(a.sizes[0], cell_[0]);
        const Index across = divide_up(a.sizes[1], cell_[1]);
        std::vector<bool> is_taken(down * across * divide_up(a.sizes[2], cell_[2]));
        std::vector<Index> hidden;
        const double known = (1 - missing_) * static_cast<double>(a.size());
        for (int round = 0;
             round < 24 && static_cast<double>(hidden.size()) < std::min(300.0, 0.04 * known);
             ++round) {
            const Place shift{shift_along(0), shift_along(1), shift_along(2)};
            for (auto&& is_chosen : is_taken) {
                is_chosen = random_.uniform() * missing_ < 0.1;
            }
            for (Index entry = 0; entry < a.size(); ++entry) {
                const auto [i, j, k] = a.place_of(entry);
                if (!was_hidden_[entry] && !std::isnan(a.values[entry]) &&
                    is_taken[(i / cell_[0]) +
                             (down * ((j / cell_[1]) + (across * (k / cell_[2]))))] &&
                    std::isnan(a.view()((i + shift[0]) % a.sizes[0], (j + shift[1]) % a.sizes[1],
                                        (k + shift[2]) % a.sizes[2]))) {
                    was_hidden_[entry] = true;
                    hidden.push_back(entry);
                }
            }
        }
        return static_cast<double>(hidden.size()) < 0.9 * known ? hidden : std::vector<Index>();
    }

private:
    bool spans(std::size_t axis) const { return cell_.at(axis) > 2 * a_->sizes.at(axis); }

    /// Either way, as a step forward around the axis. Gaps that span it stay.
    Index shift_along(std::size_t axis) {
        const Index size = a_->sizes.at(axis);
        if (spans(axis)) {
            return 0;
        }
        const Index step = (std::min(cell_.at(axis), size / 2) + 1 + random_.below(4)) % size;
        return random_.below(2) == 0 ? step : size - step;
    }

    const Cube* a_;
    double missing_;
    Place cell_{};
    std::vector<bool> was_hidden_;
    Random random_{0};
};

/// A box of at most `most` entries about a gap that lies beside a known entry, with the longest
/// sides cut first. It holds whole frames of `channels` planes.
inline Cube box_about_gaps(const View<double>& a, Index most, Index channels) {
    const Place whole{a.rows(), a.cols(), a.depth()};
    Place box = whole;
    while (box[0] * box[1] * box[2] > most) {
        Index& longest = *std::max_element(box.begin(), box.end()); // NOLINT(*-use-ranges)
        longest -= divide_up(longest, 16);
    }
    const Index size = whole[0] * whole[1] * whole[2];
    Index entry = (whole[0] / 2) + (whole[0] * ((whole[1] / 2) + (whole[1] * (whole[2] / 2))));
    for (Index n = 0;
         n < size && std::isnan(a.data()[entry]) == std::isnan(a.data()[(entry + 1) % size]); ++n) {
        entry = (entry + 1) % size;
    }
    Place first{entry % whole[0], entry / whole[0] % whole[1], entry / whole[0] / whole[1]};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        first.at(axis) = std::clamp<Index>(first.at(axis) - (box.at(axis) / 2), 0,
                                           whole.at(axis) - box.at(axis));
    }
    first[2] -= first[2] % channels;
    box[2] = std::max(channels, box[2] - (box[2] % channels));
    return {a, first, box};
}

} // namespace tubal::inline TUBAL_BUILD::detail
