// Gaps, noise and backgrounds.

#include "operands.hpp"

#include <tubal/restore/background.hpp>
#include <tubal/restore/complete.hpp>
#include <tubal/restore/denoise.hpp>
#include <tubal/restore/fill_gaps.hpp>
#include <tubal/restore/inpaint.hpp>
#include <tubal/restore/robust_pca.hpp>

#include <nanobind/stl/string_view.h>

namespace binding {
namespace {

using tubal::ProgressCallback;

/// restore(view, progress) of a real array.
template <class Restore>
nb::object restored(nb::handle array, const Transform& transform, const nb::dict& options,
                    const Restore& restore) {
    return with_real_view(Buffer(array), transform.orthogonal(), [&](const auto& a) {
        return computed([&](const ProgressCallback& progress) { return restore(a, progress); },
                        options["progress"]);
    });
}

tubal::RestoreOptions limits_of(const nb::dict& options) {
    return {
        option<double>(options, "tolerance"),
        option<Index>(options, "max_iterations").value_or(tubal::RestoreOptions().max_iterations)};
}

nb::object inpaint(nb::handle array, const Transform& transform, const nb::dict& options) {
    return restored(array, transform, options, [](const auto& a, const ProgressCallback& progress) {
        return tubal::inpaint(a, {progress});
    });
}

nb::object background(nb::handle array, const Transform& transform, const nb::dict& options) {
    return restored(array, transform, options, [](const auto& a, const ProgressCallback& progress) {
        return tubal::background(a, {progress});
    });
}

nb::object separate_noise(nb::handle array, const Transform& transform, const nb::dict& options) {
    const auto sigma = option<double>(options, "sigma");
    return restored(
        array, transform, options, [&](const auto& a, const ProgressCallback& progress) {
            auto [picture, noise] = tubal::separate_noise(a, {sigma, progress});
            return std::pair(std::move(picture), std::pair(noise.sigma, noise.impulses));
        });
}

nb::object fill_gaps(nb::handle array, const Transform& transform, const nb::dict& options) {
    const auto method =
        named_option<tubal::FillMethod>(options, "method", tubal::fill_method_names);
    const auto axis = option<Index>(options, "tube_axis");
    tubal::FillChoice choice;
    const nb::object whole =
        restored(array, transform, options, [&](const auto& a, const ProgressCallback& progress) {
            auto filled = tubal::fill_gaps(a, {method, axis, progress});
            choice = filled.choice;
            return std::move(filled.tensor);
        });
    return nb::make_tuple(whole, tubal::fill_method_names.at(std::to_underlying(choice.method)),
                          choice.tube_axis, choice.expected_error);
}

nb::object robust_pca(nb::handle array, const Transform& transform, const nb::dict& options) {
    const tubal::RestoreOptions limits = limits_of(options);
    const auto lambda = option<double>(options, "lam");
    return restored(
        array, transform, options, [&](const auto& a, const ProgressCallback& progress) {
            auto [low_rank, sparse] =
                tubal::robust_pca(a, {lambda, limits.tolerance, limits.max_iterations, progress});
            return std::pair(std::move(low_rank), std::move(sparse));
        });
}

nb::object complete(nb::handle array, const Transform& transform, const nb::dict& options) {
    const tubal::RestoreOptions limits = limits_of(options);
    return with_view(Buffer(array), transform.orthogonal(), [&](const auto& a) {
        return computed(
            [&](const ProgressCallback& progress) {
                return tubal::complete(a, {limits.tolerance, limits.max_iterations, progress});
            },
            options["progress"]);
    });
}

} // namespace

void bind_restoration(nb::module_& module) {
    module.def("inpaint", &inpaint);
    module.def("background", &background);
    module.def("separate_noise", &separate_noise);
    module.def("fill_gaps", &fill_gaps);
    module.def("robust_pca", &robust_pca);
    module.def("complete", &complete);
}

} // namespace binding
