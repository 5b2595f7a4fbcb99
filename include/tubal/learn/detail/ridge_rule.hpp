#pragma once

// The scores of a Classifier, from its points. They have a global part, which is linear in the
// point or in its kernel with some landmarks; and, where that is not the exact fit, a local part:
// kernel ridge regression of what the first leaves, on the query's nearest points.

#include <tubal/core/progress.hpp>
#include <tubal/kernel/search/neighbours.hpp>
#include <tubal/learn/choice.hpp>
#include <tubal/learn/detail/calibration.hpp>

#include <optional>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

struct RidgeRule {
    /// Makes what a saved model leaves out.
    void prepare();

    Index points_per_image() const { return choice.mirror ? 2 : 1; }
    int class_of(Index point) const { return targets.classes[point / points_per_image()]; }
    bool has_local_part() const { return choice.rule == Rule::local || residuals.cols() > 0; }

    /// Calls take(first, scores) for tiles of the queries, with a row for each class, on all
    /// threads.
    void score(Input<float> queries,
               const std::function<void(Index, const MatrixView<double>&)>& take) const;

    Choice choice;
    Dense<float> points;
    Targets targets;
    std::vector<Index> landmark_places = {};
    Dense<float> weights = {};   ///< a row for each class
    Dense<float> residuals = {}; ///< classes x points, where the landmarks are not all the points
    Calibration calibration = {};

    Dense<float> landmarks = {};
    std::vector<float> landmark_squares = {};
    std::vector<Index> search_rows = {}; ///< the coordinates that vary most
    std::optional<NeighbourIndex> index = std::nullopt;
};

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/learn/detail/exact_ridge.hpp>

#include <algorithm>
#include <numeric>

namespace tubal::inline TUBAL_BUILD::detail {

inline constexpr Index most_landmarks = 4096;

/// The neighbours in a local part: about four classes' worth, and with the query at most four
/// packs.
inline Index local_points(const RidgeRule& rule) {
    const Index points = rule.points.cols();
    return std::min(points, std::clamp<Index>(4 * points / rule.targets.class_count(), 24, 64) - 1);
}

inline Dense<double> rows_at(Input<float> points, const std::vector<Index>& rows) {
    Dense<double> result(std::ssize(rows), points.cols);
    for (Index j = 0; j < points.cols; ++j) {
        for (Index i = 0; i < result.rows(); ++i) {
            result(i, j) = points(rows[i], j);
        }
    }
    return result;
}

/// What the global part is linear in: a column for each query.
inline MatrixView<const float> regressors(const RidgeRule& rule, Input<float> queries,
                                          Dense<float>& room) {
    if (rule.choice.rule == Rule::ridge) {
        std::fill_n(room.reshape(queries.rows + 1, queries.cols).data,
                    (queries.rows + 1) * queries.cols, 1.0F);
        copy(queries, room.view().row_range(0, queries.rows));
    } else {
        multiply(rule.landmarks.view().transposed(), queries,
                 room.reshape(rule.landmarks.cols(), queries.cols));
        products_to_kernel(rule.choice, room.view(), rule.landmark_squares.data(),
                           squared_lengths(queries).data());
    }
    return room.view();
}

/// Scores tiles of queries. Holds scratch space, so keep one for each thread.
class RidgeScorer {
public:
    explicit RidgeScorer(const RidgeRule& rule) : rule_(&rule) {}

