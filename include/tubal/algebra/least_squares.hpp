#pragma once

#include <tubal/algebra/pinv.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <optional>
#include <utility>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

/// The solution where every slice is tall and far from losing rank, which needs no SVD.
template <Real Scalar>
std::optional<Slices<Scalar>> full_rank_solution(const Slices<Scalar>& a, const Slices<Scalar>& b,
                                                 double tolerance);

} // namespace detail

/// `pinv(a) * b`: in each slice, the X of least norm among those that minimise |A X - B|. A is m x
/// n x depth, of any rank, B is m x p x depth, and X is n x p x depth. Throws as pinv() does, and
/// std::invalid_argument if B's shape or transform does not match.
template <Operand A, SameKindAs<A> B>
ResultOf<A> least_squares(const A& a, const B& b, const RankOptions& options = {}) {
    using namespace detail;
    constexpr std::string_view caller = "least_squares";
    require_same_rows(caller, a, b);
    using Scalar = detail::PartOf<A>;
    const double tolerance = checked_tolerance<Scalar>(caller, options);
    auto&& left = to_slices(a, caller, "the left tensor");
    const auto& right = to_slices(b, caller, "the right tensor");
    if (auto x = full_rank_solution(left, right, tolerance)) {
        return same_kind_as(a, std::move(*x), caller);
    }
    const auto [u, v] =
        pseudo_factors<Scalar>(std::forward<decltype(left)>(left), tolerance, caller);
    const auto along = multiply_slices(u, right, Left::adjoint);
    return same_kind_as(a, multiply_slices(v, along), caller);
}

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/factorisations/normal_equations.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

template <Real Scalar>
std::optional<Slices<Scalar>> full_rank_solution(const Slices<Scalar>& a, const Slices<Scalar>& b,
                                                 double tolerance) {
    if (a.rows() <= a.cols() || b.cols() > a.cols()) {
        return std::nullopt;
    }
    const std::vector<double> norms = slice_norms(a);
    const double floor =
        tolerance * largest_weighted(a.layout(), [&](Index f) { return norms[f]; });
    Slices<Scalar> x(a.layout(), a.cols(), b.cols());
    std::atomic<bool> is_solved = true;
    parallel_for(a.count(), factoring_work(a.shape()),
                 [&, solver = NormalEquations(std::same_as<Scalar, float>),
                  room = std::array<Dense<double>, 3>()](Index f) mutable {
                     write_in_double(x[f], room[0], [&](const MatrixView<double>& out) {
                         if (is_solved &&
                             !solver.solve(in_double(a[f], room[1]), in_double(b[f], room[2]),
                                           floor / a.layout().row_scale(f), out)) {
                             is_solved = false;
                         }
                     });
                 });
    return is_solved ? std::optional(std::move(x)) : std::nullopt;
}
TUBAL_INSTANTIATE(full_rank_solution);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
