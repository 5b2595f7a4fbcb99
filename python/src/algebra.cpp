// Spectra, products and norms.

#include "operands.hpp"

#include <tubal/algebra/norms.hpp>
#include <tubal/algebra/product.hpp>
#include <tubal/algebra/rank.hpp>
#include <tubal/algebra/reductions.hpp>
#include <tubal/algebra/transpose.hpp>

#include <algorithm>

namespace binding {
namespace {

/// Calls action(view) under a transform of either kind.
template <class Action>
nb::object with_any_view(nb::handle array, const Transform& transform, const Action& action) {
    const Buffer values(array);
    return std::visit([&](const auto& policy) { return with_view(values, policy, action); },
                      transform.policy);
}

/// A method for which function(spectrum, other) runs without the GIL.
template <class Function>
auto binary_method(Function function) {
    return [=](const Spectrum& own, nb::handle other) {
        const auto with_other = [&](const auto& a) {
            return with_operand_like(
                a, other, [&](const auto& b) { return computed([&] { return function(a, b); }); });
        };
        return std::visit(with_other, own.value);
    };
}

template <class Scalar, class Policy>
auto stored_slices(const tubal::Spectrum<Scalar, Policy>& a) {
    tubal::Tensor<std::complex<tubal::RealOf<Scalar>>> all(a.rows(), a.cols(),
                                                           std::ssize(a.frequencies()));
    for (Index f = 0; f < all.depth(); ++f) {
        all.frontal(f) = a.slice(f);
    }
    return all;
}

template <class Scalar, class Policy>
nb::object with_slices(const tubal::Spectrum<Scalar, Policy>& a, nb::handle array) {
    using Complex = std::complex<tubal::RealOf<Scalar>>;
    const Buffer values(array);
    return computed([&] {
        const tubal::Tensor<Complex> all(values.view<Complex>());
        std::vector<tubal::Matrix<Complex>> slices;
        for (Index f = 0; f < all.depth(); ++f) {
            slices.emplace_back(all.frontal(f));
        }
        return tubal::Spectrum<Scalar, Policy>(slices, a.depth(), a.transform());
    });
}

void bind_spectrum(nb::module_& module) {
    const auto describe = []<class A>(const A& a) {
        return nb::make_tuple(nb::make_tuple(a.rows(), a.cols(), a.depth()),
                              dtype_name<tubal::ScalarOf<A>>(), Transform{a.transform()});
    };
    const auto times = [](const Spectrum& own, std::complex<double> factor) {
        return method<Spectrum>([=]<class A>(const A& a) {
            if constexpr (tubal::Real<tubal::ScalarOf<A>>) {
                return a * factor.real();
            } else {
                return a * factor;
            }
        })(own);
    };
    nb::class_<Spectrum>(module, "Spectrum")
        .def_static("of",
                    [](nb::handle array, const Transform& transform) {
                        return with_any_view(array, transform, [](const auto& a) {
                            return computed([&] { return tubal::Spectrum(a); });
                        });
                    })
        .def("describe", [=](const Spectrum& own) { return std::visit(describe, own.value); })
        .def("tensor", method<Spectrum>([](const auto& a) { return a.tensor(); }))
        .def("slices", method<Spectrum>([](const auto& a) { return stored_slices(a); }))
        .def("with_slices",
             [](const Spectrum& own, nb::handle array) {
                 return std::visit([&](const auto& a) { return with_slices(a, array); }, own.value);
             })
        .def("plus", binary_method(std::plus()))
        .def("minus", binary_method(std::minus()))
        .def("times", times)
        .def("over", [](const Spectrum& own, double divisor) {
            return method<Spectrum>([=](const auto& a) { return a / divisor; })(own);
        });
}

} // namespace

void bind_algebra(nb::module_& module) {
    bind_spectrum(module);
    module.def("identity", [](Index size, Index depth, const Transform& transform) {
        const auto under = [=]<class Policy>(const Policy& policy) {
            return computed(
                [&] { return tubal::Tensor<double, Policy>::identity(size, depth, policy); });
        };
        return std::visit(under, transform.policy);
    });
    def_binary(module, "product", std::multiplies());
    def_binary(module, "transpose_times",
               [](const auto& a, const auto& b) { return transpose_times(a, b); });
    def_unary(module, "transpose", [](const auto& a) { return transpose(a); });
    def_unary(module, "trace", [](const auto& a) { return trace(a); });
    def_unary(module, "norm", []<class A>(const A& a) {
        if constexpr (tubal::OrthogonalTransform<tubal::TransformOf<A>>) {
            return norm(a);
        } else {
            return norm(a.tensor());
        }
    });
    def_unary(module, "nuclear_norm", [](const auto& a) { return nuclear_norm(a); });
    def_unary(module, "spectral_norm", [](const auto& a) { return spectral_norm(a); });
    def_unary(module, "singular_values", [](const auto& a) { return singular_values(a); });
    def_unary_with_options(module, "multi_rank", [](const nb::dict& options) {
        return [tolerance = option<double>(options, "tolerance")](const auto& a) {
            return multi_rank(a, {tolerance});
        };
    });
}

} // namespace binding
