#pragma once

#include <tubal/learn/detail/image_transform.hpp>
#include <tubal/restore/inpaint.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

namespace tubal::inline TUBAL_BUILD {

/// The methods among which fill_gaps() chooses.
enum class FillMethod : std::uint8_t {
    inpaint,  ///< tubal::inpaint(), for pictures
    low_rank, ///< complete()
    linear    ///< interpolation along the tubes
};

/// The name of each FillMethod, in the order of the enumerators.
inline constexpr std::array<std::string_view, 3> fill_method_names{"inpaint", "low-rank", "linear"};

/// The options of fill_gaps().
struct FillOptions {
    /// Fixes the method, which is otherwise chosen.
    std::optional<FillMethod> method = std::nullopt;
    /// Fixes the axis along which the tubes run: 0, 1 or 2. By default it is chosen, or is 2 if the
    /// method is fixed.
    std::optional<Index> tube_axis = std::nullopt;
    ProgressCallback progress = nullptr; ///< reports progress, and can cancel
};

/// How gaps were filled.
struct FillChoice {
    FillMethod method = FillMethod::inpaint; ///< the method that was used
    Index tube_axis = 2;                     ///< 0 for the rows, 1 for the columns, 2 for the depth
    /// The root mean square error to expect in the gaps, if the method was tested on hidden
    /// entries.
    std::optional<double> expected_error = std::nullopt;
};

/// The result of fill_gaps().
template <Real Scalar = double, OrthogonalTransform Transform = Dct>
struct Filled {
    Tensor<Scalar, Transform> tensor; ///< the input with its gaps filled
    FillChoice choice;                ///< how they were filled
};

namespace detail {

/// Of a view in the order of a Tensor.
FillChoice fill_values(const View<double>& a, double* out, const FillOptions& options,
                       const ImageTransforms& transforms);

} // namespace detail

/// Fills the gaps, which are NaN, and returns known entries unchanged. It hides some known entries
/// in a pattern like that of the gaps, and uses the method and the tube axis that recover those
/// best. Throws as inpaint() does, or as complete() does if the method is fixed to low rank.
template <RealTensorLike A>
    requires OrthogonalTransform<TransformOf<A>>
Filled<ScalarOf<A>, TransformOf<A>> fill_gaps(const A& a, const FillOptions& options = {}) {
    FillChoice choice;
    auto whole = detail::picture_from(a, "fill_gaps", [&](const View<double>& values, double* out) {
        choice = detail::fill_values(values, out, options,
                                     detail::transforms_of(detail::policy_of(a), a.depth()));
    });
    return {std::move(whole), choice};
}

} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

#include <tubal/restore/detail/admm.hpp>
#include <tubal/restore/detail/gaps.hpp>
#include <tubal/restore/detail/hiding.hpp>
#include <tubal/restore/detail/interpolation.hpp>
#include <tubal/restore/detail/planes.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// With the tubes' axis and the depth swapped, which undoes itself.
inline View<double> with_tubes_along(const View<double>& a, Index axis) {
    Place sizes{a.rows(), a.cols(), a.depth()};
    Place strides = a.strides();
    std::swap(sizes.at(axis), sizes[2]);
    std::swap(strides.at(axis), strides[2]);
    return {a.data(), sizes[0], sizes[1], sizes[2], strides};
}

