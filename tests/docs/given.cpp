// Also writes the files that the snippets and the command lines name.

#include "given.hpp"

#include "../support/studies.hpp"

#include <tubal/io/load.hpp>

#include <string>

namespace {

namespace io = tubal::io;

const std::uint8_t* bytes_of(const io::SampleSet& set) {
    return static_cast<const std::uint8_t*>(set.array().data());
}

io::SampleSet with_files(io::SampleSet set) {
    const auto some = [&](tubal::Index first, tubal::Index count) {
        return io::Array(bytes_of(set) + (first * 28 * 28), {count, 28, 28});
    };
    for (const std::filesystem::path folder : {"faces", "photos", "new", "held-out"}) {
        for (tubal::Index j = 0; j < 100; ++j) {
            const auto place = folder / std::to_string(set.labels()[j]);
            std::filesystem::create_directories(place);
            io::write_png(place / (std::to_string(j) + ".png"),
                          io::Array(bytes_of(set) + (j * 28 * 28), {28, 28}));
        }
    }
    for (const char* const name : {"images.npy", "huge.npy", "more.npy"}) {
        io::write_npy(name, some(0, 500));
    }
    for (const char* const name : {"in.mat", "video.mat", "ORL_64x64.mat"}) {
        io::write_mat(name, {{"A", io::Array(bytes_of(set), {28, 28, 200}, true)}});
    }
    for (const char* const name : {"scratched.png", "scratches.png", "noisy.png"}) {
        io::write_png(name, io::Array(bytes_of(set), {28, 28}));
    }
    testing::write_studies();
    return set;
}

// NOLINTBEGIN(*-throwing-static-initialization): the snippets take these as given
const io::SampleSet train =
    with_files(io::load_samples("fashion-mnist", {.split = io::Split::train}));
const io::SampleSet test = io::load_samples("fashion-mnist", {.split = io::Split::test});

} // namespace

const std::uint8_t* const pixels = bytes_of(train);
const std::uint8_t* const others = bytes_of(test);
const std::span<const int> labels = train.labels();
// NOLINTEND(*-throwing-static-initialization)
