#pragma once

#include <tubal/core/progress.hpp>
#include <tubal/learn/samples.hpp>

#include <algorithm>
#include <concepts>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD {

/// A set of images that may be too large for memory, read one batch at a time and as often as a fit
/// needs. Every learning function takes one. A Tensor, a View or Samples converts to a single
/// batch, and is not copied.
/// \snippet examples.cpp Batches
class Batches {
public:
    /// The function to which a pass hands each batch.
    using Take = std::function<void(const Samples&)>;

    /// `pass` calls its argument on each batch in turn, with the same images every time. Throws
    /// std::invalid_argument for a negative count, or a height or width below 1.
    Batches(Index count, Index height, Index width, std::function<void(const Take&)> pass)
        : count_(count), height_(height), width_(width), pass_(std::move(pass)) {
        detail::checked_size("Batches", {height, 1, width});
        detail::require_range("Batches", "the count", count, 0, Index{1} << 52);
    }

    /// An empty set, as for an MPI rank that has no images.
    Batches(Index height, Index width) : Batches(0, height, width, [](const Take& /*take*/) {}) {}

    /// One batch that refers to a tensor, a view or Samples, whose memory must outlive it.
    template <std::convertible_to<Samples> Images>
    Batches(const Images& images) // NOLINT(*-explicit-*)
        : Batches(of(images)) {}

    /// One batch that takes ownership of a temporary tensor.
    template <class Scalar, class Transform>
    Batches(Tensor<Scalar, Transform>&& images) // NOLINT(*-explicit-*)
        : Batches(std::make_shared<const Tensor<Scalar, Transform>>(std::move(images))) {}

    /// One batch that owns a copy of a const temporary tensor.
    template <class Scalar, class Transform>
    Batches(const Tensor<Scalar, Transform>&& images) // NOLINT(*-explicit-*)
        : Batches(Tensor(images)) {}

    /// The number of images in all batches.
    Index count() const { return count_; }

    /// The height of each image.
    Index height() const { return height_; }

    /// The width of each image.
    Index width() const { return width_; }

    /// These images, and then the other's. Throws std::invalid_argument if their sizes differ.
    Batches followed_by(const Batches& other) const {
        detail::require_image_size("Batches::followed_by", other, height_, width_);
        return {count_ + other.count_, height_, width_,
                [first = pass_, second = other.pass_](const Take& take) {
                    first(take);
                    second(take);
                }};
    }

    /// Makes one pass: calls `action(first, batch)`, where `first` is the number of images before
    /// the batch. Throws std::invalid_argument if the pass yields another size or number of images
    /// than was declared.
    void for_each(const std::function<void(Index, const Samples&)>& action) const {
        Index first = 0;
        pass_([&](const Samples& batch) {
            detail::require_image_size("Batches", batch, height_, width_);
            detail::require_range("Batches", "the number of images in a pass",
                                  first + batch.count(), 0, count_);
            action(first, batch.numbered_from(first));
            first += batch.count();
        });
        detail::require_range("Batches", "the number of images in a pass", first, count_, count_);
    }

private:
    [[gnu::noinline]] static Batches of(const Samples& all) {
        return {all.count(), all.height(), all.width(), [all](const Take& take) { take(all); }};
    }

    template <class Images>
    explicit Batches(const std::shared_ptr<const Images>& images)
        : Batches(images->cols(), images->rows(), images->depth(),
                  [images](const Take& take) { take(*images); }) {}

    Index count_;
    Index height_;
    Index width_;
    std::function<void(const Take&)> pass_;
};

namespace detail {

/// change(batch) in place of each batch.
Batches with_each_batch(const Batches& batches,
                        const std::function<Samples(const Samples&)>& change);

template <class Curve>
Batches with_curve(const Batches& batches, const Curve& curve) {
    return with_each_batch(batches,
                           [curve](const Samples& batch) { return with_curve(batch, curve); });
}

/// The images at these ascending places.
Batches some_of(const Batches& batches, const std::vector<Index>& places);

/// Reports the progress of work on one batch as part of that on `total` images.
inline ProgressCallback progress_within(const ProgressCallback& progress, Index first,
                                        Index total) {
    if (!progress) {
        return nullptr;
    }
    return [&progress, first, total](const Progress& part) {
        return progress({part.stage, first + part.done, total});
    };
}

inline void require_some(std::string_view caller, Index count) {
    if (count == 0) {
        refuse(caller, "there are no samples, but must be at least 1");
    }
}

} // namespace detail
} // namespace tubal::inline TUBAL_BUILD

#ifdef TUBAL_DEFINITIONS

namespace tubal::inline TUBAL_BUILD::detail {

TUBAL_INLINE Batches some_of(const Batches& batches, const std::vector<Index>& places) {
    return {std::ssize(places), batches.height(), batches.width(), [=](const Batches::Take& take) {
                batches.for_each([&](Index first, const Samples& batch) {
                    const auto start = std::ranges::lower_bound(places, first);
                    std::vector<Index> own(start,
                                           std::ranges::lower_bound(places, first + batch.count()));
                    for (Index& place : own) {
                        place -= first;
                    }
                    if (!own.empty()) {
                        take(subset_of(batch, own).numbered_from(places.begin() - start));
                    }
                });
            }};
}

TUBAL_INLINE Batches with_each_batch(const Batches& batches,
                                     const std::function<Samples(const Samples&)>& change) {
    return {batches.count(), batches.height(), batches.width(), [=](const Batches::Take& take) {
                batches.for_each([&](Index first, const Samples& batch) {
                    take(change(batch).numbered_from(-first));
                });
            }};
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
