#pragma once

#include <tubal/algebra/arithmetic.hpp>
#include <tubal/algebra/detail/decomposition.hpp>
#include <tubal/algebra/rearrange.hpp>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

/// How svd() truncates. Give a rank or an energy; with neither, every singular triplet is kept.
struct SvdOptions {
    /// The singular triplets to keep in every slice, from 1 to min(rows, cols).
    std::optional<Index> rank = std::nullopt;
    /// Keep the fewest singular triplets, chosen across all slices, that hold at least this
    /// fraction of |A|^2.
    std::optional<double> energy = std::nullopt;
    ProgressCallback progress = nullptr; ///< reports progress, and can cancel
};

/// The options of svd() under a transform whose rows are not orthogonal. Energy cannot be measured
/// in such a spectrum, so asking for it does not compile.
struct SvdOptionsWithoutEnergy {
    /// The singular triplets to keep in every slice, from 1 to min(rows, cols).
    std::optional<Index> rank = std::nullopt;
    ProgressCallback progress = nullptr; ///< reports progress, and can cancel
    static constexpr std::optional<double> energy = std::nullopt; ///< never set
};

/// SvdOptions for an OrthogonalTransform, and SvdOptionsWithoutEnergy for any other.
template <class Transform>
using SvdOptionsFor =
    std::conditional_t<OrthogonalTransform<Transform>, SvdOptions, SvdOptionsWithoutEnergy>;

/// The result of svd(): A = U * S * V^T, thin or truncated, held in the spectrum. In every slice
/// the singular values descend, and the largest entry of each left singular vector is real and
/// positive. Below, k is the largest of ranks(); slices of lower rank are padded with zeros in the
/// spectrum.
///
/// u(), s(), v() and reconstruct() transform back on every call, so keep what they return.
/// \snippet examples.cpp Svd
template <RealOrComplex Scalar = double, TransformPolicy Transform = Dct>
class Svd {
    using Part = RealOf<Scalar>;

public:
    /// The rows of A.
    Index rows() const { return state_.u.rows(); }

    /// The columns of A, including any that were appended.
    Index cols() const { return state_.v.rows(); }

    /// The depth of A.
    Index depth() const { return state_.u.layout().depth(); }

    /// The transform that defines its product.
    const Transform& transform() const { return transform_; }

    /// The left singular tensor, rows x k x depth.
    Tensor<Scalar, Transform> u() const {
        return detail::to_tensor<Scalar>(state_.u, transform_, "Svd::u");
    }

    /// The right singular tensor, cols x k x depth.
    Tensor<Scalar, Transform> v() const {
        return detail::to_tensor<Scalar>(*state_.v.whole(), transform_, "Svd::v");
    }

    /// The singular tubes, on the diagonal of a k x k x depth tensor.
    Tensor<Scalar, Transform> s() const {
        detail::Slices<Part> diagonal(state_.u.layout(), state_.u.cols(), 1, detail::Fill::zeros);
        detail::copy(state_.sigma.view(), diagonal.tubes().columns(0, state_.u.count()));
        return as_diagonal(detail::to_tensor<Scalar>(std::move(diagonal), transform_, "Svd::s"));
    }

    /// U * S * V^T, rows x cols x depth.
    Tensor<Scalar, Transform> reconstruct() const {
        return detail::to_tensor<Scalar>(detail::multiplied_out(state_), transform_,
                                         "Svd::reconstruct");
    }

    /// k x depth: a descending column for each slice of the full spectrum.
    Matrix<Part> singular_values() const {
        Matrix<Part> result(state_.sigma.rows(), state_.u.layout().depth());
        for (Index f = 0; f < state_.u.count(); ++f) {
            for (const Index k : state_.u.layout().places_of(f)) {
                std::copy_n(&state_.sigma(0, f), result.rows(), &result(0, k));
            }
        }
        return result;
    }

    /// The number of singular triplets kept in each of the `depth` slices of the full spectrum.
    std::vector<Index> ranks() const { return state_.u.full_widths(); }

