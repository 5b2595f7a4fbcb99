#pragma once

// A baseline of the thesis's clustering experiments; not in the umbrella header.

#include <tubal/algebra/detail/elementwise.hpp>
#include <tubal/core/progress.hpp>
#include <tubal/core/random.hpp>
#include <tubal/learn/samples.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

namespace tubal::inline TUBAL_BUILD {

/// The options of nmf().
struct NmfOptions {
    /// The number of parts, from 1 to min(count, pixels). It must be given.
    std::optional<Index> rank = std::nullopt;
    std::uint64_t seed = 0;     ///< of the random start
    Index max_iterations = 300; ///< it stops there without an error
    /// Stop once an iteration lowers the squared error by less than this share of it.
    double tolerance = 1e-4;
    ProgressCallback progress = nullptr; ///< reports progress, and can cancel
};

/// The result of nmf(): `parts * features` approximates the flattened images, one in each column.
template <Real Scalar>
struct Nmf {
    Matrix<Scalar> parts;    ///< pixels x rank, with columns of length 1
    Matrix<Scalar> features; ///< rank x count
    double error = 0;        ///< the Frobenius norm of the difference
};

namespace detail {

template <Real Scalar>
struct NonNegativeFactors {
    Dense<Scalar> parts;
    Dense<double> features;
    double error;
};

template <Real Scalar>
NonNegativeFactors<Scalar> factor_non_negative(const Samples& samples, Index rank,
                                               const NmfOptions& options);

} // namespace detail

/// Non-negative matrix factorisation of the flattened images, from a random start. Throws
/// std::invalid_argument for an option out of range, and for a value that is negative, NaN or
/// infinite.
template <Real Scalar = double>
Nmf<Scalar> nmf(const Samples& samples, const NmfOptions& options) {
    using namespace detail;
    const Index rank =
        required("nmf", "the rank", options.rank, std::min(samples.count(), samples.pixels()));
    require_range("nmf", "max_iterations", options.max_iterations, 1, 1'000'000'000);
    const NonNegativeFactors<Scalar> found = factor_non_negative<Scalar>(samples, rank, options);
    return {as_eigen(found.parts.view()), to_matrix<Scalar>(found.features.view(), 1, "nmf"),
            found.error};
}

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/products/tile.hpp>

#include <functional>
#include <numeric>

#include <tubal/kernel/products/multiply.hpp>
#include <tubal/learn/detail/flattened.hpp>

#define TUBAL_SIMD_FILE "tubal/learn/detail/hals.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

/// Lowers |X - F G^T| over F >= 0, given X G and G^T G, by solving for one column at a time (HALS).
/// The products cost far more than a sweep, so each is used for several (Gillis and Glineur, 2012).
template <Real Scalar>
void improve_factor(const MatrixView<Scalar>& factor, Input<Scalar> target, Input<Scalar> gram) {
    constexpr int sweeps = 8;

    const auto improve = [&, scratch = Dense<Scalar>()](Index first, Index size) mutable {
        const MatrixView<Scalar> room = scratch.reshape(tile_height<Scalar>(), 2 * factor.cols);
        const MatrixView<Scalar> rows = room.columns(0, factor.cols);
        const MatrixView<Scalar> wanted = room.columns(factor.cols, factor.cols);
        set_zero(room.row_range(size, room.rows - size));
        copy(factor.row_range(first, size), rows.row_range(0, size));
        copy(target.row_range(first, size), wanted.row_range(0, size));
        TUBAL_AT_LEVEL(sweep_columns<Scalar>(rows, wanted.data, gram, sweeps));
        copy(rows.row_range(0, size), factor.row_range(first, size));
    };
    parallel_ranges(factor.rows, tile_height<Scalar>(),
                    Work::product(factor.cols, factor.cols, 2 * sweeps), improve);
}

template <Real Scalar>
void require_non_negative(Input<Scalar> x, Index width) {
    const Scalar* const negative =
        std::find_if(x.data, x.column(x.cols), [](Scalar value) { return value < 0; });
    if (const Index place = negative - x.data; place < x.rows * x.cols) {
        refuse("nmf", "sample ", place / x.rows, " is negative in row ", place % x.rows / width,
               ", column ", place % width, ", but no value may be");
    }
}

/// |X - W H^T|^2, summed from the differences.
template <Real Scalar>
double squared_misfit(Input<Scalar> x, Input<Scalar> w, Input<Scalar> h) {
    double sum = 0;
    Dense<Scalar> scratch;
    for (Index first = 0; first < x.cols; first += 256) {
        const MatrixView<Scalar> gap =
            scratch.reshape(x.rows, std::min<Index>(256, x.cols - first));
        copy(x.columns(first, gap.cols), gap);
        multiply(w, h.row_range(first, gap.cols).transposed(), gap, Update::subtract);
        sum += squared_norm(gap);
    }
    return sum;
}

template <Real Scalar>
NonNegativeFactors<Scalar> factor_non_negative(const Samples& samples, Index rank,
                                               const NmfOptions& options) {
    const Flattened<Scalar> flat(samples, "nmf");
    const MatrixView<const Scalar> x = flat.pixels.view();
    require_non_negative<Scalar>(x, samples.width());

    Dense<Scalar> w(x.rows, rank, false, Fill::zeros);
    Dense<Scalar> h(x.cols, rank);
    Random random(options.seed);
    std::generate_n(h.view().data, x.cols * rank,
                    [&] { return static_cast<Scalar>(0.01 + random.uniform()); });
    Dense<Scalar> target;
    Dense<Scalar> gram(rank, rank);
    const auto improve = [&](Input<Scalar> data, Dense<Scalar>& f, const Dense<Scalar>& g) {
        // A left operand is copied on its way. Where the data's rows are contiguous, it can be the
        // right one.
        const MatrixView<Scalar> product = data.col_stride == 1
                                               ? target.reshape(rank, f.rows()).transposed()
                                               : target.reshape(f.rows(), rank);
        multiply(data, g.view(), product);
        multiply(g.view().transposed(), g.view(), gram.view());
        improve_factor<Scalar>(f.view(), product, gram.view());
        return product;
    };
    // |X - W H^T|^2 - |X|^2, given X^T W.
    const auto gain = [&](Input<Scalar> product) {
        Dense<Scalar> terms(h.rows(), rank);
        copy(product, terms.view(), -2);
        multiply(h.view(), gram.view(), terms.view(), Update::add);
        return std::transform_reduce(h.values().begin(), h.values().end(), terms.view().data, 0.0,
                                     std::plus<>(), [](double p, double q) { return p * q; });
    };
    const double energy = squared_norm(x);
    Stage stage(options.progress, "factorising", options.max_iterations);
    double loss = HUGE_VAL;
    for (Index iteration = 0; iteration < options.max_iterations; ++iteration) {
        improve(x, w, h);
        const double before = std::exchange(loss, energy + gain(improve(x.transposed(), h, w)));
        if (iteration >= 10 && before - loss <= options.tolerance * loss) {
            break;
        }
        stage.advance();
    }
    stage.finish();

    const double error = std::sqrt(squared_misfit<Scalar>(x, w.view(), h.view())) / flat.scale;
    for (Index j = 0; j < rank; ++j) {
        const double length = frobenius_norm(w.view().columns(j, 1));
        copy(w.view().columns(j, 1), w.view().columns(j, 1), 1 / length);
        copy(h.view().columns(j, 1), h.view().columns(j, 1), length);
    }
    return {std::move(w), copy_of(h.view().transposed(), 1 / flat.scale), error};
}
TUBAL_INSTANTIATE(factor_non_negative);

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
