#pragma once

// Which array of a file holds the images.

#include <tubal/io/array_file.hpp>
#include <tubal/io/labels.hpp>

#include <string>
#include <vector>

namespace tubal::detail {

/// The array that is asked for, or else the only one, or the only one that is more than a list.
inline std::string find_array(const io::ArrayFile& file, const std::string& wanted) {
    if (!wanted.empty()) {
        if (!file.headers().contains(wanted)) {
            throw io::FileError(file.path(), "has no array named ", wanted, ". It holds ",
                                file.listed());
        }
        return wanted;
    }
    const std::vector<std::string> names =
        file.names_where([&](const auto& /*name*/, const io::ArrayHeader& header) {
            return file.headers().size() == 1 || (!header.is_text() && long_axes(header) > 1);
        });
    if (names.size() != 1) {
        throw io::FileError(file.path(), "holds ", file.listed(names),
                            names.empty() ? ", so no images. Structs and cells are not searched"
                                          : ". Choose one with --array (.array in C++)");
    }
    return names.front();
}

} // namespace tubal::detail
