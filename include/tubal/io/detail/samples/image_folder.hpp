#pragma once

// The image files under a folder, or if it has none, its tables of numbers. Link tubal::io.

#include <tubal/io/detail/samples/conform.hpp>
#include <tubal/io/detail/samples/data_paths.hpp>
#include <tubal/io/detail/samples/number_table.hpp>
#include <tubal/io/image_file.hpp>
#include <tubal/io/labels.hpp>
#include <tubal/io/skipped.hpp>

#include <algorithm>
#include <atomic>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

class ImageFolder {
public:
    /// `path` may also be one image.
    ImageFolder(const std::filesystem::path& path, const io::LoadOptions& options)
        : path_(path), folder_(is_directory(path) ? path : path.parent_path()),
          other_size_(options.other_size), keeps_scale_(options.keeps_scale) {
        if (is_directory(path)) {
            list("", {canonical(path)});
            sort_naturally(names_);
            sort_naturally(skipped_.other_format);
            sort_naturally(skipped_.not_images);
        } else {
            (io::is_image_file(path) ? names_ : skipped_.not_images)
                .push_back(path.filename().string());
        }
        if (names_.empty()) {
            take_tables(options);
        }
        if (names_.empty()) {
            throw io::FileError(path, "holds no image, and no table of numbers",
                                skipped_.other_format.empty() ? "" : ". Convert its images to PNG");
        }
        form_ = {options.size ? *options.size : usual_size(), options.colour ? 3 : 1};
        if (other_size_ == io::OtherSize::skip) {
            skip_other_sizes(path);
        }
    }

    bool has_tables() const { return !tables_.empty(); }
    const ImageForm& form() const { return form_; }

    /// Whether any of a few images has it.
    bool has_colour() const {
        return std::ranges::any_of(some_shapes(), [](const auto& shape) { return shape[2] == 3; });
    }

    /// Paths within the folder, in natural order.
    const std::vector<std::string>& names() const { return names_; }
    const io::Skipped& skipped() const { return skipped_; }

    /// The files that were skipped, but may be images.
    std::vector<std::string> unread() const {
        std::vector<std::string> result = skipped_.other_format;
        std::ranges::copy_if(skipped_.not_images, std::back_inserter(result),
                             [&](const std::filesystem::path& name) {
                                 return !is_note_name(name) &&
                                        (name.has_extension() ||
                                         start_of(folder_ / name).contains('\0'));
                             });
        return result;
    }

    /// From the files' names if there is a rule for that, and else from their first subfolder below
    /// train/ and test/.
    Labels labels(const io::LoadOptions& options) const {
        const std::vector<std::string> found = label_texts(names_, options);
        if (const auto none = std::ranges::find(found, ""); none != found.end()) {
            throw io::FileError(folder_ / names_[none - found.begin()],
                                options.label_of_name
                                    ? "has no label: its name does not match the pattern"
                                    : "has no label: it is in no subfolder. Move it, or give "
                                      "LoadOptions::label_of_name or LoadOptions::labels");
        }
        if (has_tables() && !options.label_of_name &&
            std::set(found.begin(), found.end()).size() == found.size()) {
            throw io::FileError(path_, "has a folder for each subject, and so no labels. Give "
                                       "LoadOptions::labels and LoadOptions::label_column");
        }
        return labels_of_names(found);
    }

    /// Refuses a label, by the same rule, that has files but no image that can be read.
    void require_no_lost_label(const io::LoadOptions& options) const {
        const std::vector<std::string> others = unread();
        if (others.empty()) {
            return;
        }
        std::set<std::string> present{""};
        for (const std::vector<std::string>* names : {&names_, &skipped_.other_size}) {
            std::ranges::copy(label_texts(*names, options), std::inserter(present, present.end()));
        }
        const std::vector<std::string> texts = label_texts(others, options);
        for (std::size_t j = 0; j < others.size(); ++j) {
            if (!present.contains(texts[j])) {
                refuse_lost_label(folder_ / others[j]);
            }
        }
    }

