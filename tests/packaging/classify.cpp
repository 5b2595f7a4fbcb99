// A user's program: prints how many of a set's test images it labels rightly.

#include <tubal/io/load.hpp>
#include <tubal/tubal.hpp>

#include <iostream>

int main(int argc, char** argv) {
    using tubal::io::Split;
    const char* const folder = argc > 1 ? argv[1] : ".";
    const auto train = tubal::io::load_samples(folder, {.split = Split::train});
    const auto test = tubal::io::load_samples(folder, {.split = Split::test});
    const tubal::NearestClassifier<> model(train.samples(), train.labels(), {.rank = 7});
    std::cout << tubal::ConfusionMatrix(test.labels(), model.predict(test.samples())).correct()
              << '\n';
}