    /// |A - reconstruct()| / |A|, or 0 for a zero tensor.
    double relative_error() const
        requires OrthogonalTransform<Transform>
    {
        double whole = state_.discarded;
        for (Index f = 0; f < state_.u.count(); ++f) {
            whole =
                std::hypot(whole, std::sqrt(state_.u.layout()[f].energy_weight()) *
                                      detail::norm_of(&state_.sigma(0, f), state_.sigma.rows()));
        }
        return state_.discarded > 0 ? state_.discarded / whole : 0;
    }

    /// The count of numbers in A, divided by the count that U, S and V store (or by 1, if they
    /// store none).
    double compression_ratio() const {
        Index stored = (rows() + cols()) * state_.u.first_col(state_.u.layout().planes());
        for (const Index rank : state_.u.widths()) {
            stored += rank;
        }
        return static_cast<double>(state_.u.rows() * state_.v.rows() * state_.u.layout().planes()) /
               static_cast<double>(std::max<Index>(stored, 1));
    }

    /// |A - reconstruct()|, whose square is the discarded energy.
    double discarded_norm() const
        requires OrthogonalTransform<Transform>
    {
        return state_.discarded;
    }

    /// Updates this to the SVD of A with more lateral slices, rows x count x depth, appended. The
    /// time does not grow with cols(). An untruncated SVD stays exact. A truncated one keeps its
    /// rank or its energy, unless the options give another, and cannot recover what it has
    /// discarded. Throws as svd() does, and std::invalid_argument for another shape or transform;
    /// it then changes nothing.
    template <SameKindAs<Tensor<Scalar, Transform>> B>
    void append(const B& laterals, const SvdOptionsFor<Transform>& options = {}) {
        using namespace detail;
        constexpr std::string_view caller = "Svd::append";
        require_same_shape(caller, laterals.shape(), {rows(), laterals.cols(), depth()});
        require_same_transform(caller, transform_, policy_of(laterals));
        const Index most = std::min(rows(), cols() + laterals.cols());
        const Truncation rule = options.rank || options.energy
                                    ? svd_rule<Part>(options.rank, options.energy)
                                    : state_.rule;
        rule.check(caller, most, depth());
        extend(state_, to_slices(laterals, caller), rule, options.progress);
    }

private:
    friend struct detail::Access;

    Svd(detail::Access /*key*/, detail::Decomposition<Part> state, Transform transform)
        : state_(std::move(state)), transform_(std::move(transform)) {}

    detail::Decomposition<Part> state_;
    [[no_unique_address]] Transform transform_;
};

/// The Svd of a tensor or a spectrum of type A.
template <Operand A>
using SvdOf = Svd<ScalarOf<A>, TransformOf<A>>;

/// The thin or truncated SVD, for any shape: the tc-SVD under Dct, the t-SVD under Fft. Throws
/// std::invalid_argument for an option out of range and for NaN or infinity, and
/// std::overflow_error.
template <Operand A>
SvdOf<A> svd(const A& a, const SvdOptionsFor<TransformOf<A>>& options = {}) {
    using namespace detail;
    using Scalar = detail::PartOf<A>;
    const Index most = std::min(a.rows(), a.cols());
    const Truncation rule = svd_rule<Scalar>(options.rank, options.energy);
    rule.check("svd", most, a.depth());
    if constexpr (RealTensorLike<A>) {
        if (auto found =
                decompose_in_tiles<Scalar>(tubes_of(a), a.shape(), policy_of(a),
                                           {policy_of(a), a.depth()}, rule, options.progress)) {
            return Access::make<SvdOf<A>>(std::move(*found), detail::policy_of(a));
        }
    }
    return Access::make<SvdOf<A>>(decompose<Scalar>(to_slices(a, "svd"), rule, options.progress),
                                  detail::policy_of(a));
}

} // namespace tubal::inline TUBAL_BUILD
