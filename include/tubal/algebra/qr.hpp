#pragma once

#include <tubal/algebra/operand.hpp>
#include <tubal/kernel/factorisations/householder.hpp>

#include <algorithm>
#include <utility>

namespace tubal {

/// A = Q * R with Q^T * Q = I. In the spectrum, each slice of R is upper triangular, and its
/// diagonal is real and not negative.
template <Operand A>
struct Qr {
    A q; ///< rows x min(rows, cols) x depth
    A r; ///< min(rows, cols) x cols x depth
};

template <Operand A>
Qr<A> qr(const A& a) {
    using namespace detail;
    using Scalar = typename A::scalar_type;
    const Index rank = std::min(a.rows(), a.cols());
    Slices<Scalar> slices = to_slices(a, "qr");
    Slices<Scalar> other(slices.layout(), rank, rank);
    // The factor that has the shape of A takes its place.
    Slices<Scalar>& q = a.rows() >= a.cols() ? slices : other;
    Slices<Scalar>& r = a.rows() >= a.cols() ? other : slices;
    const auto factor = [&, householder = HouseholderQr(),
                         room = Dense<double>()](Index f) mutable {
        householder.factor(slices[f]);
        householder.write_r(r[f]);
        write_in_double(q[f], room,
                        [&](const MatrixView<double>& out) { householder.write_q(out); });
    };
    parallel_for(slices.count(), factoring_work(a.shape()), factor);
    return {like(a, std::move(q), "qr"), like(a, std::move(r), "qr")};
}

} // namespace tubal
