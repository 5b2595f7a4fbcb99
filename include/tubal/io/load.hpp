#pragma once

// The one way to load samples, from a folder or from a file of any format. Link tubal::io.

#include <tubal/io/detail/samples/cube_pixels.hpp>
#include <tubal/io/detail/samples/data_paths.hpp>
#include <tubal/io/detail/samples/image_folder.hpp>
#include <tubal/io/detail/samples/image_stack.hpp>
#include <tubal/io/detail/samples/read_labels.hpp>
#include <tubal/learn/batches.hpp>

#include <exception>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::io {

/// A set of images in a folder or a file, whose pixels are read on demand. It and its copies must
/// be used by one thread at a time.
/// \snippet examples.cpp io-SampleSource
class SampleSource {
public:
    /// Finds the images and their labels. Throws FileError for data that cannot be used, and
    /// std::invalid_argument for an option out of range.
    explicit SampleSource(const std::filesystem::path& path, const LoadOptions& options = {});

    /// The folder or the file that holds the images.
    const std::filesystem::path& path() const { return path_; }

    /// The number of images.
    Index count() const { return count_; }

    /// The height and the width of each image, in pixels.
    ImageSize size() const { return form_.size; }

    /// 3 if the images are loaded in colour, and otherwise 1.
    Index channels() const { return form_.channels; }

    /// The name of sample j: a file's path within its folder, an image's position in its array, or
    /// a pixel's `row:column`. Positions count from 0.
    std::string name(Index j) const {
        if (pixels_) {
            const auto [row, col] = std::div(pixels_->places().at(j), pixels_->map_size().width);
            return detail::join(row, ':', col);
        }
        return folder_ ? folder_->names().at(j) : std::to_string(j);
    }

    /// The height and the width of the cube, if the samples are its pixels.
    std::optional<ImageSize> map_size() const {
        return pixels_ ? std::optional(pixels_->map_size()) : std::nullopt;
    }

    /// If the samples are the pixels of a cube, the position of each, as row * width + column;
    /// otherwise empty.
    std::span<const Index> places() const {
        return pixels_ ? std::span(pixels_->places()) : std::span<const Index>();
    }

    /// If the samples are the pixels of a cube, a source of all its pixels, without labels. Any
    /// other source is returned unchanged.
    SampleSource with_all_pixels() const {
        SampleSource all = *this;
        if (pixels_) {
            all.take_pixels(pixels_->with_all_places());
        }
        return all;
    }

    /// The voxel spacing and orientation of a TIFF or NIfTI file; the defaults for any other.
    const Geometry& geometry() const { return geometry_; }

    /// The files of a folder that gave no image.
    Skipped skipped() const { return folder_ ? folder_->skipped() : Skipped(); }

    /// Whether the stored images have colour, however they are loaded.
    bool is_stored_in_colour() const {
        return folder_ ? folder_->has_colour() : stack_ && stack_->layout().channels() >= 3;
    }

    /// False for an array whose last axis counts its images, as in MATLAB.
    bool is_stored_count_first() const { return !stack_ || stack_->layout().is_count_first(); }

    /// Whether labels were found.
    bool has_labels() const { return !no_labels_; }

    /// The label of each image. If there are none, it throws a FileError that says why.
    const Labels& labels() const {
        if (no_labels_) {
            std::rethrow_exception(no_labels_);
        }
        return labels_;
    }

    /// The names of the labels. Throws as labels() does.
    const LabelNames& label_names() const { return labels().names(); }

    /// The name of the array that gave the labels, if it has one.
    const std::string& label_array() const { return label_array_; }

    /// Reads `count` images from `first` on, as count x height x (width * channels). Throws
    /// std::invalid_argument if the range is empty or out of bounds, and FileError.
    Array read(Index first, Index count, const ProgressCallback& progress = nullptr) const;

