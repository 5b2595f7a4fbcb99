#pragma once

// Images as points. Each feature of an image is a tensor with a tubal basis of its own, and a point
// is the weighted coordinates of one feature or several.

#include <tubal/learn/choice.hpp>
#include <tubal/learn/detail/subspace.hpp>
#include <tubal/learn/detail/thumbnails.hpp>
#include <tubal/learn/detail/tone_curve.hpp>
#include <tubal/learn/screening.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// Saved models hold these numbers.
enum class Feature : std::uint8_t { pixels, standardised, contrast, edges, tones, toned_pixels };

/// What all features know of the images.
struct ImageTraits {
    /// Screens the images. Throws if `channels` does not divide their width.
    static ImageTraits of(const Batches& samples, Index channels, std::string_view caller);

    ThumbnailSize thumbnail() const { return {height, width, channels}; }

    /// The images, or their thumbnails if those are smaller and fit in memory, so that large files
    /// are not read again.
    Batches kept_if_small(const Batches& samples, std::string_view caller) const;

    /// Smaller images have no shape to speak of.
    bool may_be_picture() const { return std::min(height, width / channels) >= 8; }

    Index height;
    Index width;
    Index channels;
    ToneCurve tone = {};
    ValueRange range = {};
};

/// One feature, and its basis.
struct FeatureBasis {
    Feature feature;
    std::vector<double> scales; ///< of each value, if it is standardised
    Subspace subspace;
    /// They give the training images' coordinates a mean squared length of 1.
    std::vector<double> weights;
};

/// The tensor that one image's feature is written into, row after row, and the transform of its
/// tubes. Where the policy serves only one length, the rows have that, and end in zeros.
struct FeatureFrame {
    FeatureFrame(const ImageTraits& form, Feature feature, const ImageTransforms& transforms);

    Shape natural;
    ImageTransform transform;
    Index height;
};

struct FeatureMap {
    struct Part {
        std::shared_ptr<const FeatureBasis> basis;
        double share; ///< of the points' squared length
    };

    using Take = std::function<void(Index first, const MatrixView<const float>& points)>;

    /// A single image spans nothing; it still gets one coordinate, of zero.
    Index dimension() const;

    /// Calls take(first, points) for tiles of the images, or of their thumbnails, on all threads.
    /// With `mirror`, each image's column is followed by that of its mirror image.
    void for_each_tile(const Batches& samples, bool mirror, const ProgressCallback& progress,
                       std::string_view caller, const Take& take) const;

    Dense<float> points(const Batches& samples, bool mirror, const ProgressCallback& progress,
                        std::string_view caller) const;

    /// The images' first feature. The result keeps a copy of this.
    Batches first_feature(const Batches& samples, std::string_view caller) const;

    ImageTraits form;
    std::vector<Part> parts = {};
};

/// How one feature is projected.
struct FeatureRecipe {
    Feature feature;
    Index coefficients;   ///< at most this many
    double whitening = 0; ///< each is divided by its singular value to this power
};

/// Fits a map for each representation to the thumbnails, with one basis for each feature.
std::vector<FeatureMap> fit_feature_maps(const ImageTraits& form, Input<double> thumbnails,
                                         const std::vector<Representation>& representations,
                                         const std::function<FeatureRecipe(Feature)>& recipe_of,
                                         const ImageTransforms& transforms,
                                         std::string_view caller);

} // namespace tubal::inline TUBAL_BUILD::detail

#ifdef TUBAL_DEFINITIONS

#include <tubal/learn/detail/picture_features.hpp>

#include <array>
#include <cmath>
#include <optional>

namespace tubal::inline TUBAL_BUILD::detail {

inline bool is_of_pictures(Feature feature) {
    return feature == Feature::contrast || feature == Feature::edges || feature == Feature::tones;
}

/// Makes features of a few thumbnails. Holds scratch space, so keep one for each thread.
class FeatureWriter {
public:
    explicit FeatureWriter(const ImageTraits& form) : form_(&form) {}

