#pragma once

#include <tubal/kernel/factorisations/triangular.hpp>
#include <tubal/kernel/products/gram.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace tubal::detail {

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
            return with_field(v_.is_complex(),
                              [&]<bool IsComplex> { reflect_columns<IsComplex>(first, count); });
        }
        const Index left = split_point(count, narrowest);
        factor_columns(first, left);
        reduce(Reflections(below(first, first, left)), first, left, count - left);
        factor_columns(first + left, count - left);
    }

    /// Turns each column x into the v with H x = -phase |x| e_1, phase being that of x_1.
    template <bool IsComplex>
    void reflect_columns(Index first, Index count) {
        constexpr double negligible = 1e-100; // far below rounding, far above underflow
        for (Index j = first; j < first + count; ++j) {
            const MatrixView<double> x = below(j, j, first + count - j);
            const double length = std::sqrt(column_dot<IsComplex>(x, 0, 0).real());
            const Complex head = element(x, 0, 0);
            const double size = std::sqrt(std::norm(head));
            const Complex phase = size > 1e-140 ? head / size : 1;
            const bool is_zero = length <= negligible;
            set_element(x, 0, 0, head + (phase * length));
            scale_column(x, 0, is_zero ? 0 : 1 / std::sqrt(length * (length + size)));
            phases_[j] = is_zero ? 1 : -phase;
            set_element(r_.view(), j, j, is_zero ? 0 : -phase * length);
            for (Index k = 1; k < x.cols; ++k) {
                add_column<IsComplex>(x, k, 0, -column_dot<IsComplex>(x, 0, k));
                set_element(r_.view(), j, j + k, element(x, 0, k));
                set_element(x, 0, k, 0);
            }
        }
    }

    double scale_ = 1;
    Dense<double> storage_;
    MatrixView<double> v_{};
    Dense<double> r_;
    std::vector<Complex> phases_;
    std::vector<Reflections> panels_;
};

} // namespace tubal::detail
