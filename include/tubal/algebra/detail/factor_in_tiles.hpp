#pragma once

// A small rank of very wide slices, with no spectrum held: transforming short tubes twice costs
// less than the pages to keep them in. It is the first round of MatrixSvd, and gives way to that
// wherever one round is not enough.

#include <tubal/algebra/detail/factor_slices.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// Calls take(first, spectrum) for tiles of `size` lateral slices from `start` on.
template <class Scalar, class Take>
void for_each_lateral_tile(const TubeReader<Scalar>& tubes, const Shape& a,
                           TileTransform<Scalar> transform, const Layout& layout, Index start,
                           Index size, Take take) {
    const Index tile = std::max<Index>(64, 65536 / (a.rows * a.depth) / 32 * 32);
    Dense<Scalar> room;
    Slices<Scalar> x(layout, a.rows, tile);
    for (Index first = start; first < start + size; first += tile) {
        if (const Index count = std::min(tile, start + size - first); count != x.cols()) {
            x = Slices<Scalar>(layout, a.rows, count);
        }
        transform(Direction::forward, tubes.read(first * a.rows, x.cols() * a.rows, room),
                  x.tubes());
        take(first, std::as_const(x));
    }
}

template <class Scalar>
std::optional<SliceFactors<Scalar>>
factor_in_tiles(const TubeReader<Scalar>& tubes, const Shape& a, TileTransform<Scalar> transform,
                const Layout& layout, Index rank, const ProgressCallback& progress) {

    const Index rows = a.rows;
    if (rows * a.cols * a.depth < (1 << 22) || a.depth > 64 || 2 * rank > rows ||
        a.cols < 128 * rows) {
        return std::nullopt;
    }

    // Each share has sums of its own, which must stay small beside its columns.
    const Index shares = std::clamp<Index>(a.cols / (64 * rows), 16, 128);
    const Index share = round_up(divide_up(a.cols, shares), 64);
    const Work each = Work::pass(4 * rows * a.depth);
    Stage stage(progress, "factoring tiles", 2 * a.cols);
    const auto sum_share = [&, room = Dense<double>()](Index start, Index size) mutable {
        Grams sum;
        for (const Frequency& frequency : layout.frequencies()) {
            sum.emplace_back(rows, rows, !frequency.is_real(), Fill::zeros);
        }
        for_each_lateral_tile(tubes, a, transform, layout, start, size,
                              [&](Index /*first*/, const Slices<Scalar>& x) {
                                  for (Index f = 0; f < x.count(); ++f) {
                                      const MatrixView<const double> y = in_double(x[f], room);
                                      multiply(y, y.adjoint(), sum[f].view(), Update::add,
                                               Region::upper);
                                  }
                              });
        stage.advance(size);
        return sum;
    };
    const Grams grams = sum_of_grams(a.cols, share, each, sum_share);

    SliceFactors<Scalar> factors{{layout, rows, rank},
                                 {layout, a.cols, rank},
                                 {rank, layout.slices()},
                                 std::vector<double>(layout.slices())};
    std::vector<Dense<double>> over_sigma(layout.slices());
    parallel_for(layout.slices(), factoring_work({rows, rows, 1}), [&](Index f) {
        if (!is_safe_square(trace_of(grams[f].view()))) {
            return;
        }
        const HermitianEigen eigen(grams[f].view());
        if (trusted_count(eigen, rank, least_triplet_ratio(rows)) < rank ||
            !resolves_tail(eigen, rank)) {
            return;
        }
        SingularValues values{{}, std::sqrt(tail_sum(eigen, rank))};
        Dense<double> u = eigen.vectors(rank);
        for (Index j = 0; j < rank; ++j) {
            fix_phase(u.view(), j);
            copy(u.view().columns(j, 1), factors.u[f].columns(j, 1));
            scale_column(u.view(), j, 1 / values.sigma.emplace_back(std::sqrt(eigen.value(j))));
        }
        factors.set_values(f, values, "svd");
        over_sigma[f] = std::move(u);
    });
    if (std::ranges::any_of(over_sigma, [](const Dense<double>& u) { return u.cols() == 0; })) {
        return std::nullopt;
    }
    const auto project_share = [&, room = Dense<double>(),
                                out = Dense<double>()](Index start, Index size) mutable {
        for_each_lateral_tile(
            tubes, a, transform, layout, start, size, [&](Index first, const Slices<Scalar>& x) {
                for (Index f = 0; f < x.count(); ++f) {
                    const MatrixView<double> v = out.reshape(rank, x.cols(), x[f].is_complex());
                    multiply(over_sigma[f].view().adjoint(), in_double(x[f], room), v);
                    copy(v.adjoint(), factors.v[f].row_range(first, x.cols()));
                }
            });
        stage.advance(size);
    };
    factors.v.values().share_out_pages(a.depth * rank);
    parallel_ranges(a.cols, share, each, project_share);
    stage.finish();
    return factors;
}

} // namespace tubal::inline TUBAL_BUILD::detail
