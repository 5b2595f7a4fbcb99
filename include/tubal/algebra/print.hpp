#pragma once

#include <tubal/algebra/operand.hpp>

#include <ostream>

namespace tubal::inline TUBAL_BUILD {

/// Prints the shape, and then each frontal slice, or each stored slice of a spectrum, in Eigen's
/// format.
template <Operand A>
std::ostream& operator<<(std::ostream& out, const A& a) {
    constexpr const char* kind = detail::is_spectrum<A> ? "spectrum" : "tensor";
    if (detail::is_empty(a)) {
        return out << "empty " << kind;
    }
    out << a.shape() << ' ' << kind;
    if constexpr (detail::is_spectrum<A>) {
        for (Index f = 0; const Frequency& frequency : a.frequencies()) {
            const auto slice = a.slice(f++);
            out << "\nslice " << frequency.index << '\n';
            frequency.is_real() ? out << slice.real() : out << slice;
        }
    } else {
        Matrix<ScalarOf<A>> slice(a.rows(), a.cols());
        for (Index k = 0; k < a.depth(); ++k) {
            detail::copy_block(detail::window_of(a).range(2, k, 1),
                               detail::Window<ScalarOf<A>>{slice.data(), {a.rows(), a.cols(), 1}});
            out << "\n(:, :, " << k << ")\n" << slice;
        }
    }
    return out;
}

} // namespace tubal::inline TUBAL_BUILD
