#pragma once

#include <tubal/algebra/operand.hpp>
#include <tubal/core/progress.hpp>
#include <tubal/kernel/matrix_svd.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace tubal::detail {

/// The leading triplets of each stored slice.
template <Real Scalar>
struct SliceFactors {
    Slices<Scalar> u;
    Slices<Scalar> v;
    Matrix<double> sigma;          ///< a column for each
    std::vector<double> discarded; ///< the norm of the rest of each
};

/// A factor that is as large as `a` takes over its memory.
template <class Scalar>
Slices<Scalar> room_for_factor(Slices<Scalar>& a, Index rows, Index cols) {
    const Index size = rows * cols * a.layout().depth();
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
                                 Matrix<double>(rank, a.count()), std::vector<double>(a.count())};
    Stage stage(progress, "factoring slices", a.count());
    parallel_for(a.count(), factoring_work(a.shape()), [&, own = Solver(solver)](Index f) mutable {
        const SingularValues values = own(inputs[f], factors.u[f], factors.v[f]);
        if (!fits_in<Scalar>(values.sigma[0])) {
            overflow<Scalar>(caller);
        }
        std::ranges::copy(values.sigma, &factors.sigma(0, f));
        factors.discarded[f] = values.discarded;
        stage.advance();
    });
    stage.finish();
    return factors;
}

} // namespace tubal::detail
