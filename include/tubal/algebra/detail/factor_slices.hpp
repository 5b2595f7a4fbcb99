#pragma once

#include <tubal/algebra/detail/truncation.hpp>
#include <tubal/algebra/operand.hpp>
#include <tubal/core/detail/ordering.hpp>
#include <tubal/core/progress.hpp>
#include <tubal/kernel/factorisations/matrix_svd.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The leading triplets of each stored slice.
template <Real Scalar>
struct SliceFactors {
    Slices<Scalar> u;
    Slices<Scalar> v;
    Dense<double> sigma;           ///< a column for each
    std::vector<double> discarded; ///< the norm of the rest of each

    void set_values(Index f, const SingularValues& values, std::string_view caller) {
        if (!fits_in<Scalar>(values.sigma[0])) {
            overflow<Scalar>(caller);
        }
        std::copy_n(values.sigma.data(), values.sigma.size(), &sigma(0, f));
        discarded[f] = values.discarded;
    }

    /// Narrows all to what `rule` keeps. Takes the norm of what was lost before, and returns that
    /// of all that is.
    double truncate(const Truncation& rule, double lost) {
        const Layout layout = u.layout();
        const std::vector<Index> widths = rule.widths(layout, sigma.view(), lost);
        if (rule.is_global()) {
            u = u.narrowed(widths);
            v = v.narrowed(widths);
        }
        for (Index f = 0; f < layout.slices(); ++f) {
            const auto rest = sigma.view().block(u.width(f), f, sigma.rows() - u.width(f), 1);
            lost = std::hypot(lost, std::sqrt(layout[f].energy_weight()) *
                                        std::hypot(discarded[f], norm_of(rest.data, rest.rows)));
            set_zero(rest);
        }
        return lost;
    }
};

/// A factor that is as large as `a` takes over its memory.
template <class Scalar>
Slices<Scalar> room_for_factor(Slices<Scalar>& a, Index rows, Index cols) {
    const Index size = rows * cols * a.layout().planes();
    Buffer<Scalar> values;
    if (size == a.values().size()) {
        std::swap(values, a.values());
    }
    values.at_least(size);
    return {a.layout(), rows, cols, std::move(values)};
}

/// `solver` is called as MatrixSvd is.
template <class Scalar, class Solver>
SliceFactors<Scalar> factor_slices(Slices<Scalar> a, Index rank, const Solver& solver,
                                   const ProgressCallback& progress, std::string_view caller) {
    std::vector<MatrixView<const Scalar>> inputs;
    for (Index f = 0; f < a.count(); ++f) {
        inputs.push_back(a[f]);
    }
    SliceFactors<Scalar> factors{room_for_factor(a, a.rows(), rank),
                                 room_for_factor(a, a.cols(), rank),
                                 {rank, a.count()},
                                 std::vector<double>(a.count())};
    Stage stage(progress, "factoring slices", a.count());
    parallel_for(a.count(), factoring_work(a.shape()), [&, own = Solver(solver)](Index f) mutable {
        factors.set_values(f, own(inputs[f], factors.u[f], factors.v[f]), caller);
        stage.advance();
    });
    stage.finish();
    return factors;
}

/// The triplets of [U S, B], whose V has the rows for U S first and those for B last (Brand, 2006).
template <class Scalar>
SliceFactors<Scalar> factor_extended(const Slices<Scalar>& u, const Dense<Scalar>& sigma,
                                     const Slices<Scalar>& b, Index most_rank,
                                     const ProgressCallback& progress) {
    std::vector<Index> widths = u.widths();
    for (Index& width : widths) {
        width = std::min(most_rank, width + b.cols());
    }
    SliceFactors<Scalar> factors{{u.layout(), u.rows(), widths},
                                 {u.layout(), u.cols() + b.cols(), widths},
                                 {greatest(widths), u.count(), false, Fill::zeros},
                                 std::vector<double>(u.count())};
    Stage stage(progress, "factoring slices", u.count());
    const auto factor = [&, solver = MatrixSvd(), both = Dense<Scalar>(),
                         right = Dense<Scalar>()](Index f) mutable {
        const Index rank = u.width(f);
        const MatrixView<Scalar> k = both.reshape(u.rows(), rank + b.cols(), b[f].is_complex());
        for (Index j = 0; j < rank; ++j) {
            copy(u[f].columns(j, 1), k.columns(j, 1), sigma(j, f));
        }
        copy(b[f], k.columns(rank, b.cols()));
        const MatrixView<Scalar> w = right.reshape(k.cols, widths[f], k.is_complex());
        factors.set_values(f, solver(k, factors.u[f], w), "Svd::append");
        set_zero(factors.v[f]);
        copy(w.row_range(0, rank), factors.v[f].row_range(0, rank));
        copy(w.row_range(rank, b.cols()), factors.v[f].row_range(u.cols(), b.cols()));
        stage.advance();
    };
    parallel_for(u.count(), factoring_work({u.rows(), u.cols() + b.cols(), 1}), factor);
    stage.finish();
    return factors;
}

} // namespace tubal::inline TUBAL_BUILD::detail
