#pragma once

// Fitting a RidgeRule, and testing it on images that it has not seen.

#include <tubal/kernel/products/gram.hpp>
#include <tubal/learn/detail/exact_ridge.hpp>
#include <tubal/learn/detail/ridge_rule.hpp>

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

inline void fit_exactly(RidgeRule& rule) {
    const Dense<float> products = inner_products(rule.points.view());
    ExactRidge fit(products.view(), rule.targets, rule.choice);
    while (!all_finite(fit.weights())) {
        rule.choice.penalty *= 8;
        fit = ExactRidge(products.view(), rule.targets, rule.choice);
    }
    rule.calibration = fit.calibration();
    const MatrixView<const double> weights = fit.weights().transposed();
    if (rule.choice.rule == Rule::ridge) {
        Dense<float> room;
        const Dense<double> linear = product_of(
            weights, copy_of(regressors(rule, rule.points.view(), room)).view().transposed());
        copy(linear.view(), rule.weights.reshape(linear.rows(), linear.cols()));
    } else {
        copy(weights, rule.weights.reshape(weights.rows, weights.cols));
        rule.landmark_places.resize(rule.points.cols());
        std::ranges::iota(rule.landmark_places, 0);
    }
    rule.prepare();
}

/// The least squares of a global part on regressors Z: (Z Z^T + penalty R) W^T = Z T^T, where R is
/// the landmarks' kernel (the Nystrom method), or else I.
class GlobalFit {
public:
    explicit GlobalFit(const RidgeRule& rule) : rule_(&rule) {
        const bool is_linear = rule.choice.rule == Rule::ridge;
        const Index step = divide_up(rule.points.cols(), 256);
        const MatrixView<const float> some = regressors(
            rule, rule.points.view().columns(0, rule.points.cols() / step, step), products_);
        const Index size = some.rows;
        mean_ = Dense<float>(size, 1, false, Fill::zeros);
        for (Index j = 0; j < some.cols; ++j) {
            add_to(mean_.view(), some.columns(j, 1), 1 / static_cast<float>(some.cols));
        }
        gram_ = is_linear ? Dense<double>(size, size, false, Fill::zeros)
                          : copy_of(regressors(rule, rule.landmarks.view(), products_),
                                    rule.choice.penalty);
        for (Index i = 0; i < size; ++i) {
            gram_(i, i) += (is_linear ? 1 : 1e-2) * rule.choice.penalty;
        }
        sums_ = Dense<double>(size, rule.targets.class_count(), false, Fill::zeros);
    }

    /// Y Y^T is summed in float, for Y = Z less a rough mean m, which keeps its digits. With s the
    /// sum of Y's n columns, Z Z^T = Y Y^T + (s + n m) m^T + m s^T.
    void add(std::span<const Index> places, Stage& stage) {
        const RidgeRule& rule = *rule_;
        Dense<double> left(size(), 2, false, Fill::zeros);
        Dense<double> right(size(), 2, false, Fill::zeros);
        copy(mean_.view(), right.view().columns(0, 1));
        copy(mean_.view(), left.view().columns(1, 1));
        set_zero(products_.reshape(size(), size()));
        constexpr Index chunk = 1520;
        Dense<float> z(size(), chunk);
        Dense<float> y(chunk, size());
        std::vector<double> column(size());
        for (Index start = 0; start < std::ssize(places); start += chunk) {
            const Index count = std::min(chunk, std::ssize(places) - start);
            parallel_ranges(count, chunk / 8, Work::product(size(), rule.points.rows(), 1),
                            [&, scratch = Dense<float>()](Index first, Index some) mutable {
                                const MatrixView<float> own = z.view().columns(first, some);
                                copy(regressors(rule,
                                                gathered<float>(rule.points.view(),
                                                                places.subspan(start + first, some))
                                                    .view(),
                                                scratch),
                                     own);
                                add_to(own, repeated_column(mean_.view(), 0, some), -1);
                                copy(own.transposed(), y.view().row_range(first, some));
                            });
            multiply(z.view().columns(0, count), y.view().row_range(0, count), products_.view(),
                     Update::add, Region::upper);
            for (Index j = 0; j < count; ++j) {
                const int c = rule.class_of(places[start + j]);
                copy(z.view().columns(j, 1), view_of(column));
                add_multiple(right.view().column(1), column.data(), size());
                add_multiple(column.data(), right.view().column(0), size());
                add_multiple(sums_.view().column(c), column.data(), size(),
                             rule.targets.heights[c]);
            }
            stage.advance(count);
        }
        combine(right.view().column(1), 1.0, right.view().column(0),
                static_cast<double>(places.size()), left.view().column(0), size());
        multiply(left.view(), right.view().transposed(), gram_.view(), Update::add, Region::upper);
        for (Index j = 0; j < size(); ++j) {
            copy(products_.view().columns(j, 1), view_of(column));
            add_multiple(gram_.view().column(j), column.data(), j + 1);
        }
    }

    /// Writes a row of weights for each class. Where rounding outweighs the penalty, it adds more.
    void solve(const MatrixView<float>& weights) {
        for (double more = 1e-12 * trace_of(gram_.view());; more *= 16) {
            cholesky_.factor(gram_.view());
            Dense<double> solution = sums_;
            cholesky_.solve(solution.view());
            copy(solution.view().transposed(), weights);
            if (all_finite(weights)) {
                return;
            }
            for (Index i = 0; i < gram_.rows(); ++i) {
                gram_(i, i) += more;
            }
        }
    }

