#pragma once

// Ranks and norms, from the singular values alone, and the proximal map of the nuclear norm.

#include <tubal/algebra/operand.hpp>
#include <tubal/algebra/truncation.hpp>
#include <tubal/kernel/singular_values.hpp>

#include <algorithm>
#include <optional>
#include <vector>

namespace tubal {

struct RankOptions {
    /// Singular values up to this share of the largest, in any slice, count as zero. By default
    /// 1e-11, or 1e-5 in float.
    std::optional<double> tolerance = std::nullopt;
};

namespace detail {

template <Real Scalar>
double checked_tolerance(std::string_view caller, const RankOptions& options) {
    const double tolerance = options.tolerance.value_or(rank_tolerance<Scalar>);
    if (std::isnan(tolerance) || tolerance < 0 || tolerance >= 1) {
        refuse(caller, "the tolerance is ", tolerance, ", but must be at least 0 and below 1");
    }
    return tolerance;
}

/// A column for each of the slices of the full spectrum. Only those above least_share of a slice's
/// largest need be right.
template <class Scalar>
Matrix<double> singular_values_of(const Slices<Scalar>& a, std::string_view caller,
                                  double least_share = 0) {
    Matrix<double> sigma = Matrix<double>::Zero(std::min(a.rows(), a.cols()), a.layout().depth());
    parallel_for(
        a.count(), factoring_work(a.shape()), [&, room = Dense<double>()](Index f) mutable {
            const MatrixView<const double> x = in_double(a[f], room);
            const RightFactor factor(
                tall_side(x), {.floor = least_share > 0 ? least_share * largest_magnitude(x) : 0});
            std::ranges::copy(factor.sigma(), &sigma(0, a.layout()[f].index));
            std::ranges::copy(factor.sigma(), &sigma(0, a.layout()[f].conjugate));
        });
    if (!all_finite(view_of(sigma))) {
        overflow<double>(caller);
    }
    return sigma;
}

template <class Scalar>
double spectral_norm_of(const Slices<Scalar>& a, std::string_view caller) {
    return singular_values_of(a, caller, 0.5).maxCoeff();
}

} // namespace detail

/// As svd(a).singular_values(), but faster: a column for each of the `depth` slices.
template <Operand A>
Matrix<typename A::scalar_type> singular_values(const A& a) {
    constexpr std::string_view caller = "singular_values";
    const Matrix<double> sigma = detail::singular_values_of(detail::to_slices(a, caller), caller);
    return detail::to_matrix<typename A::scalar_type>(detail::view_of(sigma), 1, caller);
}

/// The rank of each of the `depth` slices of the spectrum.
template <Operand A>
std::vector<Index> multi_rank(const A& a, const RankOptions& options = {}) {
    constexpr std::string_view caller = "multi_rank";
    const double tolerance = detail::checked_tolerance<typename A::scalar_type>(caller, options);
    const Matrix<double> sigma =
        detail::singular_values_of(detail::to_slices(a, caller), caller, tolerance / 2);
    const double floor = tolerance * sigma.maxCoeff();
    std::vector<Index> ranks;
    for (Index f = 0; f < sigma.cols(); ++f) {
        ranks.push_back((sigma.col(f).array() > floor).count());
    }
    return ranks;
}

/// The largest rank of any slice.
template <Operand A>
Index tubal_rank(const A& a, const RankOptions& options = {}) {
    return std::ranges::max(multi_rank(a, options));
}

/// The largest singular value of any slice.
template <Operand A>
typename A::scalar_type spectral_norm(const A& a) {
    constexpr std::string_view caller = "spectral_norm";
    return detail::narrowed_result<typename A::scalar_type>(
        detail::spectral_norm_of(detail::to_slices(a, caller), caller), caller);
}

/// The sum over the slices of w_f times their singular values, where w_f = 1 / |row f of M|^2.
template <Operand A>
typename A::scalar_type nuclear_norm(const A& a) {
    constexpr std::string_view caller = "nuclear_norm";
    const auto& slices = detail::to_slices(a, caller);
    const Matrix<double> sigma = detail::singular_values_of(slices, caller);
    double sum = 0;
    for (const Frequency& frequency : slices.layout().frequencies()) {
        sum += (frequency.energy_weight() * sigma.col(frequency.index)).sum();
    }
    return detail::narrowed_result<typename A::scalar_type>(sum, caller);
}

/// Takes `threshold` off every singular value, down to zero: the proximal map of the nuclear norm.
template <Operand A>
A shrink(const A& a, double threshold) {
    using namespace detail;
    if (!std::isfinite(threshold) || threshold < 0) {
        refuse("shrink", "the threshold is ", threshold, ", but must be finite and at least 0");
    }
    auto slices = to_slices(a, "shrink");
    parallel_for(slices.count(), factoring_work(a.shape()),
                 [&, room = Dense<double>()](Index f) mutable {
                     write_in_double(slices[f], room, [&](const MatrixView<double>& /*result*/) {
                         shrink_matrix(in_double(slices[f], room), threshold);
                     });
                 });
    return like(a, std::move(slices), "shrink");
}

} // namespace tubal