    /// If the queries are training images, `own` says which, and they are not their own neighbours.
    MatrixView<double> score(Input<float> queries, std::span<const Index> own = {}) {
        const RidgeRule& rule = *rule_;
        const MatrixView<double> scores = scores_.reshape(rule.targets.class_count(), queries.cols);
        if (rule.choice.rule == Rule::local) {
            set_zero(scores);
        } else {
            multiply(rule.weights.view(), regressors(rule, queries, regressors_),
                     global_.reshape(scores.rows, scores.cols));
            if (!all_finite(global_.view())) {
                overflow<float>("Classifier");
            }
            copy(global_.view(), scores);
        }
        if (!rule.index) {
            return scores;
        }

        const Index count = local_points(rule);
        const std::vector<Neighbour> found =
            rule.index->search(rows_at(queries, rule.search_rows).view(), count);
        for (Index j = 0; j < queries.cols; ++j) {
            near_.clear();
            for (const Neighbour& neighbour : std::span(found).subspan(j * count, count)) {
                if (own.empty() || neighbour.index / rule.points_per_image() != own[j]) {
                    near_.push_back(neighbour.index);
                }
            }
            add_local_part(queries.column(j), scores.column(j));
        }
        return scores;
    }

private:
    /// The neighbours' residuals, weighted by (K + penalty I)^-1 k.
    void add_local_part(const float* query, double* scores) {
        const RidgeRule& rule = *rule_;
        const Index count = std::ssize(near_);
        const MatrixView<float> x = gathered_.reshape(rule.points.rows(), count + 1);
        for (Index i = 0; i <= count; ++i) {
            std::copy_n(i < count ? rule.points.view().column(near_[i]) : query, x.rows,
                        x.column(i));
        }
        const MatrixView<float> kernel = kernel_.reshape(count + 1, count + 1);
        set_zero(kernel);
        multiply(x.transposed(), x, kernel, Update::assign, Region::upper);
        squares_.resize(count + 1);
        for (Index i = 0; i <= count; ++i) {
            squares_[i] = kernel(i, i);
        }
        products_to_kernel(rule.choice, kernel, squares_.data(), squares_.data());
        const MatrixView<double> g =
            factor_.reshape(round_up(count + 1, most_lanes<double>), count);
        set_zero(g);
        copy(kernel.row_range(0, count).transposed(), g.row_range(0, count + 1));
        for (Index i = 0; i < count; ++i) { // the second term outweighs the rounding of a far point
            g(i, i) += rule.choice.penalty + (1e-5 * squares_[i] / rule.choice.bandwidth);
        }
        factor_cholesky(g); // the row of k becomes L^-1 k
        shares_.resize(count);
        for (Index i = count - 1; i >= 0; --i) {
            const double later = std::transform_reduce(g.column(i) + i + 1, g.column(i) + count,
                                                       shares_.data() + i + 1, 0.0);
            shares_[i] = (g(count, i) - later) / g(i, i);
        }
        if (count > 0 && !all_finite(view_of(shares_))) {
            overflow<float>("Classifier");
        }
        for (Index i = 0; i < count; ++i) {
            const int own = rule.class_of(near_[i]);
            scores[own] += rule.residuals.cols() == 0 ? shares_[i] * rule.targets.heights[own] : 0;
            for (Index c = 0; c < rule.residuals.rows(); ++c) {
                scores[c] += shares_[i] * rule.residuals(c, near_[i]);
            }
        }
    }

    const RidgeRule* rule_;
    std::vector<Index> near_;
    std::vector<float> squares_;
    std::vector<double> shares_;
    Dense<float> regressors_;
    Dense<float> global_;
    Dense<float> gathered_;
    Dense<float> kernel_;
    Dense<double> factor_;
    Dense<double> scores_;
};

TUBAL_INLINE void RidgeRule::prepare() {
    landmarks = gathered<float>(points.view(), landmark_places);
    landmark_squares = squared_lengths(landmarks.view());
    if (!has_local_part()) {
        return;
    }
    std::vector<double> energies(points.rows());
    for (Index j = 0; j < points.cols(); j += divide_up(points.cols(), 2048)) {
        for (Index i = 0; i < points.rows(); ++i) {
            energies[i] += points(i, j) * points(i, j);
        }
    }
    search_rows.resize(points.rows());
    std::ranges::iota(search_rows, 0);
    sort_places(search_rows, [&](Index a, Index b) {
        return std::pair(-energies[a], a) < std::pair(-energies[b], b);
    });
    search_rows.resize(std::min<Index>(points.rows(), 64));
    index.emplace(rows_at(points.view(), search_rows), local_points(*this));
}

TUBAL_INLINE void
RidgeRule::score(Input<float> queries,
                 const std::function<void(Index, const MatrixView<double>&)>& take) const {
    const Index step =
        std::clamp<Index>((Index{1} << 18) / targets.class_count() / 16 * 16, 16, 256);
    parallel_ranges(queries.cols, step,
                    Work::product(queries.rows + 64, std::min(points.cols(), most_landmarks), 1),
                    [&, scorer = RidgeScorer(*this)](Index first, Index count) mutable {
                        take(first, scorer.score(queries.columns(first, count)));
                    });
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
