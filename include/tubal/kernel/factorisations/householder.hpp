#pragma once

#include <tubal/kernel/factorisations/triangular.hpp>
#include <tubal/kernel/products/gram.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The QR factorisation of a few columns. Each becomes its reflection's v, and phases[j] gets the
/// phase of R(j, j).
void reflect_columns(const MatrixView<double>& panel, const MatrixView<double>& r, Complex* phases);

/// Each column v of V stands for the reflection I - v v^H, and has |v|^2 = 2 or 0. With S the unit
/// upper triangle of V^H V, their product H_1 H_2 ... is I - V S^-1 V^H (Joffrain et al., 2006).
class Reflections {
public:
    explicit Reflections(Input<double> v) : v_(v), overlaps_(gram_of(v)) {
        for (Index j = 0; j < v.cols; ++j) {
            set_element(overlaps_.view(), j, j, 1);
        }
    }

    /// c = H_1 H_2 ... c.
    void apply(const MatrixView<double>& c) const { reflect(overlaps_.view(), Triangle::upper, c); }

    /// c = ... H_2 H_1 c.
    void undo(const MatrixView<double>& c) const {
        reflect(overlaps_.view().adjoint(), Triangle::unit_lower, c);
    }

private:
    void reflect(Input<double> s, Triangle triangle, const MatrixView<double>& c) const {
        Dense<double> along = product_of(v_.adjoint(), c);
        solve_triangle(s, triangle, along.view());
        multiply(v_, along.view(), c, Update::subtract);
    }

    MatrixView<const double> v_;
    Dense<double> overlaps_;
};

/// The thin A = Q R, in which R's diagonal is real and not negative. Keep one for each thread.
class HouseholderQr {
public:
    template <class T>
    void factor(const MatrixView<T>& a) {
        const Index rank = std::min(a.rows, a.cols);
        scale_ = unit_scale(largest_magnitude(a));
        v_ =
            storage_.reshape(round_up(a.rows, 16) + 8, a.cols, a.is_complex()).row_range(0, a.rows);
        copy(a, v_, scale_);
        set_zero(r_.reshape(rank, a.cols, a.is_complex()));
        phases_.resize(rank);
        panels_.clear();
        for (Index first = 0; first < rank; first += widest) {
            const Index count = std::min(widest, rank - first);
            factor_columns(first, count);
            panels_.emplace_back(below(first, first, count));
            reduce(panels_.back(), first, count, a.cols - first - count);
        }
    }

    /// For Reflections, whose product has Q's span in its first columns.
    MatrixView<const double> reflectors() const { return v_.columns(0, r_.rows()); }

    /// min(rows, cols) x cols.
    template <Real T>
    void write_r(const MatrixView<T>& r) const {
        Dense<double> rows = copy_of(r_.view().adjoint());
        for (Index i = 0; i < rows.cols(); ++i) {
            scale_column(rows.view(), i, phases_[i]);
            set_element(rows.view(), i, i, std::abs(element(rows.view(), i, i)));
        }
        copy(rows.view().adjoint(), r, 1 / scale_);
    }

    /// rows x min(rows, cols).
    void write_q(const MatrixView<double>& q) const {
        set_zero(q);
        for (Index j = 0; j < q.cols; ++j) {
            set_element(q, j, j, phases_[j]);
        }
        for (Index p = std::ssize(panels_) - 1; p >= 0; --p) {
            panels_[p].apply(
                q.block(p * widest, p * widest, q.rows - (p * widest), q.cols - (p * widest)));
        }
    }

private:
    static constexpr Index narrowest = 8;
    static constexpr Index widest = 32;

    MatrixView<double> below(Index row, Index first, Index count) const {
        return v_.block(row, first, v_.rows - row, count);
    }

    /// Applies the `count` reflections from `first` on to the next `cols` columns, whose rows there
    /// are then final.
    void reduce(const Reflections& reflections, Index first, Index count, Index cols) {
        if (cols > 0) {
            reflections.undo(below(first, first + count, cols));

            const MatrixView<double> done = v_.block(first, first + count, count, cols);
            copy(done, r_.view().block(first, first + count, count, cols));
            set_zero(done);
        }
    }

    void factor_columns(Index first, Index count) {
        if (count <= narrowest) {
            return reflect_columns(below(first, first, count),
                                   r_.view().block(first, first, count, count), &phases_[first]);
        }
        const Index left = split_point(count, narrowest);
        factor_columns(first, left);
        reduce(Reflections(below(first, first, left)), first, left, count - left);
        factor_columns(first + left, count - left);
    }

    double scale_ = 1;
    Dense<double> storage_;
    MatrixView<double> v_{};
    Dense<double> r_;
    std::vector<Complex> phases_;
    std::vector<Reflections> panels_;
};

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/factorisations/reflector.hpp>

#define TUBAL_SIMD_FILE "tubal/kernel/factorisations/householder.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE void reflect_columns(const MatrixView<double>& panel, const MatrixView<double>& r,
                                  Complex* phases) {
    panel.is_complex() ? TUBAL_AT_LEVEL(reflect_columns<true>(panel, r, phases))
                       : TUBAL_AT_LEVEL(reflect_columns<false>(panel, r, phases));
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
