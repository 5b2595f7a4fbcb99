#pragma once

// Trying a policy on fixed tubes: to know it again, and to hold it to what it declares.

#include <tubal/transform/detail/apply.hpp>

#include <functional>
#include <span>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The spectrum of the tube 1, 1/2, 1/3, ...
std::vector<double> fingerprint(TileTransform<double> transform, Index depth);

/// |found - wanted| / |wanted|.
double relative_gap(Input<double> found, Input<double> wanted);

/// A mistake in a policy would give wrong results and no other sign. The bound lets pass the
/// rounding of a matrix that is ill conditioned or was typed with six digits. `reflected` is null
/// if the policy has none.
void probe_policy(TileTransform<double> transform, std::span<const Frequency> frequencies,
                  Index depth, bool has_orthogonal_rows,
                  const std::function<Index(Index)>& reflected);

template <class Policy>
std::function<Index(Index)> reflection_of(const Policy& policy, Index depth) {
    if constexpr (requires { policy.reflected(depth, depth); }) {
        return [&policy, depth](Index k) { return policy.reflected(k, depth); };
    } else {
        return nullptr;
    }
}

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/kernel/vectors/columns.hpp>

#include <cmath>

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE std::vector<double> fingerprint(TileTransform<double> transform, Index depth) {
    std::vector<double> tube(depth);
    std::vector<double> spectrum(depth);
    for (Index k = 0; k < depth; ++k) {
        tube[k] = 1 / static_cast<double>(k + 1);
    }
    transform(Direction::forward, {tube.data(), 1, depth}, {spectrum.data(), 1, depth});
    return spectrum;
}

TUBAL_INLINE double relative_gap(Input<double> found, Input<double> wanted) {
    Dense<double> gap = copy_of(found);
    add_to(gap.view(), wanted, -1);
    return frobenius_norm(gap.view()) / frobenius_norm(wanted);
}

TUBAL_INLINE void probe_policy(TileTransform<double> transform,
                               std::span<const Frequency> frequencies, Index depth,
                               bool has_orthogonal_rows,
                               const std::function<Index(Index)>& reflected) {
    constexpr std::string_view caller = "TransformPolicy";
    constexpr double bound = 1e-4;
    Dense<double> tubes(2, depth);
    set_random(tubes.view(), 0);
    Dense<double> spectra = transformed(transform, Direction::forward, tubes.view());
    const auto require_close = [&](const Dense<double>& found, const Dense<double>& wanted,
                                   const char* duty) {
        if (const double error = relative_gap(found.view(), wanted.view());
            std::isnan(error) || error > bound) {
            refuse(caller, duty, ", but at depth ", depth, " the relative error is ", error);
        }
    };
    require_close(transformed(transform, Direction::inverse, spectra.view()), tubes,
                  "inverse() must undo forward()");

    double energy = 0;
    for (Index real = 0, imag = std::ssize(frequencies); const Frequency& frequency : frequencies) {
        const double scale = std::sqrt(frequency.energy_weight());
        energy += squared_norm(spectra.view().columns(real++, 1), scale);
        energy += frequency.is_real() ? 0 : squared_norm(spectra.view().columns(imag++, 1), scale);
    }
    if (const double ratio = energy / squared_norm(tubes.view());
        has_orthogonal_rows && std::abs(ratio - 1) > bound) {
        refuse(caller, "at depth ", depth, " the weighted spectrum has ", ratio,
               " times the energy of the tubes. With orthogonal_rows, the rows of M must be "
               "orthogonal, and each weight must be 1 / |row|^2");
    }

    if (reflected) {
        Dense<double> moved(2, depth, false, Fill::zeros);
        for (Index k = 0; k < depth; ++k) {
            const Index place = reflected(k);
            require_range(caller, "a place that reflected() gives", place, 0, depth - 1);
            copy(tubes.view().columns(k, 1), moved.view().columns(place, 1));
        }
        const MatrixView<double> imaginary =
            spectra.view().columns(std::ssize(frequencies), depth - std::ssize(frequencies));
        copy(imaginary, imaginary, -1);
        require_close(transformed(transform, Direction::forward, moved.view()), spectra,
                      "reflected() must conjugate the spectrum");
    }
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