    /// count x height x (width * channels): in their own unsigned type if that loses nothing, and
    /// otherwise floats.
    io::Array read(Index first, Index count, Stage& stage) const {
        if (has_tables()) {
            return stacked<double>(first, count, stage, [&](Index j, double* out) {
                write_conformed(image(j), form_, out);
            });
        }
        const io::Array sample = image(first);
        if (auto whole = sample.header().element_bytes() == 1
                             ? stacked_as_stored<std::uint8_t>(sample, first, count, stage)
                             : stacked_as_stored<std::uint16_t>(sample, first, count, stage)) {
            return *whole;
        }
        return stacked<float>(first, count, stage,
                              [&](Index j, float* out) { write_conformed(image(j), form_, out); });
    }

private:
    static std::string first_folder(const std::string& name) {
        const std::size_t slash = name.find('/');
        return name.substr(0, slash == std::string::npos ? 0 : slash);
    }

    /// Empty for a file that has none.
    std::vector<std::string> label_texts(const std::vector<std::string>& names,
                                         const io::LoadOptions& options) const {
        const bool has_parts = std::ranges::all_of(names_, [](const std::string& name) {
            return std::ranges::count(name, '/') > 1 && is_part_name(first_folder(name));
        });
        std::vector<std::string> texts;
        for (const std::string& name : names) {
            texts.push_back(options.label_of_name
                                ? options.label_of_name(name.substr(name.rfind('/') + 1))
                                : first_folder(name.substr(has_parts ? name.find('/') + 1 : 0)));
        }
        return texts;
    }

    std::vector<std::string>& list_for(const std::filesystem::path& name) {
        if (io::is_image_file(name)) {
            return names_;
        }
        return is_other_image_name(name) ? skipped_.other_format : skipped_.not_images;
    }

    static void sort_naturally(std::vector<std::string>& names) {
        std::ranges::transform(names, names.begin(), natural_key);
        std::ranges::sort(names);
        for (std::string& key : names) {
            key.erase(0, key.find('\0') + 1);
        }
    }

    /// Follows links, but not back to a folder that it is inside.
    void list(const std::string& prefix, std::vector<std::filesystem::path> ancestors) {
        std::error_code error;
        const std::filesystem::directory_iterator entries(folder_ / prefix, error);
        if (error) {
            throw io::FileError(folder_ / prefix, "cannot be read: ", error.message());
        }
        for (const auto& entry : entries) {
            const std::filesystem::path name = entry.path().filename();
            const bool is_hidden = name.native().starts_with('.');
            if (!is_hidden && !name.has_extension() && entry.is_symlink(error) &&
                !entry.exists(error)) {
                throw io::FileError(entry.path(), "is a link that leads nowhere");
            }
            if (is_hidden || !entry.is_directory(error)) {
                (is_hidden ? skipped_.not_images : list_for(entry.path()))
                    .push_back(prefix + name.string());
            } else if (const auto real = canonical(entry.path());
                       std::ranges::count(ancestors, real) == 0) {
                ancestors.push_back(real);
                list(prefix + name.string() + '/', ancestors);
                ancestors.pop_back();
            }
        }
    }

    /// Reads those of the skipped files that are tables of numbers, and keeps them.
    void take_tables(const io::LoadOptions& options) {
        const std::vector<std::string> all = std::exchange(skipped_.not_images, {});
        const std::filesystem::path labels = options.labels;
        std::vector<std::optional<io::Array>> found(all.size());
        parallel_for(std::ssize(all), Work::pass(100'000), [&](Index j) {
            const std::filesystem::path file = folder_ / all[j];
            const std::string name = file.filename();
            if (is_table_name(file) && !name.starts_with('.') && name != labels.filename() &&
                name.contains(options.array)) {
                found[j] = number_table(file, read_whole(file));
            }
        });
        for (std::size_t j = 0; j < all.size(); ++j) {
            (found[j] ? names_ : skipped_.not_images).push_back(all[j]);
            if (const std::optional<io::Array>& table = found[j]) {
                tables_.emplace(all[j], *table);
            }
        }
    }

    /// That of the shortest table, if they differ along one axis alone.
    io::ImageSize common_size() const {
        io::ImageSize least = size_of(stored(0));
        io::ImageSize most = least;
        for (const auto& [name, table] : tables_) {
            least = {std::min(least.height, table.shape()[0]),
                     std::min(least.width, table.shape()[1])};
            most = {std::max(most.height, table.shape()[0]),
                    std::max(most.width, table.shape()[1])};
        }
        if (least.height < most.height && least.width < most.width) {
            throw io::FileError(path_, "has tables of ", least.height, " to ", most.height,
                                " rows and ", least.width, " to ", most.width,
                                " columns, but only one of the two may vary. Choose among them by "
                                "name with LoadOptions::array");
        }
        return least;
    }

