#pragma once

#include <tubal/algebra/spectrum.hpp>
#include <tubal/core/progress.hpp>
#include <tubal/kernel/matrix_svd.hpp>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

namespace tubal {

struct SvdOptions {
    /// The triplets to keep in every slice, from 1 to min(rows, cols). By default, all.
    std::optional<Index> rank = std::nullopt;
    ProgressCallback progress = nullptr;
};

/// A = U * S * V^T, thin or truncated, held in the spectrum. In every slice the singular values
/// descend, and the largest entry of each left singular vector is real and positive.
///
/// u(), s(), v() and reconstruct() each transform back when called: keep what they return.
template <Real Scalar = double, TransformPolicy Transform = Dct>
class Svd {
public:
    /// Column f of `sigma` belongs to stored slice f.
    Svd(detail::Slices<Scalar> u, Matrix<Scalar> sigma, detail::Slices<Scalar> v,
        Transform transform)
        : u_(std::move(u)), sigma_(std::move(sigma)), v_(std::move(v)),
          transform_(std::move(transform)) {}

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
        for_each_full_slice([&](Index full, Index f) { result.col(full) = sigma_.col(f); });
        return result;
    }

    /// The triplets kept in each of the `depth` slices of the full spectrum.
    std::vector<Index> ranks() const {
        std::vector<Index> result(u_.layout().depth());
        for_each_full_slice([&](Index full, Index f) { result[full] = u_.width(f); });
        return result;
    }

private:
    template <class Action>
    void for_each_full_slice(Action action) const {
        for (Index f = 0; f < u_.count(); ++f) {
            action(u_.layout()[f].index, f);
            action(u_.layout()[f].conjugate, f);
        }
    }

    detail::Slices<Scalar> u_;
    Matrix<Scalar> sigma_;
    detail::Slices<Scalar> v_;
    [[no_unique_address]] Transform transform_;
};

namespace detail {

inline Index checked_rank(std::string_view caller, std::optional<Index> rank, Index rows,
                          Index cols) {
    const Index most = std::min(rows, cols);
    require_range(caller, "the rank", rank.value_or(most), 1, most);
    return rank.value_or(most);
}

/// Factors every slice of `a`. A factor that is as large as `a` takes over its memory.
template <class Scalar, class Transform>
Svd<Scalar, Transform> factor_slices(Slices<Scalar> a, const Transform& transform, Index rank,
                                     const ProgressCallback& progress) {
    const Index rows = a.rows();
    const Index cols = a.cols();
    std::vector<MatrixView<const Scalar>> inputs;
    for (Index f = 0; f < a.count(); ++f) {
        inputs.push_back(a[f]);
    }
    const Layout& layout = a.layout();
    const auto room_for = [&](Index height) {
        return height * rank * layout.depth() == a.values().size()
                   ? Slices<Scalar>(layout, height, rank, std::move(a.values()))
                   : Slices<Scalar>(layout, height, rank);
    };
    Slices<Scalar> v = room_for(cols);
    Slices<Scalar> u = room_for(rows);
    Matrix<Scalar> sigma(rank, layout.slices());

    Stage stage(progress, "factoring slices", layout.slices());
    const auto factor = [&, matrix_svd = MatrixSvd()](Index f) mutable {
        const Vector<double> values = matrix_svd(inputs[f], u[f], v[f]);
        if (!fits_in<Scalar>(values[0])) {
            overflow<Scalar>("svd");
        }
        sigma.col(f) = values.cast<Scalar>();
        stage.advance();
    };
    parallel_for(layout.slices(), Work::product(rows + 32, cols + 32, 8 * std::min(rows, cols)),
                 factor);
    stage.finish();
    return {std::move(u), std::move(sigma), std::move(v), transform};
}

} // namespace detail

/// The tc-SVD under Dct, the t-SVD under Fft.
template <class Scalar, class Transform>
Svd<Scalar, Transform> svd(const Tensor<Scalar, Transform>& a, const SvdOptions& options = {}) {
    const Index rank = detail::checked_rank("svd", options.rank, a.rows(), a.cols());
    return detail::factor_slices(detail::to_slices(a, "svd"), a.transform(), rank,
                                 options.progress);
}

template <class Scalar, class Transform>
Svd<Scalar, Transform> svd(const Spectrum<Scalar, Transform>& a, const SvdOptions& options = {}) {
    const Index rank = detail::checked_rank("svd", options.rank, a.rows(), a.cols());
    return detail::factor_slices(a.storage(), a.transform(), rank, options.progress);
}

} // namespace tubal
