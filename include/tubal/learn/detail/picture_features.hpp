#pragma once

// Contrast, edges and tones of pictures. A plane has a row for each picture and a column for each
// pixel, so that a separable filter is two matrix products and all else works entry by entry.

#include <tubal/kernel/products/multiply.hpp>
#include <tubal/kernel/vectors/arithmetic.hpp>
#include <tubal/kernel/vectors/simd.hpp>
#include <tubal/learn/detail/thumbnails.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

namespace tubal::inline TUBAL_BUILD::detail {

/// max(0, the lesser of two affine functions of x and y).
struct Wedge {
    struct Side {
        float x;
        float y;
        float constant = 0;
    };

    Side one;
    Side other;
};

} // namespace tubal::inline TUBAL_BUILD::detail

#define TUBAL_SIMD_FILE "tubal/learn/detail/picture_features.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

/// The filters along one axis. Each has a column for each output.
struct AxisFilters {
    AxisFilters(Index given, double shrinking)
        : size(std::clamp<Index>(std::lround(static_cast<double>(given) / shrinking),
                                 std::min<Index>(given, 8), std::min<Index>(given, 96))),
          cells(std::min<Index>(size, 7)), gradient(size, size, false, Fill::zeros) {
        const double cell = static_cast<double>(size) / static_cast<double>(cells);
        const double area = static_cast<double>(given) / static_cast<double>(size);
        shrink = given == size ? Dense<float>() : averages(given, size, [=](double t) {
            return std::clamp(((area + 1) / 2) - std::abs(t), 0.0, 1.0);
        });
        narrow_blur = gaussian(size, 1);
        wide_blur = gaussian(size, 2);
        narrow_pool = gaussian(cells, cell / 2);
        wide_pool = gaussian(cells, cell);
        for (Index i = 0; i < size; ++i) {
            gradient(std::min(i + 1, size - 1), i) += 1;
            gradient(std::max<Index>(i - 1, 0), i) -= 1;
        }
    }

    /// Means about evenly spaced centres, by weight(distance from the centre).
    static Dense<float> averages(Index inputs, Index outputs,
                                 const std::function<double(double)>& weight) {
        Dense<float> filter(inputs, outputs);
        for (Index j = 0; j < outputs; ++j) {
            const double centre =
                (static_cast<double>(((2 * j) + 1) * inputs) / static_cast<double>(2 * outputs)) -
                0.5;
            double sum = 0;
            for (Index i = 0; i < inputs; ++i) {
                sum += filter(i, j) = static_cast<float>(weight(static_cast<double>(i) - centre));
            }
            copy(filter.view().columns(j, 1), filter.view().columns(j, 1), 1 / sum);
        }
        return filter;
    }

    Dense<float> gaussian(Index outputs, double sigma) const {
        return averages(size, outputs, [=](double t) {
            return std::abs(t) < 5 * sigma ? std::exp(-t * t / (2 * sigma * sigma)) : 0;
        });
    }

    Index size;
    Index cells;
    Dense<float> gradient;
    Dense<float> shrink; ///< empty if the size stays
    Dense<float> narrow_blur;
    Dense<float> wide_blur;
    Dense<float> narrow_pool;
    Dense<float> wide_pool;
};

/// Works on pictures shrunk to about 48 x 48 pixels. Each feature is a stack of planes, which it
/// returns with a row for each picture that was read. Keep one for each thread.
class PictureFeatures {
public:
    static constexpr Index directions = 8;
    static constexpr Index greys = 8;

    explicit PictureFeatures(const ThumbnailSize& size)
        : size_(size), down_(size.height, shrinking()), across_(size.width, shrinking()) {}

    /// Of contrast(), edges() and tones(), as a tensor with one column.
    Shape contrast_shape() const { return {down_.size, 1, across_.size}; }
    Shape edges_shape() const { return {directions * down_.cells, 1, across_.cells}; }
    Shape tones_shape() const {
        return {(greys + (2 * colours())) * down_.cells, 1, across_.cells};
    }

    /// Takes a picture in each column, whose brightness is (value - black) * gain.
    void read(Input<double> thumbnails, double black, double gain) {
        count_ = thumbnails.cols;
        rows_ = round_up(count_, most_lanes<float>);
        const Index channels = size_.channels;
        const MatrixView<double> shifted = shifted_.reshape(thumbnails.rows, count_);
        const std::vector<double> blacks(thumbnails.rows, black);
        for (Index j = 0; j < count_; ++j) {
            scaled_difference(thumbnails.column(j), blacks.data(), gain, shifted.column(j),
                              shifted.rows);
        }
        const MatrixView<float> whole = x_.reshape(rows_, size_.height * size_.width);
        channels_.reshape(rows_, pixels() * channels);
        set_zero(grey_.reshape(rows_, pixels()));
        for (Index c = 0; c < channels; ++c) {
            set_zero(whole);
            copy(shifted.transposed().columns(c, whole.cols, channels), whole.row_range(0, count_));
            apply({{1, 0}, {0, 0, 2}}, whole, whole, whole); // from 0 to 2
            filter(whole, size_.height, down_.shrink, across_.shrink, channel(c));
            add_to(grey_.view(), channel(c), 1 / static_cast<float>(channels));
        }
    }

