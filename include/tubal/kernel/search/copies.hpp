#pragma once

// Finding points that are copies of each other, exactly or but for a little noise. Copies would be
// all of each other's neighbours, and would make a class seem larger than it is.

#include <tubal/core/detail/ordering.hpp>
#include <tubal/core/random.hpp>
#include <tubal/kernel/search/nearest_set.hpp>
#include <tubal/kernel/vectors/magnitude.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// Which points stand for the others.
struct Originals {
    std::vector<Index> kept;     ///< the first of each group of copies, ascending
    std::vector<Index> place_of; ///< for each point, the place of its group in `kept`

    explicit Originals(Index count) : kept(count), place_of(count) {
        std::ranges::iota(kept, 0);
        place_of = kept;
    }

    /// The points that have copies.
    Index copied() const {
        std::vector<Index> sizes(kept.size());
        for (const Index place : place_of) {
            ++sizes[place];
        }
        return std::ssize(sizes) - std::ranges::count(sizes, 1);
    }

    /// Whether so many are copies that a fit should do without them.
    bool drops_many() const { return 10 * kept.size() < 9 * place_of.size(); }
};

/// The squared distances from one point to all the others, by powers of two. Its copies show as a
/// wide gap, with them on the near side.
class DistanceProfile {
public:
    /// `unit` is the mean squared distance between any two points.
    explicit DistanceProfile(double unit) : per_unit_(1 / unit) {}

    void take(double squared_distance, bool is_same_class) {
        const double square = squared_distance * per_unit_;
        const auto exponent =
            static_cast<Index>(std::bit_cast<std::uint64_t>(square) >> 52U) - 1023;
        Bin& bin = bins_[std::clamp<Index>(exponent + bins - 1, 0, bins - 1)];
        bin = {bin.count + 1, bin.same_class + Index{is_same_class}, std::min(bin.least, square),
               std::max(bin.most, square)};
    }

    /// The squared distance of the furthest of at most `most` copies, if there are any.
    std::optional<double> reach_of_copies(Index most) const {
        Index in_class = 0;
        for (const Bin& bin : bins_) {
            in_class += bin.same_class;
        }
        std::optional<double> reach;
        Index near = 0;
        double before = 0;
        for (const Bin& bin : bins_) {
            if (bin.count == 0) {
                continue;
            }
            if (near > 0 && before < 0.04 &&
                bin.least > least_gap(near, near == in_class) * before) {
                reach = before / per_unit_;
            }
            near += bin.count;
            before = bin.most;
            if (near > most || bin.same_class < bin.count) {
                break;
            }
        }
        return reach;
    }

private:
    static constexpr Index bins = 48;

    struct Bin {
        Index count = 0;
        Index same_class = 0;
        double least = HUGE_VAL;
        double most = 0;
    };

    /// Among points at random on a line, the worst case, the distance grows r times after the
    /// nearest m with the chance r^-m: that must be under 1%. A whole class may just be tight.
    static double least_gap(Index near, bool is_whole_class) {
        const double ratio =
            std::max(is_whole_class ? 30 : 3.0, std::pow(100, 1 / static_cast<double>(near)));
        return ratio * ratio;
    }

    double per_unit_;
    std::array<Bin, bins> bins_{};
};

/// Points in columns, each with a class or all with none. Only those of one class are copies.
class CopyFinder {
public:
    explicit CopyFinder(Input<double> points, std::span<const int> labels = {})
        : points_(points), labels_(labels), found_(points.cols) {}

    const Originals& originals() const { return found_; }

