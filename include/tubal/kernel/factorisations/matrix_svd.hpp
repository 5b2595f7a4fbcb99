#pragma once

// The SVD of one matrix from the eigenvectors of its smaller Gram matrix.
//
// That is fast, but a triplet loses accuracy as (sigma_1 / sigma)^2. So a round accepts only the
// triplets near the largest. The remaining columns, rotated and made orthogonal to the accepted
// ones, are a matrix of smaller norm, and the next round factors that. Each round may reach further
// down than the last, so that five span all the digits of a double.

#include <tubal/kernel/factorisations/gram_trust.hpp>
#include <tubal/kernel/factorisations/remaining_directions.hpp>
#include <tubal/kernel/vectors/columns.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

struct SingularValues {
    std::vector<double> sigma;
    double discarded = 0; ///< the norm of those that were not asked for
};

/// Holds scratch space between calls, so keep one for each thread.
class MatrixSvd {
public:
    /// The leading u.cols triplets of a finite `a`, with phases fixed; returns the singular values.
    /// The columns of u and v are contiguous, and either may use a's memory.
    template <Real Scalar>
    SingularValues operator()(Input<Scalar> a, MatrixView<Scalar> u, MatrixView<Scalar> v) {
        is_for_float_ = std::same_as<Scalar, float>;
        if constexpr (std::same_as<Scalar, double>) {
            const bool is_shared = a.data == u.data || a.data == v.data;
            return factor(is_shared ? own_copy(a) : a, u, v);
        } else {
            const MatrixView<double> exact_u = exact_u_.reshape(u.rows, u.cols, a.is_complex());
            const MatrixView<double> exact_v = exact_v_.reshape(v.rows, v.cols, a.is_complex());
            SingularValues values = factor(own_copy(a), exact_u, exact_v);
            copy(exact_u, u);
            copy(exact_v, v);
            return values;
        }
    }

private:
    using Factor = MatrixView<double>;

    template <Real Scalar>
    MatrixView<const double> own_copy(const MatrixView<const Scalar>& a) {
        const Factor result = input_.reshape(a.rows, a.cols, a.is_complex());
        copy(a, result);
        return result;
    }

    SingularValues factor(Input<double> a, const Factor& u, const Factor& v) {
        const bool is_wide = a.rows <= a.cols;
        auto [tall, gram, scale] = ScaledGram(is_wide ? a.adjoint() : a, input_);
        // For a wide matrix the rounds fix u's phases before they form the long v.
        SingularValues values = is_wide ? run_rounds(tall, std::move(gram), v, u, true)
                                        : run_rounds(tall, std::move(gram), u, v, false);
        for (Index j = 0; !is_wide && j < u.cols; ++j) {
            scale_column(v, j, fix_phase(u, j));
        }
        copy(view_of(values.sigma), view_of(values.sigma), 1 / scale);
        values.discarded /= scale;
        return values;
    }

    /// What one round does with the eigenpairs of its Gram matrix.
    struct RoundPlan {
        Index count;  ///< those that it accepts
        Index strong; ///< of those, the ones whose long vectors come out orthogonal
        Index needed; ///< those that it and the later rounds work with
        bool is_last;
        bool reflects; ///< whether the rest are left as reflections, and not as eigenvectors
    };

    /// `largest` is the first round's largest singular value, or 0 in that round.
    RoundPlan plan_round(const GramEigen& gram, Index wanted, double largest) const {
        const double ratio = least_triplet_ratio(gram.size()) / (is_for_float_ ? float_slack : 1);
        const double share = largest > 0 ? std::sqrt(gram.value(0)) / largest : 1;
        const Index count = trusted_count(gram, wanted, least_ratio_in_round(ratio, share));
        const bool is_last = count == wanted && resolves_tail(gram, wanted);
        const Index needed = is_last ? count : needed_count(gram, wanted);
        return {count, trusted_count(gram, count, ratio), needed, is_last,
                !is_last && needed == gram.size() && are_many_left(gram, count)};
    }

