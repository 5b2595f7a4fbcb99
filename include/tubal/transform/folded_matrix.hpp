#pragma once

#include <tubal/kernel/multiply.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace tubal::detail {

/// cos(pi * numerator / denominator), accurate near its zeros too.
inline double cos_pi(Index numerator, Index denominator) {
    Index reduced = std::abs(numerator) % (2 * denominator);
    reduced = std::min(reduced, (2 * denominator) - reduced);
    return std::sin(std::numbers::pi * static_cast<double>(denominator - (2 * reduced)) /
                    static_cast<double>(2 * denominator));
}

inline double sin_pi(Index numerator, Index denominator) {
    return cos_pi(denominator - (2 * numerator), 2 * denominator);
}

/// cos_pi(j, denominator) for any j, looked up: a matrix has far more entries than angles.
class Cosines {
public:
    explicit Cosines(Index denominator) {
        for (Index j = 0; j < 2 * denominator; ++j) {
            values_.push_back(cos_pi(j, denominator));
        }
    }

    double operator()(Index j) const { return values_[std::abs(j) % std::ssize(values_)]; }

private:
    std::vector<double> values_;
};

/// Whether a matrix product transforms tubes of this depth faster than FFTW does. FFTW is several
/// times slower at a depth with a large prime factor.
template <Real Scalar>
bool prefers_matrix(Index depth) {
    Index rest = depth;
    for (const Index prime : {2, 3, 5, 7, 11, 13}) {
        while (rest % prime == 0) {
            rest /= prime;
        }
    }
    if (rest == 1) {
        return depth <= lanes<Scalar> * (depth % 2 == 0 ? 24 : 64);
    }
    return depth <=
           std::min<Index>(lanes<Scalar> * (rest > 100 && depth % 2 == 1 ? 192 : 64), 2048);
}

/// The symmetry of a transform: entry k of a tube pairs with entry `reflection` - k, and each
/// output depends only on the pairs' sums (even) or only on their differences (odd).
struct Folding {
    Index depth;
    Index reflection; ///< depth - 1 or depth
    Index first_odd;  ///< outputs 0, step, ... are even; first_odd, first_odd + step, ... are odd
    Index step;

    Index first_pair() const { return reflection + 1 - depth; }
    Index pairs() const { return (depth - first_pair()) / 2; }
    Index evens() const { return depth - pairs(); }
};

/// A transform with orthogonal rows as two matrix products of half the size: half the work of one.
template <Real Scalar>
class FoldedMatrix {
public:
    /// entry(output, k) is the real matrix that takes a tube to its planes.
    template <class Entry>
    FoldedMatrix(const Folding& folding, const Entry& entry)
        : folding_(folding), even_(half(entry, 0, 0, folding.evens())),
          odd_(half(entry, folding.first_odd, folding.first_pair(), folding.pairs())) {}

    void forward(Input<Scalar> in, const MatrixView<Scalar>& out) const {
        for_each_batch(in.rows, [&](Index first, const View& sums, const View& differences) {
            const auto tubes = in.row_range(first, sums.rows);
            for_each_entry(
                [&](Index k, Index mirror, Index pair) {
                    butterfly(tubes.column(k), tubes.column(mirror), sums.column(k),
                              differences.column(pair), sums.rows);
                },
                [&](Index k) { copy(tubes.columns(k, 1), sums.columns(k, 1)); });
            const View planes = out.row_range(first, sums.rows);
            multiply(sums, even_.forward.view(), even_planes(planes));
            multiply(differences, odd_.forward.view(), odd_planes(planes));
        });
    }

    void inverse(Input<Scalar> in, const MatrixView<Scalar>& out) const {
        for_each_batch(in.rows, [&](Index first, const View& even, const View& odd) {
            const auto planes = in.row_range(first, even.rows);
            multiply(even_planes(planes), even_.inverse.view(), even);
            multiply(odd_planes(planes), odd_.inverse.view(), odd);
            const View tubes = out.row_range(first, even.rows);
            for_each_entry(
                [&](Index k, Index mirror, Index pair) {
                    butterfly(even.column(k), odd.column(pair), tubes.column(k),
                              tubes.column(mirror), even.rows);
                },
                [&](Index k) { copy(even.columns(k, 1), tubes.columns(k, 1)); });
        });
    }

private:
    using View = MatrixView<Scalar>;

    struct Half {
        Dense<Scalar> forward;
        Dense<Scalar> inverse;
    };

    template <class Entry>
    Half half(const Entry& entry, Index first_output, Index first_k, Index size) const {
        Half result{Dense<Scalar>(size, size), Dense<Scalar>(size, size)};
        Vector<double> row(folding_.depth);
        for (Index i = 0; i < size; ++i) {
            for (Index k = 0; k < folding_.depth; ++k) {
                row[k] = entry(first_output + (i * folding_.step), k);
            }
            // With orthogonal rows, the inverse is the transpose over the rows' squared lengths.
            const auto kept = view_of(row).row_range(first_k, size);
            copy(kept, result.forward.view().columns(i, 1));
            copy(kept, result.inverse.view().transposed().columns(i, 1), 1 / row.squaredNorm());
        }
        return result;
    }

    template <class T>
    MatrixView<T> even_planes(const MatrixView<T>& planes) const {
        return planes.columns(0, folding_.evens(), folding_.step);
    }

    template <class T>
    MatrixView<T> odd_planes(const MatrixView<T>& planes) const {
        return planes.columns(folding_.first_odd, folding_.pairs(), folding_.step);
    }

    template <class Paired, class Single>
    void for_each_entry(Paired paired, Single single) const {
        for (Index k = 0; k < folding_.evens(); ++k) {
            if (const Index pair = k - folding_.first_pair();
                pair >= 0 && pair < folding_.pairs()) {
                paired(k, folding_.reflection - k, pair);
            } else {
                single(k);
            }
        }
    }

    static void butterfly(const Scalar* a, const Scalar* b, Scalar* sum, Scalar* difference,
                          Index size) {
        for_each_pack<Scalar>(size, [=](Index i, Index count) {
            const Pack<Scalar> x = load(a + i, count);
            const Pack<Scalar> y = load(b + i, count);
            store(sum + i, x + y, count);
            store(difference + i, x - y, count);
        });
    }

    template <class Action>
    void for_each_batch(Index count, Action action) const {
        constexpr Index most = 1024 / bytes_of<Scalar>;
        const View scratch = scratch_.reshape(most + lanes<Scalar>, folding_.depth);
        for (Index first = 0; first < count; first += most) {
            const Index rows = std::min(most, count - first);
            action(first, scratch.block(0, 0, rows, folding_.evens()),
                   scratch.row_range(0, rows).columns(folding_.evens(), folding_.pairs()));
        }
    }

    Folding folding_;
    Half even_;
    Half odd_;
    mutable Dense<Scalar> scratch_; // a plan belongs to one thread
};

} // namespace tubal::detail
