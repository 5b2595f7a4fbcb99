#pragma once

#include <tubal/algebra/detail/eigen_slices.hpp>
#include <tubal/algebra/detail/transform_tubes.hpp>

#include <complex>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

/// A tensor in the transform domain. Operations on spectra work slice by slice, so a chain of them
/// pays for only one transform at each end. Every value is finite.
/// \snippet examples.cpp Spectrum
template <RealOrComplex Scalar = double, TransformPolicy Transform = Dct>
class Spectrum {
    using Part = RealOf<Scalar>;

public:
    /// The scalar type in which the algebra computes.
    using scalar_type = Scalar;

    /// The transform policy.
    using transform_type = Transform;

    /// An empty spectrum, like an empty Tensor.
    Spectrum()
        requires std::default_initializable<Transform>
    = default;

    /// Transforms a tensor or a view. Throws std::invalid_argument for NaN or infinity, and
    /// std::overflow_error.
    template <TensorLike A>
        requires std::same_as<TensorOf<A>, Tensor<Scalar, Transform>>
    explicit Spectrum(const A& a)
        : Spectrum({}, detail::to_slices(a, "Spectrum"), detail::policy_of(a)) {}

    /// All zeros. Throws std::invalid_argument for a size below 1, or a depth that the transform
    /// cannot serve.
    Spectrum(Index rows, Index cols, Index depth, Transform transform = {})
        : transform_(std::move(transform)) {
        detail::checked_size("Spectrum", {rows, cols, depth});
        state_ = {detail::layout_for<Scalar>(transform_, depth), rows, cols, detail::Fill::zeros};
    }

    /// From one Eigen matrix for each stored slice. Throws as set_slice() does, and if their number
    /// is not that of frequencies().
    template <detail::EigenDense Slice>
    Spectrum(const std::vector<Slice>& slices, Index depth, Transform transform = {})
        : Spectrum(slices.empty() ? 1 : slices[0].rows(), slices.empty() ? 1 : slices[0].cols(),
                   depth, std::move(transform)) {
        detail::require_range("Spectrum", "the number of slices", std::ssize(slices),
                              state_.count(), state_.count());
        for (Index f = 0; f < state_.count(); ++f) {
            set_slice(f, slices[f]);
        }
    }

    /// The number of horizontal slices.
    Index rows() const { return shape().rows; }

    /// The number of lateral slices.
    Index cols() const { return shape().cols; }

    /// The length of a tube. Fewer slices may be stored: see frequencies().
    Index depth() const { return shape().depth; }

    /// The shape of the tensor that it stands for.
    Shape shape() const { return state_.shape(); }

    /// Whether it was default-constructed or has been moved from.
    bool empty() const { return state_.values().size() == 0; }

    /// The transform that defines its product.
    const Transform& transform() const { return transform_; }

    /// One entry for each stored slice.
    const std::vector<Frequency>& frequencies() const { return state_.layout().frequencies(); }

    /// A rows x cols copy of stored slice f. It is const, so that writing to it does not compile.
    /// Throws std::invalid_argument unless f is a position in frequencies().
    // NOLINTNEXTLINE(*-const-return-type)
    const Matrix<std::complex<Part>> slice(Index f) const {
        detail::require_range("Spectrum::slice", "the slice", f, 0, state_.count() - 1);
        Matrix<std::complex<Part>> result;
        detail::read_slice(state_[f], result);
        return result;
    }

    /// Writes a real or complex Eigen matrix to stored slice f, and so to its conjugate too. Throws
    /// std::invalid_argument, and writes nothing, for another shape, for NaN and infinity, and for
    /// an imaginary part beyond rounding in a slice that must be real.
    template <class Derived>
    void set_slice(Index f, const Eigen::DenseBase<Derived>& values) {
        constexpr std::string_view caller = "Spectrum::set_slice";
        detail::require_range(caller, "the slice", f, 0, state_.count() - 1);
        detail::Dense<Part> checked(rows(), cols(), state_[f].is_complex());
        detail::write_slice(caller, f, values.derived().eval(), checked.view());
        const detail::WatchScope uninterrupted(nullptr);
        detail::copy(checked.view(), state_[f]);
    }

    /// Transforms back, into a new tensor. Throws std::overflow_error.
    Tensor<Scalar, Transform> tensor() const& {
        return detail::to_tensor<Scalar>(state_, transform_, "Spectrum::tensor");
    }

    /// Transforms a temporary back, reusing its memory. Throws std::overflow_error.
    Tensor<Scalar, Transform> tensor() && {
        return detail::to_tensor<Scalar>(detail::Slices<Part>(std::move(state_)), transform_,
                                         "Spectrum::tensor");
    }

private:
    friend struct detail::Access;

    Spectrum(detail::Access /*key*/, detail::Slices<Part> slices, Transform transform)
        : state_(std::move(slices)), transform_(std::move(transform)) {}

    detail::Slices<Part> state_;
    [[no_unique_address]] Transform transform_{};
};

/// Deduces the scalar type and the transform from a tensor or a view.
template <TensorLike A>
Spectrum(const A&) -> Spectrum<ScalarOf<A>, TransformOf<A>>;

} // namespace tubal::inline TUBAL_BUILD
