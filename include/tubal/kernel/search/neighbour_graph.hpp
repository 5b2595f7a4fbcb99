#pragma once

#include <tubal/kernel/search/neighbours.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The sparse, symmetric graph that joins each of at least two distinct points to its nearest few.
class NeighbourGraph {
public:
    NeighbourGraph(const NeighbourIndex& index, Index neighbours, const ProgressCallback& progress)
        : first_edge_(index.points().cols + 1) {
        Stage stage(progress, "finding neighbours", size());
        const std::vector<Neighbour> found = index.search(index.points(), neighbours + 1, &stage);
        stage.finish();
        for (Index i = 0; i < size(); ++i) {
            join(i, found, neighbours);
        }
        std::vector<double> degrees(size());
        for (const Edge& edge : edges_) {
            degrees[edge.from] += edge.weight;
            ++first_edge_[edge.from + 1];
        }
        std::partial_sum(first_edge_.begin(), first_edge_.end(), first_edge_.begin());
        const std::vector<Edge> unsorted = edges_;
        std::vector<Index> next = first_edge_;
        for (const Edge& edge : unsorted) {
            edges_[next[edge.from]++] = edge;
        }
        for (Edge& edge : edges_) {
            edge.weight /= 2 * std::sqrt(degrees[edge.from] * degrees[edge.to]);
        }
    }

    Index size() const { return std::ssize(first_edge_) - 1; }

    /// out = in (I + D^-1/2 W D^-1/2) / 2, whose eigenvalues lie from 0 to 1.
    void apply(Input<double> in, const MatrixView<double>& out) const;

    /// The share of the edges that join two groups.
    double cut_share(std::span<const int> groups) const {
        const auto cut = std::ranges::count_if(
            edges_, [&](const Edge& edge) { return groups[edge.from] != groups[edge.to]; });
        return static_cast<double>(cut) / static_cast<double>(edges_.size());
    }

    /// Entry (a, b) is the share of the edges that run from group a to group b.
    Dense<double> edge_shares(std::span<const int> groups, Index count) const {
        Dense<double> shares(count, count, false, Fill::zeros);
        for (const Edge& edge : edges_) {
            shares(groups[edge.from], groups[edge.to]) += 1 / static_cast<double>(edges_.size());
        }
        return shares;
    }

    /// The points of each connected piece.
    std::vector<std::vector<Index>> pieces() const {
        std::vector<std::vector<Index>> result;
        std::vector<bool> is_reached(size());
        for (Index start = 0; start < size(); ++start) {
            if (is_reached[start]) {
                continue;
            }
            is_reached[start] = true;
            std::vector<Index>& piece = result.emplace_back(1, start);
            for (std::size_t next = 0; next < piece.size(); ++next) {
                for (const Edge& edge : edges_of(piece[next])) {
                    if (!is_reached[edge.to]) {
                        is_reached[edge.to] = true;
                        piece.push_back(edge.to);
                    }
                }
            }
        }
        return result;
    }

private:
    struct Edge {
        Index from;
        Index to;
        double weight;
    };

    std::span<const Edge> edges_of(Index i) const {
        return std::span(edges_).subspan(first_edge_[i], first_edge_[i + 1] - first_edge_[i]);
    }

    /// With d the squared distance, the weight is exp(-3 (d - least d) / (mean d - least d)). It
    /// falls further if the neighbour has all its own neighbours much nearer than that.
    void join(Index i, std::span<const Neighbour> found, Index neighbours) {
        const auto nearest_to = [&](Index j) {
            return found.subspan((j * (neighbours + 1)) + 1, neighbours);
        };
        const double least = nearest_to(i).front().squared_distance;
        double spread = 0;
        for (const Neighbour& other : nearest_to(i)) {
            spread += (other.squared_distance - least) / static_cast<double>(neighbours);
        }
        for (const Neighbour& other : nearest_to(i)) {
            const double d = other.squared_distance;
            const double reach = nearest_to(other.index).back().squared_distance;
            const double falloff = spread > 0 ? std::exp(3 * (least - d) / spread) : 1;
            const double weight = falloff * std::pow(reach < d ? std::max(reach / d, 0.01) : 1, 5);
            edges_.push_back({i, other.index, weight});
            edges_.push_back({other.index, i, weight});
        }
    }

    std::vector<Index> first_edge_;
    std::vector<Edge> edges_;
};

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/vectors/simd.hpp>

#define TUBAL_SIMD_FILE "tubal/kernel/search/neighbour_graph.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE void NeighbourGraph::apply(Input<double> in, const MatrixView<double>& out) const {
    parallel_ranges(size(), 256, Work::pass(8 * in.rows), [&](Index first, Index count) {
        for (Index j = first; j < first + count; ++j) {
            TUBAL_AT_LEVEL(blend_with_neighbours(in, j, edges_of(j), out.column(j)));
        }
    });
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