    /// The images from `first` on, or `count` of them, for a fit that does not hold them all in
    /// memory. The next batch is read while the current one is processed. A set of up to twice
    /// LoadOptions::batch_bytes is one batch, which is read once and kept. Throws
    /// std::invalid_argument for a range out of bounds; a pass may throw FileError.
    Batches batches(Index first = 0, std::optional<Index> count = std::nullopt) const {
        detail::require_range("io::SampleSource::batches", "first", first, 0, count_);
        detail::require_range("io::SampleSource::batches", "count", count.value_or(0), 0,
                              count_ - first);
        const Index end = count ? first + *count : count_;
        const Index fitting = std::max<Index>(1, batch_bytes_ / (form_.values() * value_bytes_));
        const Index step = count_ <= 2 * fitting ? count_ : fitting;
        const auto pass =
            [source = std::make_shared<const SampleSource>(*this), first, end, step,
             kept = std::make_shared<std::optional<Array>>()](const Batches::Take& take) {
                if (first < end && end - first <= step) {
                    *kept = *kept ? *kept : source->read(first, end - first, source->progress_);
                    return take(kept->value().images());
                }
                const auto read_from = [&](Index start) {
                    return start < end
                               ? std::async(
                                     std::launch::async,
                                     [&, start] {
                                         return source->read(start, std::min(step, end - start));
                                     })
                               : std::future<Array>();
                };
                std::future<Array> next = read_from(first);
                for (Index start = first; start < end; start += step) {
                    const Array batch = next.get();
                    next = read_from(start + step);
                    take(batch.images());
                }
            };
        return {end - first, form_.size.height, form_.size.width * form_.channels, pass};
    }

private:
    /// One image is a folder of its own, unless its file has several, or a scale to keep.
    bool is_read_as_folder(const LoadOptions& options) const {
        if (std::error_code error; is_directory(path_, error) ||
                                   (detail::is_table_name(path_) &&
                                    ArrayFile::format_of(path_) == ArrayFile::Format::unknown)) {
            return true;
        }
        if (!io::is_image_file(path_)) {
            return false;
        }
        const detail::ImageFormat format = detail::image_format_of(detail::start_of(path_));
        if (format != detail::ImageFormat::tiff && format != detail::ImageFormat::gif) {
            return true;
        }
        const ArrayFile file(path_);
        return !options.keeps_scale && !file.has_count_last() && file.header("").shape[0] == 1;
    }

    /// The axis of the bands is told by a map's size, by a model's bands, or by a square frame.
    SampleSource open_cube(const LoadOptions& options, const std::optional<Array>& map) const {
        LoadOptions of_cube{
            .array = options.array, .count_axis = options.count_axis, .keeps_scale = true};
        of_cube.size = map ? std::optional(detail::size_of(*map)) : std::nullopt;
        if (std::error_code error; is_directory(path_, error) || io::is_image_file(path_)) {
            return SampleSource(path_, of_cube);
        }
        const ArrayFile file(path_);
        of_cube.array =
            options.array.empty() ? detail::find_images(file, options.labels) : options.array;
        const std::vector<Index>& n = file.header(of_cube.array).shape;
        if (n.size() != 3 || options.count_axis != CountAxis::usual) {
            return SampleSource(path_, of_cube);
        }
        const Index bands = options.size ? options.size->width : 0;
        const bool by_size = map || bands > 0;
        const auto suits = [&](Index count, ImageSize frame) {
            return by_size ? of_cube.size.value_or(frame) == frame && (bands == 0 || bands == count)
                           : frame.height == frame.width;
        };
        const bool is_first = suits(n[0], {n[1], n[2]});
        const bool is_last = suits(n[2], {n[0], n[1]}) || (!by_size && file.has_count_last());
        if (map && !is_first && !is_last && bands == 0) {
            throw FileError(map->source(), "holds a ", map->shape()[0], " x ", map->shape()[1],
                            " array, not a list of labels, nor a map of the ", shape_text(n),
                            " cube");
        }
        if (!by_size && !is_first && !is_last) {
            throw FileError(path_, "holds a cube of ", shape_text(n),
                            ", whose bands may come first or last. Give LoadOptions::count_axis");
        }
        of_cube.count_axis =
            is_last || (!is_first && file.has_count_last()) ? CountAxis::last : CountAxis::first;
        return SampleSource(path_, of_cube);
    }

    void open_pixels(const LoadOptions& options, const std::optional<Array>& map) {
        const Index side = options.neighbourhood.value_or(5);
        if (side < 1 || side > 255 || side % 2 == 0) {
            detail::refuse("io::SampleSource", "the neighbourhood is ", side,
                           ", but must be odd, and from 1 to 255");
        }
        if (!map && !options.labels.empty()) {
            throw FileError(options.labels,
                            "is not a map, but the labels of pixels must be a picture or a matrix");
        }
        const SampleSource cube = open_cube(options, map);
        if (cube.is_stored_in_colour()) {
            throw FileError(path_,
                            "holds colour images, but a cube must have a grey one for each band");
        }
        if (options.size && options.size->width != cube.count()) {
            throw FileError(path_, "has ", cube.count(), " bands, but must have ",
                            options.size->width);
        }
        detail::CubePixels pixels(cube.read(0, cube.count(), options.progress), side);
        labels_ = map ? pixels.keep_labelled(*map) : Labels();
        take_pixels(std::move(pixels));
        no_labels_ = map ? nullptr : no_labels_;
        geometry_ = cube.geometry();
    }

