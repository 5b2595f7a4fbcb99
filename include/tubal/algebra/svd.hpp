#pragma once

#include <tubal/algebra/factor_slices.hpp>
#include <tubal/algebra/truncation.hpp>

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

} // namespace detail

/// A = U * S * V^T, thin or truncated, held in the spectrum. In every slice the singular values
/// descend, and the largest entry of each left singular vector is real and positive.
///
/// u(), s(), v() and reconstruct() each transform back when called: keep what they return.
template <Real Scalar = double, TransformPolicy Transform = Dct>
class Svd {
public:
    /// Column f of `sigma` belongs to stored slice f. `discarded` is the norm of what is left out.
    Svd(detail::Slices<Scalar> u, Matrix<Scalar> sigma, detail::Slices<Scalar> v, double discarded,
        Transform transform)
        : u_(std::move(u)), sigma_(std::move(sigma)), v_(std::move(v)), discarded_(discarded),
          transform_(std::move(transform)) {}

    Index rows() const { return u_.rows(); }
    Index cols() const { return v_.rows(); }
    Index depth() const { return u_.layout().depth(); }
    const Transform& transform() const { return transform_; }
    Tensor<Scalar, Transform> u() const { return detail::to_tensor(u_, transform_, "Svd::u"); }
    Tensor<Scalar, Transform> v() const { return detail::to_tensor(v_, transform_, "Svd::v"); }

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
        const auto rebuild = [&, scratch = detail::Dense<Scalar>()](Index f) mutable {
            const auto us = scratch.reshape(u_.rows(), u_.width(f), u_[f].is_complex());
            for (Index j = 0; j < us.cols; ++j) {
                detail::copy(u_[f].columns(j, 1), us.columns(j, 1), sigma_(j, f));
            }
            detail::multiply(us, v_[f].adjoint(), a[f]);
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
        Index stored = u_.values().size() + v_.values().size();
        for (const Index rank : u_.widths()) {
            stored += rank;
        }
        return static_cast<double>(u_.rows() * v_.rows() * u_.layout().depth()) /
               static_cast<double>(std::max<Index>(stored, 1));
    }

private:
    friend struct detail::Archivist;

    detail::Slices<Scalar> u_;
    Matrix<Scalar> sigma_;
    detail::Slices<Scalar> v_;
    double discarded_;
    [[no_unique_address]] Transform transform_;
};

namespace detail {

template <Operand A>
using SvdOf = Svd<typename A::scalar_type, typename A::transform_type>;

/// Keeps what `rule` asks for.
template <class Scalar, class Transform>
Svd<Scalar, Transform> assemble_svd(SliceFactors<Scalar> factors, const Truncation& rule,
                                    const Transform& transform) {
    auto& [u, v, sigma, discarded] = factors;
    const Layout layout = u.layout();
    const std::vector<Index> widths = rule.widths(layout, sigma);
    if (rule.is_global()) {
        u = u.narrowed(widths);
        v = v.narrowed(widths);
    }
    Matrix<Scalar> kept = Matrix<Scalar>::Zero(u.cols(), layout.slices());
    for (Index f = 0; f < layout.slices(); ++f) {
        const double* const values = &sigma(0, f);
        copy(MatrixView<const double>{values, widths[f], 1},
             view_of(kept).block(0, f, widths[f], 1));
        discarded[f] =
            std::sqrt(layout[f].energy_weight()) *
            std::hypot(discarded[f], norm_of(values + widths[f], sigma.rows() - widths[f]));
    }
    return {std::move(u), std::move(kept), std::move(v), norm_of(discarded.data(), layout.slices()),
            transform};
}

} // namespace detail

/// The tc-SVD under Dct, the t-SVD under Fft.
template <Operand A>
detail::SvdOf<A> svd(const A& a,
                     const detail::SvdOptionsFor<typename A::transform_type>& options = {}) {
    using namespace detail;
    using Scalar = typename A::scalar_type;
    const Index most = std::min(a.rows(), a.cols());
    const Truncation rule{.rank = options.rank,
                          .energy = options.energy,
                          .noise = options.energy ? rounding_level<Scalar> : 0};
    rule.check("svd", most, a.depth());
    return assemble_svd(factor_slices<Scalar>(to_slices(a, "svd"), rule.rank.value_or(most),
                                              MatrixSvd(), options.progress, "svd"),
                        rule, a.transform());
}

} // namespace tubal
