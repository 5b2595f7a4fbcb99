template <bool IsComplex>
class Tridiagonaliser {
public:
    /// Reads the upper triangle and multiplies it by `scale`, which must bring its norm near 1.
    static TridiagonalForm reduce(Input<double> upper, double scale) {
        const Index n = upper.rows;
        const Index stride = round_up(n, width);
        TridiagonalForm form{
            {stride, stride + 3 + sweep_pieces(n, IsComplex), IsComplex, Fill::zeros},
            std::vector<double>(n),
            std::vector<double>(n),
            std::vector<Complex>(n, 1)};
        Tridiagonaliser work(form);
        work.load_matrix(upper, scale);
        for (Index m = n - 1; m >= 0; --m) {
            work.reduce_column(m);
        }
        return form;
    }

private:
    using Packed = ComplexPack<IsComplex>;
    static constexpr Index width = lanes<double>;

    explicit Tridiagonaliser(TridiagonalForm& form)
        : form_(&form), size_(std::ssize(form.diagonal)), stride_(form.reflections.rows()),
          a_(form.reflections.view()), gap_(gap_of(a_)) {}

    // Spare columns hold the last reflection's update,
    // A -= v w^H + w v^H, which is made in the same sweep as the next product y = A u.
    double* column(Index j) const { return a_.column(j); }

    Index v_column() const { return stride_; }
    Index w_column() const { return stride_ + 1; }
    Index y_column() const { return stride_ + 2; }

    /// The upper triangle, with the squares of one pack's width on the diagonal in full.
    void load_matrix(Input<double> upper, double scale) {
        for (Index j = 0; j < size_; ++j) {
            copy(upper.block(0, j, j + 1, 1), a_.block(0, j, j + 1, 1), scale);
            for (Index i = j / width * width; i < j; ++i) {
                set_element(a_, j, i, std::conj(element(a_, i, j)));
            }
            set_element(a_, j, j, a_(j, j));
        }
    }

    /// Column `target` += factor * column `source`, over the packs that cover `count` rows.
    void add_packs(Index target, Index source, Complex factor, Index count) {
        const Packed times = Packed::repeat(factor);
        double* const to = column(target);
        const double* const from = column(source);
        for (Index i = 0; i < count; i += width) {
            Packed x = Packed::read(to + i, gap_);
            x.add_product(times, Packed::read(from + i, gap_));
            x.write(to + i, gap_);
        }
    }

