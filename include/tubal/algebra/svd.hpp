#pragma once

#include <tubal/algebra/detail/factor_in_tiles.hpp>
#include <tubal/algebra/detail/right_vectors.hpp>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

namespace tubal {

/// Give a rank or an energy; with neither, the SVD is whole.
struct SvdOptions {
    /// The triplets to keep in every slice, from 1 to min(rows, cols).
    std::optional<Index> rank = std::nullopt;
    /// Keep the fewest triplets, of any slices, that hold at least this share of |A|^2.
    std::optional<double> energy = std::nullopt;
    ProgressCallback progress = nullptr;
};

namespace detail {

/// Without orthogonal rows a triplet's energy means nothing, so asking for one does not compile.
struct SvdOptionsWithoutEnergy {
    std::optional<Index> rank = std::nullopt;
    ProgressCallback progress = nullptr;
    static constexpr std::optional<double> energy = std::nullopt;
};

template <class Transform>
using SvdOptionsFor =
    std::conditional_t<OrthogonalTransform<Transform>, SvdOptions, SvdOptionsWithoutEnergy>;

template <Real Scalar>
Truncation svd_rule(std::optional<Index> rank, std::optional<double> energy) {
    return {.rank = rank, .energy = energy, .noise = energy ? rounding_level<Scalar> : 0};
}

} // namespace detail

/// A = U * S * V^T, thin or truncated, held in the spectrum. In every slice the singular values
/// descend, and the largest entry of each left singular vector is real and positive.
///
/// u(), s(), v() and reconstruct() each transform back when called: keep what they return.
template <Real Scalar = double, TransformPolicy Transform = Dct>
class Svd {
public:
    /// Keeps what `rule` asks for, now and when slices are appended.
    Svd(detail::SliceFactors<Scalar> factors, const detail::Truncation& rule, Transform transform)
        : rule_(rule), discarded_(factors.truncate(rule, 0)), u_(std::move(factors.u)),
          sigma_(factors.sigma.topRows(u_.cols()).template cast<Scalar>()),
          v_(std::move(factors.v)), transform_(std::move(transform)) {}

    Index rows() const { return u_.rows(); }
    Index cols() const { return v_.rows(); }
    Index depth() const { return u_.layout().depth(); }
    const Transform& transform() const { return transform_; }
    Tensor<Scalar, Transform> u() const { return detail::to_tensor(u_, transform_, "Svd::u"); }
    Tensor<Scalar, Transform> v() const {
        return detail::to_tensor(*v_.whole(), transform_, "Svd::v");
    }

    Tensor<Scalar, Transform> s() const {
        detail::Slices<Scalar> diagonal(u_.layout(), u_.cols(), 1);
        detail::set_zero(diagonal.tubes());
        detail::copy(detail::view_of(sigma_), diagonal.tubes().columns(0, u_.count()));
        const auto tubes = detail::to_tensor(std::move(diagonal), transform_, "Svd::s");
        Tensor<Scalar, Transform> result(u_.cols(), u_.cols(), tubes.depth(), transform_);
        for (Index i = 0; i < tubes.rows(); ++i) {
            result.tube(i, i) = tubes.tube(i, 0);
        }
        return result;
    }

    /// U * S * V^T.
    Tensor<Scalar, Transform> reconstruct() const {
        detail::Slices<Scalar> a(u_.layout(), u_.rows(), v_.rows());
        const auto right = v_.whole();
        const auto rebuild = [&, scratch = detail::Dense<Scalar>()](Index f) mutable {
            const auto us = scratch.reshape(u_.rows(), u_.width(f), u_[f].is_complex());
            for (Index j = 0; j < us.cols; ++j) {
                detail::copy(u_[f].columns(j, 1), us.columns(j, 1), sigma_(j, f));
            }
            detail::multiply(us, (*right)[f].adjoint(), a[f]);
        };
        detail::parallel_for(a.count(), detail::Work::product(a.rows(), a.cols(), u_.cols() + 16),
                             rebuild);
        return detail::to_tensor(std::move(a), transform_, "Svd::reconstruct");
    }

    /// A column for each of the `depth` slices of the full spectrum.
    Matrix<Scalar> singular_values() const {
        Matrix<Scalar> result(sigma_.rows(), u_.layout().depth());
        for (Index f = 0; f < u_.count(); ++f) {
            result.col(u_.layout()[f].index) = sigma_.col(f);
            result.col(u_.layout()[f].conjugate) = sigma_.col(f);
        }
        return result;
    }

