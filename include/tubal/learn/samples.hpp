#pragma once

#include <tubal/algebra/tensor.hpp>
#include <tubal/kernel/vectors/extent.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

namespace tubal {

class Samples;

namespace detail {

/// The images at these places, which must outlive the result. Not for a subset.
inline Samples subset_of(Samples samples, std::span<const Index> places);

/// The images after curve(pixels, count), which must outlive the result. Not for such images.
template <class Curve>
Samples through(Samples samples, const Curve& curve);

class Screening;

} // namespace detail

/// The images that a learning function reads: the lateral slices of a Tensor or of a View of any
/// arithmetic type. It is a parameter type, like std::span: it owns and copies nothing.
class Samples {
public:
    template <class T>
    Samples(const View<T>& view) // NOLINT(*-explicit-*)
        : data_(view.data()), count_(view.cols()), height_(view.rows()), width_(view.depth()),
          strides_(view.strides()), read_(&read_as<T>) {}

    template <class Scalar, class Transform>
    Samples(const Tensor<Scalar, Transform>& tensor) // NOLINT(*-explicit-*)
        : Samples(tensor.view()) {}

    Index count() const { return count_; }
    Index height() const { return height_; }
    Index width() const { return width_; }
    Index pixels() const { return height_ * width_; }

    /// Writes image j, row after row.
    void read(Index j, double* pixels) const {
        read_raw(j, pixels);
        if (curve_ != nullptr) {
            apply_curve_(curve_, pixels, this->pixels());
        }
    }

    /// The same, as the caller stored it.
    void read_raw(Index j, double* pixels) const { read_(*this, j, pixels); }

    /// `count` images from `first` on.
    Samples range(Index first, Index count) const {
        detail::require_range("Samples::range", "first", first, 0, count_ - 1);
        detail::require_range("Samples::range", "count", count, 1, count_ - first);
        Samples result = *this;
        result.first_ += first;
        result.count_ = count;
        result.extents_ = extents_ != nullptr ? extents_ + first : nullptr;
        return result;
    }

    /// The same images, as a batch that messages should count from `first`.
    Samples numbered_from(Index first) const {
        Samples result = *this;
        result.numbering_ += first;
        return result;
    }

    /// What messages call image j.
    Index number(Index j) const { return numbering_ + position(j); }

private:
    friend class detail::Screening;
    friend Samples detail::subset_of(Samples samples, std::span<const Index> places);
    template <class Curve>
    friend Samples detail::through(Samples samples, const Curve& curve);

    /// Where image j stands in the caller's memory.
    Index position(Index j) const {
        return positions_ != nullptr ? shift_ + positions_[first_ + j] : first_ + j;
    }

    template <class T>
    static void read_as(const Samples& samples, Index j, double* pixels) {
        const auto [row_step, image_step, col_step] = samples.strides_;
        const auto start_of = [&, step = image_step](Index place) {
            return static_cast<const T*>(samples.data_) + (samples.position(place) * step);
        };
        const T* const image = start_of(j);
        // The processor cannot guess where the next images of a subset lie.
        if (samples.positions_ != nullptr && j + 2 < samples.count_ && col_step == 1 &&
            row_step == samples.width_) {
            for (Index i = 0; i < std::min<Index>(samples.pixels(), 2048);
                 i += detail::divide_up(64, detail::bytes_of<T>)) {
                __builtin_prefetch(start_of(j + 2) + i);
            }
        }
        detail::copy(
            detail::MatrixView<const T>{image, samples.width_, samples.height_, col_step, row_step},
            detail::MatrixView<double>{pixels, samples.width_, samples.height_});
        if (samples.extents_ == nullptr || !samples.extents_[j].is_empty()) {
            return;
        }
        if constexpr (std::same_as<T, std::uint8_t>) { // eight times as many fit a register
            if (col_step == 1 && row_step == samples.width_) {
                samples.extents_[j] = detail::Extent::of(image, samples.pixels());
                return;
            }
        }
        samples.extents_[j] = detail::Extent::of(pixels, samples.pixels());
    }

    const void* data_;
    const Index* positions_ = nullptr;
    Index numbering_ = 0;
    Index shift_ = 0;
    Index first_ = 0;
    Index count_;
    Index height_;
    Index width_;
    std::array<Index, 3> strides_;
    void (*read_)(const Samples&, Index, double*);
    const void* curve_ = nullptr;
    void (*apply_curve_)(const void*, double*, Index) = nullptr;
    detail::Extent* extents_ = nullptr; ///< if set, reading an image notes its extent here
    bool is_unscreened_ = false;
};

namespace detail {

inline Samples subset_of(Samples samples, std::span<const Index> places) {
    samples.shift_ = std::exchange(samples.first_, 0);
    samples.count_ = std::ssize(places);
    samples.positions_ = places.data();
    samples.extents_ = nullptr;
    return samples;
}

template <class Curve>
Samples through(Samples samples, const Curve& curve) {
    samples.curve_ = &curve;
    samples.apply_curve_ = [](const void* erased, double* pixels, Index count) {
        (*static_cast<const Curve*>(erased))(pixels, count);
    };
    return samples;
}

/// Such as "sample 5 holds NaN at (3, 5, 0)", for the first pixel that is_odd(value); or nothing.
template <class IsOdd>
[[gnu::cold]] std::string first_odd_pixel(const Samples& samples, IsOdd is_odd,
                                          const char* noun = "sample") {
    Vector<double> image(samples.pixels());
    for (Index j = 0; j < samples.count(); ++j) {
        samples.read_raw(j, image.data());
        if (const Index pixel = std::find_if(image.begin(), image.end(), is_odd) - image.begin();
            pixel < image.size()) {
            return join(noun, ' ', samples.number(j), " holds ", number_text(image[pixel]), " at (",
                        pixel / samples.width(), ", ", samples.number(j), ", ",
                        pixel % samples.width(), ')');
        }
    }
    return "";
}

/// Explains a result that was not finite: by the first such pixel, or else as an overflow.
[[noreturn, gnu::cold]] inline void refuse_not_finite(std::string_view caller,
                                                      const Samples& samples) {
    const std::string found = first_odd_pixel(samples, [](double x) { return !std::isfinite(x); });
    if (!found.empty()) {
        refuse(caller, found, ", but every value must be finite");
    }
    overflow<double>(caller);
}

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
} // namespace tubal
