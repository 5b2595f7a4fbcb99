#pragma once

#include <tubal/kernel/factorisations/householder.hpp>

#include <memory>
#include <span>
#include <utility>

namespace tubal::inline TUBAL_BUILD::detail {

/// An orthonormal basis B of the directions that one round of an SVD leaves to the next. It is a
/// matrix if they are few, and else the reflections that set the accepted directions aside.
class RemainingDirections {
public:
    explicit RemainingDirections(Dense<double> basis) : basis_(std::move(basis)) {}

    /// All that are orthogonal to these orthonormal columns.
    static RemainingDirections apart_from(Input<double> accepted) {
        RemainingDirections result{Dense<double>()};
        result.qr_ = std::make_unique<HouseholderQr>();
        result.qr_->factor(accepted);
        result.reflections_ = std::make_unique<Reflections>(result.qr_->reflectors());
        return result;
    }

    /// B * v.
    Dense<double> times(Input<double> v) const {
        if (!qr_) {
            return product_of(basis_.view(), v);
        }
        const MatrixView<const double> y = qr_->reflectors();
        Dense<double> result(y.rows, v.cols, y.is_complex(), Fill::zeros);
        copy(v, result.view().row_range(y.cols, v.rows));
        reflections_->apply(result.view());
        return result;
    }

    /// x * B, in `room`, which is not x's memory.
    MatrixView<double> part_of(Input<double> x, Dense<double>& room) const {
        if (!qr_) {
            multiply(x, basis_.view(), room.reshape(x.rows, basis_.cols(), x.is_complex()));
            return room.view();
        }
        // Its adjoint is stored by columns, which suits the Gram matrix that comes next.
        const MatrixView<double> adjoint = room.reshape(x.cols, x.rows, x.is_complex());
        copy(x.adjoint(), adjoint);
        reflections_->undo(adjoint);
        const Index accepted = qr_->reflectors().cols;
        return adjoint.row_range(accepted, x.cols - accepted).adjoint();
    }

private:
    Dense<double> basis_;
    std::unique_ptr<HouseholderQr> qr_;
    std::unique_ptr<Reflections> reflections_;
};

/// Writes vectors of the latest round's directions in the first round's coordinates.
inline void write_in_full(std::span<const RemainingDirections> rounds, Input<double> vectors,
                          const MatrixView<double>& out) {
    if (rounds.empty()) {
        return copy(vectors, out);
    }
    write_in_full(rounds.first(rounds.size() - 1), rounds.back().times(vectors).view(), out);
}

} // namespace tubal::inline TUBAL_BUILD::detail
