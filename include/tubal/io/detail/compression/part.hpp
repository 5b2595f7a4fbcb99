#pragma once

// One tensor in the fewest bytes that keep to an error.

#include <tubal/core/progress.hpp>
#include <tubal/io/array.hpp>
#include <tubal/io/detail/compression/exact.hpp>
#include <tubal/io/detail/compression/rounded.hpp>
#include <tubal/kernel/vectors/extent.hpp>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <optional>
#include <string>

namespace tubal::inline TUBAL_BUILD::detail {

enum class Coding : std::uint8_t { cosine, learned, deflated, differences };

struct CodedPart {
    Shape shape;
    Coding coding = Coding::deflated;
    Index tube_axis = 2;
    double step = 0;
    double lowest = 0;
    double highest = 0;
    bool is_whole = false;
    double norm = 0;  ///< of the tensor
    double error = 0; ///< relative to that
    std::string bytes = {};

    /// What brings the values near 1, where the factors are.
    double scale() const { return unit_scale(std::max(-lowest, highest)); }

    /// What a value of the factors' comes back as.
    template <class T>
    T finished(double value, double unscale) const {
        constexpr double shift = 0x1.8p52; // adding it rounds to a whole number
        value *= unscale;
        value = value > lowest ? std::min(value, highest) : lowest;
        return static_cast<T>(is_whole ? (value + shift) - shift : value);
    }
};

/// The tube axes and the transforms to try, and the error to keep to.
struct CodingRequest {
    double error;
    std::optional<Index> tube_axis;
    std::optional<bool> is_learned;
    ProgressCallback progress;
};

/// The triplets and the step that promise the fewest bytes. A step of 0 if none keep to the budget.
inline std::pair<Triplets, double> best_triplets(const Tensor<>& a, Index channels, double total,
                                                 const CodingRequest& request) {
    constexpr Index longest_learned = 2048;
    const double budget = request.error * request.error * total;
    std::pair<Triplets, double> best{};
    std::pair<double, Index> fewest(HUGE_VAL, 0);
    std::mutex guard;
    Stage stage(request.progress, "choosing", 6);
    const auto consider = [&](Index choice) {
        const Turning turning{a.shape(), channels, 2 - (choice / 2)};
        const Shape shape = turning.shape();
        const bool is_learned = choice % 2 == 1;
        if (request.tube_axis.value_or(turning.tube_axis) != turning.tube_axis ||
            request.is_learned.value_or(is_learned) != is_learned ||
            (is_learned && shape.depth > longest_learned)) {
            return;
        }
        Triplets triplets = find_triplets(a, turning, is_learned, budget);
        const double usual =
            std::sqrt(12 * triplets.level / static_cast<double>(shape.rows + shape.cols));
        const double step = largest_step(usual, 0.005, [&](double tried) {
            return std::sqrt(std::max(total - selected(triplets, tried).gain, 0.0) / budget);
        });
        const std::pair found(
            step > 0 ? written(rounded(triplets, step)).estimated_bytes() : HUGE_VAL, choice);
        if (const std::scoped_lock lock(guard); found < fewest) {
            fewest = found;
            best = {std::move(triplets), step};
        }
    };
    // Each choice holds copies of the tensor, so those of a large one take turns.
    parallel_ranges(
        6, a.size() < (1 << 22) ? 1 : 6, Work::pass(20 * a.size()), [&](Index first, Index count) {
            for (Index choice = first; choice < first + count; ++choice, stage.advance()) {
                consider(choice);
            }
        });
    stage.finish();
    return best;
}

/// Sets the part's coding, step, error and bytes, unless no step keeps to the error. `a` is scaled.
template <class T>
void code_factors(CodedPart& part, const Tensor<>& a, Index channels,
                  const CodingRequest& request) {
    const double scale = part.scale();
    const double total = std::pow(part.norm * scale, 2);
    const auto [triplets, estimate] = best_triplets(a, channels, total, request);
    if (estimate == 0) {
        return;
    }
    const auto error_at = [&, &all = triplets](double step) {
        const Tensor<> back = rebuilt(rounded(all, step));
        const auto squares = [&](Index first, Index count) {
            double sum = 0;
            for (Index i = first; i < first + count; ++i) {
                const double gap =
                    (static_cast<double>(part.finished<T>(back.data()[i], 1 / scale)) * scale) -
                    a.data()[i];
                sum += gap * gap;
            }
            return sum;
        };
        const double error =
            std::sqrt(sum_over_ranges(a.size(), elements_per_task, Work::pass(4), squares,
                                      [](double& sum, double term) { sum += term; }) /
                      total);
        // With room for another machine's rounding.
        const double share = error / (request.error * (1 - 1e-4));
        part.error = share <= 1 ? error : part.error;
        return share;
    };
    if (part.step = largest_step(estimate, 0.004, error_at); part.step > 0) {
        part.coding = triplets.is_learned ? Coding::learned : Coding::cosine;
        part.tube_axis = triplets.turning.tube_axis;
        part.bytes = written(rounded(triplets, part.step)).finish();
    }
}

/// Of height x width x frames, or height x width x 3 x frames.
inline CodedPart coded(const io::Array& values, const CodingRequest& request) {
    const io::Array stored = values.dense(true);
    Tensor<> a = stored.tensor();
    CodedPart part{a.shape()};
    const MatrixView<double> all{a.data(), a.size(), 1};
    if (!all_finite(all)) {
        require_finite("io::Compressed", "the tensor", window_of(a));
    }
    const Extent extent = extent_of(a.data(), a.size());
    part.lowest = extent.lowest;
    part.highest = extent.highest;
    const bool is_small = std::max(-part.lowest, part.highest) < 0x1p45;
    part.is_whole = is_small && (!values.visit([]<class T>(const T*) { return Real<T>; }) ||
                                 std::all_of(a.begin(), a.end(), [](double x) {
                                     return x == static_cast<double>(static_cast<Index>(x));
                                 }));
    part.norm = norm_of(a.data(), a.size());
    const bool is_exact_in_double =
        is_small || values.visit([]<class T>(const T*) { return Real<T>; });
    if (request.error >= 1e-7 && part.norm > 0 && std::isfinite(part.norm) && is_exact_in_double) {
        copy(all, all, part.scale());
        values.visit([&]<class T>(const T*) {
            code_factors<std::conditional_t<std::same_as<T, float>, float, double>>(
                part, a, values.shape().size() == 4 ? 3 : 1, request);
        });
    }
    const auto take_if_smaller = [&](Coding coding, std::optional<std::string> bytes) {
        if (bytes && (part.bytes.empty() || bytes->size() <= part.bytes.size())) {
            part.coding = coding;
            part.error = 0;
            part.bytes = std::move(*bytes);
        }
    };
    // Differences seldom take under half of what deflating does, or a quarter for wide values.
    const std::size_t margin = values.header().element_bytes() > 2 ? 4 : 2;
    if (auto plain =
            deflated(stored.bytes(), Z_DEFAULT_STRATEGY,
                     part.bytes.empty() ? std::string::npos : margin * part.bytes.size())) {
        take_if_smaller(Coding::deflated, std::move(plain));
        if (is_exact_in_double) {
            take_if_smaller(Coding::differences, coded_differences(stored.tensor(), part.is_whole));
        }
    }
    return part;
}

/// Writes the part to `out`, whose frontal slices lie `stride` apart.
template <class T>
void decode(const CodedPart& part, Index channels, T* out, Index stride) {
    const Index face = part.shape.rows * part.shape.cols;
    std::string_view bytes = part.bytes;
    if (part.coding == Coding::deflated) {
        const std::string plain = take_inflated(bytes);
        if (std::ssize(plain) != face * part.shape.depth * bytes_of<T>) {
            refuse_code();
        }
        for (Index k = 0; k < part.shape.depth; ++k) {
            std::memcpy(out + (k * stride), &plain[k * face * bytes_of<T>], face * bytes_of<T>);
        }
        return;
    }
    const bool is_exact = part.coding == Coding::differences;
    Rounded factors{
        {part.shape, channels, part.tube_axis}, part.coding == Coding::learned, part.step};
    if (!is_exact) {
        read_into(factors, bytes);
    }
    const Tensor<> a = is_exact ? decoded_differences(bytes, part.shape) : rebuilt(factors);
    const double unscale = is_exact ? 1 : 1 / part.scale();
    parallel_for(a.depth(), Work::pass(2 * face), [&](Index k) {
        std::transform(&a(0, 0, k), &a(0, 0, k) + face, out + (k * stride),
                       [&](double x) { return part.finished<T>(x, unscale); });
    });
}

} // namespace tubal::inline TUBAL_BUILD::detail
