#pragma once

#include <tubal/kernel/vectors/complex_pack.hpp>
#include <tubal/kernel/vectors/copy.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace tubal::detail {

/// A Hermitian matrix as Q T Q^H, with T real and tridiagonal, by Householder reflections.
///
/// Q = H_{n-1} ... H_1 D, where H_m = I - u u^H acts on the first m coordinates and the diagonal
/// D holds the phases that make T real.
template <bool IsComplex>
class TridiagonalForm {
public:
    /// Reads the upper triangle and multiplies it by `scale`, which must bring its norm near 1.
    TridiagonalForm(Input<double> upper, double scale)
        : size_(upper.rows), stride_(round_up(size_, width)),
          storage_(stride_, stride_ + 4, IsComplex, Fill::zeros), gap_(stride_ * (stride_ + 4)),
          diagonal_(size_), beside_(size_), phases_(size_, 1) {
        load_matrix(upper, scale);
        for (Index m = size_ - 1; m >= 0; --m) {
            reduce_column(m);
        }
    }

    const std::vector<double>& diagonal() const { return diagonal_; }

    /// T(i, i + 1), and a last zero.
    const std::vector<double>& beside() const { return beside_; }

    /// z = Q z for a real z of `Packs` packs a row. A complex result has its imaginary part `gap`
    /// elements on.
    template <Index Packs>
    void apply_q(double* z, Index gap) const {
        const auto row = [=](Index i, Index pack) { return z + (((i * Packs) + pack) * width); };
        for (Index i = 0; i < size_; ++i) {
            unrolled<Packs>([&](Index p) {
                const Pack<double> x = load(row(i, p));
                Packed{x * phases_[i].real(), x * phases_[i].imag()}.store(row(i, p), gap);
            });
        }
        // Each pass finishes one reflection, z -= u (u^H z), and forms u^H z for the next.
        std::array<Packed, Packs> overlap{};
        for (Index m = 0; m < size_; ++m) {
            const double* const u = column(m);
            const double* const next = column(m + 1);
            std::array<Packed, Packs> next_overlap{};
            for (Index i = 0; i <= m; ++i) {
                const Packed now = Packed::broadcast(u + i, gap_);
                const Packed then = Packed::broadcast(next + i, gap_).conj();
                unrolled<Packs>([&](Index p) __attribute__((always_inline)) {
                    Packed x = Packed::load(row(i, p), gap);
                    x.add_product(-now, overlap[p]);
                    x.store(row(i, p), gap);
                    next_overlap[p].add_product(then, x);
                });
            }
            overlap = next_overlap;
        }
    }

private:
    using Packed = ComplexPack<IsComplex>;
    static constexpr Index width = lanes<double>;

    // Column m ends up holding the u of H_m. Spare columns hold the last reflection's update,
    // A -= v w^H + w v^H, which is made in the same sweep as the next product y = A u.
    double* column(Index j) { return storage_.view().column(j); }
    const double* column(Index j) const { return storage_.view().column(j); }
    Index v_column() const { return stride_; }
    Index w_column() const { return stride_ + 1; }
    Index y_column() const { return stride_ + 2; }

    /// The upper triangle, with the squares of one pack's width on the diagonal in full.
    void load_matrix(Input<double> upper, double scale) {
        const MatrixView<double> a = storage_.view();
        for (Index j = 0; j < size_; ++j) {
            copy(upper.block(0, j, j + 1, 1), a.block(0, j, j + 1, 1), scale);
            for (Index i = j / width * width; i < j; ++i) {
                set_element(a, j, i, std::conj(element(a, i, j)));
            }
            set_element(a, j, j, a(j, j));
        }
    }

    /// Column `target` += factor * column `source`, over the packs that cover `count` rows.
    void add_column(Index target, Index source, Complex factor, Index count) {
        const Packed times = Packed::broadcast(factor);
        double* const to = column(target);
        const double* const from = column(source);
        for (Index i = 0; i < count; i += width) {
            Packed x = Packed::load(to + i, gap_);
            x.add_product(times, Packed::load(from + i, gap_));
            x.store(to + i, gap_);
        }
    }

    double real_dot(Index left, Index right, Index count) const {
        Packed sum;
        for (Index i = 0; i < count; i += width) {
            sum.add_product(Packed::load(column(left) + i, gap_).conj(),
                            Packed::load(column(right) + i, gap_));
        }
        return sum_lanes<double>(sum.re);
    }