    double real_dot(Index left, Index right, Index count) const {
        Packed sum;
        for (Index i = 0; i < count; i += width) {
            sum.add_product(Packed::read(column(left) + i, gap_).conj(),
                            Packed::read(column(right) + i, gap_));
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
        add_packs(m, v_column(), -std::conj(element(a_, m, w_column())), m + 1);
        add_packs(m, w_column(), -std::conj(element(a_, m, v_column())), m + 1);
        form_->diagonal[m] = a_(m, m);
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
        add_packs(y_column(), m, -real_dot(m, y_column(), m) / 2, m);
        for (Index i = 0; i < m; i += width) {
            Packed::read(column(m) + i, gap_).write(column(v_column()) + i, gap_);
            Packed::read(column(y_column()) + i, gap_).write(column(w_column()) + i, gap_);
        }
    }

    /// Turns x, column m above the diagonal, into the u with H x = -phase |x| e_{m-1}.
    void make_reflector(Index m) {
        const double length = std::sqrt(real_dot(m, m, m));
        const Reflector h(element(a_, m - 1, m), length);
        set_element(a_, m - 1, m, h.head);
        for (Index i = 0; i < m; i += width) {
            const Packed x = Packed::read(column(m) + i, gap_);
            Packed{x.re * h.scale, x.im * h.scale}.write(column(m) + i, gap_);
        }
        form_->off_diagonal[m - 1] = length;
        const Complex turned = -h.phase * form_->phases[m];
        form_->phases[m - 1] = turned * (1.5 - (0.5 * std::norm(turned))); // back to modulus 1
    }

    /// On the leading m x m block: A -= v w^H + w v^H, then y = A u. A large block goes in pieces
    /// of equal area, each with a sum of its own.
    void sweep(Index m) {
        const Index pieces = sweep_pieces(m, IsComplex);
        if (pieces == 1) {
            return sweep_columns(m, 0, m, column(y_column()));
        }
        const auto end_of = [=](Index piece) {
            const double share =
                std::sqrt(static_cast<double>(pieces - piece) / static_cast<double>(pieces));
            return std::min(m, round_up(static_cast<Index>(share * static_cast<double>(m)), width));
        };
        parallel_for(pieces, Work::pass(m * m / pieces), [&](Index piece) {
            set_zero(a_.block(0, y_column() + piece, end_of(piece + 1), 1));
            sweep_columns(m, end_of(piece + 1), end_of(piece), column(y_column() + piece));
        });
        for (Index piece = 1; piece < pieces; ++piece) {
            add_packs(y_column(), y_column() + piece, 1, end_of(piece));
        }
    }

    /// The part of that from columns `first` to `end` and their mirror image. It adds to y above
    /// them.
    [[gnu::noinline]] void sweep_columns(Index m, Index first, Index end, double* y) const {
        constexpr Index cols = std::min<Index>(width, (IsComplex ? 1 : 2) * pack_registers / 16);
        const Index gap = gap_;
        const Index stride = stride_;
        const double* const u = column(m);
        const double* const v = column(v_column());
        const double* const w = column(w_column());

        for (Index j = first; j < end; j += cols) {
            double* const a = column(j);
            std::array<Packed, cols> u_j;
            std::array<Packed, cols> v_j;
            std::array<Packed, cols> w_j;
            std::array<Packed, cols> dots;
            unrolled<cols>([&](Index c) {
                u_j[c] = Packed::repeat(u + j + c, gap);
                v_j[c] = -Packed::repeat(v + j + c, gap).conj();
                w_j[c] = -Packed::repeat(w + j + c, gap).conj();
            });
            for (Index i = 0; i <= j; i += width) {
                const Packed u_i = Packed::read(u + i, gap);
                const Packed v_i = Packed::read(v + i, gap);
                const Packed w_i = Packed::read(w + i, gap);
                Packed y_i = Packed::read(y + i, gap);
                unrolled<cols>([&](Index c) __attribute__((always_inline)) {
                    Packed x = Packed::read(a + (c * stride) + i, gap);
                    x.add_product(v_i, w_j[c]);
                    x.add_product(w_i, v_j[c]);
                    x.write(a + (c * stride) + i, gap);
                    dots[c].add_product(x.conj(), u_i);
                    y_i.add_product(x, u_j[c]);
                });
                if (i + width <= j) { // a diagonal square counts through `dots` alone
                    y_i.write(y + i, gap);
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

    TridiagonalForm* form_;
    Index size_;
    Index stride_;
    MatrixView<double> a_;
    Index gap_;
};

/// z = Q z for a real z of `Packs` packs a row. A complex result has its imaginary part `gap`
/// elements on.
template <bool IsComplex, Index Packs>
void apply_q(const TridiagonalForm& form, double* z, Index gap) {
    using Packed = ComplexPack<IsComplex>;
    constexpr Index width = lanes<double>;
    const Index size = std::ssize(form.diagonal);
    const MatrixView<const double> reflections = form.reflections.view();
    const Index u_gap = gap_of(reflections);
    const auto row = [=](Index i, Index pack) { return z + (((i * Packs) + pack) * width); };
    for (Index i = 0; i < size; ++i) {
        unrolled<Packs>([&](Index p) {
            const Pack<double> x = load(row(i, p));
            Packed{x * form.phases[i].real(), x * form.phases[i].imag()}.write(row(i, p), gap);
        });
    }
    // Each pass finishes one reflection, z -= u (u^H z), and forms u^H z for the next.
    std::array<Packed, Packs> overlap{};
    for (Index m = 0; m < size; ++m) {
        const double* const u = reflections.column(m);
        const double* const next = reflections.column(m + 1);
        std::array<Packed, Packs> next_overlap{};
        for (Index i = 0; i <= m; ++i) {
            const Packed now = Packed::repeat(u + i, u_gap);
            const Packed then = Packed::repeat(next + i, u_gap).conj();
            unrolled<Packs>([&](Index p) __attribute__((always_inline)) {
                Packed x = Packed::read(row(i, p), gap);
                x.add_product(-now, overlap[p]);
                x.write(row(i, p), gap);
                next_overlap[p].add_product(then, x);
            });
        }
        overlap = next_overlap;
    }
}

/// The same for a vector in each row of z, which has fewest_packs or four packs of rows.
inline void transform_vectors_back(const TridiagonalForm& form, const MatrixView<double>& z) {
    if (z.rows == fewest_packs * lanes<double>) {
        z.is_complex() ? apply_q<true, fewest_packs>(form, z.data, gap_of(z))
                       : apply_q<false, fewest_packs>(form, z.data, 0);
    } else {
        z.is_complex() ? apply_q<true, 4>(form, z.data, gap_of(z))
                       : apply_q<false, 4>(form, z.data, 0);
    }
}
