#pragma once

#include <tubal/algebra/operand.hpp>

#include <algorithm>
#include <utility>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

template <Real Scalar>
std::pair<Slices<Scalar>, Slices<Scalar>> qr_of_slices(Slices<Scalar> slices);

} // namespace detail

/// A = Q * R with Q^T * Q = I. In the spectrum, each slice of R is upper triangular, and its
/// diagonal is real and not negative.
template <Operand A>
struct Qr {
    A q; ///< rows x min(rows, cols) x depth
    A r; ///< min(rows, cols) x cols x depth
};

/// The thin QR factorisation, for any shape: `auto [q, r] = qr(a)`. Throws std::invalid_argument
/// for NaN or infinity, and std::overflow_error.
template <Operand A>
Qr<ResultOf<A>> qr(const A& a) {
    using namespace detail;
    using Scalar = detail::PartOf<A>;
    auto [q, r] = qr_of_slices<Scalar>(to_slices(a, "qr"));
    return {same_kind_as(a, std::move(q), "qr"), same_kind_as(a, std::move(r), "qr")};
}

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/factorisations/householder.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

template <Real Scalar>
std::pair<Slices<Scalar>, Slices<Scalar>> qr_of_slices(Slices<Scalar> slices) {
    const Index rank = std::min(slices.rows(), slices.cols());
    Slices<Scalar> other(slices.layout(), rank, rank);
    // The factor that has the shape of A takes its place.
    Slices<Scalar>& q = slices.rows() >= slices.cols() ? slices : other;
    Slices<Scalar>& r = slices.rows() >= slices.cols() ? other : slices;
    const auto factor = [&, householder = HouseholderQr(),
                         room = Dense<double>()](Index f) mutable {
        householder.factor(slices[f]);
        householder.write_r(r[f]);
        write_in_double(q[f], room,
                        [&](const MatrixView<double>& out) { householder.write_q(out); });
    };
    parallel_for(slices.count(), factoring_work(slices.shape()), factor);
    return {std::move(q), std::move(r)};
}
TUBAL_INSTANTIATE(qr_of_slices);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
