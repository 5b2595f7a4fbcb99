#pragma once

#include <tubal/learn/samples.hpp>

#include <algorithm>

namespace tubal::detail {

/// The mean image, and the scale at which to work on the differences from it.
///
/// The mean is one of the images plus an offset, so data far from the origin loses no digits to
/// it, and equal images have differences of exactly zero. Pixels go row after row.
struct Centre {
    Vector<double> origin;
    Vector<double> offset;
    double spread = 0; ///< the size of the largest difference, roughly

    double scale() const { return unit_scale(spread); }
    Vector<double> mean() const { return origin + offset; }

    /// image = (image - mean) * scale.
    void apply(double* image) const {
        Eigen::Map<Vector<double>> x(image, origin.size());
        x = ((x - origin) - offset) * scale();
    }
};

/// Reads the samples once, and refuses NaN and infinity in the name of `caller`.
inline Centre centre_of(const Samples& samples, std::string_view caller) {
    const Index pixels = samples.pixels();
    Centre centre{Vector<double>(pixels), {}, 0};
    samples.read(0, centre.origin.data());

    const Index step = std::max<Index>(64, divide_up(samples.count(), 256));
    const double share = 1 / static_cast<double>(samples.count()); // so that no sum overflows
    Matrix<double> sums = Matrix<double>::Zero(pixels, divide_up(samples.count(), step));
    Vector<double> spreads(sums.cols());
    parallel_ranges(samples.count(), step, Work::pass(pixels), [&](Index first, Index count) {
        Vector<double> image(pixels);
        Vector<double> spread = Vector<double>::Zero(pixels);
        for (Index j = first; j < first + count; ++j) {
            samples.read(j, image.data());
            sums.col(first / step) += (image - centre.origin) * share;
            spread = spread.cwiseMax((image - centre.origin).cwiseAbs());
        }
        spreads[first / step] = spread.maxCoeff();
    });
    centre.offset = sums.rowwise().sum();
    if (!all_finite(view_of(centre.offset))) {
        refuse_not_finite(caller, samples);
    }
    centre.spread = spreads.maxCoeff();
    return centre;
}

} // namespace tubal::detail