/// Along the depth, of a view in the order of a Tensor.
inline void fill_by(FillMethod method, const View<double>& a, Index channels, double* out,
                    const RestoreOptions& options, const ImageTransforms& transforms) {
    constexpr std::string_view caller = "fill_gaps";
    const Index pixels = a.rows() * a.cols();
    if (method == FillMethod::inpaint) {
        return inpaint_values(a, channels, out, options.progress);
    }
    if (method == FillMethod::linear) {
        // A tube with nothing known is then filled across the others.
        std::copy_n(a.data(), pixels * a.depth(), out);
        for (const auto& [size, stride] :
             {std::pair(a.depth() / channels, pixels * channels), std::pair(a.cols(), a.rows()),
              std::pair(a.rows(), Index{1}), std::pair(a.depth(), pixels)}) {
            for (Index line = 0; line < pixels * a.depth() / size; ++line) {
                interpolate_line(out + (line % stride) + (line / stride * stride * size), size,
                                 stride);
            }
        }
        return;
    }
    const ImageTransform transform = transforms(a.depth());
    if (transform.layout().depth() != a.depth()) {
        refuse(caller, "the tubes have length ", a.depth(), ", but the transform serves only ",
               transform.layout().depth());
    }
    check_gaps(a, caller);
    std::copy_n(
        minimise<double>({a, transform.tiles(), transform.layout(), std::nullopt, caller}, options)
            .first.data(),
        pixels * a.depth(), out);
    put_back_known(a, out);
    require_filled(a, tensor_view(out, a.shape()));
}

inline void fill_as(const FillChoice& choice, const View<double>& a, Index channels, double* out,
                    const RestoreOptions& options, const ImageTransforms& transforms) {
    if (choice.tube_axis == 2) {
        return fill_by(choice.method, a, channels, out, options, transforms);
    }
    const Cube turned(with_tubes_along(a, choice.tube_axis));
    Cube filled = turned;
    fill_by(choice.method, turned.view(), 1, filled.values.data(), options, transforms);
    std::copy_n(Cube(with_tubes_along(filled.view(), choice.tube_axis)).values.data(),
                filled.size(), out);
}

/// The norm of the errors at the hidden entries; infinite if the choice cannot fill them.
inline double error_of(const FillChoice& choice, const Cube& box, const std::vector<Index>& hidden,
                       Index channels, const ImageTransforms& transforms) {
    Cube gapped = box;
    for (const Index entry : hidden) {
        gapped.values[entry] = NAN;
    }
    std::vector<double> filled(box.size());
    try {
        fill_as(choice, gapped.view(), channels, filled.data(),
                {.tolerance = 1e-4, .max_iterations = 1000}, transforms);
    } catch (const std::invalid_argument&) {
        return HUGE_VAL;
    } catch (const NotConverged&) {
        return HUGE_VAL;
    }
    std::vector<double> errors;
    for (const Index entry : hidden) {
        errors.push_back(filled[entry] - box.values[entry]);
    }
    return frobenius_norm(view_of(errors));
}

/// The candidates that can fill `box`, with their errors on entries that were hidden, the best
/// first. A test is rough, so a method must beat the plainer ones by a margin: a wide one for
/// whole frames or bands, each of which is unlike the next.
inline std::vector<FillChoice> tested_on(const Cube& box, const std::vector<FillChoice>& candidates,
                                         Index channels, const ProgressCallback& progress,
                                         const ImageTransforms& transforms) {
    Hider hider(box);
    std::vector<double> errors(candidates.size());
    double tested = 0;
    Stage stage(progress, "choosing", hider.sets_needed() * std::ssize(candidates));
    for (int set = 0; set < hider.sets_needed(); ++set) {
        const std::vector<Index> hidden = hider.next_set();
        const double least =
            *std::min_element(errors.begin(), errors.end()); // NOLINT(*-use-ranges)
        parallel_for(hidden.empty() ? 0 : std::ssize(candidates), Work::pass(1024 * box.size()),
                     [&](Index c) {
                         const bool has_chance = set < 2 || errors[c] <= 3 * least;
                         errors[c] =
                             has_chance && errors[c] < HUGE_VAL
                                 ? std::hypot(errors[c], error_of(candidates[c], box, hidden,
                                                                  channels, transforms))
                                 : HUGE_VAL;
                         stage.advance();
                     });
        tested += static_cast<double>(hidden.size());
    }
    stage.finish();
    const std::array margins =
        hider.hides_planes() ? std::array{1.6, 1.2, 1.0} : std::array{1.06, 1.0, 1.0};
    const auto handicapped = [&](const FillChoice& choice) {
        return choice.expected_error.value_or(0) *
               margins.at(static_cast<std::size_t>(choice.method));
    };
    std::vector<FillChoice> ranked;
    for (std::size_t c = 0; tested > 0 && c < candidates.size(); ++c) {
        if (const FillChoice choice{candidates[c].method, candidates[c].tube_axis,
                                    errors[c] / std::sqrt(tested)};
            errors[c] < HUGE_VAL) {
            auto place = ranked.begin();
            while (place != ranked.end() && handicapped(*place) <= handicapped(choice)) {
                ++place;
            }
            ranked.insert(place, choice);
        }
    }
    return ranked;
}

