#pragma once

// One run of k-means: Lloyd's steps, then Hartigan's single moves, which go on from where those
// stall. Each process labels its own points; the sums and sizes are those of all.

#include <tubal/kernel/kmeans/lloyd_points.hpp>
#include <tubal/kernel/kmeans/partition.hpp>
#include <tubal/kernel/search/nearest_set.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

class Lloyd {
public:
    static Partition run(const LloydPoints& points, Dense<double> centres, Index most_steps) {
        Lloyd state(points, std::move(centres));
        state.assign();
        state.settle(most_steps);
        for (Index pass = 0; pass < std::min<Index>(most_steps, 8); ++pass) {
            if (state.move_single_points() <= std::floor(state.total_ / 500)) {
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
        result.squared_error = points.processes().sum(result.squared_error);
        return result;
    }

private:
    Lloyd(const LloydPoints& points, Dense<double> centres)
        : points_(&points), total_(points.processes().sum(static_cast<double>(points.count()))),
          centres_(std::move(centres)),
          tallies_(points.dimension() + 1, centres_.cols(), false, Fill::zeros), agreed_(tallies_),
          labels_(points.count(), -1), distances_(points.count()) {}

    const ProcessGroup& processes() const { return points_->processes(); }
    MatrixView<double> sum_of(Index c) {
        return tallies_.view().block(0, c, points_->dimension(), 1);
    }
    double& size_of(Index c) { return tallies_.view()(points_->dimension(), c); }

    /// Tells the other processes of the moves since the last call, and returns how many all made.
    double share_moves(Index moved) {
        if (processes().size > 1) {
            add_to(tallies_.view(), agreed_.view(), -1);
            processes().add_up(tallies_.values());
            add_to(tallies_.view(), agreed_.view());
            agreed_ = tallies_;
        }
        return processes().sum(static_cast<double>(moved));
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
        points_->for_each_block(centres_.view(), [&](Index first, Index size,
                                                     const MatrixView<double>& found) {
            for (Index i = 0; must_differ && i < size; ++i) {
                found(i, labels_[first + i]) = HUGE_VAL;
            }
            find_least(found, size, &nearest[first], must_differ ? nullptr : &distances_[first]);
        });
        return nearest;
    }

    /// A point pulls its own centre towards it, which in many dimensions holds it in place. So
    /// this tries the next centre, and counts how the move shifts both. Returns how many moved.
    double move_single_points() {
        move_centres();
        const std::vector<int> others = nearest_centres(true);
        double moved = 0;
        for (Index turn = 0; turn < processes().size; ++turn) {
            moved += share_moves(turn == processes().member ? move_if_better(others) : 0);
        }
        return moved;
    }

    Index move_if_better(const std::vector<int>& others) {
        // What a cluster with a sum of this squared length takes off the error.
        const auto worth = [&](double square, double size) {
            return points_->on_sphere() ? 2 * std::sqrt(std::max(square, 0.0)) : square / size;
        };
        std::vector<double> squares;
        for (Index c = 0; c < centres_.cols(); ++c) {
            squares.push_back(squared_norm(sum_of(c)));
        }
        Index moved = 0;
        for (Index j = 0; j < points_->count(); ++j) {
            const int from = labels_[j];
            const int to = others[j];
            if (from == to || size_of(from) < 2 || size_of(to) == 0) {
                continue;
            }
            const double before =
                worth(squares[from], size_of(from)) + worth(squares[to], size_of(to));
            const double left = apart(sum_of(from).data, j);
            const double joined =
                (2 * (squares[to] + points_->square(j))) - apart(sum_of(to).data, j);
            if (worth(left, size_of(from) - 1) + worth(joined, size_of(to) + 1) >
                before * (1 + 1e-12)) {
                move_point(j, to);
                squares[from] = squared_norm(sum_of(from));
                squares[to] = squared_norm(sum_of(to));
                ++moved;
            }
        }
        return moved;
    }

    /// Gives each point to its nearest centre, and returns how many moved.
    double assign() {
        const std::vector<int> nearest = nearest_centres(false);
        Index changes = 0;
        for (Index j = 0; j < points_->count(); ++j) {
            if (nearest[j] != labels_[j]) {
                move_point(j, nearest[j]);
                ++changes;
            }
        }
        double moved = share_moves(changes);
        for (int c = 0; c < centres_.cols(); ++c) {
            moved += size_of(c) == 0 ? fill_empty(c) : 0;
        }
        return moved;
    }

    /// An empty cluster takes the point that lies furthest from its centre and is not alone. Equal
    /// points are never parted, so a cluster stays empty if there are too few distinct ones.
    double fill_empty(int c) {
        constexpr double rounding = 1e-13;
        Index furthest = -1;
        double to_beat = rounding;
        for (Index j = 0; j < points_->count(); ++j) {
            if (distances_[j] > to_beat && size_of(labels_[j]) > 1 && !is_directionless(j)) {
                furthest = j;
                to_beat = distances_[j];
            }
        }
        const std::vector<double> bids = processes().gather(to_beat);
        const auto winner = std::ranges::max_element(bids);
        if (*winner == rounding) {
            return 0;
        }
        std::vector<double> point(points_->dimension());
        if (winner - bids.begin() == processes().member) {
            std::copy_n(points_->view().column(furthest), point.size(), point.begin());
        }
        processes().add_up(point);
        Index moved = 0;
        for (Index j = 0; j < points_->count(); ++j) {
            if (apart(point.data(), j) == 0) {
                move_point(j, c);
                distances_[j] = 0;
                ++moved;
            }
        }
        return share_moves(moved);
    }

    double apart(const double* place, Index j) const {
        return squared_distance(place, points_->view().column(j), points_->dimension());
    }

    bool is_directionless(Index j) const { return points_->on_sphere() && points_->square(j) == 0; }

    void move_point(Index j, int to) {
        if (const int from = std::exchange(labels_[j], to); from >= 0) {
            add_to(sum_of(from), points_->view().columns(j, 1), -1);
            size_of(from) -= 1;
        }
        add_to(sum_of(to), points_->view().columns(j, 1));
        size_of(to) += 1;
    }

    /// Returns whether they moved next to nothing, beside a point's distance from its centre.
    bool move_centres() {
        Dense<double> before = centres_;
        for (Index c = 0; c < centres_.cols(); ++c) {
            if (size_of(c) > 0) {
                copy(sum_of(c), centres_.view().columns(c, 1), 1 / size_of(c));
            }
        }
        if (points_->on_sphere()) {
            normalise_columns(centres_.view());
        }
        add_to(before.view(), centres_.view(), -1);
        const double typical =
            processes().sum(std::reduce(distances_.begin(), distances_.end())) / total_;
        return squared_norm(before.view()) <= 1e-6 * typical;
    }

    const LloydPoints* points_;
    double total_; ///< the points of all processes
    Dense<double> centres_;
    Dense<double> tallies_; ///< each cluster's sum, and below it its size
    Dense<double> agreed_;  ///< the tallies when they were last shared
    std::vector<int> labels_;
    std::vector<double> distances_; ///< squared, to the nearest centre
};

} // namespace tubal::inline TUBAL_BUILD::detail
