#pragma once

// Plain ways to fill gaps, which are NaN.

#include <tubal/core/detail/matrix_view.hpp>
#include <tubal/kernel/vectors/copy.hpp>

#include <algorithm>
#include <cmath>

namespace tubal::inline TUBAL_BUILD::detail {

/// Fills a line's gaps linearly, and those at its ends with the nearest value. With no known
/// value it stays as it is.
inline void interpolate_line(double* line, Index size, Index stride) {
    Index last = -1;
    for (Index i = 0; i <= size; ++i) {
        if (i < size ? std::isnan(line[i * stride]) : last < 0) {
            continue;
        }
        const double before = line[(last >= 0 ? last : i) * stride];
        const double after = line[(i < size ? i : last) * stride];
        for (Index gap = last + 1; gap < i; ++gap) {
            line[gap * stride] = std::lerp(
                before, after, static_cast<double>(gap - last) / static_cast<double>(i - last));
        }
        last = i;
    }
}

/// Fills gaps of any size smoothly: from the plane at half the size, whose entries are means of the
/// known ones and whose own gaps are filled in the same way. With nothing known it gives zeros.
inline void fill_from_pyramid(const MatrixView<float>& plane) {
    if (plane.rows * plane.cols == 1) {
        plane(0, 0) = std::isnan(plane(0, 0)) ? 0 : plane(0, 0);
        return;
    }
    Dense<float> half(divide_up(plane.rows, 2), divide_up(plane.cols, 2), false, Fill::zeros);
    Dense<float> counts = half;
    for (Index j = 0; j < plane.cols; ++j) {
        for (Index i = 0; i < plane.rows; ++i) {
            const bool is_known = !std::isnan(plane(i, j));
            half(i / 2, j / 2) += is_known ? plane(i, j) : 0;
            counts(i / 2, j / 2) += is_known ? 1 : 0;
        }
    }
    for (std::size_t i = 0; i < half.values().size(); ++i) {
        half.values()[i] = counts.values()[i] > 0 ? half.values()[i] / counts.values()[i] : NAN;
    }
    fill_from_pyramid(half.view());
    const auto neighbour_of = [](Index i, Index size) {
        return std::clamp<Index>((i / 2) + (2 * (i % 2)) - 1, 0, size - 1);
    };
    for (Index j = 0; j < plane.cols; ++j) {
        const float* const near = half.view().column(j / 2);
        const float* const far = half.view().column(neighbour_of(j, half.cols()));
        for (Index i = 0; i < plane.rows; ++i) {
            const Index other = neighbour_of(i, half.rows());
            const float blend =
                ((9 * near[i / 2]) + (3 * (near[other] + far[i / 2])) + far[other]) / 16;
            plane(i, j) = std::isnan(plane(i, j)) ? blend : plane(i, j);
        }
    }
}

} // namespace tubal::inline TUBAL_BUILD::detail
