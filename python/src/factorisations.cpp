// The SVD, the other factorisations, and the functions of slices that rest on them.

#include "operands.hpp"

#include <tubal/algebra/cholesky.hpp>
#include <tubal/algebra/inverse.hpp>
#include <tubal/algebra/least_squares.hpp>
#include <tubal/algebra/matrix_functions.hpp>
#include <tubal/algebra/qr.hpp>
#include <tubal/algebra/randomized_svd.hpp>
#include <tubal/algebra/shrink.hpp>
#include <tubal/algebra/symmetric_eigen.hpp>

#include <limits>

namespace binding {
namespace {

constexpr double missing = std::numeric_limits<double>::quiet_NaN(); // which the library refuses

[[noreturn]] void refuse_without_orthogonal_rows() {
    throw std::invalid_argument("energies and errors need a transform whose rows are orthogonal");
}

template <class Policy>
tubal::SvdOptionsFor<Policy> svd_options(const tubal::SvdOptions& given,
                                         const tubal::ProgressCallback& progress) {
    if constexpr (tubal::OrthogonalTransform<Policy>) {
        return {given.rank, given.energy, progress};
    } else {
        if (given.energy) {
            refuse_without_orthogonal_rows();
        }
        return {given.rank, progress};
    }
}

tubal::SvdOptions truncation_of(const nb::dict& options) {
    return {option<Index>(options, "rank"), option<double>(options, "energy")};
}

nb::object exact_svd(nb::handle a, const Transform& transform, const nb::dict& options) {
    const tubal::SvdOptions given = truncation_of(options);
    return with_operand(a, transform, [&]<class A>(const A& x) {
        return computed(
            [&](const tubal::ProgressCallback& progress) {
                return svd(x, svd_options<tubal::TransformOf<A>>(given, progress));
            },
            options["progress"]);
    });
}

nb::object sampled_svd(nb::handle a, const Transform& transform, const nb::dict& options) {
    tubal::RandomizedSvdOptions given{option<Index>(options, "rank")};
    given.oversampling = option<Index>(options, "oversampling").value_or(given.oversampling);
    given.power_iterations =
        option<Index>(options, "power_iterations").value_or(given.power_iterations);
    given.seed = option<Index>(options, "seed").value_or(0);
    return with_operand(a, transform, [&](const auto& x) {
        return computed(
            [&](const tubal::ProgressCallback& progress) {
                given.progress = progress;
                return randomized_svd(x, given);
            },
            options["progress"]);
    });
}

template <class Scalar, class Policy>
nb::object appended(const tubal::Svd<Scalar, Policy>& before, nb::handle laterals,
                    const nb::dict& options) {
    const Buffer values(laterals);
    const tubal::SvdOptions given = truncation_of(options);
    return computed(
        [&](const tubal::ProgressCallback& progress) {
            auto after = before;
            after.append(tubal::TensorView(values.view<Scalar>(), before.transform()),
                         svd_options<Policy>(given, progress));
            return after;
        },
        options["progress"]);
}

void bind_svd(nb::module_& module) {
    const auto describe = []<class Scalar, class Policy>(const tubal::Svd<Scalar, Policy>& f) {
        return nb::make_tuple(nb::make_tuple(f.rows(), f.cols(), f.depth()), dtype_name<Scalar>(),
                              Transform{f.transform()});
    };
    const auto errors = [](const auto& f) -> std::pair<double, double> {
        if constexpr (requires { f.relative_error(); }) {
            return {f.relative_error(), f.discarded_norm()};
        } else {
            refuse_without_orthogonal_rows();
        }
    };
    nb::class_<Svd>(module, "Svd")
        .def("describe", [=](const Svd& own) { return std::visit(describe, own.value); })
        .def("u", method<Svd>([](const auto& f) { return f.u(); }))
        .def("s", method<Svd>([](const auto& f) { return f.s(); }))
        .def("v", method<Svd>([](const auto& f) { return f.v(); }))
        .def("reconstruct", method<Svd>([](const auto& f) { return f.reconstruct(); }))
        .def("singular_values", method<Svd>([](const auto& f) { return f.singular_values(); }))
        .def("ranks", method<Svd>([](const auto& f) { return f.ranks(); }))
        .def("compression_ratio", method<Svd>([](const auto& f) { return f.compression_ratio(); }))
        .def("errors", method<Svd>(errors))
        .def("appended", [](const Svd& own, nb::handle laterals, const nb::dict& options) {
            return std::visit([&](const auto& f) { return appended(f, laterals, options); },
                              own.value);
        });
    module.def("svd", &exact_svd);
    module.def("randomized_svd", &sampled_svd);
}

} // namespace

void bind_factorisations(nb::module_& module) {
    bind_svd(module);
    def_unary(module, "qr", [](const auto& a) {
        auto [q, r] = qr(a);
        return std::pair(std::move(q), std::move(r));
    });
    def_unary(module, "symmetric_eigen", [](const auto& a) {
        auto [vectors, values] = symmetric_eigen(a);
        return std::pair(std::move(vectors), std::move(values));
    });
    def_unary(module, "cholesky", [](const auto& a) { return cholesky(a); });
    def_unary(module, "inverse", [](const auto& a) { return inverse(a); });
    def_unary(module, "matrix_exp", [](const auto& a) { return matrix_exp(a); });
    def_unary(module, "matrix_sqrt", [](const auto& a) { return matrix_sqrt(a); });
    def_binary(module, "solve", [](const auto& a, const auto& b) { return solve(a, b); });
    def_unary_with_options(module, "matrix_power", [](const nb::dict& options) {
        return [power = option<double>(options, "power").value_or(missing)](const auto& a) {
            return matrix_power(a, power);
        };
    });
    def_unary_with_options(module, "shrink", [](const nb::dict& options) {
        return [by = option<double>(options, "threshold").value_or(missing)](const auto& a) {
            return shrink(a, by);
        };
    });
    def_unary_with_options(module, "pinv", [](const nb::dict& options) {
        return [tolerance = option<double>(options, "tolerance")](const auto& a) {
            return pinv(a, {tolerance});
        };
    });
    module.def("least_squares",
               [](nb::handle a, nb::handle b, const Transform& transform, const nb::dict& options) {
                   const tubal::RankOptions given{option<double>(options, "tolerance")};
                   return call_binary(a, b, transform, [&](const auto& x, const auto& y) {
                       return least_squares(x, y, given);
                   });
               });
}

} // namespace binding
