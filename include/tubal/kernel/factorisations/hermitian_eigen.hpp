#pragma once

#include <tubal/core/detail/parallel.hpp>
#include <tubal/kernel/factorisations/tridiagonal_eigen.hpp>
#include <tubal/kernel/factorisations/tridiagonal_form.hpp>
#include <tubal/kernel/factorisations/twisted_vectors.hpp>
#include <tubal/kernel/vectors/magnitude.hpp>

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>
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
          solution_(diagonal(), beside(), upper.rows < least_twisted), order_(upper.rows) {
        std::iota(order_.begin(), order_.end(), 0);
        std::ranges::sort(order_, [&values = solution_.values()](Index a, Index b) {
            return values[a] > values[b] || (values[a] == values[b] && a < b);
        });
    }

    Index size() const { return std::ssize(order_); }
    double value(Index i) const { return solution_.values()[order_[i]] / scale_; }

    /// `count` eigenvectors as columns: the leading ones, after `skipped`. Those of one call are
    /// orthogonal.
    Dense<double> vectors(Index count, Index skipped = 0) const {
        const std::span places = std::span(order_).subspan(skipped, count);
        std::optional<Dense<double>> twisted;
        std::optional<TridiagonalEigen> recorded;
        if (size() >= least_twisted) {
            std::vector<double> values;
            for (const Index place : places) {
                values.push_back(solution_.values()[place]);
            }
            twisted = TwistedVectors::find(diagonal(), beside(), values,
                                           largest_magnitude(view_of(solution_.values())));
            if (!twisted) {
                recorded.emplace(diagonal(), beside(), true);
            }
        }
        Dense<double> result(size(), count, form_.index() == 1);
        const auto fill = [&]<Index Packs> {
            // A few vectors at a time, stored by rows: they stay in the cache from start to finish.
            constexpr Index width = Packs * lanes<double>;
            parallel_ranges(
                count, width, Work::product(size(), size(), 4),
                [&, rows = Dense<double>()](Index first, Index some) mutable {
                    const MatrixView<double> z = rows.reshape(width, size(), result.is_complex());
                    if (twisted) {
                        set_zero(z.real_part());
                        copy(twisted->view().columns(first, some).transposed(),
                             z.real_part().row_range(0, some));
                    } else {
                        (recorded ? *recorded : solution_)
                            .vectors<Packs>(places.subspan(first, some), z.data);
                    }
                    std::visit(
                        [&](const auto& form) {
                            form.template apply_q<Packs>(z.data, width * size());
                        },
                        form_);
                    copy(z.row_range(0, some).transposed(), result.view().columns(first, some));
                });
        };
        count <= 2 * lanes<double> ? fill.operator()<2>() : fill.operator()<4>();
        return result;
    }

private:
    using Form = std::variant<TridiagonalForm<false>, TridiagonalForm<true>>;

    static constexpr Index least_twisted = 40; ///< below this size, rotations are as quick

    const std::vector<double>& diagonal() const {
        return std::visit([](const auto& form) -> const auto& { return form.diagonal(); }, form_);
    }

    const std::vector<double>& beside() const {
        return std::visit([](const auto& form) -> const auto& { return form.beside(); }, form_);
    }

    double scale_;
    Form form_;
    TridiagonalEigen solution_;
    std::vector<Index> order_;
};

} // namespace tubal::detail