    /// Merges points within this distance. Sorted along a direction, only near ones need measuring.
    void merge_within(double radius) {
        const std::vector<double> along = places_along_a_direction();
        std::vector<Index> order = found_.kept;
        const auto key = [&](Index j) { return std::pair(label_of(j), along[j]); };
        sort_places(order,
                    [&](Index a, Index b) { return key(a) == key(b) ? a < b : key(a) < key(b); });
        std::vector<Index> leader_of(points_.cols);
        std::vector<Index> leaders;
        for (const Index j : order) {
            leader_of[j] = j;
            for (auto leader = leaders.rbegin();
                 leader != leaders.rend() && leader_of[j] == j &&
                 label_of(*leader) == label_of(j) && along[j] - along[*leader] <= radius;
                 ++leader) {
                leader_of[j] = distance(j, *leader) <= radius * radius ? *leader : j;
            }
            if (leader_of[j] == j) {
                leaders.push_back(j);
            }
        }
        std::vector<Index> place_of_leader(points_.cols, -1);
        const std::vector<Index> before = std::exchange(found_.kept, {});
        for (const Index j : before) {
            if (place_of_leader[leader_of[j]] < 0) {
                place_of_leader[leader_of[j]] = std::ssize(found_.kept);
                found_.kept.push_back(j);
            }
        }
        for (Index& place : found_.place_of) {
            place = place_of_leader[leader_of[before[place]]];
        }
    }

    /// Merges groups of at most `most` copies, as long as a sample of the points shows that they
    /// are common. A few do no harm, and finding those would take a search for every point.
    void merge_near_copies(Index most) {
        for (int round = 0; round < 4; ++round) {
            const std::optional<double> reach = usual_reach(most);
            if (!reach) {
                return;
            }
            merge_within(1.5 * std::sqrt(*reach));
        }
    }

private:
    int label_of(Index j) const { return labels_.empty() ? 0 : labels_[j]; }

    double distance(Index i, Index j) const {
        return squared_distance(points_.column(i), points_.column(j), points_.rows);
    }

    /// The direction is that from the first point to the furthest, along which they spread, turned
    /// a little at random, so that distinct points do not tie.
    std::vector<double> places_along_a_direction() const {
        const Index furthest =
            -greatest(found_.kept, [&](Index j) { return std::pair(distance(0, j), -j); }).second;
        std::vector<double> direction(points_.rows);
        scaled_difference(points_.column(furthest), points_.column(0), 1, direction.data(),
                          points_.rows);
        Random random(0);
        const double turn =
            largest_magnitude(view_of(direction)) / static_cast<double>(points_.rows);
        for (double& entry : direction) {
            entry += turn * random.symmetric();
        }
        normalise_columns(view_of(direction));
        std::vector<double> along(points_.cols);
        for (const Index j : found_.kept) { // equal points give equal bits
            along[j] =
                std::inner_product(direction.begin(), direction.end(), points_.column(j), 0.0);
        }
        return along;
    }

    std::optional<double> usual_reach(Index most) const {
        constexpr Index step = 8;
        const std::vector<Index>& kept = found_.kept;
        const Index count = std::clamp<Index>(std::ssize(kept) / 16, 16, 64);
        Random random(kept.size());
        std::vector<Index> probes;
        double unit = 0;
        for (Index p = 0; p < count; ++p) { // one from each stretch of the points
            probes.push_back(
                kept[((p * std::ssize(kept)) + random.below(std::ssize(kept))) / count]);
        }
        for (const Index i : probes) {
            for (Index p = 0; p < count; p += count / 8) {
                unit += distance(i, probes[p]) / static_cast<double>(8 * count);
            }
        }
        if (!std::isnormal(unit)) {
            return unit == 0 && kept.size() > 1 ? std::optional(0.0) : std::nullopt;
        }
        std::vector profiles(count, DistanceProfile(unit));
        parallel_ranges(count, step, Work::product(points_.rows + 64, std::ssize(kept), 2),
                        [&](Index first, Index size) {
                            for (const Index j : kept) {
                                for (Index p = first; p < first + size; ++p) {
                                    if (j != probes[p]) {
                                        profiles[p].take(distance(j, probes[p]),
                                                         label_of(j) == label_of(probes[p]));
                                    }
                                }
                            }
                        });
        std::vector<double> reaches;
        for (const DistanceProfile& profile : profiles) {
            if (const std::optional<double> reach = profile.reach_of_copies(most)) {
                reaches.push_back(*reach);
            }
        }
        std::ranges::sort(reaches);
        return 16 * std::ssize(reaches) > count ? std::optional(reaches[reaches.size() / 2])
                                                : std::nullopt;
    }

    MatrixView<const double> points_;
    std::span<const int> labels_;
    Originals found_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