    /// They must outlive the calls of write().
    void take(Input<double> thumbnails) {
        thumbnails_ = thumbnails;
        is_read_ = false;
    }

    /// A column for each, padded with zeros.
    void write(Feature feature, std::span<const double> scales, const MatrixView<double>& out) {
        if (is_of_pictures(feature)) {
            write_padded(picture_feature(feature).transposed(), out);
        } else {
            write_padded(thumbnails_, out);
        }
        const MatrixView<double> values = out.row_range(0, std::min(out.rows, thumbnails_.rows));
        if (feature == Feature::edges) {
            normalise_columns(out, 1e-3); // less is rounding
        } else if (feature == Feature::standardised) {
            scale_rows(values, scales);
        }
        for (Index j = 0; feature == Feature::toned_pixels && j < out.cols; ++j) {
            form_->tone(values.column(j), values.rows);
        }
    }

    /// The same as images of a subspace's size, which last until the next call.
    Samples samples(const FeatureBasis& basis) {
        const Subspace& subspace = basis.subspace;
        write(basis.feature, basis.scales,
              tensors_.reshape(subspace.height() * subspace.width(), thumbnails_.cols));
        return images(tensors_.view().data, thumbnails_.cols, subspace.height(), subspace.width());
    }

private:
    template <class T>
    static void write_padded(const MatrixView<T>& values, const MatrixView<double>& out) {
        copy(values, out.row_range(0, values.rows));
        set_zero(out.row_range(values.rows, out.rows - values.rows));
    }

    MatrixView<const float> picture_feature(Feature feature) {
        if (!pictures_) {
            pictures_.emplace(form_->thumbnail());
        }
        if (!std::exchange(is_read_, true)) {
            const ToneCurve& tone = form_->tone;
            pictures_->read(thumbnails_, tone.gain > 0 ? tone.dark : tone.dark + (1 / tone.gain),
                            std::abs(tone.gain));
        }
        if (feature == Feature::contrast) {
            return pictures_->contrast();
        }
        return feature == Feature::edges ? pictures_->edges() : pictures_->tones();
    }

