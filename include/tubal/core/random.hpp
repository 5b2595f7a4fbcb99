#pragma once

#include <tubal/core/types.hpp>

#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>
#include <utility>

namespace tubal::inline TUBAL_BUILD {

/// A seeded random generator whose numbers are the same with every standard library. The standard
/// fixes its engines, but not its distributions.
/// \snippet examples.cpp Random
class Random {
public:
    /// Seeds a 64-bit Mersenne Twister.
    explicit Random(std::uint64_t seed) : engine_(seed) {}

    /// Uniform on [0, 1).
    double uniform() { return static_cast<double>(engine_() >> 11U) * 0x1p-53; }

    /// Uniform on [-1, 1).
    double symmetric() { return (2 * uniform()) - 1; }

    /// Gaussian with mean 0 and deviation 1, by the method of Box and Muller. Its last bit depends
    /// on the system's logarithm and cosine.
    double normal() {
        const double radius = std::sqrt(-2 * std::log(1 - uniform()));
        return radius * std::cos(2 * std::numbers::pi * uniform());
    }

    /// Uniform on 0, ..., count - 1. The count must be positive, which is not checked.
    Index below(Index count) {
        return static_cast<Index>(engine_() % static_cast<std::uint64_t>(count));
    }

    /// Puts the items of a vector or an array in a random order.
    template <class Items>
    void shuffle(Items& items) {
        for (Index left = std::ssize(items); left > 1; --left) {
            std::swap(items[left - 1], items[below(left)]);
        }
    }

private:
    std::mt19937_64 engine_;
};

} // namespace tubal::inline TUBAL_BUILD
