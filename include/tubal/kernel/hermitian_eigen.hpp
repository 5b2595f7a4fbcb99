#pragma once

#include <tubal/core/parallel.hpp>
#include <tubal/kernel/magnitude.hpp>
#include <tubal/kernel/tridiagonal_eigen.hpp>
#include <tubal/kernel/tridiagonal_form.hpp>

#include <algorithm>
#include <numeric>
#include <variant>
#include <vector>

namespace tubal::detail {

/// The eigenvalues of a real symmetric or complex Hermitian matrix, largest first, and on request
/// the leading eigenvectors. Errors are a small multiple of epsilon times the matrix's norm.
class HermitianEigen {
public:
    /// Uses the upper triangle; the rest must be finite and no larger.
    explicit HermitianEigen(Input<double> upper)
        : scale_(unit_scale(largest_magnitude(upper))),
          form_(upper.is_complex() ? Form(TridiagonalForm<true>(upper, scale_))
                                   : Form(TridiagonalForm<false>(upper, scale_))),
          solution_(std::visit(
              [](const auto& form) { return TridiagonalEigen(form.diagonal(), form.beside()); },
              form_)),
          order_(upper.rows) {
        std::iota(order_.begin(), order_.end(), 0);
        std::ranges::sort(order_, [&values = solution_.values()](Index a, Index b) {
            return values[a] > values[b] || (values[a] == values[b] && a < b);
        });
    }

    Index size() const { return std::ssize(order_); }
    double value(Index i) const { return solution_.values()[order_[i]] / scale_; }

    /// `count` eigenvectors as columns: the leading ones, after `skipped`.
    Dense<double> vectors(Index count, Index skipped = 0) const {
        Dense<double> result(size(), count, form_.index() == 1);
        if (count <= 2 * lanes<double>) {
            fill_vectors<2>(result.view(), skipped);
        } else {
            fill_vectors<4>(result.view(), skipped);
        }
        return result;
    }

private:
    using Form = std::variant<TridiagonalForm<false>, TridiagonalForm<true>>;

    /// A few vectors at a time, stored by rows: they stay in the cache from start to finish.
    template <Index Packs>
    void fill_vectors(const MatrixView<double>& result, Index skipped) const {
        constexpr Index width = Packs * lanes<double>;
        const auto fill = [&, rows = Dense<double>()](Index first, Index count) mutable {
            const MatrixView<double> z = rows.reshape(width, size(), result.is_complex());
            solution_.vectors<Packs>(std::span(order_).subspan(skipped + first, count), z.data);
            std::visit(
                [&](const auto& form) { form.template apply_q<Packs>(z.data, width * size()); },
                form_);
            copy(z.row_range(0, count).transposed(), result.columns(first, count));
        };
        parallel_ranges(result.cols, width, Work::product(size(), size(), 6), fill);
    }

    double scale_;
    Form form_;
    TridiagonalEigen solution_;
    std::vector<Index> order_;
};

} // namespace tubal::detail
