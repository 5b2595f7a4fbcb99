#pragma once

// Trying a policy on fixed tubes: to know it again, and to hold it to what it declares.

#include <tubal/core/detail/random.hpp>
#include <tubal/kernel/vectors/copy.hpp>
#include <tubal/transform/detail/apply.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace tubal::detail {

/// The spectrum of the tube 1, 1/2, 1/3, ...
template <class Transform>
Vector<double> fingerprint(const Transform& transform, Index depth) {
    Matrix<double> tube(1, depth);
    for (Index k = 0; k < depth; ++k) {
        tube(0, k) = 1 / static_cast<double>(k + 1);
    }
    return transformed(transform, Direction::forward, tube).transpose();
}

/// A mistake in a policy would give wrong results and no other sign. The bound lets pass the
/// rounding of a matrix that is ill conditioned or was typed with six digits.
class PolicyProbe {
public:
    template <class Transform>
    PolicyProbe(const Transform& transform, const std::vector<Frequency>& frequencies, Index depth)
        : tubes_(random_tubes(depth)),
          spectra_(transformed(transform, Direction::forward, tubes_)) {
        require_close(transformed(transform, Direction::inverse, spectra_), tubes_,
                      "inverse() must undo forward()");
        if constexpr (OrthogonalTransform<Transform>) {
            check_energy(frequencies);
        }
        if constexpr (requires { transform.reflected(depth, depth); }) {
            Matrix<double> moved = Matrix<double>::Zero(tubes_.rows(), depth);
            for (Index k = 0; k < depth; ++k) {
                const Index place = transform.reflected(k, depth);
                require_range(caller, "a place that reflected() gives", place, 0, depth - 1);
                moved.col(place) = tubes_.col(k);
            }
            spectra_.rightCols(depth - std::ssize(frequencies)) *= -1;
            require_close(transformed(transform, Direction::forward, moved), spectra_,
                          "reflected() must conjugate the spectrum");
        }
    }

private:
    static constexpr std::string_view caller = "TransformPolicy";
    static constexpr double bound = 1e-4;

    static Matrix<double> random_tubes(Index depth) {
        Random random(0);
        Matrix<double> tubes(2, depth);
        std::generate_n(tubes.data(), tubes.size(), [&] { return random.symmetric(); });
        return tubes;
    }

    static void require_close(Matrix<double> found, const Matrix<double>& wanted,
                              const char* duty) {
        add_to(view_of(found), view_of(wanted), -1);
        const double error = frobenius_norm(view_of(found)) / frobenius_norm(view_of(wanted));
        if (std::isnan(error) || error > bound) {
            refuse(caller, duty, ", but at depth ", wanted.cols(), " the relative error is ",
                   error);
        }
    }

    void check_energy(const std::vector<Frequency>& frequencies) const {
        double energy = 0;
        Index real = 0;
        Index imag = std::ssize(frequencies);
        for (const Frequency& frequency : frequencies) {
            const double scale = std::sqrt(frequency.energy_weight());
            energy += squared_norm(view_of(spectra_).columns(real++, 1), scale);
            energy +=
                frequency.is_real() ? 0 : squared_norm(view_of(spectra_).columns(imag++, 1), scale);
        }
        if (const double ratio = energy / squared_norm(view_of(tubes_));
            std::abs(ratio - 1) > bound) {
            refuse(caller, "at depth ", tubes_.cols(), " the weighted spectrum has ", ratio,
                   " times the energy of the tubes. With orthogonal_rows, the rows of M must be "
                   "orthogonal, and each weight must be 1 / |row|^2");
        }
    }

    Matrix<double> tubes_;
    Matrix<double> spectra_;
};

} // namespace tubal::detail
