#pragma once

#include <tubal/core/error.hpp>
#include <tubal/transform/folded_matrix.hpp>
#include <tubal/transform/plan_cache.hpp>
#include <tubal/transform/policy.hpp>

namespace tubal::detail {

/// What the built-in policies share: short tubes go through Routes::matrix(depth), and long ones
/// through Routes::fftw(depth).
template <class Routes>
struct PlannedTransform {
    static constexpr bool orthogonal_rows = true;

    template <Real Scalar>
    void forward(ConstTubes<Scalar> in, Tubes<Scalar> out) const {
        with_plan(in, out, [&](const auto& plan) { plan.forward(view_of(in), view_of(out)); });
    }

    template <Real Scalar>
    void inverse(ConstTubes<Scalar> in, Tubes<Scalar> out) const {
        with_plan(in, out, [&](const auto& plan) { plan.inverse(view_of(in), view_of(out)); });
    }

private:
    template <Real Scalar>
    static const auto& matrix_plan(Index depth) {
        return cached_plan(depth, [](Index n) { return Routes::template matrix<Scalar>(n); });
    }

    template <Real Scalar>
    static const auto& fftw_plan(Index depth) {
        return cached_plan(depth, [](Index n) { return Routes::template fftw<Scalar>(n); });
    }

    template <Real Scalar, class Action>
    static void with_plan(const ConstTubes<Scalar>& in, const Tubes<Scalar>& out, Action action) {
        checked_size("transform", {in.rows(), 1, in.cols()});
        require_same_shape("transform", {in.rows(), 1, in.cols()}, {out.rows(), 1, out.cols()});
        if (prefers_matrix<Scalar>(in.cols())) {
            action(matrix_plan<Scalar>(in.cols()));
        } else {
            action(fftw_plan<Scalar>(in.cols()));
        }
    }
};

} // namespace tubal::detail
