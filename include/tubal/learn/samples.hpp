#pragma once

#include <tubal/algebra/tensor_like.hpp>
#include <tubal/core/detail/access.hpp>
#include <tubal/kernel/vectors/extent.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

/// Images in memory: the lateral slices of a height x count x width Tensor, or of a View of any
/// arithmetic type. It is a parameter type, like `std::span`: it owns and copies nothing.
/// \snippet examples.cpp Samples
class Samples {
public:
    /// Refers to the lateral slices of a view.
    template <class T>
        requires std::is_arithmetic_v<T>
    Samples(const View<T>& view) // NOLINT(*-explicit-*)
        : Samples(detail::Access::state(view)) {}

    /// Refers to the lateral slices of a tensor.
    template <Real Scalar, class Transform>
    Samples(const Tensor<Scalar, Transform>& tensor) // NOLINT(*-explicit-*)
        : Samples(detail::window_of(tensor)) {}

    /// The number of images.
    Index count() const { return state_.count; }

    /// The height of each image.
    Index height() const { return state_.height; }

    /// The width of each image.
    Index width() const { return state_.width; }

    /// The number of values in each image: height() * width().
    Index pixels() const { return state_.height * state_.width; }

    /// Writes the pixels() values of image j, row after row. The position is not checked.
    void read(Index j, double* pixels) const {
        read_raw(j, pixels);
        if (state_.curve != nullptr) {
            state_.apply_curve(state_.curve, pixels, this->pixels());
        }
    }

    /// As read(), but without any tone curve, such as that of LocalClassifier::toned().
    void read_raw(Index j, double* pixels) const { state_.read(*this, j, pixels); }

    /// `count` images from `first` on. Throws std::invalid_argument if the range is empty or out of
    /// bounds.
    Samples range(Index first, Index count) const {
        detail::require_range("Samples::range", "first", first, 0, state_.count - 1);
        detail::require_range("Samples::range", "count", count, 1, state_.count - first);
        Samples result = *this;
        result.state_.first += first;
        result.state_.count = count;
        result.state_.extents = state_.extents != nullptr ? state_.extents + first : nullptr;
        return result;
    }

    /// The same images, whose numbers in error messages are raised by `first`, as for a later batch
    /// of a larger set.
    Samples numbered_from(Index first) const {
        Samples result = *this;
        result.state_.numbering += first;
        return result;
    }

    /// The number by which error messages refer to image j.
    Index number(Index j) const { return state_.numbering + position(j); }

private:
    friend struct detail::Access;

    template <class T>
    explicit Samples(const detail::Window<const T>& window)
        : state_{window.data,        window.shape.cols, window.shape.rows,
                 window.shape.depth, window.strides,    &read_as<T>} {
        state_.lists = window.lists;
        state_.owner = window.owner;
    }

    /// Where image j stands in the caller's memory.
    Index position(Index j) const {
        return state_.positions != nullptr ? state_.positions[state_.first + j] : state_.first + j;
    }

    template <class T>
    static void read_as(const Samples& samples, Index j, double* pixels);

    struct State {
        const void* data;
        Index count;
        Index height;
        Index width;
        std::array<Index, 3> strides;
        void (*read)(const Samples&, Index, double*);
        const Index* positions = nullptr; ///< of a subset
        Index numbering = 0;

        Index first = 0;
        const void* curve = nullptr;
        void (*apply_curve)(const void*, double*, Index) = nullptr;
        detail::Extent* extents = nullptr; ///< if set, reading an image notes its extent here
        bool is_unscreened = false;
        std::array<const Index*, 3> lists{}; ///< of a view from lists of indices
        std::shared_ptr<const void> owner{}; ///< of those
    };

    State state_;
};