    Index size() const { return gram_.rows(); }

private:
    const RidgeRule* rule_;
    Dense<float> mean_;
    Dense<float> products_;
    Cholesky cholesky_;
    Dense<double> gram_;
    Dense<double> sums_;
};

/// The targets less the global scores, for several sets of weights, one below the other.
inline Dense<float> residuals_under(const RidgeRule& rule, Input<float> weights) {
    Dense<float> result(weights.rows, rule.points.cols(), false, Fill::zeros);
    parallel_ranges(result.cols(), 192, Work::product(weights.cols, rule.points.rows(), 1),
                    [&, room = Dense<float>()](Index first, Index count) mutable {
                        for (Index j = first; j < first + count; ++j) {
                            const int c = rule.class_of(j);
                            for (Index i = c; i < result.rows(); i += rule.targets.class_count()) {
                                result(i, j) = static_cast<float>(rule.targets.heights[c]);
                            }
                        }
                        multiply(weights,
                                 regressors(rule, rule.points.view().columns(first, count), room),
                                 result.view().columns(first, count), Update::subtract);
                    });
    return result;
}

/// The probes are training images that the global part has not seen.
inline Calibration test_on(const RidgeRule& rule, std::span<const Index> probes) {
    const MatrixView<const float> unmirrored =
        rule.points.view().columns(0, rule.targets.images(), rule.points_per_image());
    Dense<double> scores(rule.targets.class_count(), std::ssize(probes));
    parallel_ranges(scores.cols(), 128, Work::product(rule.points.rows(), rule.points.cols(), 1),
                    [&, scorer = RidgeScorer(rule)](Index first, Index count) mutable {
                        const auto some = probes.subspan(first, count);
                        copy(scorer.score(gathered<float>(unmirrored, some).view(), some),
                             scores.view().columns(first, count));
                    });
    return calibrate(scores.view(), probes, rule.targets);
}

/// The places of the points that are not a probe's, and of those that are.
using ProbeSplit = std::array<std::vector<Index>, 2>;

inline ProbeSplit split_by_probes(Index points, Index each, const std::vector<Index>& probes) {
    ProbeSplit places;
    for (Index j = 0; j < points; ++j) {
        const Index next = std::ssize(places[1]) / each;
        places.at(next < std::ssize(probes) && probes[next] == j / each ? 1 : 0).push_back(j);
    }
    return places;
}

/// Fits the global part first without the probes, to test it, and then with them.
inline void fit_and_test(RidgeRule& rule, const std::vector<Index>& probes,
                         const ProbeSplit& places, const ProgressCallback& progress) {
    const Index classes = rule.targets.class_count();
    Dense<float> weights;
    {
        GlobalFit equations(rule);
        weights.reshape(2 * classes, equations.size());
        Stage stage(progress, "fitting", rule.points.cols());
        for (Index round = 0; round < 2; ++round) {
            equations.add(places.at(round), stage);
            equations.solve(weights.view().row_range(round * classes, classes));
        }
        stage.finish();
    }
    const Dense<float> residuals =
        rule.choice.rule == Rule::ridge ? Dense<float>() : residuals_under(rule, weights.view());
    for (Index round = 0; round < 2; ++round) {
        copy(weights.view().row_range(round * classes, classes),
             rule.weights.reshape(classes, weights.cols()));
        if (residuals.cols() > 0) {
            copy(residuals.view().row_range(round * classes, classes),
                 rule.residuals.reshape(classes, residuals.cols()));
        }
        if (round == 0) {
            rule.prepare();
            rule.calibration = test_on(rule, probes);
        }
    }
}

/// Points are columns. With `choice.mirror` each image has two, side by side. Kernel ridge gives
/// way to the local rule where its residuals would take more room than the points.
inline RidgeRule fit_ridge(Dense<float> points, Targets targets, const Choice& choice,
                           const ProgressCallback& progress) {
    const Index count = points.cols();
    RidgeRule rule{choice, std::move(points), std::move(targets)};
    if (count <= most_landmarks && choice.rule != Rule::local) {
        const Stage stage(progress, "fitting", count);
        fit_exactly(rule);
        stage.finish();
        return rule;
    }
    if (choice.rule == Rule::kernel_ridge &&
        rule.targets.class_count() > std::max<Index>(320, (Index{1} << 23) / count)) {
        rule.choice.rule = Rule::local;
    }
    const Index images = rule.targets.images();
    if (rule.choice.rule == Rule::local) {
        rule.prepare();
        rule.calibration = test_on(rule, balanced_sample(rule.targets.classes, 1500));
        return rule;
    }
    const std::vector<Index> probes =
        balanced_sample(rule.targets.classes, std::min<Index>(images / 10, 1500), 1, 0.5);
    const ProbeSplit points_of = split_by_probes(count, rule.points_per_image(), probes);
    if (choice.rule == Rule::kernel_ridge) {
        // At a landmark that has no target the fit is erratic, so a probe is never one.
        std::vector<int> classes;
        for (const Index j : points_of[0]) {
            classes.push_back(rule.class_of(j));
        }
        for (const Index place : balanced_sample(
                 classes, std::clamp<Index>((Index{1} << 26) / count, 1024, most_landmarks))) {
            rule.landmark_places.push_back(points_of[0][place]);
        }
        rule.prepare();
    }
    fit_and_test(rule, probes, points_of, progress);
    return rule;
}

} // namespace tubal::inline TUBAL_BUILD::detail
