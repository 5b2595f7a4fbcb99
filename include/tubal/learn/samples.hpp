#pragma once

#include <tubal/algebra/tensor.hpp>

#include <array>
#include <cmath>
#include <span>

namespace tubal {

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
    void read(Index j, double* pixels) const { read_(*this, position(j), pixels); }

    /// Where image j stands among the caller's samples.
    Index position(Index j) const { return first_ + j; }

    Samples range(Index first, Index count) const {
        Samples result = *this;
        result.first_ += first;
        result.count_ = count;
        return result;
    }

private:
    template <class T>
    static void read_as(const Samples& samples, Index j, double* pixels) {
        const auto [row_step, image_step, col_step] = samples.strides_;
        const T* const image = static_cast<const T*>(samples.data_) + (j * image_step);
        detail::copy(
            detail::MatrixView<const T>{image, samples.width_, samples.height_, col_step, row_step},
            detail::MatrixView<double>{pixels, samples.width_, samples.height_});
    }

    const void* data_;
    Index first_ = 0;
    Index count_;
    Index height_;
    Index width_;
    std::array<Index, 3> strides_;
    void (*read_)(const Samples&, Index, double*);
};

namespace detail {

/// Explains a result that was not finite: by the first such pixel, or else as an overflow.
[[noreturn, gnu::cold]] inline void refuse_not_finite(std::string_view caller,
                                                      const Samples& samples) {
    Vector<double> image(samples.pixels());
    for (Index j = 0; j < samples.count(); ++j) {
        samples.read(j, image.data());
        for (Index pixel = 0; pixel < image.size(); ++pixel) {
            if (!std::isfinite(image[pixel])) {
                refuse(caller, "sample ", samples.position(j), " holds ",
                       std::isnan(image[pixel]) ? "NaN" : "infinity", " at (",
                       pixel / samples.width(), ", ", samples.position(j), ", ",
                       pixel % samples.width(), "), but every value must be finite");
            }
        }
    }
    overflow<double>(caller);
}

inline void require_image_size(std::string_view caller, const Samples& samples, Index height,
                               Index width) {
    if (samples.height() != height || samples.width() != width) {
        refuse(caller, "the images are ", samples.height(), " x ", samples.width(),
               ", but must be ", height, " x ", width);
    }
}

inline void require_label_count(std::string_view caller, const Samples& samples,
                                std::span<const int> labels) {
    if (std::ssize(labels) != samples.count()) {
        refuse(caller, "there are ", labels.size(), " labels, but must be one for each of the ",
               samples.count(), " samples");
    }
}

} // namespace detail
} // namespace tubal
