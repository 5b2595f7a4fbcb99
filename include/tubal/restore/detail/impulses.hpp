#pragma once

// Salt and pepper: entries that were set to the least or the greatest value, whatever lay there.

#include <tubal/core/detail/parallel.hpp>
#include <tubal/core/view.hpp>
#include <tubal/kernel/vectors/extent.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace tubal::inline TUBAL_BUILD::detail {

/// The known entries within two rows and columns of one, in its plane.
class Neighbourhood {
public:
    Neighbourhood(const View<double>& a, Index entry) {
        const Index row = entry % a.rows();
        const Index col = entry / a.rows() % a.cols();
        const double own = a.data()[entry];
        for (Index j = std::max<Index>(-2, -col); j <= std::min<Index>(2, a.cols() - 1 - col);
             ++j) {
            for (Index i = std::max<Index>(-2, -row); i <= std::min<Index>(2, a.rows() - 1 - row);
                 ++i) {
                const double value = a.data()[entry + i + (j * a.rows())];
                values_.at(count_) = value;
                count_ += std::isnan(value) ? 0 : 1;
                equal_ += value == own ? 1 : 0;
                touching_ += value == own && std::abs(i) + std::abs(j) == 1 ? 1 : 0;
            }
        }
    }

    double median() {
        std::nth_element(values_.begin(), values_.begin() + (count_ / 2),
                         values_.begin() + count_); // NOLINT(*-use-ranges)
        return values_.at(count_ / 2);
    }

    /// Whether it lies in an area of its own value.
    bool is_plateau() const { return 5 * equal_ > 3 * count_; }

    /// The share of its four nearest that equal it.
    double touching() const { return static_cast<double>(touching_) / 4; }

private:
    std::array<double, 25> values_{};
    Index count_ = 0;
    Index equal_ = 0;
    Index touching_ = 0;
};

/// Whether the entries at this end of the range are impulses. Many then stand far from their
/// surroundings. The tail of other noise would leave as many just short of the end, and the strokes
/// of a drawing would touch each other more often than chance has it.
inline bool has_impulses(const View<double>& a, double end, double range) {
    const Index size = a.rows() * a.cols() * a.depth();
    const Index step = divide_up(size, Index{1} << 20) | 1;
    double ends = 0;
    double spikes = 0;
    double near_spikes = 0;
    double touching = 0;
    for (Index entry = 0; entry < size; entry += step) {
        const double value = a.data()[entry];
        if (std::abs(value - end) < range / 8) {
            Neighbourhood around(a, entry);
            ends += value == end && !around.is_plateau() ? 1 : 0;
            if (!around.is_plateau() && std::abs(value - around.median()) > range / 3) {
                ++(value == end ? spikes : near_spikes);
                touching += value == end ? around.touching() : 0;
            }
        }
    }
    return spikes >= 4 && spikes > 3 * near_spikes &&
           touching / spikes <
               0.12 + (1.5 * ends * static_cast<double>(step) / static_cast<double>(size));
}

/// Copies a view in the order of a Tensor, with NaN for salt and pepper. Returns how many there
/// were.
inline Index copy_without_impulses(const View<double>& a, double* out) {
    const Index size = a.rows() * a.cols() * a.depth();
    std::copy_n(a.data(), size, out);
    const Extent extent = extent_of(a.data(), size);
    Index count = 0;
    for (const double end : {extent.lowest, extent.highest}) {
        if (has_impulses(a, end, extent.width())) {
            for (Index entry = 0; entry < size; ++entry) {
                if (a.data()[entry] == end && !Neighbourhood(a, entry).is_plateau()) {
                    out[entry] = NAN;
                    ++count;
                }
            }
        }
    }
    return count;
}

} // namespace tubal::inline TUBAL_BUILD::detail
