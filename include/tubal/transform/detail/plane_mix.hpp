#pragma once

#include <tubal/kernel/vectors/copy.hpp>
#include <tubal/transform/detail/layout.hpp>

#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The spectrum of two axes, from the real planes that transforming each in turn gives.
///
/// Plane (p, q) of those is number p + depth * q, where depth is the first axis's. If two complex
/// slices have the planes (r, i) and (r', i'), then their product is (rr' - ii', ir' + ri'), and
/// the first times the conjugate of the second is (rr' + ii', ir' - ri').
class PlaneMix {
public:
    PlaneMix(const Layout& first, const Layout& second);

    const std::vector<Frequency>& frequencies() const { return frequencies_; }
    Index depth() const { return std::ssize(terms_); }
    bool is_identity() const { return is_identity_; }

    /// Each plane is a column.
    template <Real Scalar>
    void forward(Input<Scalar> in, const MatrixView<Scalar>& out) const {
        for (Index plane = 0; plane < depth(); ++plane) {
            const Term& term = terms_[plane];
            combine<Scalar>(in.column(term.first), 1, in.column(term.second), term.sign,
                            out.column(plane), out.rows);
        }
    }

    /// A sum and a difference stand side by side.
    template <Real Scalar>
    void inverse(Input<Scalar> in, const MatrixView<Scalar>& out) const {
        for (Index plane = 0; plane < depth(); ++plane) {
            const auto [first, second, sign] = terms_[plane];
            const Scalar* const own = in.column(plane);
            if (sign == 0) {
                combine<Scalar>(own, 1, own, 0, out.column(first), out.rows);
            } else {
                const Scalar* const next = in.column(++plane);
                combine<Scalar>(own, 0.5F, next, 0.5F, out.column(first), out.rows);
                combine<Scalar>(own, sign / 2, next, -sign / 2, out.column(second), out.rows);
            }
        }
    }

private:
    /// first + sign * second.
    struct Term {
        Index first;
        Index second = first;
        float sign = 0;
    };

    bool is_identity_;
    std::vector<Frequency> frequencies_;
    std::vector<Term> terms_;
};

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE PlaneMix::PlaneMix(const Layout& first, const Layout& second)
    : is_identity_(first.is_real() && second.is_real()) {
    const Index depth = first.depth();
    std::vector<Term> imaginary;
    for (Index g = 0; g < second.slices(); ++g) {
        for (Index f = 0; f < first.slices(); ++f) {
            const Frequency& a = first[f];
            const Frequency& b = second[g];
            const Index rr = f + (depth * g);
            const Index ir = first.imag_plane(f) + (depth * g);
            const Index ri = f + (depth * second.imag_plane(g));
            const Index ii = first.imag_plane(f) + (depth * second.imag_plane(g));
            const auto add = [&](Index index, Index conjugate, Term real) {
                frequencies_.push_back({a.index + (depth * index),
                                        a.conjugate + (depth * conjugate), a.weight * b.weight});
                terms_.push_back(real);
            };
            if (a.is_real() || b.is_real()) {
                add(b.index, b.conjugate, {rr});
                if (a.is_real() != b.is_real()) {
                    imaginary.push_back({a.is_real() ? ri : ir});
                }
            } else {
                add(b.index, b.conjugate, {rr, ii, -1});
                add(b.conjugate, b.index, {rr, ii, 1});
                imaginary.insert(imaginary.end(), {{ir, ri, 1}, {ir, ri, -1}});
            }
        }
    }
    terms_.insert(terms_.end(), imaginary.begin(), imaginary.end());
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
