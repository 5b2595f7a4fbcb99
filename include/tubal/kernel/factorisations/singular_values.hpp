#pragma once

// Singular values with at most the shorter vectors. With no long vectors to keep orthogonal, the
// Gram matrix loses digits only as sigma_1 / sigma, and a second round needs only the directions
// that are left.

#include <tubal/kernel/factorisations/gram_trust.hpp>
#include <tubal/kernel/factorisations/remaining_directions.hpp>
#include <tubal/kernel/vectors/columns.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The singular values of a tall matrix that lie above a floor, and their right vectors if asked.
class RightFactor {
public:
    struct Request {
        double floor = 0;
        bool wants_vectors = false;
        double slack = 1; ///< how many times the usual error is allowed
        /// If set, says whether the value at a place is wanted, given an interval that it lies in.
        /// The search ends at the last that is.
        std::function<bool(Index, double, double)> is_wanted = nullptr;
    };

    RightFactor(Input<double> x, const Request& request)
        : request_(request), wanted_(x.cols),
          vectors_(x.cols, request.wants_vectors ? x.cols : 0, x.is_complex()) {
        Dense<double> room;
        auto [scaled, gram, scale] = ScaledGram(x, room);
        request_.floor =
            std::max(request.floor * scale,
                     1e-16 * std::sqrt(trace_of(gram.view()) / static_cast<double>(x.cols)));
        scale_ = scale;
        run_round(scaled, std::move(gram));

        copy(view_of(sigma_), view_of(sigma_), 1 / scale);
    }

    /// How many were looked for. Those past sigma() lie below the floor.
    Index wanted() const { return wanted_; }

    /// Descending.
    const std::vector<double>& sigma() const { return sigma_; }
    MatrixView<const double> vectors() const {
        return vectors_.view().columns(0, std::ssize(sigma_));
    }

private:
    /// `gram` is that of x along the directions that the earlier rounds left.
    void run_round(Input<double> x, Dense<double> gram) {
        const double floor_square = request_.floor * request_.floor;
        if (trace_of(gram.view()) <= floor_square) {
            return;
        }
        const GramEigen eigen(std::exchange(gram, {}).view());
        const Index done = std::ssize(sigma_);
        const double ratio =
            least_ratio_in_round(least_gram_ratio(eigen.size()) / request_.slack,
                                 done > 0 ? std::sqrt(eigen.value(0)) / sigma_[0] : 1);
        const Index trusted = trusted_count(eigen, eigen.size(), ratio);
        if (done == 0 && request_.is_wanted) {
            wanted_ = count_wanted(eigen);
        }
        for (Index i = 0; i < std::min(trusted, wanted_ - done) && eigen.value(i) > floor_square;
             ++i) {
            sigma_.push_back(
                std::min(std::sqrt(eigen.value(i)), sigma_.empty() ? HUGE_VAL : sigma_.back()));
        }
        const Index kept = request_.wants_vectors ? std::ssize(sigma_) - done : 0;
        const bool goes_on = done + trusted < wanted_ && std::ssize(sigma_) == done + trusted &&
                             eigen.value(trusted) + (1e-14 * eigen.value(0)) > floor_square;
        const bool reflects = goes_on && are_many_left(eigen, trusted);
        const Index rest = goes_on && !reflects ? eigen.size() - trusted : 0;
        const Index leading = reflects ? trusted : kept;
        if (leading + rest == 0) {
            return;
        }
        const Dense<double> found = eigen.vectors(leading + rest, leading > 0 ? 0 : trusted);
        if (kept > 0) {
            write_in_full(rounds_, found.view().columns(0, kept),
                          vectors_.view().columns(done, kept));
        }
        if (goes_on) {
            rounds_.push_back(reflects
                                  ? RemainingDirections::apart_from(found.view())
                                  : RemainingDirections(copy_of(found.view().columns(kept, rest))));
            run_round(x, remaining_gram(x, eigen.size() - trusted));
        }
    }

    Index count_wanted(const GramEigen& gram) const {
        const double error = 1e-16 * static_cast<double>(gram.size() + 100) * gram.value(0);
        const auto root = [&](double square) { return std::sqrt(std::max(square, 0.0)) / scale_; };
        Index count = gram.size();
        while (count > 0 && !request_.is_wanted(count - 1, root(gram.value(count - 1) - error),
                                                root(gram.value(count - 1) + error))) {
            --count;
        }
        return count;
    }

    /// Of x along the remaining directions, which is never held whole.
    Dense<double> remaining_gram(Input<double> x, Index size) const {
        constexpr Index step = 4096;
        Dense<double> gram(size, size, x.is_complex(), Fill::zeros);
        Dense<double> room;
        Dense<double> spare;
        for (Index first = 0; first < x.rows; first += step) {
            MatrixView<const double> rows = x.row_range(first, std::min(step, x.rows - first));
            for (const RemainingDirections& directions : rounds_) {
                std::swap(room, spare);
                rows = directions.part_of(rows, room);
            }
            add_to(gram.view(), gram_of(rows).view());
        }
        return gram;
    }

    Request request_;
    Index wanted_;
    double scale_ = 1;
    std::vector<double> sigma_;
    std::vector<RemainingDirections> rounds_;
    Dense<double> vectors_;
};

/// The matrix if it is tall, and else its adjoint.
template <class T>
MatrixView<T> tall_side(const MatrixView<T>& a) {
    return a.rows >= a.cols ? a : a.adjoint();
}

} // namespace tubal::inline TUBAL_BUILD::detail