    /// The triplets kept in each of the `depth` slices of the full spectrum.
    std::vector<Index> ranks() const { return u_.full_widths(); }

    /// |A - reconstruct()| / |A|, or 0 for a zero tensor.
    double relative_error() const
        requires OrthogonalTransform<Transform>
    {
        double whole = discarded_;
        for (Index f = 0; f < u_.count(); ++f) {
            whole = std::hypot(whole, std::sqrt(u_.layout()[f].energy_weight()) *
                                          detail::norm_of(&sigma_(0, f), sigma_.rows()));
        }
        return discarded_ > 0 ? discarded_ / whole : 0;
    }

    /// The numbers in the tensor over the numbers that U, S and V store, taken as at least one.
    double compression_ratio() const {
        Index stored = (rows() + cols()) * u_.first_col(depth());
        for (const Index rank : u_.widths()) {
            stored += rank;
        }
        return static_cast<double>(u_.rows() * v_.rows() * u_.layout().depth()) /
               static_cast<double>(std::max<Index>(stored, 1));
    }

    /// The norm of what is left out: its square is the discarded energy.
    double discarded_norm() const
        requires OrthogonalTransform<Transform>
    {
        return discarded_;
    }

    /// Becomes the SVD of the tensor with these lateral slices after its own, in a time that does
    /// not grow with how many it has. A thin SVD stays exact. A truncated one keeps its rank or its
    /// energy, unless the options give another, and what it discards is gone for good. Changes
    /// nothing if it throws.
    void append(const Tensor<Scalar, Transform>& laterals,
                const detail::SvdOptionsFor<Transform>& options = {}) {
        using namespace detail;
        constexpr std::string_view caller = "Svd::append";
        require_same_shape(caller, laterals.shape(), {rows(), laterals.cols(), depth()});
        require_same_transform(caller, transform_, laterals.transform());
        const Index most = std::min(rows(), cols() + laterals.cols());
        const Truncation rule =
            options.rank || options.energy ? svd_rule<Scalar>(options.rank, options.energy) : rule_;
        rule.check(caller, most, depth());
        SliceFactors<Scalar> factors = factor_extended(u_, sigma_, to_slices(laterals, caller),
                                                       rule.rank.value_or(most), options.progress);
        const double discarded = factors.truncate(rule, discarded_);
        Matrix<Scalar> sigma = factors.sigma.topRows(factors.u.cols()).template cast<Scalar>();
        v_ = v_.updated(factors.v, laterals.cols());
        u_ = std::move(factors.u);
        sigma_ = std::move(sigma);
        discarded_ = discarded;
        rule_ = rule;
    }

private:
    friend struct detail::Archivist;

    Svd(const detail::Truncation& rule, double discarded, detail::Slices<Scalar> u,
        Matrix<Scalar> sigma, detail::Slices<Scalar> v, Transform transform)
        : rule_(rule), discarded_(discarded), u_(std::move(u)), sigma_(std::move(sigma)),
          v_(std::move(v)), transform_(std::move(transform)) {}

    detail::Truncation rule_;
    double discarded_;
    detail::Slices<Scalar> u_;
    Matrix<Scalar> sigma_; ///< column f belongs to stored slice f
    detail::RightVectors<Scalar> v_;
    [[no_unique_address]] Transform transform_;
};

namespace detail {

template <Operand A>
using SvdOf = Svd<typename A::scalar_type, typename A::transform_type>;

} // namespace detail

/// The tc-SVD under Dct, the t-SVD under Fft.
template <Operand A>
detail::SvdOf<A> svd(const A& a,
                     const detail::SvdOptionsFor<typename A::transform_type>& options = {}) {
    using namespace detail;
    using Scalar = typename A::scalar_type;
    const Index most = std::min(a.rows(), a.cols());
    const Truncation rule = svd_rule<Scalar>(options.rank, options.energy);
    rule.check("svd", most, a.depth());
    if constexpr (requires { a.view(); }) {
        if (auto factors = factor_in_tiles(a, rule.rank.value_or(most), options.progress)) {
            return SvdOf<A>(std::move(*factors), rule, a.transform());
        }
    }
    return SvdOf<A>(factor_slices<Scalar>(to_slices(a, "svd"), rule.rank.value_or(most),
                                          MatrixSvd(), options.progress, "svd"),
                    rule, a.transform());
}

} // namespace tubal
