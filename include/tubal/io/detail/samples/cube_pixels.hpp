#pragma once

// The pixels of a cube as samples, and a map as their labels.

#include <tubal/io/array_file.hpp>
#include <tubal/io/detail/samples/conform.hpp>
#include <tubal/io/image_file.hpp>
#include <tubal/io/labels.hpp>

#include <algorithm>
#include <format>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The labels, as height x width x 1 or 3, if they are a picture or a matrix and not a list.
inline std::optional<io::Array> label_map(const std::filesystem::path& data,
                                          const std::string& labels) {
    using Format = io::ArrayFile::Format;
    const auto holds_arrays = [](const std::filesystem::path& path) {
        std::error_code error;
        return is_regular_file(path, error) && io::ArrayFile::format_of(path) != Format::unknown;
    };
    if (std::error_code error;
        std::filesystem::is_regular_file(labels, error) && io::is_image_file(labels)) {
        return decode_image(labels, Reading::map);
    }
    const bool is_inside = !holds_arrays(labels);
    if (labels.empty() || (is_inside && (!io::is_array_name(data) || !holds_arrays(data)))) {
        return std::nullopt;
    }
    const io::ArrayFile file(is_inside ? data : std::filesystem::path(labels));
    const std::string name =
        !is_inside && file.headers().size() == 1 ? file.headers().begin()->first : labels;
    if ((!file.headers().contains(name) && !file.nested().contains(name)) ||
        file.header(name).is_text() || long_axes(file.header(name).shape) != 2 ||
        long_axes(std::span(file.header(name).shape).first(2)) != 2) {
        return std::nullopt;
    }
    const io::Array map = file.read(name);
    return map.arranged({map.shape()[0], map.shape()[1], 1},
                        {map.strides()[0], map.strides()[1], 1});
}

class CubePixels {
public:
    /// `cube` is bands x height x width.
    CubePixels(const io::Array& cube, Index side)
        : source_(cube.source()), reach_(side / 2),
          spectra_(std::make_shared<const Tensor<>>(
              cube.arranged({cube.shape()[0], cube.shape()[2], cube.shape()[1]},
                            {cube.strides()[0], cube.strides()[2], cube.strides()[1]})
                  .tensor())) {
        *this = with_all_places();
    }

    CubePixels with_all_places() const {
        CubePixels all = *this;
        all.places_.resize(spectra_->cols() * spectra_->depth());
        std::ranges::iota(all.places_, 0);
        return all;
    }

    io::ImageSize map_size() const { return {spectra_->depth(), spectra_->cols()}; }
    io::ImageSize sample_size() const { return {reach_ + 1, spectra_->rows()}; }

    /// Of each sample, row after row.
    const std::vector<Index>& places() const { return places_; }

    /// Keeps the pixels that are not 0 or black in the map, and returns their labels. A colour is
    /// named as #ff8000 is.
    Labels keep_labelled(const io::Array& map) {
        const std::vector<double> values = map.values();
        const Index channels = map.shape()[2];
        std::vector<int> labels;
        LabelNames names;
        places_.clear();
        for (Index i = 0; i < map.size() / channels; ++i) {
            const double* const pixel = &values[i * channels];
            const double value =
                channels == 3 ? (65536 * pixel[0]) + (256 * pixel[1]) + pixel[2] : pixel[0];
            if (!is_label(value)) {
                throw io::FileError(map.source(), "has ", value, " at (", i / map.shape()[1], ", ",
                                    i % map.shape()[1],
                                    "), but a map's labels must be whole numbers");
            }
            if (value != 0) {
                places_.push_back(i);
                labels.push_back(static_cast<int>(value));
                if (channels == 3 && !names.contains(labels.back())) {
                    names[labels.back()] = std::format("#{:06x}", labels.back());
                }
            }
        }
        if (labels.empty()) {
            throw io::FileError(map.source(), "is a map that labels no pixel: 0 stands for none");
        }
        return Labels(std::move(labels), std::move(names));
    }

    /// count x (reach + 1) x bands.
    io::Array read(Index first, Index count) const {
        const auto [rows, bands] = sample_size();
        return io::Array::made<double>(
            source_, {count, rows, bands}, [&, size = rows * bands](double* out) {
                parallel_for(count, Work::pass(4 * rows * size),
                             [&](Index j) { write_means(places_[first + j], out + (j * size)); });
            });
    }

private:
    /// Each square is the one before and a ring. Pixels outside the cube do not count.
    void write_means(Index place, double* out) const {
        const auto [height, width] = map_size();
        const Index bands = spectra_->rows();
        const Index i = place / width;
        const Index j = place % width;
        std::copy_n(&(*spectra_)(0, j, i), bands, out);
        double count = 1;
        for (Index r = 1; r <= reach_; ++r) {
            double* const mean = out + (r * bands);
            const MatrixView<double> sum{mean, bands, 1};
            copy(MatrixView<const double>{mean - bands, bands, 1}, sum, count);
            for (Index y = std::max<Index>(i - r, 0); y <= std::min(i + r, height - 1); ++y) {
                for (Index x = j - r; x <= j + r; x += std::abs(y - i) == r ? 1 : 2 * r) {
                    if (x >= 0 && x < width) {
                        add_multiple(mean, &(*spectra_)(0, x, y), bands);
                        ++count;
                    }
                }
            }
            copy(sum, sum, 1 / count);
        }
    }

    std::filesystem::path source_;
    Index reach_;
    std::shared_ptr<const Tensor<>> spectra_; ///< bands x width x height
    std::vector<Index> places_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