    /// Zeroes column j from row `first` to the end of that pack.
    void clear_from(Index j, Index first) {
        const Index count = width - (first % width);
        store(column(j) + first, Pack<double>{}, count);
        if constexpr (IsComplex) {
            store(column(j) + first + gap_, Pack<double>{}, count);
        }
    }

    void reduce_column(Index m) {
        const MatrixView<double> a = storage_.view();
        add_column(m, v_column(), -std::conj(element(a, m, w_column())), m + 1);
        add_column(m, w_column(), -std::conj(element(a, m, v_column())), m + 1);
        diagonal_[m] = a(m, m);
        for (const Index j : {m, v_column(), w_column()}) {
            clear_from(j, m);
        }
        if (m == 0) {
            return;
        }
        make_reflector(m);
        sweep(m);
        clear_from(y_column(), m);
        // H A H = A - u w^H - w u^H, with w = y - (u^H y / 2) u.
        add_column(y_column(), m, -real_dot(m, y_column(), m) / 2, m);
        for (Index i = 0; i < m; i += width) {
            Packed::load(column(m) + i, gap_).store(column(v_column()) + i, gap_);
            Packed::load(column(y_column()) + i, gap_).store(column(w_column()) + i, gap_);
        }
    }

    /// Turns x, column m above the diagonal, into the u with H x = -phase |x| e_{m-1}.
    void make_reflector(Index m) {
        constexpr double negligible = 1e-40; // far below rounding, far above underflow
        const MatrixView<double> a = storage_.view();
        const double length = std::sqrt(real_dot(m, m, m));
        const Complex last = element(a, m - 1, m);
        const double last_size = std::sqrt(std::norm(last));
        const Complex phase = last_size > negligible * negligible ? last / last_size : 1;
        const double factor =
            length > negligible ? 1 / std::sqrt(length * (length + last_size)) : 0;
        set_element(a, m - 1, m, last + (phase * length));
        for (Index i = 0; i < m; i += width) {
            const Packed x = Packed::load(column(m) + i, gap_);
            Packed{x.re * factor, x.im * factor}.store(column(m) + i, gap_);
        }
        beside_[m - 1] = length;
        const Complex turned = -phase * phases_[m];
        phases_[m - 1] = turned * (1.5 - (0.5 * std::norm(turned))); // back to modulus 1
    }

    /// On the leading m x m block: A -= v w^H + w v^H, then y = A u.
    void sweep(Index m) {
        constexpr Index cols = std::min<Index>(width, (IsComplex ? 1 : 2) * pack_registers / 16);
        const Index gap = gap_;
        const Index stride = stride_;
        const double* const u = column(m);
        const double* const v = column(v_column());
        const double* const w = column(w_column());
        double* const y = column(y_column());
        for (Index j = 0; j < m; j += cols) {
            double* const a = column(j);
            std::array<Packed, cols> u_j;
            std::array<Packed, cols> v_j;
            std::array<Packed, cols> w_j;
            std::array<Packed, cols> dots;
            unrolled<cols>([&](Index c) {
                u_j[c] = Packed::broadcast(u + j + c, gap);
                v_j[c] = -Packed::broadcast(v + j + c, gap).conj();
                w_j[c] = -Packed::broadcast(w + j + c, gap).conj();
            });
            for (Index i = 0; i <= j; i += width) {
                const Packed u_i = Packed::load(u + i, gap);
                const Packed v_i = Packed::load(v + i, gap);
                const Packed w_i = Packed::load(w + i, gap);
                Packed y_i = Packed::load(y + i, gap);
                unrolled<cols>([&](Index c) __attribute__((always_inline)) {
                    Packed x = Packed::load(a + (c * stride) + i, gap);
                    x.add_product(v_i, w_j[c]);
                    x.add_product(w_i, v_j[c]);
                    x.store(a + (c * stride) + i, gap);
                    dots[c].add_product(x.conj(), u_i);
                    y_i.add_product(x, u_j[c]);
                });
                if (i + width <= j) { // a diagonal square counts through `dots` alone
                    y_i.store(y + i, gap);
                }
            }
            unrolled<cols>([&](Index c) {
                const Complex dot = dots[c].sum();
                y[j + c] = dot.real();
                if constexpr (IsComplex) {
                    y[j + c + gap] = dot.imag();
                }
            });
        }
    }

    Index size_;
    Index stride_;
    Dense<double> storage_;
    Index gap_;
    std::vector<double> diagonal_;
    std::vector<double> beside_;
    std::vector<Complex> phases_;
};

} // namespace tubal::detail
