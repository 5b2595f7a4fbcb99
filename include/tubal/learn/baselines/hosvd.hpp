#pragma once

// A baseline of the thesis's clustering experiments; not in the umbrella header.

#include <tubal/algebra/detail/elementwise.hpp>
#include <tubal/core/progress.hpp>
#include <tubal/learn/samples.hpp>

#include <algorithm>

namespace tubal::inline TUBAL_BUILD {
namespace detail {

Dense<double> sample_mode_factor(const Samples& samples, Index rank,
                                 const ProgressCallback& progress);

} // namespace detail

/// The HOSVD's factor for the sample mode, rank x count: row i is right singular vector i of the
/// flattened, uncentred images. Its first k rows are the features at rank k. Throws
/// std::invalid_argument unless the rank is from 1 to min(count, pixels), and for NaN or infinity.
inline Matrix<double> hosvd_features(const Samples& samples, Index rank,
                                     const ProgressCallback& progress = nullptr) {
    using namespace detail;
    require_range("hosvd_features", "the rank", rank, 1,
                  std::min(samples.count(), samples.pixels()));
    return to_matrix<double>(sample_mode_factor(samples, rank, progress).view(), 1,
                             "hosvd_features");
}

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/factorisations/matrix_svd.hpp>

#include <tubal/kernel/factorisations/leading_eigen.hpp>
#include <tubal/learn/detail/flattened.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE Dense<double> sample_mode_factor(const Samples& samples, Index rank,
                                              const ProgressCallback& progress) {
    const Flattened<double> flat(samples, "hosvd_features");
    const MatrixView<const double> x = flat.pixels.view();
    if (std::min(x.rows, x.cols) <= 2048) { // a whole decomposition is then the cheaper
        Dense<double> u(x.rows, rank);
        Dense<double> v(x.cols, rank);
        MatrixSvd()(x, u.view(), v.view());
        return copy_of(v.view().transposed());
    }
    const auto apply = [&](Input<double> in, const MatrixView<double>& out) {
        multiply(product_of(x, in.transposed()).view().transposed(), x, out);
    };
    return leading_eigenpairs({apply, x.cols, rank, 1e-8}, progress).vectors;
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