    void take_pixels(detail::CubePixels pixels) {
        pixels_ = std::make_shared<const detail::CubePixels>(std::move(pixels));
        form_ = {pixels_->sample_size(), 1};
        count_ = std::ssize(pixels_->places());
        value_bytes_ = 8;
        no_labels_ = std::make_exception_ptr(
            FileError(path_, "has no labels for its pixels. Give a map as LoadOptions::labels"));
    }

    /// A test part may lack some of the training part's names.
    LabelNames known_names(const std::filesystem::path& path, const LoadOptions& options) const {
        if (!options.label_names.empty() || options.split != Split::test || path_ == path ||
            labels_.names().empty() || !options.labels.empty()) {
            return options.label_names;
        }
        const SampleSource train(path, {.label_of_name = options.label_of_name,
                                        .size = size(),
                                        .other_size = OtherSize::resize,
                                        .split = Split::train});
        return train.has_labels() ? train.label_names() : LabelNames();
    }

    /// Labels that nobody asked for need not be there.
    void try_labels(const std::function<detail::FoundLabels()>& find) {
        try {
            set_labels(find(), path_);
        } catch (const FileError&) {
            no_labels_ = std::current_exception();
        }
    }

    void set_labels(detail::FoundLabels found, const std::filesystem::path& source) {
        if (std::ssize(found.labels) != count_) {
            throw FileError(
                source, found.array, found.array.empty() ? "" : " ", "holds ", found.labels.size(),
                " labels, but ", path_.string(), " holds ", count_, " images",
                stack_ ? ". If another axis counts them, give LoadOptions::count_axis" : "");
        }
        labels_ = std::move(found.labels);
        label_array_ = std::move(found.array);
    }

    /// A table may name the files of a part with that part's folder, which is `prefix`.
    void open_folder(const LoadOptions& options, const std::filesystem::path& label_file,
                     const std::string& prefix) {
        folder_ = std::make_shared<const detail::ImageFolder>(path_, options);
        form_ = folder_->form();
        count_ = std::ssize(folder_->names());
        value_bytes_ = folder_->has_tables() ? 8 : value_bytes_;
        if (std::error_code error;
            !label_file.empty() && folder_->has_tables() && !exists(label_file, error)) {
            const std::string heading =
                options.label_column.empty() ? "label" : options.label_column;
            const auto folder = is_directory(path_) ? path_ : path_.parent_path();
            return set_labels(
                {detail::read_own_labels(folder, folder_->names(), label_file, heading)},
                label_file);
        }
        if (!label_file.empty()) {
            detail::FileNames files{folder_->names(), folder_->unread(), folder_->has_tables()};
            for (std::vector<std::string>* names : {&files.images, &files.unread}) {
                for (std::string& name : *names) {
                    name.insert(0, prefix);
                }
            }
            return set_labels(
                detail::read_label_file(label_file, count_, files, options.label_column),
                label_file);
        }
        try_labels([&] { return detail::FoundLabels{folder_->labels(options)}; });
        if (has_labels()) {
            folder_->require_no_lost_label(options);
        }
    }

    void open_arrays(const LoadOptions& options, const std::filesystem::path& label_file) {
        const ArrayFile file(path_);
        if (options.label_of_name) {
            throw FileError(path_,
                            "is an array, whose images have no names for a pattern to match");
        }
        const std::string name = options.array.empty() ? detail::find_images(file) : options.array;
        const ArrayHeader& header = file.header(name);
        const bool is_matlab = file.has_count_last();
        geometry_ = file.geometry();
        const detail::ArrayLabels labels(file, name, label_file, options.label_column);
        const detail::StackLayout layout(path_, header, is_matlab, options,
                                         labels.count_within(header.shape));
        count_ = layout.count();
        form_ = {options.size.value_or(layout.size()), options.colour ? 3 : 1};
        if (form_.size != layout.size() && options.other_size != OtherSize::resize) {
            detail::refuse_size(path_, layout.size(), form_.size);
        }
        const bool is_converted =
            form_.size != layout.size() || layout.channels() > 1 || options.colour;
        value_bytes_ = std::max<Index>(bytes_of(header.type), is_converted ? 8 : 1);
        stack_ = std::make_shared<detail::ImageStack>(file, name, layout, form_);
        if (label_file.empty()) {
            try_labels([&] { return labels.read(count_); });
        } else {
            set_labels(labels.read(count_), labels.source());
        }
    }