template <class T>
void Samples::read_as(const Samples& samples, Index j, double* pixels) {
    const auto [row_step, image_step, col_step] = samples.state_.strides;
    const auto& lists = samples.state_.lists;
    const Index* const images = lists[1];
    const bool is_scattered = lists[0] != nullptr || lists[2] != nullptr;
    const auto start_of = [&, step = image_step](Index place) {
        return static_cast<const T*>(samples.state_.data) +
               ((images != nullptr ? images[samples.position(place)] : samples.position(place)) *
                step);
    };
    const T* const image = start_of(j);
    // The processor cannot guess where the next images of a subset lie.
    if (samples.state_.positions != nullptr && j + 2 < samples.state_.count && col_step == 1 &&
        row_step == samples.state_.width) {
        for (Index i = 0; i < std::min<Index>(samples.pixels(), 2048);
             i += detail::divide_up(64, detail::bytes_of<T>)) {
            __builtin_prefetch(start_of(j + 2) + i);
        }
    }
    const Index height = samples.state_.height;
    const Index width = samples.state_.width;
    if (is_scattered) {
        detail::copy_in_order<T, double>(
            {image, {width, height, 1}, {col_step, row_step, 0}, {lists[2], lists[0]}},
            {pixels, {width, height, 1}});
    } else {
        detail::copy(detail::MatrixView<const T>{image, width, height, col_step, row_step},
                     detail::MatrixView<double>{pixels, width, height});
    }
    if (samples.state_.extents == nullptr || !samples.state_.extents[j].is_empty()) {
        return;
    }
    if constexpr (std::same_as<T, std::uint8_t>) { // eight times as many fit a register
        if (col_step == 1 && row_step == width && !is_scattered) {
            samples.state_.extents[j] = detail::extent_of(image, samples.pixels());
            return;
        }
    }
    samples.state_.extents[j] = detail::extent_of(pixels, samples.pixels());
}

#if defined(TUBAL_COMPILED) && !defined(TUBAL_BUILDING_LIBRARY)
extern template void Samples::read_as<std::uint8_t>(const Samples&, Index, double*);
extern template void Samples::read_as<float>(const Samples&, Index, double*);
extern template void Samples::read_as<double>(const Samples&, Index, double*);
#elifdef TUBAL_COMPILED
template void Samples::read_as<std::uint8_t>(const Samples&, Index, double*);
template void Samples::read_as<float>(const Samples&, Index, double*);
template void Samples::read_as<double>(const Samples&, Index, double*);
#endif

namespace detail {

/// The images at these places. Turns `places` into positions in memory, which the result reads.
inline Samples subset_of(Samples samples, std::span<Index> places) {
    auto& state = Access::state(samples);
    for (Index& place : places) {
        place =
            state.positions != nullptr ? state.positions[state.first + place] : state.first + place;
    }
    state.first = 0;
    state.count = std::ssize(places);
    state.positions = places.data();
    state.extents = nullptr;
    return samples;
}

/// The images after curve(pixels, count), which must outlive the result. Not for such images.
template <class Curve>
Samples with_curve(Samples samples, const Curve& curve) {
    Access::state(samples).curve = &curve;
    Access::state(samples).apply_curve = [](const void* erased, double* pixels, Index count) {
        (*static_cast<const Curve*>(erased))(pixels, count);
    };
    return samples;
}

/// Such as "sample 5 holds NaN at (3, 5, 0)", for the first pixel that is_odd(value); or nothing.
template <class IsOdd>
[[gnu::cold]] std::string first_odd_pixel(const Samples& samples, IsOdd is_odd,
                                          const char* noun = "sample") {
    std::vector<double> image(samples.pixels());
    for (Index j = 0; j < samples.count(); ++j) {
        samples.read_raw(j, image.data());
        if (const Index pixel = std::find_if(image.begin(), image.end(), is_odd) - image.begin();
            pixel < std::ssize(image)) {
            return join(noun, ' ', samples.number(j), " holds ", number_text(image[pixel]), " at (",
                        pixel / samples.width(), ", ", samples.number(j), ", ",
                        pixel % samples.width(), ')');
        }
    }
    return "";
}

/// Explains a result that was not finite: by the first such pixel, or else as an overflow.
[[noreturn, gnu::cold]] void refuse_not_finite(std::string_view caller, const Samples& samples);

/// For Samples or Batches.
template <class Images>
void require_image_size(std::string_view caller, const Images& samples, Index height, Index width) {
    if (samples.height() != height || samples.width() != width) {
        refuse(caller, "the images are ", samples.height(), " x ", samples.width(),
               ", but must be ", height, " x ", width);
    }
}

template <class Images>
void require_label_count(std::string_view caller, const Images& samples,
                         std::span<const int> labels) {
    if (std::ssize(labels) != samples.count()) {
        refuse(caller, "there are ", labels.size(), " labels, but must be one for each of the ",
               samples.count(), " samples");
    }
}

} // namespace detail
} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE void refuse_not_finite(std::string_view caller, const Samples& samples) {
    const std::string found = first_odd_pixel(samples, [](double x) { return !std::isfinite(x); });
    if (!found.empty()) {
        refuse(caller, found, ", but every value must be finite");
    }
    overflow<double>(caller);
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
