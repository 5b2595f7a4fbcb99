#pragma once

#include <tubal/kernel/factorisations/householder.hpp>
#include <tubal/kernel/factorisations/matrix_svd.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace tubal::inline TUBAL_BUILD::detail {

/// The leading triplets of a matrix within a random subspace that a few products have turned
/// towards them (Halko, Martinsson and Tropp, 2011). It is called as MatrixSvd is.
class RandomizedMatrixSvd {
public:
    RandomizedMatrixSvd(Index oversampling, Index power_iterations, std::uint64_t seed)
        : oversampling_(oversampling), power_iterations_(power_iterations), seed_(seed) {}

    template <Real Scalar>
    SingularValues operator()(Input<Scalar> a, MatrixView<Scalar> u, MatrixView<Scalar> v) {
        const Index size = u.cols + oversampling_;
        if (size >= std::min(a.rows, a.cols)) {
            return exact_(a, u, v);
        }
        const MatrixView<const double> x = in_double(a, input_);
        Dense<double> left(x.rows, size, x.is_complex());
        Dense<double> right(x.cols, size, x.is_complex());
        set_random(right.view(), seed_);
        copy(right.view(), right.view(),
             1 / static_cast<double>(x.cols)); // so that nothing overflows
        for (Index pass = 0; pass <= power_iterations_; ++pass) {
            if (pass > 0) {
                orthonormalise(right.view());
            }
            multiply(x, right.view(), left.view());
            orthonormalise(left.view());
            multiply(left.view().adjoint(), x, right.view().adjoint());
        }
        Dense<double> small_u(size, u.cols, x.is_complex());
        Dense<double> exact_v(v.rows, v.cols, x.is_complex());
        SingularValues values = exact_(right.view().adjoint(), small_u.view(), exact_v.view());
        Dense<double> exact_u = product_of(left.view(), small_u.view());
        for (Index j = 0; j < u.cols; ++j) {
            scale_column(exact_v.view(), j, fix_phase(exact_u.view(), j));
        }
        copy(exact_u.view(), u);
        copy(exact_v.view(), v);
        values.discarded = std::hypot(values.discarded, missed(x, left.view(), right.view()));
        return values;
    }

private:
    void orthonormalise(const MatrixView<double>& columns) {
        qr_.factor(columns);
        qr_.write_q(columns);
    }

    /// |x - left right^H|: by Pythagoras, unless that would cancel.
    static double missed(Input<double> x, Input<double> left, Input<double> right) {
        const double whole = frobenius_norm(x);
        const double share = whole > 0 ? frobenius_norm(right) / whole : 0;
        if (share < 1 - 1e-6) {
            return whole * std::sqrt(1 - (share * share));
        }
        Dense<double> rest = copy_of(x);
        multiply(left, right.adjoint(), rest.view(), Update::subtract);
        return frobenius_norm(rest.view());
    }

    Index oversampling_;
    Index power_iterations_;
    std::uint64_t seed_;
    Dense<double> input_;
    HouseholderQr qr_;
    MatrixSvd exact_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
