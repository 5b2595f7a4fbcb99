#pragma once

#include <tubal/learn/batches.hpp>
#include <tubal/transform/matrix_transform.hpp>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

namespace detail {

/// As columns.
Dense<double> principal_tubes(const Batches& samples);

} // namespace detail

/// The width x width orthonormal transform that concentrates the energy of the images' tubes in the
/// fewest slices. Its rows are the singular vectors of the tube mode, as in the HOSVD, by
/// descending energy. Throws std::invalid_argument for no images, and for NaN or infinity.
inline OrthogonalMatrixTransform learned_transform(const Batches& samples) {
    const detail::Dense<double> vectors = detail::principal_tubes(samples);
    return OrthogonalMatrixTransform(detail::as_eigen(vectors.view()).transpose());
}

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/factorisations/hermitian_eigen.hpp>
#include <tubal/learn/detail/centre.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

/// The upper triangle of the Gram matrix of the scaled tubes.
inline Dense<double> gram_of_tubes(const Samples& samples, double scale) {
    const Index width = samples.width();
    const Index share =
        divide_up(samples.count(), std::clamp<Index>((Index{1} << 22) / (width * width), 1, 32));
    const Index step = std::min(share, divide_up(256, samples.height()));
    return sum_over_ranges(
        samples.count(), share, Work::product(samples.pixels(), width + 16, 1),
        [&](Index first, Index count) {
            Dense<double> sum(width, width, false, Fill::zeros);
            Dense<double> room;
            for (Index j = first; j < first + count; j += step) {
                const Index size = std::min(step, first + count - j);
                const MatrixView<double> tubes = room.reshape(width, size * samples.height());
                for (Index i = 0; i < size; ++i) {
                    samples.read(j + i, tubes.column(i * samples.height()));
                }
                copy(tubes, tubes, scale);
                multiply(tubes, tubes.transposed(), sum.view(), Update::add, Region::upper);
            }
            return sum;
        },
        [](Dense<double>& sum, const Dense<double>& term) { add_to(sum.view(), term.view()); });
}

TUBAL_INLINE Dense<double> principal_tubes(const Batches& samples) {
    require_some("learned_transform", samples.count());
    double size = 0;
    Dense<double> gram(samples.width(), samples.width(), false, Fill::zeros);
    samples.for_each([&](Index /*first*/, const Samples& batch) {
        const double before =
            std::exchange(size, std::max(size, centre_of(batch, "learned_transform").magnitude()));
        if (before > 0) {
            copy(gram.view(), gram.view(), std::pow(unit_scale(size) / unit_scale(before), 2));
        }
        add_to(gram.view(), gram_of_tubes(batch, unit_scale(size)).view());
    });
    Dense<double> vectors = HermitianEigen(gram.view()).vectors(gram.cols());
    for (Index j = 0; j < vectors.cols(); ++j) {
        fix_phase(vectors.view(), j);
    }
    return vectors;
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
