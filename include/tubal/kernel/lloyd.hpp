#pragma once

// One run of k-means: greedy k-means++ seeding (Arthur and Vassilvitskii, 2007), then Lloyd's
// steps, then Hartigan's single moves, which go on from where those stall.

#include <tubal/core/random.hpp>
#include <tubal/kernel/lloyd_points.hpp>
#include <tubal/kernel/nearest_set.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace tubal::detail {

struct Partition {
    std::vector<int> labels;
    Dense<double> centres;
    double squared_error = 0;
};

class Lloyd {
public:
    static Partition run(const LloydPoints& points, Index clusters, std::uint64_t seed,
                         Index most_steps) {
        Lloyd state(points, clusters);
        state.seed_centres(Random(seed));
        state.assign();
        state.settle(most_steps);
        for (Index pass = 0; pass < std::min<Index>(most_steps, 8); ++pass) {
            if (state.move_single_points() <= points.count() / 500) {
                break;
            }
        }
        state.settle(most_steps);
        state.move_centres();
        Partition result{std::move(state.labels_), std::move(state.centres_)};
        for (Index j = 0; j < points.count(); ++j) {
            result.squared_error += squared_distance(points.view().column(j),
                                                     result.centres.view().column(result.labels[j]),
                                                     points.dimension());
        }
        return result;
    }

private:
    Lloyd(const LloydPoints& points, Index clusters)
        : points_(&points), centres_(points.dimension(), clusters),
          sums_(points.dimension(), clusters, false, Fill::zeros), sizes_(clusters),
          labels_(points.count(), -1), distances_(points.count(), HUGE_VAL) {}

    /// Each centre is the best of a few points, drawn in proportion to their squared distance.
    void seed_centres(Random random) {
        const Index count = points_->count();
        const auto trials = 2 + static_cast<Index>(std::log(static_cast<double>(centres_.cols())));
        std::vector<double> cumulative(count);
        Dense<double> after(count, trials);
        for (Index c = 0; c < centres_.cols(); ++c) {
            std::partial_sum(distances_.begin(), distances_.end(), cumulative.begin());
            Dense<double> drawn(points_->dimension(), c == 0 ? 1 : trials);
            for (Index t = 0; t < drawn.cols(); ++t) {
                const Index j = c == 0 ? random.below(count)
                                       : std::upper_bound(cumulative.begin(), cumulative.end() - 1,
                                                          random.uniform() * cumulative.back()) -
                                             cumulative.begin();
                copy(points_->view().columns(j, 1), drawn.view().columns(t, 1));
            }
            points_->for_each_block(
                drawn.view(), [&](Index first, Index size, Input<double> found) {
                    for (Index t = 0; t < found.cols; ++t) {
                        std::transform(found.column(t), found.column(t) + size, &distances_[first],
                                       after.view().column(t) + first,
                                       [](double a, double b) { return std::min(a, b); });
                    }
                });
            std::vector<double> totals;
            for (Index t = 0; t < drawn.cols(); ++t) {
                totals.push_back(
                    std::reduce(after.view().column(t), after.view().column(t) + count));
            }
            const Index best = std::ranges::min_element(totals) - totals.begin();
            copy(drawn.view().columns(best, 1), centres_.view().columns(c, 1));
            std::copy_n(after.view().column(best), count, distances_.begin());
        }
    }

    void settle(Index most_steps) {
        for (Index step = 0; step < most_steps; ++step) {
            const bool is_settled = move_centres();
            if (assign() == 0 || is_settled) {
                break;
            }
        }
    }

    /// The first nearest centre of each point, which may have to be another than its own.
    std::vector<int> nearest_centres(bool must_differ) {
        std::vector<int> nearest(points_->count());
        points_->for_each_block(
            centres_.view(), [&](Index first, Index size, const MatrixView<double>& found) {
                for (Index i = 0; must_differ && i < size; ++i) {
                    found(i, labels_[first + i]) = HUGE_VAL;
                }
                for_each_pack<double>(size, [&](Index i, Index count) {
                    Pack<double> least = broadcast(HUGE_VAL);
                    Pack<double> place{};
                    for (Index c = 0; c < found.cols; ++c) {
                        const Pack<double> square = load(found.column(c) + i);
                        place = square < least ? broadcast(static_cast<double>(c)) : place;
                        least = square < least ? square : least;
                    }
                    if (!must_differ) {
                        store(&distances_[first + i], least, count);
                    }
                    for (Index lane = 0; lane < count; ++lane) {
                        nearest[first + i + lane] = static_cast<int>(place[lane]);
                    }
                });
            });
        return nearest;
    }

