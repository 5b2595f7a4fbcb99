#include "label_files.hpp"

#include "../examples/support/svg.hpp"

#include <cstdint>

namespace cli {

bool wants_array_of_labels(const Arguments& arguments, const tubal::io::SampleSource& data) {
    const bool is_picture = tubal::io::is_image_name(arguments.output);
    if (is_picture && !(data.map_size() &&
                        tubal::io::has_extension(arguments.output, {".png", ".tif", ".tiff"}))) {
        throw UsageError(arguments.output +
                         (data.map_size()
                              ? " cannot hold a map, which needs a .png, .tif, .npy or .mat file"
                              : " would hold text, and should end in .csv or .txt"));
    }
    return is_picture || tubal::io::is_array_name(arguments.output);
}

void write_labels(const Arguments& arguments, const tubal::io::SampleSource& data,
                  const std::vector<int>& labels, const tubal::LabelNames& names) {
    const auto map = data.map_size();
    if (!map) {
        return write_array(arguments.output, "labels", {labels.data(), {data.count()}});
    }
    if (tubal::io::is_array_name(arguments.output)) {
        return write_array(arguments.output, "labels", {labels.data(), {map->height, map->width}});
    }
    if (!tubal::io::has_extension(arguments.output, {".png"})) {
        return tubal::io::write_tiff(
            arguments.output, {{labels.data(), {1, map->height, map->width}}, data.geometry()});
    }
    std::vector<std::uint8_t> pixels;
    for (const int label : labels) {
        const auto named = names.find(label);
        const unsigned colour = named != names.end() && named->second.starts_with('#')
                                    ? label
                                    : examples::colour_of_group(label);
        for (const unsigned shift : {16U, 8U, 0U}) {
            pixels.push_back(static_cast<std::uint8_t>(colour >> shift));
        }
    }
    tubal::io::write_png(arguments.output, {pixels.data(), {map->height, map->width, 3}});
}

} // namespace cli