    /// x = q diag(sigma) w^H for a tall x.
    SingularValues run_rounds(Input<double> x, Dense<double> gram, const Factor& q, const Factor& w,
                              bool fix_w) {
        const Index rank = q.cols;
        std::vector<double> sigma(rank);
        std::vector<RemainingDirections> rounds; // the present x is the original times these
        double lost = 0;                         // the energy that no later round sees
        for (Index done = 0;; gram = gram_of(x)) {
            const double noise = 8 * std::numeric_limits<double>::epsilon() * sigma[0];
            const auto eigen = trace_of(gram.view()) > noise * noise
                                   ? std::make_optional<GramEigen>(gram.view())
                                   : std::nullopt;
            if (!eigen || eigen->value(0) <= noise * noise) {
                complete_bases(rounds, x.cols, q, w, done, fix_w);
                break;
            }
            const auto [count, strong, needed, is_last, reflects] =
                plan_round(*eigen, rank - done, sigma[0]);
            Dense<double> vectors = eigen->vectors(reflects ? count : needed);
            lost += tail_sum(*eigen, needed);

            const Factor accepted = vectors.view().columns(0, count);
            const Factor others = vectors.view().columns(count, vectors.cols() - count);
            write_in_full(rounds, accepted, w.columns(done, count));
            rounds.push_back(reflects ? RemainingDirections::apart_from(accepted)
                                      : RemainingDirections(copy_of(others)));
            const double bound = done > 0 ? sigma[done - 1] : HUGE_VAL; // the order across rounds
            for (Index j = 0; j < count; ++j) {
                const double length = std::sqrt(eigen->value(j));
                scale_column(accepted, j, (fix_w ? fix_phase(w, done + j) : 1) / length);
                sigma[done + j] = std::min(length, bound);
            }
            // Where q has room for the other vectors too, one pass over x gives both.
            const Index formed = done + vectors.cols() <= rank ? vectors.cols() : count;
            multiply(x, vectors.view().columns(0, formed), q.columns(done, formed));
            if (strong < count) {
                const Factor weak = q.columns(done + strong, count - strong);
                remove_span(q.columns(0, done + strong), weak);
                orthonormalise_in_order(weak);
            }
            done += count;
            if (is_last) {
                break;
            }
            x = remainder_of(x, rounds.back(), q.columns(0, done), q.columns(done, formed - count));
            if (done == rank) {
                lost += squared_norm(x);
                break;
            }
        }
        return {std::move(sigma), std::sqrt(lost)};
    }

    /// x along those directions, unless that is `formed` already, and away from the span of q.
    MatrixView<const double> remainder_of(Input<double> x, const RemainingDirections& directions,
                                          Input<double> q, Input<double> formed) {
        std::swap(remainder_, spare_);
        if (formed.cols > 0) {
            copy(formed, remainder_.reshape(x.rows, formed.cols, x.is_complex()));
        }
        const Factor rest = formed.cols > 0 ? remainder_.view() : directions.part_of(x, remainder_);
        remove_span(q, rest);
        return rest;
    }

    /// Removes what lies in the span of q; again, if that was much of it.
    static void remove_span(Input<double> q, const Factor& rest) {
        for (int pass = 0; pass < 2; ++pass) {
            // A left operand is transposed on its way, so it should be the narrower one, or one
            // that is stored by rows.
            const bool is_left = rest.cols < q.cols || rest.row_stride != 1;
            const Dense<double> overlap =
                is_left ? product_of(rest.adjoint(), q) : product_of(q.adjoint(), rest);
            multiply(q, is_left ? overlap.view().adjoint() : overlap.view(), rest,
                     Update::subtract);
            if (squared_norm(overlap.view()) < 1e-8 * squared_norm(rest.columns(0, 1))) {
                break;
            }
        }
    }

    /// Past the first `done` the singular values are zero, so any orthonormal vectors will do.
    static void complete_bases(std::span<const RemainingDirections> rounds, Index directions,
                               const Factor& q, const Factor& w, Index done, bool fix_w) {
        const Index count = q.cols - done;
        const auto first_units = [&](Index length) {
            Dense<double> units(length, count, q.is_complex());
            set_identity(units.view());
            return units;
        };
        write_in_full(rounds, first_units(directions).view(), w.columns(done, count));
        for (Index j = done; fix_w && j < w.cols; ++j) {
            fix_phase(w, j);
        }
        if (done == 0) {
            return set_identity(q);
        }
        const auto others = RemainingDirections::apart_from(q.columns(0, done));
        copy(others.times(first_units(q.rows - done).view()).view(), q.columns(done, count));
    }

    /// Orthogonality goes as the square of this, and stays within the rounding of a float.
    static constexpr double float_slack = 100;

    bool is_for_float_ = false;
    Dense<double> input_;
    Dense<double> remainder_;
    Dense<double> spare_;
    Dense<double> exact_u_;
    Dense<double> exact_v_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