    io::Array stored(std::size_t j) const {
        return has_tables() ? tables_.at(names_[j])
                            : io::read_image(folder_ / names_[j], keeps_scale_);
    }

    /// Of a few images, evenly spread.
    std::vector<std::vector<Index>> some_shapes() const {
        const std::size_t probes = std::min<std::size_t>(names_.size(), 15);
        std::vector<std::vector<Index>> shapes;
        for (std::size_t i = 0; i < probes; ++i) {
            shapes.push_back(stored(i * names_.size() / probes).shape());
        }
        return shapes;
    }

    /// The commonest among those, so that an odd first image is the one that an error names.
    io::ImageSize usual_size() const {
        if (has_tables() && other_size_ == io::OtherSize::crop) {
            return common_size();
        }
        std::vector<io::ImageSize> sizes;
        for (const std::vector<Index>& shape : some_shapes()) {
            sizes.push_back({shape[0], shape[1]});
        }
        return std::ranges::max(
            sizes, {}, [&](io::ImageSize size) { return std::ranges::count(sizes, size); });
    }

    void skip_other_sizes(const std::filesystem::path& path) {
        std::vector<char> fits(names_.size());
        parallel_for(std::ssize(names_), work(), [&](Index j) {
            fits[j] = static_cast<char>(size_of(stored(j)) == form_.size);
        });
        const std::vector<std::string> all = std::exchange(names_, {});
        for (std::size_t j = 0; j < all.size(); ++j) {
            (fits[j] != 0 ? names_ : skipped_.other_size).push_back(all[j]);
        }
        if (names_.empty()) {
            throw io::FileError(path, "holds no image of ", form_.size.height, " x ",
                                form_.size.width);
        }
    }

    Work work() const { return Work::pass(form_.values() + 20000); }

    io::Array image(Index j) const {
        io::Array pixels = stored(j);
        const auto [height, width] = size_of(pixels);
        // A table that is larger both ways has other regions, and not only more times.
        if (other_size_ == io::OtherSize::crop && height >= form_.size.height &&
            width >= form_.size.width &&
            (!has_tables() || height == form_.size.height || width == form_.size.width)) {
            return pixels
                .arranged({form_.size.height, form_.size.width, pixels.shape()[2]},
                          pixels.strides())
                .dense();
        }
        if (other_size_ == io::OtherSize::crop) {
            throw io::FileError(pixels.source(), "has the size ", height, " x ", width,
                                ", which cannot be cropped to ", form_.size.height, " x ",
                                form_.size.width,
                                has_tables() ? ": only a series' length may be greater" : "");
        }
        if (size_of(pixels) != form_.size && other_size_ != io::OtherSize::resize) {
            refuse_size(pixels.source(), size_of(pixels), form_.size);
        }
        return pixels;
    }

    /// Nothing, unless every image is of type T and has the set's form, as `sample` may show at
    /// once.
    template <class T>
    std::optional<io::Array> stacked_as_stored(const io::Array& sample, Index first, Index count,
                                               Stage& stage) const {
        const auto suits = [&](const io::Array& pixels) {
            return std::holds_alternative<T>(pixels.header().type) &&
                   size_of(pixels) == form_.size && pixels.shape()[2] == form_.channels;
        };
        std::atomic<bool> fits = suits(sample);
        if (!fits) {
            return std::nullopt;
        }
        const io::Array all = stacked<T>(first, count, stage, [&](Index j, T* out) {
            if (fits) {
                if (const io::Array pixels = image(j); suits(pixels)) {
                    std::copy_n(static_cast<const T*>(pixels.data()), form_.values(), out);
                } else {
                    fits = false;
                }
            }
        });
        stage.advance(fits ? 0 : -count);
        return fits ? std::optional(all) : std::nullopt;
    }

    template <class T, class Write>
    io::Array stacked(Index first, Index count, Stage& stage, Write write) const {
        return io::Array::made<T>(
            path_, {count, form_.size.height, form_.size.width * form_.channels}, [&](T* out) {
                parallel_for(count, work(), [&](Index j) {
                    write(first + j, out + (j * form_.values()));
                    stage.advance();
                });
            });
    }

    std::filesystem::path path_;
    std::filesystem::path folder_;
    io::OtherSize other_size_;
    bool keeps_scale_;
    ImageForm form_{};
    std::map<std::string, io::Array> tables_;
    std::vector<std::string> names_;
    io::Skipped skipped_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