    /// A point pulls its own centre towards it, which in many dimensions holds it in place. So
    /// this tries the next centre, and counts how the move shifts both. Returns how many moved.
    Index move_single_points() {
        move_centres();
        const std::vector<int> others = nearest_centres(true);
        // What a cluster with a sum of this squared length takes off the error.
        const auto worth = [&](double square, Index size) {
            return points_->on_sphere() ? 2 * std::sqrt(std::max(square, 0.0))
                                        : square / static_cast<double>(size);
        };
        const auto sum_square = [&](int c) { return squared_norm(sums_.view().columns(c, 1)); };
        std::vector<double> squares(centres_.cols());
        for (int c = 0; c < centres_.cols(); ++c) {
            squares[c] = sum_square(c);
        }
        Index moved = 0;
        for (Index j = 0; j < points_->count(); ++j) {
            const int from = labels_[j];
            const int to = others[j];
            if (from == to || sizes_[from] < 2 || sizes_[to] == 0) {
                continue;
            }
            const auto apart = [&](int c) {
                return squared_distance(sums_.view().column(c), points_->view().column(j),
                                        sums_.rows());
            };
            const double before =
                worth(squares[from], sizes_[from]) + worth(squares[to], sizes_[to]);
            const double joined = (2 * (squares[to] + points_->square(j))) - apart(to);
            if (worth(apart(from), sizes_[from] - 1) + worth(joined, sizes_[to] + 1) >
                before * (1 + 1e-12)) {
                move_point(j, to);
                squares[from] = sum_square(from);
                squares[to] = sum_square(to);
                ++moved;
            }
        }
        return moved;
    }

    /// Gives each point to its nearest centre, and returns how many moved.
    Index assign() {
        const std::vector<int> nearest = nearest_centres(false);
        Index moved = 0;
        for (Index j = 0; j < points_->count(); ++j) {
            if (nearest[j] != labels_[j]) {
                move_point(j, nearest[j]);
                ++moved;
            }
        }
        return moved + fill_empty_clusters();
    }

    /// An empty cluster takes the point that lies furthest from its centre and is not alone. Equal
    /// points are never parted, so a cluster stays empty if there are too few distinct ones.
    Index fill_empty_clusters() {
        constexpr double rounding = 1e-13;
        Index moved = 0;
        for (Index c = 0; c < centres_.cols(); ++c) {
            Index furthest = -1;
            double to_beat = rounding;
            for (Index j = 0; sizes_[c] == 0 && j < points_->count(); ++j) {
                if (distances_[j] > to_beat && sizes_[labels_[j]] > 1 && !is_directionless(j)) {
                    furthest = j;
                    to_beat = distances_[j];
                }
            }
            for (Index j = 0; furthest >= 0 && j < points_->count(); ++j) {
                if (squared_distance(points_->view().column(j), points_->view().column(furthest),
                                     points_->dimension()) == 0) {
                    move_point(j, static_cast<int>(c));
                    distances_[j] = 0;
                    ++moved;
                }
            }
        }
        return moved;
    }

    bool is_directionless(Index j) const { return points_->on_sphere() && points_->square(j) == 0; }

    void move_point(Index j, int to) {
        if (const int from = std::exchange(labels_[j], to); from >= 0) {
            add_to(sums_.view().column(from), points_->view().column(j), sums_.rows(), -1.0);
            --sizes_[from];
        }
        add_to(sums_.view().column(to), points_->view().column(j), sums_.rows());
        ++sizes_[to];
    }

    /// Returns whether they moved next to nothing, beside a point's distance from its centre.
    bool move_centres() {
        Dense<double> before = centres_;
        for (Index c = 0; c < centres_.cols(); ++c) {
            if (sizes_[c] > 0) {
                copy(sums_.view().columns(c, 1), centres_.view().columns(c, 1),
                     1 / static_cast<double>(sizes_[c]));
            }
        }
        if (points_->on_sphere()) {
            normalise_columns(centres_.view());
        }
        add_to(before.view(), centres_.view(), -1);
        const double typical = std::reduce(distances_.begin(), distances_.end()) /
                               static_cast<double>(points_->count());
        return squared_norm(before.view()) <= 1e-6 * typical;
    }

    const LloydPoints* points_;
    Dense<double> centres_;
    Dense<double> sums_;
    std::vector<Index> sizes_;
    std::vector<int> labels_;
    std::vector<double> distances_; ///< squared, to the nearest centre
};

} // namespace tubal::detail
