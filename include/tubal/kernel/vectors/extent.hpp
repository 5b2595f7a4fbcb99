#pragma once

#include <tubal/kernel/vectors/simd.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <ostream>

namespace tubal::detail {

/// The least and the greatest of some values. NaN does not count.
struct Extent {
    double lowest = HUGE_VAL;
    double highest = -HUGE_VAL;

    bool is_empty() const { return lowest > highest; }
    double width() const { return highest - lowest; }

    void take(const Extent& other) {
        lowest = std::min(lowest, other.lowest);
        highest = std::max(highest, other.highest);
    }

    void take(double value) { take({value, value}); }

    /// Of doubles or of bytes.
    template <class T>
    static Extent of(const T* values, Index size) {
        using Packed = typename PackOf<T>::Type;
        using Lanes = std::array<T, pack_bytes / sizeof(T)>;
        constexpr Index width = pack_bytes / sizeof(T);
        constexpr T top =
            Real<T> ? std::numeric_limits<T>::infinity() : std::numeric_limits<T>::max();
        Extent all;
        if (size < 2 * width) {
            std::for_each_n(values, size, [&](double value) { all.take(value); });
            return all;
        }
        // Two chains of comparisons run at once. The last step overlaps the one before.
        std::array<Packed, 2> low{top + Packed{}, top + Packed{}};
        std::array<Packed, 2> high{Real<T> ? -low[0] : Packed{}, Real<T> ? -low[0] : Packed{}};
        for (Index first = 0; first < size; first += 2 * width) {
            unrolled<2>([&](Index c) {
                Packed x;
                std::memcpy(&x, values + std::min(first, size - (2 * width)) + (c * width),
                            sizeof x);
                low[c] = x < low[c] ? x : low[c];
                high[c] = x > high[c] ? x : high[c];
            });
        }
        return {static_cast<double>(
                    std::ranges::min(__builtin_bit_cast(Lanes, low[0] < low[1] ? low[0] : low[1]))),
                static_cast<double>(std::ranges::max(
                    __builtin_bit_cast(Lanes, high[0] > high[1] ? high[0] : high[1])))};
    }

    friend std::ostream& operator<<(std::ostream& out, const Extent& extent) {
        return out << extent.lowest << " to " << extent.highest;
    }
};

} // namespace tubal::detail
