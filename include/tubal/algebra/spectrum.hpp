#pragma once

#include <tubal/algebra/detail/transform_tubes.hpp>
#include <tubal/kernel/vectors/complex_pack.hpp>

#include <complex>
#include <functional>
#include <utility>
#include <vector>

namespace tubal {

/// A tensor after its transform. Operations on spectra work slice by slice, so a chain of them
/// pays for one transform at each end. Every value is finite.
template <Real Scalar = double, TransformPolicy Transform = Dct>
class Spectrum {
public:
    using scalar_type = Scalar;
    using transform_type = Transform;

    explicit Spectrum(const Tensor<Scalar, Transform>& a)
        : Spectrum(detail::to_slices(a, "Spectrum"), a.transform()) {}

    Spectrum(detail::Slices<Scalar> slices, Transform transform)
        : slices_(std::move(slices)), transform_(std::move(transform)) {}

    Index rows() const { return slices_.rows(); }
    Index cols() const { return slices_.cols(); }
    Index depth() const { return slices_.layout().depth(); }
    detail::Shape shape() const { return slices_.shape(); }
    const Transform& transform() const { return transform_; }

    /// One entry for each stored slice.
    const std::vector<Frequency>& frequencies() const { return slices_.layout().frequencies(); }

    /// A copy of stored slice f. It is const, so that writing to it does not compile.
    // NOLINTNEXTLINE(*-const-return-type)
    const Matrix<std::complex<Scalar>> slice(Index f) const {
        detail::require_range("Spectrum::slice", "the slice", f, 0, slices_.count() - 1);
        Matrix<std::complex<Scalar>> result = detail::as_eigen(slices_[f]);
        if (slices_[f].is_complex()) {
            result.imag() = detail::as_eigen(slices_[f].stored_imag());
        }
        return result;
    }

    /// Transforms back; a temporary does so in its own memory.
    Tensor<Scalar, Transform> tensor() const& {
        return detail::to_tensor(slices_, transform_, "Spectrum::tensor");
    }

    Tensor<Scalar, Transform> tensor() && {
        detail::Slices<Scalar> taken = std::move(slices_);
        return detail::to_tensor(std::move(taken), transform_, "Spectrum::tensor");
    }

    friend Spectrum operator+(const Spectrum& a, const Spectrum& b) {
        return a.combined("operator+", std::plus<>(), b);
    }

    friend Spectrum operator-(const Spectrum& a, const Spectrum& b) {
        return a.combined("operator-", std::minus<>(), b);
    }

    friend Spectrum operator-(const Spectrum& a) { return -1.0 * a; }

    friend Spectrum operator*(double factor, const Spectrum& a) {
        const auto times = detail::checked_factor<Scalar>("operator*", factor);
        return a.combined("operator*", [=](auto x) { return times * x; });
    }

    friend Spectrum operator*(const Spectrum& a, double factor) { return factor * a; }

private:
    friend const detail::Slices<Scalar>& state_of(const Spectrum& a) { return a.slices_; }

    template <class Operation, class... Others>
    Spectrum combined(std::string_view caller, Operation operation, const Others&... others) const {
        (detail::require_same_shape(caller, slices_.shape(), others.slices_.shape()), ...);
        (detail::require_same_transform(caller, transform_, others.transform_), ...);
        detail::Slices<Scalar> result(slices_.layout(), rows(), cols());
        if (!detail::map_elements(result.values().size(), result.values().data(), operation,
                                  slices_.values().data(), others.slices_.values().data()...)) {
            detail::overflow<Scalar>(caller);
        }
        return {std::move(result), transform_};
    }

    detail::Slices<Scalar> slices_;
    [[no_unique_address]] Transform transform_;
};

/// The Frobenius norm of the tensor, without transforming back.
template <class Scalar, OrthogonalTransform Transform>
Scalar norm(const Spectrum<Scalar, Transform>& a) {
    const detail::Slices<Scalar>& slices = state_of(a);
    const Index face = a.rows() * a.cols();
    Vector<double> planes(a.depth());
    detail::parallel_for(a.depth(), detail::Work::pass(face), [&](Index plane) {
        const Frequency& frequency = slices.layout()[slices.layout().slice_of_plane(plane)];
        planes[plane] = std::sqrt(frequency.energy_weight()) *
                        detail::norm_of(slices.values().data() + (plane * face), face);
    });
    return detail::narrowed_result<Scalar>(detail::norm_of(planes.data(), planes.size()), "norm");
}

} // namespace tubal