/// The root mean square of the steps between known entries that follow each other in memory.
inline double roughness_of(const double* values, Index size) {
    const double unit = unit_scale(largest_magnitude(MatrixView<const double>{values, size, 1}));
    double sum = 0;
    double count = 1e-300;
    for (Index i = 1; i < size; ++i) {
        const double step = (unit * values[i]) - (unit * values[i - 1]);
        sum += std::isnan(step) ? 0 : step * step;
        count += std::isnan(step) ? 0 : 1;
    }
    return std::sqrt(sum / count) / unit;
}

TUBAL_INLINE FillChoice fill_values(const View<double>& a, double* out, const FillOptions& options,
                                    const ImageTransforms& transforms) {
    constexpr std::string_view caller = "fill_gaps";
    require_range(caller, "the tube axis", options.tube_axis.value_or(2), 0, 2);
    const Index size = a.rows() * a.cols() * a.depth();
    const Index channels = transforms(a.depth()).channels();
    if (!check_picture(a, caller) || options.method) {
        const FillChoice choice{options.method.value_or(FillMethod::linear),
                                options.tube_axis.value_or(2)};
        fill_as(choice, a, channels, out, {.progress = options.progress}, transforms);
        return choice;
    }
    std::vector<FillChoice> candidates;
    for (const FillMethod method :
         {FillMethod::inpaint, FillMethod::low_rank, FillMethod::linear}) {
        for (const Index axis : {2, 1, 0}) { // the colours of a photograph or a video are its tubes
            if (options.tube_axis ? axis == options.tube_axis
                                  : axis == 2 || method == FillMethod::linear ||
                                        (a.depth() > 4 && channels == 1)) {
                candidates.push_back({method, axis});
            }
        }
    }
    const Cube box = box_about_gaps(a, a.depth() <= 4 ? a.depth() << 14 : Index{1} << 18, channels);
    std::vector<FillChoice> ranked =
        tested_on(box, candidates, channels, options.progress, transforms);
    const double roughness = roughness_of(a.data(), size);
    double scaling = roughness / roughness_of(box.values.data(), box.size());
    const double deviation = PlaneScale(a).step() / 5;
    // Data that is not smooth, and is filled badly, may have a rank that is too high for the box
    // alone.
    if (box.size() < size && !ranked.empty() && ranked.front().expected_error > 0.2 * deviation &&
        roughness > deviation) {
        ranked = tested_on(Cube(a), candidates, channels, options.progress, transforms);
        scaling = 1;
    }
    for (FillChoice choice : ranked) {
        try {
            fill_as(choice, a, channels, out, {.progress = options.progress}, transforms);
        } catch (const std::invalid_argument&) { // the whole has a gap that low rank cannot fill
            continue;
        } catch (const NotConverged&) {
            continue;
        }
        choice.expected_error =
            choice.expected_error.value_or(0) * (std::isnormal(scaling) ? scaling : 1);
        return choice;
    }
    const FillChoice untested{FillMethod::inpaint, options.tube_axis.value_or(2)};
    fill_as(untested, a, channels, out, {.progress = options.progress}, transforms);
    return untested;
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
