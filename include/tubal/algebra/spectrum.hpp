#pragma once

#include <tubal/algebra/detail/transform_tubes.hpp>
#include <tubal/kernel/vectors/elements.hpp>

#include <complex>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

/// A tensor after its transform. Operations on spectra work slice by slice, so a chain of them
/// pays for one transform at each end. Every value is finite.
template <Real Scalar = double, TransformPolicy Transform = Dct>
class Spectrum {
public:
    using scalar_type = Scalar;
    using transform_type = Transform;

    explicit Spectrum(const Tensor<Scalar, Transform>& a)
        : Spectrum({}, detail::to_slices(a, "Spectrum"), a.transform()) {}

    Index rows() const { return state_.rows(); }
    Index cols() const { return state_.cols(); }
    Index depth() const { return state_.layout().depth(); }
    Shape shape() const { return state_.shape(); }
    const Transform& transform() const { return transform_; }

    /// One entry for each stored slice.
    const std::vector<Frequency>& frequencies() const { return state_.layout().frequencies(); }

    /// A copy of stored slice f. It is const, so that writing to it does not compile.
    // NOLINTNEXTLINE(*-const-return-type)
    const Matrix<std::complex<Scalar>> slice(Index f) const {
        detail::require_range("Spectrum::slice", "the slice", f, 0, state_.count() - 1);
        Matrix<std::complex<Scalar>> result = detail::as_eigen(state_[f]);
        if (state_[f].is_complex()) {
            result.imag() = detail::as_eigen(state_[f].stored_imag());
        }
        return result;
    }

    /// Transforms back; a temporary does so in its own memory.
    Tensor<Scalar, Transform> tensor() const& {
        return detail::to_tensor(state_, transform_, "Spectrum::tensor");
    }

    Tensor<Scalar, Transform> tensor() && {
        detail::Slices<Scalar> taken = std::move(state_);
        return detail::to_tensor(std::move(taken), transform_, "Spectrum::tensor");
    }

    friend Spectrum operator+(const Spectrum& a, const Spectrum& b) {
        return a.combined("operator+", detail::Operation::add, &b);
    }

    friend Spectrum operator-(const Spectrum& a, const Spectrum& b) {
        return a.combined("operator-", detail::Operation::subtract, &b);
    }

    friend Spectrum operator-(const Spectrum& a) { return -1.0 * a; }

    friend Spectrum operator*(double factor, const Spectrum& a) {
        const auto times = detail::checked_factor<Scalar>("operator*", factor);
        return a.combined("operator*", detail::Operation::multiply, nullptr, times);
    }

    friend Spectrum operator*(const Spectrum& a, double factor) { return factor * a; }

private:
    friend struct detail::Access;

    Spectrum(detail::Access /*key*/, detail::Slices<Scalar> slices, Transform transform)
        : state_(std::move(slices)), transform_(std::move(transform)) {}

    /// With another spectrum, or else with the factor.
    Spectrum combined(std::string_view caller, detail::Operation operation, const Spectrum* other,
                      Scalar factor = 1) const {
        const Spectrum& right = other != nullptr ? *other : *this;
        detail::require_same_shape(caller, shape(), right.shape());
        detail::require_same_transform(caller, transform_, right.transform_);
        detail::Slices<Scalar> result(state_.layout(), rows(), cols());
        if (!detail::map_elements(operation, state_.values().data(), right.state_.values().data(),
                                  factor, result.values().data(), result.values().size())) {
            detail::overflow<Scalar>(caller);
        }
        return {{}, std::move(result), transform_};
    }

    detail::Slices<Scalar> state_;
    [[no_unique_address]] Transform transform_;
};

/// The Frobenius norm of the tensor, without transforming back.
template <class Scalar, OrthogonalTransform Transform>
Scalar norm(const Spectrum<Scalar, Transform>& a) {
    const detail::Slices<Scalar>& slices = detail::Access::state(a);
    const Index face = a.rows() * a.cols();
    std::vector<double> planes(a.depth());
    detail::parallel_for(a.depth(), detail::Work::pass(face), [&](Index plane) {
        const Frequency& frequency = slices.layout()[slices.layout().slice_of_plane(plane)];
        planes[plane] = std::sqrt(frequency.energy_weight()) *
                        detail::norm_of(slices.values().data() + (plane * face), face);
    });
    return detail::narrowed_result<Scalar>(detail::norm_of(planes.data(), a.depth()), "norm");
}

} // namespace tubal::inline TUBAL_BUILD