    const ImageTraits* form_;
    MatrixView<const double> thumbnails_{};
    bool is_read_ = false;
    std::optional<PictureFeatures> pictures_;
    Dense<double> tensors_;
};

/// Each thumbnail, and then the same with left and right swapped.
inline MatrixView<const double> with_mirror_images(Input<double> thumbnails,
                                                   const ThumbnailSize& size, Dense<double>& room) {
    const MatrixView<double> both = room.reshape(thumbnails.rows, 2 * thumbnails.cols);
    copy(thumbnails, both.columns(0, thumbnails.cols, 2));
    const Index length = size.width * size.channels;
    for (Index row = 0; row < thumbnails.cols * size.height; ++row) {
        const double* const from = &thumbnails(row % size.height * length, row / size.height);
        double* const to = &both(row % size.height * length, (2 * (row / size.height)) + 1);
        for (Index c = 0; c < size.channels; ++c) {
            for (Index k = 0; k < length; k += size.channels) {
                to[length - size.channels - k + c] = from[k + c];
            }
        }
    }
    return both;
}

/// 1 over the deviation of each row, or 0 where it is constant but for rounding.
inline std::vector<double> inverse_deviations(Input<double> values) {
    std::vector<double> scales;
    for (Index i = 0; i < values.rows; ++i) {
        Dense<double> row = copy_of(values.row_range(i, 1).transposed());
        const double largest = largest_magnitude(row.view());
        double mean = 0;
        for (const double value : row.values()) {
            mean += value / static_cast<double>(values.cols);
        }
        for (double& value : row.values()) {
            value -= mean;
        }
        const double deviation = frobenius_norm(row.view()) / std::sqrt(values.cols);
        scales.push_back(deviation > 1e-12 * largest && std::isnormal(deviation) ? 1 / deviation
                                                                                 : 0);
    }
    return scales;
}

inline FeatureBasis fit_feature(const ImageTraits& form, Input<double> thumbnails,
                                const FeatureRecipe& recipe, const ImageTransforms& transforms,
                                std::string_view caller) {
    const FeatureFrame frame(form, recipe.feature, transforms);
    const Index width = frame.transform.layout().depth();
    const std::vector<double> scales = recipe.feature == Feature::standardised
                                           ? inverse_deviations(thumbnails)
                                           : std::vector<double>();
    Dense<double> tensors(frame.height * width, thumbnails.cols);
    parallel_ranges(tensors.cols(), 32, Work::pass(16 * thumbnails.rows),
                    [&, writer = FeatureWriter(form)](Index first, Index count) mutable {
                        writer.take(thumbnails.columns(first, count));
                        writer.write(recipe.feature, scales, tensors.view().columns(first, count));
                    });
    Subspace subspace = Subspace::fit(
        unscreened(images(tensors.view().data, tensors.cols(), frame.height, width)),
        {.coefficients = recipe.coefficients, .noise = 1e-5}, frame.transform, nullptr, caller);
    std::vector<double> weights = subspace.whitening_weights(recipe.whitening);
    double energy = 0;
    for (const Triplet& triplet : subspace.triplets()) {
        for (const Index i : subspace.coordinates_of(triplet)) {
            energy += weights[i] * weights[i] * triplet.size * triplet.size;
        }
    }
    // The pictures' features are of size 1, and in float: less than this is their rounding.
    const bool is_blank = is_of_pictures(recipe.feature) && subspace.centre().spread < 1e-3;
    for (double& weight : weights) {
        weight *= is_blank ? 0 : std::sqrt(static_cast<double>(tensors.cols()) / energy);
    }
    return {recipe.feature, scales, std::move(subspace), std::move(weights)};
}

struct FeatureShare {
    Feature feature;
    double share;
};

inline std::vector<FeatureShare> features_of(Representation representation) {
    switch (representation) {
    case Representation::standardised: return {{Feature::standardised, 1}};
    case Representation::contrast: return {{Feature::contrast, 1}};
    case Representation::edges: return {{Feature::edges, 1}};
    case Representation::edges_tones: return {{Feature::edges, 0.7}, {Feature::tones, 0.3}};
    case Representation::combined:
        return {{Feature::edges, 0.4}, {Feature::tones, 0.2}, {Feature::contrast, 0.4}};
    default: return {{Feature::pixels, 1}};
    }
}

inline Shape natural_shape(const ImageTraits& form, Feature feature) {
    const ThumbnailSize size = form.thumbnail();
    switch (feature) {
    case Feature::contrast: return PictureFeatures(size).contrast_shape();
    case Feature::edges: return PictureFeatures(size).edges_shape();
    case Feature::tones: return PictureFeatures(size).tones_shape();
    default: return {size.height, 1, size.width * size.channels};
    }
}

TUBAL_INLINE FeatureFrame::FeatureFrame(const ImageTraits& form, Feature feature,
                                        const ImageTransforms& transforms)
    : natural(natural_shape(form, feature)), transform(transforms(natural.depth)),
      height(divide_up(natural.rows * natural.depth, transform.layout().depth())) {}

TUBAL_INLINE ImageTraits ImageTraits::of(const Batches& samples, Index channels,
                                         std::string_view caller) {
    if (channels < 1 || samples.width() % channels != 0) {
        refuse(caller, "there are ", channels, " channels, but they must share the width of ",
               samples.width());
    }
    ImageTraits form{samples.height(), samples.width(), channels};
    form.tone = ToneCurve::fit(samples, caller, &form.range);
    return form;
}

TUBAL_INLINE Batches ImageTraits::kept_if_small(const Batches& samples,
                                                std::string_view caller) const {
    const ThumbnailSize size = thumbnail();
    if (size.block == 1 || samples.count() * size.values() > Index{1} << 24) {
        return samples;
    }
    const auto kept =
        std::make_shared<const Dense<double>>(thumbnails_of(samples, channels, caller));
    return {samples.count(), size.height, size.width * channels,
            [kept, size](const Batches::Take& take) { take(size.samples(kept->view())); }};
}

TUBAL_INLINE Index FeatureMap::dimension() const {
    Index sum = 0;
    for (const Part& part : parts) {
        sum += part.basis->subspace.dimension();
    }
    return std::max<Index>(1, sum);
}

TUBAL_INLINE void FeatureMap::for_each_tile(const Batches& samples, bool mirror,
                                            const ProgressCallback& progress,
                                            std::string_view caller, const Take& take) const {
    Stage stage(progress, "projecting", samples.count());
    const auto project = [&, own = take, writer = FeatureWriter(form), both = Dense<double>(),
                          scratch = Dense<float>()](Index first, Input<double> tile) mutable {
        writer.take(mirror ? with_mirror_images(tile, form.thumbnail(), both) : tile);
        const MatrixView<float> out = scratch.reshape(dimension(), (mirror ? 2 : 1) * tile.cols);
        set_zero(out);
        for (Index row = 0; const Part& part : parts) {
            const FeatureBasis& basis = *part.basis;
            Dense<double> coordinates =
                basis.subspace.coordinates(writer.samples(basis), nullptr, caller);
            scale_rows(coordinates.view(), basis.weights);
            copy(coordinates.view(), out.row_range(row, coordinates.rows()), std::sqrt(part.share));
            row += coordinates.rows();
        }
        if (largest_magnitude(out) > 1e15) { // its square would be out of range
            overflow<float>(caller);
        }
        own((mirror ? 2 : 1) * first, out);
        stage.advance(tile.cols);
    };
    for_each_thumbnail(samples, form.channels, caller, project);
    stage.finish();
}

TUBAL_INLINE Dense<float> FeatureMap::points(const Batches& samples, bool mirror,
                                             const ProgressCallback& progress,
                                             std::string_view caller) const {
    Dense<float> all(dimension(), (mirror ? 2 : 1) * samples.count());
    for_each_tile(samples, mirror, progress, caller, [&](Index first, Input<float> tile) {
        copy(tile, all.view().columns(first, tile.cols));
    });
    return all;
}

TUBAL_INLINE Batches FeatureMap::first_feature(const Batches& samples,
                                               std::string_view caller) const {
    require_image_size(caller, samples, form.height, form.width);
    const auto pass = [map = *this, samples, caller](const Batches::Take& take) {
        FeatureWriter writer(map.form);
        samples.for_each([&](Index /*first*/, const Samples& batch) {
            for (Index j = 0; j < batch.count(); j += 256) {
                const Dense<double> thumbnails =
                    thumbnails_of(batch.range(j, std::min<Index>(256, batch.count() - j)),
                                  map.form.channels, caller);
                writer.take(thumbnails.view());
                take(writer.samples(*map.parts.front().basis));
            }
        });
    };
    const Subspace& subspace = parts.front().basis->subspace;
    return {samples.count(), subspace.height(), subspace.width(), pass};
}

TUBAL_INLINE std::vector<FeatureMap>
fit_feature_maps(const ImageTraits& form, Input<double> thumbnails,
                 const std::vector<Representation>& representations,
                 const std::function<FeatureRecipe(Feature)>& recipe_of,
                 const ImageTransforms& transforms, std::string_view caller) {
    std::array<std::shared_ptr<const FeatureBasis>, static_cast<int>(Feature::toned_pixels)> bases;
    std::vector<FeatureMap> maps;
    for (const Representation representation : representations) {
        maps.push_back({form});
        for (const auto& [feature, share] : features_of(representation)) {
            auto& basis = bases.at(static_cast<std::size_t>(feature));
            if (!basis) {
                basis = std::make_shared<const FeatureBasis>(
                    fit_feature(form, thumbnails, recipe_of(feature), transforms, caller));
            }
            maps.back().parts.push_back({basis, share});
        }
    }
    return maps;
}

} // namespace tubal::inline TUBAL_BUILD::detail

#endif
