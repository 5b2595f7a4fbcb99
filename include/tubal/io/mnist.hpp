#pragma once

// Needs zlib: link tubal::io.

#include <tubal/io/idx.hpp>

#include <string>
#include <utility>

namespace tubal {
namespace detail {

/// Unzipping on Windows turns the last hyphen but one of MNIST's names into a dot.
inline io::Array read_mnist_file(const std::filesystem::path& folder, const std::string& stem,
                                 const std::string& format) {
    for (const char* const suffix : {"", ".gz"}) {
        for (const char separator : {'-', '.'}) {
            if (const auto path = folder / join(stem, separator, format, suffix);
                is_regular_file(path)) {
                return io::read_idx(path);
            }
        }
    }
    throw io::FileError(folder / join(stem, '-', format), "is missing, with or without .gz");
}

inline io::LabelledImages read_mnist_split(const std::filesystem::path& folder,
                                           const std::string& split) {
    io::Array images = read_mnist_file(folder, split + "-images", "idx3-ubyte");
    return {std::move(images), read_mnist_file(folder, split + "-labels", "idx1-ubyte")};
}

} // namespace detail

namespace io {

struct TrainAndTest {
    LabelledImages train;
    LabelledImages test;
};

/// Reads the four files of MNIST, or of a set in its layout such as Fashion-MNIST.
inline TrainAndTest read_mnist(const std::filesystem::path& folder) {
    if (!is_directory(folder)) {
        throw FileError(folder, "is not a folder");
    }
    TrainAndTest set{detail::read_mnist_split(folder, "train"),
                     detail::read_mnist_split(folder, "t10k")};
    const Samples train = set.train.samples();
    const Samples test = set.test.samples();
    if (train.height() != test.height() || train.width() != test.width()) {
        throw FileError(set.test.array().source(), "holds images of ", test.height(), " x ",
                        test.width(), ", but the training images are ", train.height(), " x ",
                        train.width());
    }
    return set;
}

} // namespace io
} // namespace tubal
