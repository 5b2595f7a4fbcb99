#pragma once

// Norms, inner products, traces and comparisons, each of which reads every element once.

#include <tubal/algebra/detail/runs.hpp>

#include <cmath>
#include <complex>
#include <functional>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

namespace detail {

/// The square root of the weight of a plane of a spectrum, and the plane.
template <Real Scalar>
std::pair<double, const Scalar*> weighted_plane(const Slices<Scalar>& slices, Index plane) {
    const Frequency& frequency = slices.layout()[slices.layout().slice_of_plane(plane)];
    return {std::sqrt(frequency.energy_weight()),
            slices.values().data() + (plane * slices.rows() * slices.cols())};
}

template <Operand A, Operand B>
ScalarOf<A> checked_sum(std::string_view caller, Complex sum, const A& a, const B& b) {
    if (!fits_in<PartOf<A>>(sum.real()) || !fits_in<PartOf<A>>(sum.imag())) {
        refuse_result(caller, a, b);
    }
    if constexpr (Real<ScalarOf<A>>) {
        return static_cast<ScalarOf<A>>(sum.real());
    } else {
        return ScalarOf<A>(sum);
    }
}

} // namespace detail

/// The Frobenius norm. Throws std::invalid_argument for NaN or infinity, and std::overflow_error.
template <TensorLike A>
RealOf<ScalarOf<A>> norm(const A& a) {
    using namespace detail;
    double result = 0;
    if constexpr (is_tensor<A>) {
        const auto values = tubes_of(a);
        result = norm_of(values.flat(), values.rows() * values.depth());
    } else {
        const auto join = [](double x, double y) { return std::hypot(x, y); };
        result = fold_in_any_order<double>(
            a, a,
            [=](double sum, const auto* x, const auto* /*same*/, Index /*place*/, Index size) {
                return join(sum, norm_of(x, size));
            },
            join);
    }
    return std::real(checked_sum("norm", result, a, a));
}

/// The Frobenius norm of the tensor that a spectrum stands for, without transforming back. Throws
/// std::overflow_error.
template <class Scalar, OrthogonalTransform Transform>
RealOf<Scalar> norm(const Spectrum<Scalar, Transform>& a) {
    using namespace detail;
    const Index face = a.rows() * a.cols();
    std::vector<double> planes(Access::state(a).layout().planes());
    parallel_for(std::ssize(planes), Work::pass(face), [&](Index plane) {
        const auto [scale, values] = weighted_plane(Access::state(a), plane);
        planes[plane] = scale * norm_of(values, face);
    });
    return std::real(checked_sum("norm", norm_of(planes.data(), std::ssize(planes)), a, a));
}

/// The Frobenius inner product: the sum of conj(a) b over all elements. Throws
/// std::invalid_argument if the shapes or the transforms differ or for NaN or infinity, and
/// std::overflow_error.
template <TensorLike A, SameKindAs<A> B>
ScalarOf<A> dot(const A& a, const B& b) {
    using namespace detail;
    require_alike("dot", a, b);
    const auto add = [](Complex sum, const auto* x, const auto* y, Index /*place*/, Index size) {
        double imag = 0;
        for (Index i = 0; !Real<ScalarOf<A>> && i < size; i += 2) {
            imag += (double{x[i]} * y[i + 1]) - (double{x[i + 1]} * y[i]);
        }
        return sum + Complex(dot_of(x, y, size), imag);
    };
    return checked_sum("dot", fold_in_any_order<Complex>(a, b, add, std::plus()), a, b);
}

/// The inner product of the tensors that two spectra stand for, without transforming back. Throws
/// as that of tensors does.
template <class Scalar, OrthogonalTransform Transform>
Scalar dot(const Spectrum<Scalar, Transform>& a, const Spectrum<Scalar, Transform>& b) {
    using namespace detail;
    require_alike("dot", a, b);
    const Index face = a.rows() * a.cols();
    const Index planes = Access::state(a).layout().planes();
    const auto add_planes = [&](Index first, Index count) {
        Complex sum = 0;
        for (Index plane = first; plane < first + count; ++plane) {
            const auto [scale, x] = weighted_plane(Access::state(a), plane);
            const auto with = [&, from = x, weight = scale * scale](Index other) {
                return weight * dot_of(from, weighted_plane(Access::state(b), other).second, face);
            };
            sum += with(plane);
            if constexpr (!Real<Scalar>) {
                const Index half = planes / 2;
                sum += Complex(0, plane < half ? with(plane + half) : -with(plane - half));
            }
        }
        return sum;
    };
    const Complex sum =
        sum_over_ranges(planes, divide_up(elements_per_task, face), Work::pass(face), add_planes,
                        [](Complex& total, Complex term) { total += term; });
    return checked_sum("dot", sum, a, b);
}

/// The sum of the tubes A(i, i, :), as 1 x 1 x depth: in the spectrum, each slice's trace. Throws
/// std::invalid_argument unless the slices are square and the diagonal is finite, and
/// std::overflow_error.
template <Operand A>
ResultOf<A> trace(const A& a) {
    using namespace detail;
    require_square("trace", a.shape());
    const auto add_up = [&](const auto& window, auto* out) {
        using Out = std::remove_pointer_t<decltype(out)>;
        using Sum = std::conditional_t<Real<Out>, double, Complex>;
        for (Index k = 0; k < window.shape.depth; ++k) {
            Sum sum = 0;
            for (Index i = 0; i < window.shape.rows; ++i) {
                sum += converted<Sum>(window(i, i, k));
            }
            out[k] = static_cast<Out>(sum);
            if (!std::isfinite(std::real(out[k])) || !std::isfinite(std::imag(out[k]))) {
                refuse_result("trace", a, a);
            }
        }
    };
    ResultOf<A> result(1, 1, a.depth(), policy_of(a));
    if constexpr (is_spectrum<A>) {
        const auto& slices = Access::state(a);
        add_up(Window<const PartOf<A>>{slices.values().data(),
                                       {a.rows(), a.cols(), slices.layout().planes()}},
               Access::state(result).values().data());
    } else {
        add_up(window_of(a), result.data());
    }
    return result;
}

/// Whether the shapes, the transforms and all the elements are equal. NaN equals nothing.
template <Operand A, SameKindAs<A> B>
bool operator==(const A& a, const B& b) {
    using namespace detail;
    if (is_empty(a) || is_empty(b)) {
        return is_empty(a) && is_empty(b);
    }
    if (a.shape() != b.shape() || !are_same_transform(policy_of(a), policy_of(b))) {
        return false;
    }
    const auto count = [](Index runs, const auto* x, const auto* y, Index /*place*/, Index size) {
        return runs + (are_equal(x, y, size) ? 0 : 1);
    };
    if constexpr (is_spectrum<A>) {
        return fold_runs<Index>(tubes_of(a), tubes_of(b), count, std::plus()) == 0;
    } else {
        return fold_in_any_order<Index>(a, b, count, std::plus()) == 0;
    }
}

} // namespace tubal::inline TUBAL_BUILD
