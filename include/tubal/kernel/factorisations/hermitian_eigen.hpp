#pragma once

#include <tubal/core/detail/ordering.hpp>
#include <tubal/kernel/products/multiply.hpp>
#include <tubal/kernel/vectors/columns.hpp>
#include <tubal/kernel/vectors/magnitude.hpp>

#include <memory>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The eigenvalues of a real symmetric or complex Hermitian matrix, largest first, and on request
/// the leading eigenvectors. Errors are a small multiple of epsilon times the matrix's norm.
class HermitianEigen {
public:
    /// Of an empty matrix.
    HermitianEigen() = default;

    /// Uses the upper triangle; the rest must be finite and no larger.
    explicit HermitianEigen(Input<double> upper);

    Index size() const { return std::ssize(values_); }
    double value(Index i) const { return values_[i] / scale_; }

    /// `count` eigenvectors as columns: the leading ones, after `skipped`. Those of one call are
    /// orthogonal.
    Dense<double> vectors(Index count, Index skipped = 0) const;

private:
    struct Reduction;

    double scale_ = 1;
    std::vector<double> values_; ///< of the scaled matrix
    std::shared_ptr<const Reduction> reduction_;
};

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/factorisations/tridiagonal_eigen.hpp>
#include <tubal/kernel/factorisations/tridiagonal_form.hpp>
#include <tubal/kernel/factorisations/twisted_vectors.hpp>

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>

namespace tubal::inline TUBAL_BUILD::detail {

struct HermitianEigen::Reduction {
    static constexpr Index least_twisted = 40; ///< below this size, rotations are as quick

    Reduction(Input<double> upper, double scale)
        : form(upper.is_complex() ? TUBAL_AT_LEVEL(Tridiagonaliser<true>::reduce(upper, scale))
                                  : TUBAL_AT_LEVEL(Tridiagonaliser<false>::reduce(upper, scale))),
          solution(form.diagonal, form.off_diagonal, upper.rows < least_twisted) {}

    TridiagonalForm form;
    TridiagonalEigen solution;
};

/// The places of its eigenvalues, from the largest down.
inline std::vector<Index> descending_places(const TridiagonalEigen& eigen) {
    std::vector<Index> order(eigen.values().size());
    std::ranges::iota(order, 0);
    sort_places(order, [&values = eigen.values()](Index a, Index b) {
        return values[a] > values[b] || (values[a] == values[b] && a < b);
    });
    return order;
}

TUBAL_INLINE HermitianEigen::HermitianEigen(Input<double> upper)
    : scale_(unit_scale(largest_magnitude(upper))), values_(upper.rows),
      reduction_(std::make_shared<const Reduction>(upper, scale_)) {
    for (Index i = 0; const Index place : descending_places(reduction_->solution)) {
        values_[i++] = reduction_->solution.values()[place];
    }
}

TUBAL_INLINE Dense<double> HermitianEigen::vectors(Index count, Index skipped) const {
    const TridiagonalForm& form = reduction_->form;
    std::optional<Dense<double>> twisted;
    std::optional<TridiagonalEigen> recorded;
    if (size() >= Reduction::least_twisted) {
        twisted = twisted_vectors(form.diagonal, form.off_diagonal,
                                  std::span(values_).subspan(skipped, count),
                                  largest_magnitude(view_of(values_)));
        if (!twisted) {
            recorded.emplace(form.diagonal, form.off_diagonal, true);
        }
    }
    // The iteration that records its rotations may find the values in another order.
    const TridiagonalEigen& rotations = recorded ? *recorded : reduction_->solution;
    const std::vector<Index> places = twisted ? std::vector<Index>() : descending_places(rotations);
    // A few vectors at a time, stored by rows: they stay in the cache from start to finish.
    const Index narrow = TUBAL_AT_LEVEL(fewest_packs) * lane_count<double>();
    const Index width = count <= narrow ? narrow : 4 * lane_count<double>();
    Dense<double> result(size(), count, form.reflections.is_complex());
    const auto fill = [&, rows = Dense<double>()](Index first, Index some) mutable {
        const MatrixView<double> z = rows.reshape(width, size(), result.is_complex());
        if (twisted) {
            set_zero(z.real_part());
            copy(twisted->view().columns(first, some).transposed(),
                 z.real_part().row_range(0, some));
        } else {
            TUBAL_AT_LEVEL(write_rotated_vectors(
                rotations, std::span(places).subspan(skipped + first, some), z));
        }
        TUBAL_AT_LEVEL(transform_vectors_back(form, z));
        copy(z.row_range(0, some).transposed(), result.view().columns(first, some));
    };
    parallel_ranges(count, width, Work::product(size(), size(), 4), fill);
    return result;
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
