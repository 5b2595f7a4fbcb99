#pragma once

// Sums and scalar multiples of tensors, views and spectra.

#include <tubal/algebra/reductions.hpp>

#include <complex>
#include <functional>
#include <utility>

namespace tubal::inline TUBAL_BUILD {

namespace detail {

/// The values of a tensor or a spectrum.
template <class Result>
auto* reals_of(Result& result) {
    if constexpr (is_spectrum<std::remove_const_t<Result>>) {
        return Access::state(result).values().data();
    } else {
        return as_reals(result.data());
    }
}

template <Operand A>
ResultOf<A> unfilled_result(const A& a) {
    if constexpr (is_spectrum<A>) {
        return Access::make<A>(Slices<PartOf<A>>(Access::state(a).layout(), a.rows(), a.cols()),
                               a.transform());
    } else {
        return unfilled_like(a, a.shape());
    }
}

/// See map_elements().
template <Operand A, Operand B>
ResultOf<A> combined(std::string_view caller, Operation operation, const A& a, const B& b,
                     PartOf<A> factor = 1) {
    using Part = PartOf<A>;
    require_alike(caller, a, b);
    ResultOf<A> result = unfilled_result(a);
    const auto map = [=, out = reals_of(result)](Index faults, const Part* x, const Part* y,
                                                 Index place, Index size) {
        return faults + (map_elements(operation, x, y, factor, out + place, size) ? 0 : 1);
    };
    const auto x = tubes_of(a);
    const auto y = tubes_of(b);
    Index faults = 0;
    if constexpr (is_view<A> || is_view<B>) {
        faults = fold_runs<Index>(x, static_cast<const void*>(&a) == &b ? x : y, map, std::plus());
    } else {
        faults = map(0, x.flat(), y.flat(), 0, x.rows() * x.depth());
    }
    if (faults > 0) {
        refuse_result(caller, a, b);
    }
    return result;
}

template <Operand A>
ResultOf<A> times_complex(std::string_view caller, const A& a, std::complex<double> factor) {
    using Part = PartOf<A>;
    checked_factor<Part>(caller, std::abs(factor));
    const auto c = static_cast<Part>(factor.real());
    const auto s = static_cast<Part>(factor.imag());
    ResultOf<A> result(a);
    const Index count = a.rows() * a.cols() * a.depth();
    Part* const real = reals_of(result);
    // A spectrum has its parts in planes, and a tensor side by side.
    Part* const imag = real + (is_spectrum<A> ? count : 1);
    constexpr Index step = is_spectrum<A> ? 1 : 2;
    parallel_ranges(count, elements_per_task, Work::pass(2), [=](Index first, Index size) {
        for (Index i = step * first; i < step * (first + size); i += step) {
            const Part x = std::exchange(real[i], (c * real[i]) - (s * imag[i]));
            imag[i] = (s * x) + (c * imag[i]);
        }
    });
    if (!all_finite(MatrixView<Part>{real, 2 * count, 1})) {
        refuse_result(caller, a, a);
    }
    return result;
}

/// A tensor, a spectrum or a view that is not const.
template <class A>
concept Writable = Operand<std::remove_cvref_t<A>> &&
                   (is_view<std::remove_cvref_t<A>> ? requires(A a) { a(0, 0, 0) = {}; }
                                                    : !std::is_const_v<std::remove_reference_t<A>>);

/// Keeps the target's memory, so that views of it stay valid.
template <class A, class Result>
A&& overwrite(A&& a, const Result& result) {
    const WatchScope uninterrupted(nullptr);
    if constexpr (is_view<std::remove_cvref_t<A>>) {
        std::remove_cvref_t<A> target = a;
        target = result;
    } else {
        const auto values = tubes_of(result);
        map_elements<PartOf<Result>>(Operation::multiply, values.flat(), values.flat(), 1,
                                     reals_of(a), values.rows() * values.depth());
    }
    return std::forward<A>(a);
}

template <class A>
concept ComplexOperand = Operand<A> && !Real<ScalarOf<A>>;

} // namespace detail

/// The element-wise sum. Throws std::invalid_argument if the shapes or the transforms differ or for
/// NaN or infinity, and std::overflow_error. Mixing scalar types or policies, or a Spectrum with a
/// tensor, does not compile.
template <Operand A, SameKindAs<A> B>
ResultOf<A> operator+(const A& a, const B& b) {
    return detail::combined("operator+", detail::Operation::add, a, b);
}

/// The element-wise difference. Throws as the sum does.
template <Operand A, SameKindAs<A> B>
ResultOf<A> operator-(const A& a, const B& b) {
    return detail::combined("operator-", detail::Operation::subtract, a, b);
}

/// Negates every element. Throws std::invalid_argument for NaN or infinity.
template <Operand A>
ResultOf<A> operator-(const A& a) {
    return detail::combined("operator-", detail::Operation::multiply, a, a, -1);
}

/// Multiplies every element by a real number. Throws std::invalid_argument for NaN or infinity, and
/// std::overflow_error.
template <Operand A>
ResultOf<A> operator*(double factor, const A& a) {
    const auto times = detail::checked_factor<detail::PartOf<A>>("operator*", factor);
    return detail::combined("operator*", detail::Operation::multiply, a, a, times);
}

/// Multiplies every element by a real number. Throws std::invalid_argument for NaN or infinity, and
/// std::overflow_error.
template <Operand A>
ResultOf<A> operator*(const A& a, double factor) {
    return factor * a;
}

/// Divides every element by a real number. Throws std::invalid_argument for a divisor of 0 and for
/// NaN or infinity, and std::overflow_error.
template <Operand A>
ResultOf<A> operator/(const A& a, double divisor) {
    const auto by = detail::checked_factor<detail::PartOf<A>>("operator/", divisor);
    if (by == 0) {
        detail::refuse("operator/", "the divisor is 0, but must not be");
    }
    return detail::combined("operator/", detail::Operation::divide, a, a, by);
}

/// Multiplies every element of a complex operand by a complex number. Throws std::invalid_argument
/// for NaN or infinity, and std::overflow_error.
template <detail::ComplexOperand A>
ResultOf<A> operator*(std::complex<double> factor, const A& a) {
    return detail::times_complex("operator*", a, factor);
}

/// Multiplies every element of a complex operand by a complex number. Throws std::invalid_argument
/// for NaN or infinity, and std::overflow_error.
template <detail::ComplexOperand A>
ResultOf<A> operator*(const A& a, std::complex<double> factor) {
    return factor * a;
}

/// Divides every element of a complex operand by a complex number. Throws std::invalid_argument for
/// a divisor of 0 and for NaN or infinity, and std::overflow_error.
template <detail::ComplexOperand A>
ResultOf<A> operator/(const A& a, std::complex<double> divisor) {
    if (divisor == 0.0) {
        detail::refuse("operator/", "the divisor is 0, but must not be");
    }
    return detail::times_complex("operator/", a, 1.0 / divisor);
}

/// Adds to a tensor, a spectrum or a writable view, in its own memory, so views of it stay valid.
/// Throws as `a + b` does, and then leaves `a` unchanged.
template <detail::Writable A, Operand B>
A&& operator+=(A&& a, const B& b) {
    return detail::overwrite(std::forward<A>(a), a + b);
}

/// Subtracts in place, so views of `a` stay valid. Throws as `a - b` does, and then leaves `a`
/// unchanged.
template <detail::Writable A, Operand B>
A&& operator-=(A&& a, const B& b) {
    return detail::overwrite(std::forward<A>(a), a - b);
}

/// Scales in place, so views of `a` stay valid. Throws as `a * factor` does, and then leaves `a`
/// unchanged.
template <detail::Writable A, std::convertible_to<std::complex<double>> Number>
A&& operator*=(A&& a, Number factor) {
    return detail::overwrite(std::forward<A>(a), a * factor);
}

/// Divides in place, so views of `a` stay valid. Throws as `a / divisor` does, and then leaves `a`
/// unchanged.
template <detail::Writable A, std::convertible_to<std::complex<double>> Number>
A&& operator/=(A&& a, Number divisor) {
    return detail::overwrite(std::forward<A>(a), a / divisor);
}

#define TUBAL_REFUSE_MIXING(name)                                                                  \
    template <Operand A, Operand B>                                                                \
        requires(!SameKindAs<B, A>)                                                                \
    TUBAL_REFUSED("the operands must have the same scalar type and transform, and both or "        \
                  "neither be a Spectrum",                                                         \
                  name(const A&, const B&))

TUBAL_REFUSE_MIXING(operator+);
TUBAL_REFUSE_MIXING(operator-);
TUBAL_REFUSE_MIXING(operator*);
TUBAL_REFUSE_MIXING(operator==);

#undef TUBAL_REFUSE_MIXING

} // namespace tubal::inline TUBAL_BUILD
