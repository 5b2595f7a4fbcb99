#pragma once

// How long a sketch should be. Each direction costs every pair of points a little, and saves exact
// distances for a few; some probes and their neighbours show how many. Only speed depends on it.

#include <tubal/kernel/factorisations/hermitian_eigen.hpp>
#include <tubal/kernel/products/gram.hpp>
#include <tubal/kernel/products/tile.hpp>
#include <tubal/kernel/search/nearest_set.hpp>
#include <tubal/kernel/vectors/simd.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

#define TUBAL_SIMD_FILE "tubal/kernel/search/sketch_design.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

class SketchDesign {
public:
    /// Keeps every coordinate.
    SketchDesign() = default;

    /// For a search of `neighbours` among `points`. `sample` is `chosen`, centred, times `scale`.
    SketchDesign(Input<double> points, Input<double> chosen, Input<double> sample, double scale,
                 Index neighbours) {
        const Index step = std::max<Index>(1, points.cols / 16384);
        const Index wanted = divide_up(neighbours, step) + 1;
        const std::vector<Neighbour> nearest =
            brute_force_search(points.columns(0, points.cols / step, step),
                               chosen.columns(0, probes, chosen.cols / probes), wanted);
        std::vector<double> radii;
        for (Index probe = 1; probe <= probes; ++probe) {
            radii.push_back(nearest[(probe * wanted) - 1].squared_distance * scale * scale);
            relative_radius_ += radii.back() / probes;
        }
        relative_radius_ *= static_cast<double>(sample.cols) / squared_norm(sample);

        const Dense<double> axes =
            HermitianEigen(gram_of(sample.transposed()).view()).vectors(sample.rows);
        const Index kept = choose(survival(sample, axes.view(), radii), sample.rows);
        directions_ = copy_of(axes.view().columns(0, kept).transposed());
    }

    /// As rows; none means that every coordinate is kept.
    MatrixView<const double> directions() const { return directions_.view(); }

    /// How many of them make a rough sketch that is worth trying first: an even number, or none.
    Index rough() const { return rough_; }

    /// The squared distance to a neighbour over that to the centre.
    double relative_radius() const { return relative_radius_; }

private:
    static constexpr Index probes = 16;

    /// What measuring a pair costs, in directions.
    static double exact_cost(Index dimension) {
        return static_cast<double>(8 * lane_count<float>() * (dimension + 64));
    }

    /// Element k is the share of pairs that k directions do not rule out. It ends where more
    /// directions cannot pay.
    static std::vector<double> survival(Input<double> sample, Input<double> axes,
                                        const std::vector<double>& radii) {
        const Dense<double> rotated = product_of(sample.transposed(), axes);
        const Index count = sample.cols;
        std::vector<double> left_over(count);
        std::vector<double> tails(count);
        for (Index i = 0; i < count; ++i) {
            left_over[i] = squared_norm(sample.columns(i, 1));
        }
        Dense<double> seen(count, probes, false, Fill::zeros);
        std::vector<double> shares{1};
        for (auto least_cost = static_cast<double>(axes.cols);
             static_cast<double>(shares.size()) < least_cost;) {
            const double* const along = rotated.view().column(std::ssize(shares) - 1);
            TUBAL_AT_LEVEL(shorten_tails(along, left_over.data(), tails.data(), count));
            Index survivors = -probes; // each finds itself
            for (Index probe = 0; probe < probes; ++probe) {
                survivors +=
                    TUBAL_AT_LEVEL(count_survivors(along, tails.data(), probe * (count / probes),
                                                   radii[probe], seen.view().column(probe), count));
            }
            shares.push_back(static_cast<double>(survivors) / static_cast<double>(count * probes));
            least_cost = std::min(least_cost, static_cast<double>(shares.size()) +
                                                  (exact_cost(axes.cols) * shares.back()));
        }
        return shares;
    }

    /// Sets the rough length, and returns the whole. If a share s of the pairs survives a rough
    /// sketch, about 2 sqrt(s) of the tiles of pairs do.
    Index choose(const std::vector<double>& shares, Index dimension) {
        auto least_cost = static_cast<double>(dimension);
        Index best = 0;
        for (Index kept = 1; kept < std::ssize(shares); ++kept) {
            for (Index rough = 0; rough < kept; rough += 2) {
                const double passing = rough == 0 ? 1 : 2 * std::sqrt(shares[rough]);
                const double cost = static_cast<double>(rough == 0 ? 0 : rough + 4) +
                                    (passing * static_cast<double>(kept)) +
                                    (exact_cost(dimension) * shares[kept]);
                if (cost < least_cost) {
                    least_cost = cost;
                    best = kept;
                    rough_ = rough;
                }
            }
        }
        return best;
    }

    Dense<double> directions_;
    Index rough_ = 0;
    double relative_radius_ = 0;
};

} // namespace tubal::inline TUBAL_BUILD::detail
