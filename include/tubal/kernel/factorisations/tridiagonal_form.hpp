#pragma once

#include <tubal/kernel/factorisations/reflector.hpp>
#include <tubal/kernel/factorisations/tridiagonal_eigen.hpp>
#include <tubal/kernel/vectors/copy.hpp>
#include <tubal/kernel/vectors/simd.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// A Hermitian matrix as Q T Q^H, with T real and tridiagonal, by Householder reflections.
///
/// Q = H_{n-1} ... H_1 D, where H_m = I - u u^H acts on the first m coordinates and the diagonal
/// D holds the phases that make T real.
struct TridiagonalForm {
    /// Column m holds the u of H_m. Spare rows and columns are scratch.
    Dense<double> reflections;
    std::vector<double> diagonal;
    std::vector<double> off_diagonal; ///< T(i, i + 1), and a last zero
    std::vector<Complex> phases;
};

/// How many threads can share a product with an m x m triangle, each for some microseconds.
inline Index sweep_pieces(Index m, bool is_complex) {
    return std::clamp<Index>(m * m / (is_complex ? 32768 : 65536), 1, 16);
}

} // namespace tubal::inline TUBAL_BUILD::detail

#define TUBAL_SIMD_FILE "tubal/kernel/factorisations/tridiagonal_form.simd.hpp"
#include <tubal/kernel/vectors/each_level.hpp>
