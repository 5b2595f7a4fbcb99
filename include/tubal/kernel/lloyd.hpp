#pragma once

// One run of k-means: greedy k-means++ seeding (Arthur and Vassilvitskii, 2007), then Lloyd's
// steps.

#include <tubal/core/random.hpp>
#include <tubal/kernel/magnitude.hpp>
#include <tubal/kernel/multiply.hpp>
#include <tubal/kernel/nearest_set.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace tubal::detail {

/// The points, of size near 1, and what every run needs of them.
class LloydPoints {
public:
    /// On a sphere the points have length 1 or 0, and the centres are kept at length 1.
    LloydPoints(Dense<double> points, bool on_sphere)
        : points_(std::move(points)), on_sphere_(on_sphere) {
        const Index blocks = divide_up(count(), block);
        by_rows_ = Dense<double>(block, dimension() * blocks, false, Fill::zeros);
        squares_.resize(blocks * block);
        parallel_ranges(count(), block, Work::pass(dimension()), [&](Index first, Index size) {
            const auto rows =
                by_rows_.view().block(0, first / block * dimension(), size, dimension());
            copy(view().columns(first, size).transposed(), rows);
            add_row_squares(rows, 1, &squares_[first]);
        });
    }

    MatrixView<const double> view() const { return points_.view(); }
    Index dimension() const { return points_.rows(); }
    Index count() const { return points_.cols(); }
    bool on_sphere() const { return on_sphere_; }

    /// Calls take(first, size, distances) for blocks of points: their squared distances to each
    /// centre, in a column for each, with rows up to a whole number of packs.
    template <class Take>
    void for_each_block(Input<double> centres, Take take) const {
        std::vector<double> centre_squares;
        for (Index c = 0; c < centres.cols; ++c) {
            centre_squares.push_back(on_sphere_ ? 1 : squared_norm(centres.columns(c, 1)));
        }
        const auto measure = [&, scratch = Dense<double>()](Index first, Index size) mutable {
            const MatrixView<double> distances = scratch.reshape(block, centres.cols);
            multiply(by_rows_.view().columns(first / block * dimension(), dimension()), centres,
                     distances);
            for (Index c = 0; c < centres.cols; ++c) {
                unrolled<tile_packs>([&, column = distances.column(c)](Index p) {
                    const Index i = p * lanes<double>;
                    const Pack<double> square =
                        load(&squares_[first + i]) + centre_squares[c] - (2 * load(column + i));
                    store(column + i, square > 0 ? square : 0);
                });
            }
            take(first, size, distances);
        };
        parallel_ranges(count(), block, Work::product(dimension() + 16, centres.cols + 4, 1),
                        measure);
    }

    static constexpr Index block = tile_rows<double>;

private:
    Dense<double> points_;
    bool on_sphere_;
    Dense<double> by_rows_; ///< each block of points, transposed
    std::vector<double> squares_;
};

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
        for (Index step = 0; step < most_steps; ++step) {
            const bool is_settled = state.move_centres();
            if (state.assign() == 0 || is_settled) {
                break;
            }
        }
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

    /// Gives each point to its first nearest centre, and returns how many moved.
    Index assign() {
        std::vector<int> nearest(points_->count());
        points_->for_each_block(centres_.view(), [&](Index first, Index size, Input<double> found) {
            for_each_pack<double>(size, [&](Index i, Index count) {
                Pack<double> least = broadcast(HUGE_VAL);
                Pack<double> place{};
                for (Index c = 0; c < found.cols; ++c) {
                    const Pack<double> square = load(found.column(c) + i);
                    place = square < least ? broadcast(static_cast<double>(c)) : place;
                    least = square < least ? square : least;
                }
                store(&distances_[first + i], least, count);
                for (Index lane = 0; lane < count; ++lane) {
                    nearest[first + i + lane] = static_cast<int>(place[lane]);
                }
            });
        });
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

    bool is_directionless(Index j) const {
        return points_->on_sphere() && squared_norm(points_->view().columns(j, 1)) == 0;
    }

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
