#pragma once

// Needs zlib: link tubal::io.

#include <tubal/io/pgm.hpp>

#include <algorithm>
#include <atomic>
#include <cctype>
#include <string>
#include <utility>
#include <vector>

namespace tubal {
namespace detail {

inline bool is_pgm_name(const std::filesystem::path& path) {
    std::string extension = path.extension().string();
    std::ranges::transform(extension, extension.begin(),
                           [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    return extension == ".pgm" && !path.filename().string().starts_with('.');
}

/// The images as one array of T; nothing if one of them needs a finer type.
template <class T>
std::optional<io::Array> stack_images(const std::filesystem::path& source,
                                      const std::vector<std::filesystem::path>& files) {
    const io::Array first = io::read_pgm(files.front());
    const io::ArrayHeader header{T{}, {std::ssize(files), first.shape()[0], first.shape()[1]}};
    Buffer<std::byte> values(header.bytes(source));
    T* const pixels = values.as<T>();
    std::atomic<bool> fits = true;
    parallel_for(std::ssize(files), Work::pass(first.size() + 20000), [&](Index j) {
        if (!fits) {
            return;
        }
        const io::Array image = io::read_pgm(files[j]);
        if (image.shape() != first.shape()) {
            throw io::FileError(files[j], "is ", image.header().shape_text(), ", but ",
                                files.front().string(), " is ", first.header().shape_text());
        }
        if (io::bytes_of(image.header().type) > bytes_of<T>) {
            fits = false;
        }
        image.visit([&](const auto* from) {
            std::transform(from, from + image.size(), pixels + (j * image.size()),
                           [](auto value) { return static_cast<T>(value); });
        });
    });
    return fits ? std::optional(io::Array(source, header, std::move(values))) : std::nullopt;
}

} // namespace detail

namespace io {

/// Reads the PGM files of these subfolders, in order of name. Those in classes[i] get the label i.
inline LabelledImages read_image_folders(const std::filesystem::path& folder,
                                         const std::vector<std::string>& classes) {
    std::vector<std::filesystem::path> files;
    std::vector<int> labels;
    for (int label = 0; label < std::ssize(classes); ++label) {
        std::error_code error;
        for (const auto& entry :
             std::filesystem::directory_iterator(folder / classes[label], error)) {
            if (detail::is_pgm_name(entry.path())) {
                files.push_back(entry.path());
            }
        }
        if (files.size() == labels.size()) {
            throw FileError(folder / classes[label],
                            error ? "cannot be read: " + error.message() : "holds no PGM file");
        }
        std::ranges::sort(files.begin() + std::ssize(labels), files.end(), {},
                          &std::filesystem::path::native);
        labels.resize(files.size(), label);
    }
    if (files.empty()) {
        detail::refuse("read_image_folders", "no class is named, but at least 1 must be");
    }
    std::optional<Array> bytes = detail::stack_images<std::uint8_t>(folder, files);
    return {bytes ? std::move(*bytes) : detail::stack_images<float>(folder, files).value(),
            std::move(labels)}; // NOLINT(*-optional-access): float fits all
}

} // namespace io
} // namespace tubal
