#pragma once

// The singular triplets of a tensor that may be worth their bits, under one tube axis and one
// transform. Each is kept as sigma u and sigma v: rounding those to one step then costs every
// number the same error. They are in the basis of the DCT, in which smooth vectors are sparse.

#include <tubal/algebra/operand.hpp>
#include <tubal/kernel/factorisations/hermitian_eigen.hpp>
#include <tubal/kernel/factorisations/singular_values.hpp>
#include <tubal/kernel/products/gram.hpp>
#include <tubal/transform/any_transform.hpp>

#include <algorithm>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// How a tensor is turned, so that its tubes run along an axis.
struct Turning {
    Shape given;
    Index channels; ///< side by side along the given depth
    Index tube_axis;

    Triple order() const { return {tube_axis == 0 ? 1 : 0, tube_axis == 2 ? 1 : 2, tube_axis}; }
    Shape shape() const { return Window<double>{nullptr, given}.permuted(order()).shape; }

    /// The orthonormal DCT, in place, of rows that run along this axis of the turned tensor.
    void cosine(Direction direction, Index axis, const MatrixView<double>& rows) const {
        const bool is_coloured = order()[axis] == 2 && channels > 1;
        const AnyTransform dct({"ortho-dct", is_coloured
                                                 ? std::vector{channels, given.depth / channels}
                                                 : std::vector<Index>()});
        const TileTransform<double> run(dct);
        parallel_ranges(rows.rows, tubes_per_tile<double>(rows.cols), Work::pass(2 * rows.cols),
                        [&](Index first, Index count) {
                            run(direction, rows.row_range(first, count),
                                rows.row_range(first, count));
                        });
    }

    /// The same for columns.
    void cosine_of_columns(Direction direction, Index axis,
                           const MatrixView<double>& columns) const {
        Dense<double> rows = copy_of(columns.transposed());
        cosine(direction, axis, rows.view());
        copy(rows.view().transposed(), columns);
    }
};

/// The level at which the sum of min(energy, shares * level) is the budget: reverse water-filling.
inline double water_level(std::vector<double> energies, double shares, double budget) {
    std::ranges::sort(energies);
    for (auto left = static_cast<double>(energies.size()); const double energy : energies) {
        if (energy * left > budget) {
            return budget / left / shares;
        }
        budget -= energy;
        --left;
    }
    return energies.empty() ? 0 : energies.back();
}

struct Triplets {
    Turning turning;
    bool is_learned;
    double level = 0; ///< about the error that each kept triplet may have
    std::vector<Index> planes =
        {}; ///< of each triplet; ascending, and within one by falling energy
    std::vector<double> energies = {};
    Dense<double> vectors = {}; ///< sigma u above sigma v, for each
    Dense<double> tubes = {};   ///< if learned: each plane's tube, times the plane's norm
};

/// `x` has a tube in each row. Leaves in it the planes of the spectrum that may matter, and returns
/// which those are. `budget` loses the energy of the others.
inline std::vector<Index> useful_planes(Dense<double>& x, Triplets& triplets, double& budget) {
    const Shape shape = triplets.turning.shape();
    std::vector<double> energies(shape.depth);
    HermitianEigen eigen;
    if (triplets.is_learned) {
        eigen = HermitianEigen(gram_of(x.view()).view());
    } else {
        triplets.turning.cosine(Direction::forward, 2, x.view());
    }
    parallel_for(shape.depth, Work::pass(x.rows()), [&](Index f) {
        energies[f] = triplets.is_learned ? std::max(eigen.value(f), 0.0)
                                          : squared_norm(x.view().columns(f, 1));
    });
    const double least =
        water_level(energies, static_cast<double>(std::min(shape.rows, shape.cols)), budget);
    std::vector<Index> planes;
    for (Index f = 0; f < shape.depth; ++f) {
        if (energies[f] > least) {
            planes.push_back(f);
        } else {
            budget -= energies[f];
        }
    }
    if (triplets.is_learned && !planes.empty()) {
        triplets.tubes = eigen.vectors(std::ssize(planes));
        x = product_of(x.view(), triplets.tubes.view());
        for (const Index f : planes) {
            scale_column(triplets.tubes.view(), f, std::sqrt(energies[f]));
        }
        triplets.turning.cosine_of_columns(Direction::forward, 2, triplets.tubes.view());
    }
    return planes;
}

/// For a squared error of about `budget`.
inline Triplets find_triplets(const Tensor<>& a, const Turning& turning, bool is_learned,
                              double budget) {
    const Shape shape = turning.shape();
    Triplets result{turning, is_learned};
    Dense<double> x(shape.rows * shape.cols, shape.depth);
    copy_window(window_of(a).permuted(turning.order()), Window<double>{x.view().data, shape});
    const std::vector<Index> planes = useful_planes(x, result, budget);
    const auto slice = [&](Index p) {
        return tall_side(MatrixView<double>{x.view().column(planes[p]), shape.rows, shape.cols});
    };
    const Index rank = std::min(shape.rows, shape.cols);
    std::vector<HermitianEigen> eigens(planes.size());
    std::vector<double> energies(planes.size() * rank);
    parallel_for(std::ssize(planes), factoring_work(shape), [&](Index p) {
        eigens[p] = HermitianEigen(gram_of(slice(p)).view());
        for (Index i = 0; i < rank; ++i) {
            energies[(p * rank) + i] = std::max(eigens[p].value(i), 0.0);
        }
    });
    result.level = water_level(energies, 1, budget);

    std::vector<Index> starts{0};
    for (Index p = 0; p < std::ssize(planes); ++p) {
        for (Index i = 0; i < rank && energies[(p * rank) + i] > result.level; ++i) {
            result.planes.push_back(planes[p]);
        }
        starts.push_back(std::ssize(result.planes));
    }
    result.energies.resize(starts.back());
    result.vectors = Dense<double>(shape.rows + shape.cols, starts.back());
    const MatrixView<double> u = result.vectors.view().row_range(0, shape.rows);
    const MatrixView<double> v = result.vectors.view().row_range(shape.rows, shape.cols);
    parallel_for(std::ssize(planes), factoring_work(shape), [&](Index p) {
        const Index count = starts[p + 1] - starts[p];
        if (count == 0) {
            return;
        }
        const Dense<double> w = std::exchange(eigens[p], {}).vectors(count);
        const MatrixView<double> longer =
            (shape.rows >= shape.cols ? u : v).columns(starts[p], count);
        const MatrixView<double> shorter =
            (shape.rows >= shape.cols ? v : u).columns(starts[p], count);
        multiply<double>(slice(p), w.view(), longer);
        for (Index i = 0; i < count; ++i) {
            result.energies[starts[p] + i] = squared_norm(longer.columns(i, 1));
            copy(w.view().columns(i, 1), shorter.columns(i, 1),
                 std::sqrt(result.energies[starts[p] + i]));
        }
    });
    turning.cosine_of_columns(Direction::forward, 0, u);
    turning.cosine_of_columns(Direction::forward, 1, v);
    return result;
}

} // namespace tubal::inline TUBAL_BUILD::detail
