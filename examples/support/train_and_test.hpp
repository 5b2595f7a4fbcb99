#pragma once

#include <tubal/io/load.hpp>

namespace examples {

/// From a folder with MNIST's four files, or with train/ and test/.
struct TrainAndTest {
    explicit TrainAndTest(const std::filesystem::path& folder)
        : train(tubal::io::load_samples(folder, {.split = tubal::io::Split::train})),
          test(tubal::io::load_samples(folder,
                                       {.size = train.size(), .split = tubal::io::Split::test})) {
        if (train.path() == test.path()) {
            throw tubal::io::FileError(folder,
                                       "holds neither MNIST's four files nor train/ and test/");
        }
        if (train.label_names() != test.label_names()) {
            throw tubal::io::FileError(folder, "has classes in test/ that train/ lacks");
        }
    }

    tubal::io::SampleSet train;
    tubal::io::SampleSet test;
};

} // namespace examples