    Index batch_bytes_;
    ProgressCallback progress_;
    Index value_bytes_ = 4;
    std::filesystem::path path_;
    Index count_ = 0;
    detail::ImageForm form_{};
    std::shared_ptr<const detail::ImageFolder> folder_;
    std::shared_ptr<detail::ImageStack> stack_;
    std::shared_ptr<const detail::CubePixels> pixels_;
    Geometry geometry_;
    Labels labels_;
    std::string label_array_;
    std::exception_ptr no_labels_;
};

/// A SampleSource with all its pixels in memory: the result of load_samples().
/// \snippet examples.cpp io-SampleSet
class SampleSet : public SampleSource {
public:
    /// Reads every image of the source. Throws FileError.
    explicit SampleSet(SampleSource source, const ProgressCallback& progress = nullptr)
        : SampleSource(std::move(source)), values_(read(0, count(), progress)) {}

    /// The pixels, count x height x (width * channels).
    const Array& array() const { return values_; }

    /// The images, for a fit or a prediction. They are valid while this set lives.
    Samples samples() const& { return values_.images(); }

    /// The images of a temporary would dangle.
    Samples samples() const&& = delete;

private:
    Array values_;
};

/// Reads all the images of a folder or of a file in any supported format, with their labels if
/// there are any. Throws as SampleSource does.
inline SampleSet load_samples(const std::filesystem::path& path, const LoadOptions& options = {}) {
    return SampleSet(SampleSource(path, options), options.progress);
}

/// A set of images as one video or hyperspectral cube, for Array::tensor(): height x width x count,
/// or in colour height x width x 3 x count. It shares the set's pixels.
inline Array cube_of(const SampleSet& set) {
    const std::vector<Index>& n = set.array().shape();
    const std::vector<Index>& step = set.array().strides();
    return set.channels() == 3
               ? set.array().arranged({n[1], n[2] / 3, 3, n[0]},
                                      {step[1], 3 * step[2], step[2], step[0]})
               : set.array().arranged({n[1], n[2], n[0]}, {step[1], step[2], step[0]});
}

/// load_samples() followed by cube_of(). Throws as the first does.
inline Array load_cube(const std::filesystem::path& path, const LoadOptions& options = {}) {
    return cube_of(load_samples(path, options));
}

/// The labels in a list, a table or a file of arrays, in the file's order. Throws FileError.
Labels read_labels(const std::filesystem::path& path);

} // namespace tubal::inline TUBAL_BUILD::io

#ifdef TUBAL_IO_DEFINITIONS

namespace tubal::inline TUBAL_BUILD::io {

TUBAL_IO_INLINE SampleSource::SampleSource(const std::filesystem::path& path,
                                           const LoadOptions& options)
    : batch_bytes_(options.batch_bytes), progress_(options.progress) {
    if (options.size) {
        detail::checked_size("io::SampleSource", {options.size->height, options.size->width, 3});
    }
    const detail::DataPaths found = detail::find_data(path, options.split);
    path_ = found.images;
    const std::filesystem::path label_file =
        options.labels.empty() ? found.labels : std::filesystem::path(options.labels);
    const std::optional<Array> map = detail::label_map(path_, options.labels);
    if (map || options.neighbourhood) {
        open_pixels(options, map);
    } else if (is_read_as_folder(options)) {
        open_folder(options, label_file, path_ == path ? "" : path_.filename().string() + '/');
    } else {
        open_arrays(options, label_file);
    }
    if (has_labels()) {
        labels_ = detail::spelt_and_numbered_as(known_names(path, options), labels_);
    }
}

TUBAL_IO_INLINE Array SampleSource::read(Index first, Index count,
                                         const ProgressCallback& progress) const {
    detail::require_range("io::SampleSource::read", "first", first, 0, count_ - 1);
    detail::require_range("io::SampleSource::read", "count", count, 1, count_ - first);
    if (pixels_) {
        return pixels_->read(first, count);
    }
    detail::Stage stage(progress, "reading", count);
    Array images = folder_ ? folder_->read(first, count, stage) : stack_->read(first, count);
    stage.finish();
    return images;
}

TUBAL_IO_INLINE Labels read_labels(const std::filesystem::path& path) {
    return detail::read_label_file(path, 0).labels;
}

} // namespace tubal::inline TUBAL_BUILD::io

#endif
