class TwistedSolver {
public:
    TwistedSolver(const double* diagonal, const double* off_diagonal, Index size,
                  Dense<double>& room)
        : d_(diagonal), e_(off_diagonal), n_(size), z_(room.reshape(lanes<double>, 3 * size)) {}

    /// The vectors of at most a pack of eigenvalues, as columns. Returns whether they are accurate.
    bool write(const double* values, double norm, const MatrixView<double>& out) {
        const Lanes estimates = load(values, out.cols);
        const Lanes refined = estimates + solve(estimates);
        solve(refined);
        copy(z_.block(0, 0, out.cols, n_).transposed(), out);
        bool is_sound = true;
        for (Index lane = 0; lane < out.cols; ++lane) {
            is_sound = is_sound && residuals_[lane] <= 1e-14 * norm &&
                       std::abs(refined[lane] - estimates[lane]) <= 1e-13 * norm;
        }
        return is_sound;
    }

private:
    using Lanes = Pack<double>;

    /// Sets z, with (T - lambda) z = gamma e_r and z_r = 1 at the r of least |gamma|. Returns the
    /// step from lambda to z's Rayleigh quotient.
    [[gnu::noinline]] Lanes solve(Lanes lambda) {
        const MatrixView<double> room = z_;
        const auto z = [&](Index i) { return room.column(i); };
        const auto up = [&](Index i) { return room.column(n_ + i); }; // z_i / z_{i+1}, above r
                                                                      // z_{i+1} / z_i, below r
        const auto down = [&](Index i) { return room.column((2 * n_) + i); };

        Lanes from_top{};
        Lanes from_bottom{};
        store(down(n_ - 1), Lanes{});
        for (Index i = 0, k = n_ - 1; k > 0; ++i, --k) {
            from_top = ratio(e_[i], (d_[i] - lambda) + from_top);
            from_bottom = ratio(e_[k - 1], (d_[k] - lambda) + from_bottom);
            store(up(i), from_top);
            store(down(k - 1), from_bottom);
            from_top *= e_[i];
            from_bottom *= e_[k - 1];
        }
        Lanes gamma = broadcast(HUGE_VAL);
        Lanes twist{};
        for (Index i = 0; i < n_; ++i) {
            const Lanes here = (d_[i] - lambda) + (i > 0 ? e_[i - 1] * load(up(i - 1)) : Lanes{}) +
                               (e_[i] * load(down(i)));
            twist = here * here < gamma * gamma ? broadcast(static_cast<double>(i)) : twist;
            gamma = here * here < gamma * gamma ? here : gamma;
        }
        Lanes entry{};
        store(up(n_ - 1), Lanes{});
        for (Index i = n_ - 1; i >= 0; --i) {
            entry = twist == static_cast<double>(i) ? broadcast(1.0) : flushed(entry * load(up(i)));
            store(z(i), entry);
        }
        Lanes square = entry * entry;
        for (Index i = 1; i < n_; ++i) {
            entry =
                twist < static_cast<double>(i) ? flushed(entry * load(down(i - 1))) : load(z(i));
            store(z(i), entry);
            square += entry * entry;
        }
        residuals_ = square_root(gamma * gamma / square);
        return gamma / square;
    }

    static Lanes ratio(double e, Lanes pivot) {
        return -e / (larger_magnitude(Lanes{}, pivot) < 1e-100 ? broadcast(1e-100) : pivot);
    }

    /// Tails die away, and must not become slow subnormals.
    static Lanes flushed(Lanes x) { return larger_magnitude(Lanes{}, x) < 1e-140 ? Lanes{} : x; }

    const double* d_;
    const double* e_; ///< with a last zero
    Index n_;
    MatrixView<double> z_; ///< a vector in each row, and then scratch
    Lanes residuals_{};
};

/// Gram-Schmidt on a few vectors, each against those before it whose eigenvalues are within
/// `reach`.
inline void orthonormalise_near(const MatrixView<double>& fresh, const double* values,
                                double reach) {
    for (Index j = 0; j < fresh.cols; ++j) {
        for (Index i = j - 1; i >= 0 && values[i] - values[j] <= reach; --i) {
            add_column<false>(fresh, j, i, -column_dot<false>(fresh, i, j));
        }
        multiply_column<false>(fresh, j, 1 / std::sqrt(column_dot<false>(fresh, j, j).real()));
    }
}
