#pragma once

#include <tubal/kernel/hermitian_eigen.hpp>
#include <tubal/learn/centre.hpp>
#include <tubal/transform/matrix_transform.hpp>

#include <algorithm>
#include <vector>

namespace tubal {

/// The orthonormal transform that packs these tubes' energy into the fewest slices. Its rows are
/// the singular vectors of the tube mode, as in the HOSVD, by falling energy.
inline OrthogonalMatrixTransform learned_transform(const Samples& samples) {
    using namespace detail;
    const Centre centre = centre_of(samples, "learned_transform");
    const double scale =
        unit_scale(std::max(centre.spread, largest_magnitude(view_of(centre.origin))));
    const Index width = samples.width();
    const Index share =
        divide_up(samples.count(), std::clamp<Index>((Index{1} << 22) / (width * width), 1, 32));
    const Index step = std::min(share, divide_up(256, samples.height()));
    std::vector<Dense<double>> sums(divide_up(samples.count(), share));
    parallel_ranges(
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
            sums[first / share] = std::move(sum);
        });
    for (std::size_t i = 1; i < sums.size(); ++i) {
        add_to(sums[0].view(), sums[i].view());
    }
    Dense<double> vectors = HermitianEigen(sums[0].view()).vectors(width);
    for (Index j = 0; j < width; ++j) {
        fix_phase(vectors.view(), j);
    }
    return OrthogonalMatrixTransform(as_eigen(vectors.view()).transpose());
}

} // namespace tubal