    /// The detail of the eighth root, which is nearly a logarithm, over its local deviation.
    MatrixView<const float> contrast() {
        const MatrixView<float> detail = result_.reshape(rows_, pixels());
        const MatrixView<float> x = x_.reshape(rows_, pixels());
        const MatrixView<float> y = y_.reshape(rows_, pixels());
        constexpr Wedge::Side lifted{1, 0, 1.0F / 255};
        apply({lifted, lifted}, grey_.view(), grey_.view(), detail);
        for (int i = 0; i < 3; ++i) {
            take_roots(detail);
        }
        filter(detail, down_.size, down_.narrow_blur, across_.narrow_blur, x);
        add_to(detail, x, -1);
        TUBAL_AT_LEVEL(take_squares(detail.data, x.data, rows_ * pixels()));
        filter(x, down_.size, down_.wide_blur, across_.wide_blur, y);
        TUBAL_AT_LEVEL(divide_by_deviation(detail.data, y.data, 0.002F, rows_ * pixels()));
        return detail.row_range(0, count_);
    }

    /// The gradient of the root, split between the two nearest of eight directions.
    MatrixView<const float> edges() {
        const MatrixView<float> x = x_.reshape(rows_, pixels());
        const MatrixView<float> y = y_.reshape(rows_, pixels());
        const MatrixView<float> root = plane_.reshape(rows_, pixels());
        copy(grey_.view(), root);
        take_roots(root);
        filter(root, down_.size, {}, across_.gradient, x);
        filter(root, down_.size, down_.gradient, {}, y);
        constexpr float diagonal = std::numbers::sqrt2_v<float>;
        result_.reshape(rows_, directions * cells());
        Index plane = 0;
        for (Wedge wedge : {Wedge{{1, -1}, {1, 1}}, Wedge{{diagonal, 0}, {0, diagonal}}}) {
            for (int turn = 0; turn < 4; ++turn) {
                pool(wedge, x, y, &AxisFilters::narrow_pool, plane++);
                wedge = {{-wedge.one.y, wedge.one.x}, {-wedge.other.y, wedge.other.x}};
            }
        }
        return result_.view().row_range(0, count_);
    }

    /// A soft histogram of the greys, and how far each channel lies above and below the grey.
    MatrixView<const float> tones() {
        result_.reshape(rows_, (greys + (2 * colours())) * cells());
        constexpr auto slope = static_cast<float>(greys - 1);
        Index plane = 0;
        for (; plane < greys; ++plane) {
            const auto peak = static_cast<float>(plane);
            pool({{slope, 0, 1 - peak}, {-slope, 0, 1 + peak}}, grey_.view(), grey_.view(),
                 &AxisFilters::wide_pool, plane);
        }
        for (Index c = 0; c < colours(); ++c) {
            for (const float gain : {5.0F, -5.0F}) {
                pool({{gain, -gain}, {gain, -gain}}, channel(c), grey_.view(),
                     &AxisFilters::narrow_pool, plane++);
            }
        }
        return result_.view().row_range(0, count_);
    }

private:
    double shrinking() const {
        return std::sqrt(static_cast<double>(size_.height * size_.width)) / 48;
    }
    Index pixels() const { return down_.size * across_.size; }
    Index cells() const { return down_.cells * across_.cells; }
    Index colours() const { return size_.channels > 1 && size_.channels <= 8 ? size_.channels : 0; }
    MatrixView<float> channel(Index c) { return channels_.view().columns(c * pixels(), pixels()); }

    static void apply(const Wedge& wedge, Input<float> x, Input<float> y,
                      const MatrixView<float>& out) {
        TUBAL_AT_LEVEL(apply_wedge(wedge, x.data, y.data, out.data, out.rows * out.cols));
    }

    static void take_roots(const MatrixView<float>& x) {
        TUBAL_AT_LEVEL(take_roots(x.data, x.rows * x.cols));
    }

    /// An empty filter leaves its axis as it is.
    void filter(Input<float> plane, Index height, const Dense<float>& down,
                const Dense<float>& across, const MatrixView<float>& out) {
        const Index width = plane.cols / height;
        if (down.cols() > 0) {
            const MatrixView<float> half = half_.reshape(rows_ * width, down.cols());
            multiply<float>({plane.data, rows_ * width, height}, down.view(), half);
            height = down.cols();
            plane = {half.data, rows_, width * height};
        }
        if (across.cols() == 0) {
            return copy(plane, out);
        }
        for (Index i = 0; i < height; ++i) {
            multiply(plane.columns(i * width, width), across.view(),
                     out.columns(i * across.cols(), across.cols()));
        }
    }

    /// Sets a plane of the result to the root of the wedge's means about each cell.
    void pool(const Wedge& wedge, Input<float> x, Input<float> y,
              Dense<float> AxisFilters::* pooling, Index plane) {
        const MatrixView<float> out = result_.view().columns(plane * cells(), cells());
        apply(wedge, x, y, plane_.reshape(rows_, pixels()));
        filter(plane_.view(), down_.size, down_.*pooling, across_.*pooling, out);
        take_roots(out);
    }

    ThumbnailSize size_;
    AxisFilters down_;
    AxisFilters across_;
    Index count_ = 0;
    Index rows_ = 0; ///< the count, in whole packs
    Dense<double> shifted_;
    Dense<float> channels_;
    Dense<float> grey_;
    Dense<float> x_;
    Dense<float> y_;
    Dense<float> plane_;
    Dense<float> half_;
    Dense<float> result_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
