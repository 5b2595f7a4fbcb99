#pragma once

// From the types that Python knows at run time to the templates of the algebra.

#include "arrays.hpp"
#include "calls.hpp"

#include <tubal/algebra/svd.hpp>
#include <tubal/transform/any_transform.hpp>

#include <nanobind/stl/complex.h>

#include <complex>
#include <stdexcept>
#include <variant>

namespace binding {

using tubal::AnyTransform;
using tubal::MatrixTransform;

/// The second is for a matrix whose rows are not orthogonal.
struct Transform {
    std::variant<AnyTransform, MatrixTransform> policy;

    /// Throws std::invalid_argument for the second.
    const AnyTransform& orthogonal() const;
};

template <template <class, class> class Kind>
using OfAnyType =
    std::variant<Kind<double, AnyTransform>, Kind<float, AnyTransform>,
                 Kind<std::complex<double>, AnyTransform>, Kind<std::complex<float>, AnyTransform>,
                 Kind<double, MatrixTransform>, Kind<float, MatrixTransform>,
                 Kind<std::complex<double>, MatrixTransform>,
                 Kind<std::complex<float>, MatrixTransform>>;

// What Python holds never changes, so any number of its threads may use it.
struct Spectrum {
    OfAnyType<tubal::Spectrum> value;
};

struct Svd {
    OfAnyType<tubal::Svd> value;
};

template <class Scalar, class Policy>
nb::object to_python(tubal::Spectrum<Scalar, Policy> a) {
    return nb::cast(Spectrum{std::move(a)});
}

template <class Scalar, class Policy>
nb::object to_python(tubal::Svd<Scalar, Policy> factors) {
    return nb::cast(Svd{std::move(factors)});
}

template <class Number>
    requires std::is_arithmetic_v<Number> || tubal::RealOrComplex<Number>
nb::object to_python(Number value) {
    return nb::cast(value);
}

template <class First, class Second>
nb::object to_python(std::pair<First, Second> both) {
    return nb::make_tuple(to_python(std::move(both.first)), to_python(std::move(both.second)));
}

/// The result of `work`, which runs without the GIL.
template <class Work>
nb::object computed(const Work& work, nb::handle progress = nb::none()) {
    return to_python(without_gil(work, progress));
}

/// Calls action(view) for an array of float64 or float32.
template <class Policy, class Action>
nb::object with_real_view(const Buffer& a, const Policy& policy, const Action& action) {
    return a.holds<float>() ? action(tubal::TensorView(a.view<float>(), policy))
                            : action(tubal::TensorView(a.view<double>(), policy));
}

/// The same for one that may be complex too.
template <class Policy, class Action>
nb::object with_view(const Buffer& a, const Policy& policy, const Action& action) {
    if (a.holds<std::complex<double>>()) {
        return action(tubal::TensorView(a.view<std::complex<double>>(), policy));
    }
    if (a.holds<std::complex<float>>()) {
        return action(tubal::TensorView(a.view<std::complex<float>>(), policy));
    }
    return with_real_view(a, policy, action);
}

/// Calls action(operand) for a Spectrum, or for an array under a transform with orthogonal rows.
/// Under any other, Python makes a Spectrum first: that spares a quarter of the code.
template <class Action>
nb::object with_operand(nb::handle a, const Transform& transform, const Action& action) {
    if (nb::isinstance<Spectrum>(a)) {
        return std::visit(action, nb::cast<const Spectrum&>(a).value);
    }
    return with_view(Buffer(a), transform.orthogonal(), action);
}

/// Calls action(operand) for a second operand, which must be of the first one's kind.
template <tubal::Operand A, class Action>
nb::object with_operand_like(const A& a, nb::handle b, const Action& action) {
    if constexpr (tubal::TensorLike<A>) {
        const Buffer values(b);
        return action(A(values.view<tubal::ScalarOf<A>>(), a.transform()));
    } else {
        const A* const same = std::get_if<A>(&nb::cast<const Spectrum&>(b).value);
        if (same == nullptr) {
            throw std::invalid_argument("the spectra must have one dtype and one transform");
        }
        return action(*same);
    }
}

/// A method of a Spectrum or an Svd, for which function(value) runs without the GIL.
template <class Own, class Function>
auto method(Function function) {
    return [=](const Own& own) {
        return std::visit([&](const auto& x) { return computed([&] { return function(x); }); },
                          own.value);
    };
}

template <class Function>
nb::object call_unary(nb::handle a, const Transform& transform, const Function& function) {
    return with_operand(a, transform,
                        [&](const auto& x) { return computed([&] { return function(x); }); });
}

/// Defines name(a, transform, options), for which prepare(options) gives the function to call.
template <class Prepare>
void def_unary_with_options(nb::module_& module, const char* name, Prepare prepare) {
    module.def(name, [=](nb::handle a, const Transform& transform, const nb::dict& options) {
        return call_unary(a, transform, prepare(options));
    });
}

/// Defines name(a, transform).
template <class Function>
void def_unary(nb::module_& module, const char* name, Function function) {
    module.def(name, [=](nb::handle a, const Transform& transform) {
        return call_unary(a, transform, function);
    });
}

template <class Function>
nb::object call_binary(nb::handle a, nb::handle b, const Transform& transform,
                       const Function& function) {
    return with_operand(a, transform, [&](const auto& x) {
        return with_operand_like(x, b, [&](const auto& y) {
            return computed([&] { return function(x, a.is(b) ? x : y); });
        });
    });
}

/// Defines name(a, b, transform).
template <class Function>
void def_binary(nb::module_& module, const char* name, Function function) {
    module.def(name, [=](nb::handle a, nb::handle b, const Transform& transform) {
        return call_binary(a, b, transform, function);
    });
}

/// A name for the element type, as NumPy has it.
template <tubal::RealOrComplex Scalar>
const char* dtype_name() {
    if constexpr (tubal::Real<Scalar>) {
        return std::same_as<Scalar, float> ? "float32" : "float64";
    } else {
        return std::same_as<tubal::RealOf<Scalar>, float> ? "complex64" : "complex128";
    }
}

} // namespace binding
