#pragma once

// The SVD of one matrix from the eigenvectors of its smaller Gram matrix.
//
// That is fast, but a triplet loses accuracy as (sigma_1 / sigma)^2. So a round accepts only the
// triplets near the largest. The remaining columns, rotated and made orthogonal to the accepted
// ones, are a matrix of smaller norm, and the next round factors that.

#include <tubal/kernel/factorisations/gram_trust.hpp>
#include <tubal/kernel/vectors/columns.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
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

    /// x = q diag(sigma) w^H for a tall x.
    SingularValues run_rounds(Input<double> x, Dense<double> gram, const Factor& q, const Factor& w,
                              bool fix_w) {
        const Index rank = q.cols;
        std::vector<double> sigma(rank);
        double remaining = 0;
        double left_behind = 0; // the energy of the directions that no later round sees
        Dense<double> basis; // the present x is the original times this; empty means the identity
        bool is_null = false;
        for (Index done = 0; done < rank;) {
            const HermitianEigen eigen(gram.view());
            const double noise = 8 * std::numeric_limits<double>::epsilon() * sigma[0];
            if (!is_null && eigen.value(0) <= noise * noise) {
                // Nothing is left. Any orthonormal columns complete q: get them from random ones.
                is_null = true;
                finish_null_space(basis, w.columns(done, rank - done), fix_w);
                x = random_remainder(q.columns(0, done), rank - done);
                gram = gram_of(x);
                continue;
            }
            const Index count =
                trusted_count(eigen, rank - done, least_triplet_ratio(eigen.size()));
            const bool is_last = settles_in_one_round(eigen, rank - done);
            Dense<double> vectors =
                eigen.vectors(is_last ? count : needed_count(eigen, rank - done));

            remaining = 0;
            const Factor accepted = vectors.view().columns(0, count);
            const Factor others = vectors.view().columns(count, vectors.cols() - count);
            if (!is_null) {
                left_behind += tail_sum(eigen, vectors.cols());
                rotate_basis(basis, vectors.view(), w.columns(done, count));
            }
            for (Index j = 0; j < count; ++j) {
                const double length = std::sqrt(eigen.value(j));
                const Complex phase = fix_w && !is_null ? fix_phase(w, done + j) : 1;
                scale_column(accepted, j, phase / length);
                if (!is_null) { // rounding must not undo the order across rounds
                    sigma[done + j] = done > 0 ? std::min(length, sigma[done - 1]) : length;
                }
            }
            // Where q has room for the others too, one pass over x gives both.
            const Index formed = done + vectors.cols() <= rank ? vectors.cols() : count;
            multiply(x, vectors.view().columns(0, formed), q.columns(done, formed));
            done += count;
            if (!is_last) {
                std::swap(remainder_, spare_);
                const Factor rest = remainder_.reshape(x.rows, others.cols, x.is_complex());
                formed > count ? copy(q.columns(done, rest.cols), rest) : multiply(x, others, rest);
                x = orthogonal_remainder(q.columns(0, done));
                gram = gram_of(x);
                remaining = trace_of(gram.view());
            }
        }
        return {std::move(sigma), std::sqrt(left_behind + (is_null ? 0 : remaining))};
    }

    /// Of basis * rotation, the first columns go to `accepted` and the others are the new basis.
    static void rotate_basis(Dense<double>& basis, Input<double> rotation, const Factor& accepted) {
        Dense<double> product;
        if (basis.cols() > 0) {
            product = product_of(basis.view(), rotation);
            rotation = product.view();
        }
        copy(rotation.columns(0, accepted.cols), accepted);
        basis = copy_of(rotation.columns(accepted.cols, rotation.cols - accepted.cols));
    }

    static void finish_null_space(const Dense<double>& basis, const Factor& w, bool fix_w) {
        if (basis.cols() > 0) {
            copy(basis.view().columns(0, w.cols), w);
        } else {
            set_identity(w);
        }
        for (Index j = 0; fix_w && j < w.cols; ++j) {
            fix_phase(w, j);
        }
    }

    /// Removes from the remainder what lies in the span of q; again, if that was much of it.
    MatrixView<const double> orthogonal_remainder(Input<double> q) {
        const Factor rest = remainder_.view();
        for (int pass = 0; pass < 2; ++pass) {
            // A left operand is transposed on its way, so it should be the narrower one.
            const bool is_narrow = rest.cols < q.cols;
            const Dense<double> overlap =
                is_narrow ? product_of(rest.adjoint(), q) : product_of(q.adjoint(), rest);
            multiply(q, is_narrow ? overlap.view().adjoint() : overlap.view(), rest,
                     Update::subtract);
            if (squared_norm(overlap.view()) < 1e-8 * squared_norm(rest.columns(0, 1))) {
                break;
            }
        }
        return rest;
    }

    MatrixView<const double> random_remainder(Input<double> q, Index count) {
        set_random(remainder_.reshape(q.rows, count, q.is_complex()), q.cols);
        return orthogonal_remainder(q);
    }

    Dense<double> input_;
    Dense<double> remainder_;
    Dense<double> spare_;
    Dense<double> exact_u_;
    Dense<double> exact_v_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
