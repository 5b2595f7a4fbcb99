#pragma once

// exp(A) by scaling and squaring a Taylor polynomial of degree 16, which the rule of Paterson and
// Stockmeyer (1973) evaluates in six products. The series' tail is bounded by the sizes of A^3 and
// A^4 rather than of A (Al-Mohy and Higham, 2009), so a matrix far from normal is not overscaled.

#include <tubal/kernel/products/multiply.hpp>
#include <tubal/kernel/vectors/magnitude.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace tubal::inline TUBAL_BUILD::detail {

/// Holds scratch space between calls, so keep one for each thread.
template <Real T>
class Exponential {
public:
    /// In place. A result that overflows is not finite.
    void operator()(const MatrixView<T>& a) {
        const auto room = [&](Index i) { return room_[i].reshape(a.rows, a.rows, a.is_complex()); };
        const std::array powers{a, room(0), room(1), room(2)}; // A to A^4
        int squarings = std::max(0, std::ilogb(std::max(1.0, largest_magnitude(a))) - 100);
        if (squarings > 0) { // so that A^4 is finite
            copy(a, a, std::ldexp(1.0, -squarings));
        }
        for (Index p = 1; p < 4; ++p) {
            multiply<T>(powers[p - 1], a, powers[p]);
        }
        // Up to this size, size^17 / 17! is below the rounding of a double.
        constexpr double most_size = 0.8;
        const double size = std::max(std::cbrt(frobenius_norm(powers[2])),
                                     std::sqrt(std::sqrt(frobenius_norm(powers[3]))));
        const int halvings = size > most_size ? std::ilogb(size / most_size) + 1 : 0;
        squarings += halvings;
        for (int p = 0; halvings > 0 && p < 4; ++p) {
            copy(powers[p], powers[p], std::ldexp(1.0, -halvings * (p + 1)));
        }

        // By Horner's rule in A^4, whose coefficients are cubics in A.
        std::array<double, 17> terms{1};
        for (int k = 1; k <= 16; ++k) {
            terms[k] = terms[k - 1] / k;
        }
        MatrixView<T> sum = room(3);
        MatrixView<T> next = room(4);
        copy(powers[3], sum, terms[16]);
        for (Index first = 12; first >= 0; first -= 4) {
            if (first < 12) {
                multiply<T>(powers[3], sum, next);
                std::swap(sum, next);
            }
            for (Index p = 3; p > 0; --p) {
                add_to(sum, powers[p - 1], terms[first + p]);
            }
            add_to_diagonal(sum, first > 0 ? terms[first] : 0);
        }
        // E = exp(A) - I squares as 2 E + E^2, which keeps the digits that adding I would round
        // away. Once exp(A) has decayed, it is the other form that keeps them.
        for (; squarings > 0 && !has_decayed(sum); --squarings) {
            multiply<T>(sum, sum, next);
            add_to(next, sum, 2);
            std::swap(sum, next);
        }
        add_to_diagonal(sum, 1);
        for (; squarings > 0; --squarings) {
            multiply<T>(sum, sum, next);
            std::swap(sum, next);
        }
        copy(sum, a);
    }

private:
    static void add_to_diagonal(const MatrixView<T>& a, double value) {
        for (Index i = 0; i < a.rows; ++i) {
            a(i, i) += value;
        }
    }

    /// Whether the whole diagonal of I + e is small.
    static bool has_decayed(const MatrixView<T>& e) {
        for (Index i = 0; i < e.rows; ++i) {
            if (std::abs(1 + e(i, i)) >= 0.5) {
                return false;
            }
        }
        return true;
    }

    std::array<Dense<T>, 5> room_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
