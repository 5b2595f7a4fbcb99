#pragma once

#include <tubal/algebra/operand.hpp>

namespace tubal::inline TUBAL_BUILD::detail {

/// The share of the largest entry by which a tensor may differ from its transpose.
template <Real Scalar>
inline constexpr double symmetry_tolerance = std::same_as<Scalar, float> ? 1e-4 : 1e-10;

/// Holds the slices of a symmetric tensor to one scale, that of its largest entry.
class SymmetryTest {
public:
    template <Real Scalar>
    SymmetryTest(const Slices<Scalar>& a, std::string_view caller)
        : layout_(a.layout()), caller_(caller), share_(symmetry_tolerance<Scalar>) {
        std::vector<double> sizes(a.count());
        parallel_for(a.count(), Work::pass(a.rows() * a.cols()),
                     [&](Index f) { sizes[f] = largest_magnitude(a[f]); });
        largest_ = largest_weighted(layout_, [&](Index f) { return sizes[f]; });
    }

    /// The tensor's largest entry, on the scale of slice f.
    double largest(Index f) const { return largest_ / layout_.row_scale(f); }

    /// Replaces slice f by its mean with its adjoint. Refuses it if the two differ.
    void symmetrise(Index f, const MatrixView<double>& slice) {
        const MatrixView<double> gap = room_.reshape(slice.rows, slice.rows, slice.is_complex());
        copy(slice.adjoint(), gap);
        add_to(gap, slice, -1);
        if (!(largest_magnitude(gap) <= share_ * largest(f))) {
            refuse(caller_, "slice ", layout_[f].index,
                   " of the spectrum is not Hermitian, but the tensor must equal its transpose");
        }
        add_to(slice, gap, 0.5);
    }

private:
    Layout layout_;
    std::string_view caller_;
    double share_;
    double largest_ = 0;
    Dense<double> room_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
