#pragma once

#include <tubal/io/png.hpp>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace examples {

/// Images of one size in a grid, as a PNG file.
class Sheet {
public:
    using Index = tubal::Index;

    struct Cell {
        std::vector<double> pixels;
        bool has_own_scale;
    };

    /// `width` counts pixels, each of which has `channels` values.
    Sheet(Index height, Index width, Index channels)
        : height_(height), width_(width), channels_(channels) {}

    /// An image that does not have a scale of its own shares one with all such.
    void add(const tubal::Samples& samples, Index j, bool has_own_scale = false) {
        Cell& cell =
            cells_.emplace_back(Cell{std::vector<double>(samples.pixels()), has_own_scale});
        samples.read(j, cell.pixels.data());
    }

    /// Each row holds a whole number of groups of `group` images.
    void write(const std::filesystem::path& path, Index group = 1) const {
        const Index count = std::ssize(cells_);
        const Index zoom = std::max<Index>(1, 64 / std::max(height_, width_));
        const Index across = std::min(
            count, group * std::lround(std::ceil(std::sqrt(count) / static_cast<double>(group))));
        const Index down = (count + across - 1) / across;
        const Index gap = 4;
        const Index canvas_width = (across * ((zoom * width_) + gap)) + gap;
        const Index canvas_height = (down * ((zoom * height_) + gap)) + gap;
        std::vector<float> canvas(canvas_height * canvas_width * channels_, 255);
        const Range shared = shared_range();
        for (Index n = 0; n < count; ++n) {
            const Range range = cells_[n].has_own_scale ? range_of(cells_[n]) : shared;
            const Index top = gap + (n / across * ((zoom * height_) + gap));
            const Index left = gap + (n % across * ((zoom * width_) + gap));
            for (Index i = 0; i < zoom * height_; ++i) {
                for (Index k = 0; k < zoom * width_ * channels_; ++k) {
                    const Index pixel = (i / zoom * width_) + (k / channels_ / zoom);
                    canvas[((((top + i) * canvas_width) + left) * channels_) + k] =
                        range.shade(cells_[n].pixels[(pixel * channels_) + (k % channels_)]);
                }
            }
        }
        tubal::io::write_png(path, {canvas.data(), {canvas_height, canvas_width, channels_}});
    }

private:
    struct Range {
        double lowest = HUGE_VAL;
        double highest = -HUGE_VAL;

        /// A missing value is black.
        float shade(double value) const {
            const double level = highest > lowest ? (value - lowest) / (highest - lowest) : 0.5;
            return std::isnan(value) ? 0 : static_cast<float>(255 * std::clamp(level, 0.0, 1.0));
        }
    };

    static Range range_of(const Cell& cell) {
        Range range;
        for (const double value : cell.pixels) {
            range = {std::fmin(range.lowest, value), std::fmax(range.highest, value)};
        }
        return range;
    }

    Range shared_range() const {
        Range shared;
        for (const Cell& cell : cells_) {
            const Range own = cell.has_own_scale ? Range() : range_of(cell);
            shared = {std::min(shared.lowest, own.lowest), std::max(shared.highest, own.highest)};
        }
        return shared;
    }

    Index height_;
    Index width_;
    Index channels_;
    std::vector<Cell> cells_;
};

/// Up to `most` places, evenly spread below `count`.
inline std::vector<tubal::Index> spread_places(tubal::Index count, tubal::Index most) {
    std::vector<tubal::Index> places(std::min(count, most));
    for (tubal::Index i = 0; i < std::ssize(places); ++i) {
        places[i] = i * count / std::ssize(places);
    }
    return places;
}

} // namespace examples
