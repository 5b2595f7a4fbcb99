// Classifies MNIST, or a set in its layout, under both transforms.

#include "support/terminal.hpp"

#include <tubal/io/mnist.hpp>
#include <tubal/tubal.hpp>

#include <CLI/CLI.hpp>

#include <iomanip>
#include <iostream>
#include <map>
#include <string>
#include <vector>

namespace {

struct Result {
    std::map<int, double> wrong; ///< by label
    double correct = 0;
    double fit_seconds = 0;
    double predict_seconds = 0;
};

template <class Transform>
Result classify(const tubal::io::TrainAndTest& set, tubal::Index rank, const std::string& name) {
    const tubal::ProgressCallback progress = examples::progress_line(name);
    Result result;
    examples::Stopwatch watch;
    const tubal::NearestClassifier<double, Transform> model(set.train.samples(), set.train.labels(),
                                                            {.rank = rank, .progress = progress});
    result.fit_seconds = watch.lap();
    const std::vector<int> guesses = model.predict(set.test.samples(), progress);
    result.predict_seconds = watch.lap();
    for (std::size_t j = 0; j < guesses.size(); ++j) {
        const int label = set.test.labels()[j];
        (guesses[j] == label ? result.correct : result.wrong[label]) += 1;
    }
    return result;
}

void print_row(const std::string& name, int digits, auto dct, auto fft) {
    std::cout << std::left << std::setw(20) << name << std::right << std::fixed
              << std::setprecision(digits) << std::setw(14) << dct << std::setw(14) << fft << '\n';
}

} // namespace

int main(int argc, char** argv) try {
    CLI::App app("Classifies the test images of MNIST by their nearest training image.", "mnist");
    std::string folder;
    tubal::Index rank = 7;
    app.add_option("folder", folder, "The four IDX files, gzipped or not")->required();
    app.add_option("-k,--rank", rank, "Basis vectors in each slice")->capture_default_str();
    CLI11_PARSE(app, argc, argv);

    const tubal::io::TrainAndTest set = tubal::io::read_mnist(folder);
    Result dct = classify<tubal::Dct>(set, rank, "tc-SVD");
    Result fft = classify<tubal::Fft>(set, rank, "t-SVD");

    const auto total = static_cast<double>(set.test.labels().size());
    std::cout << folder << ": " << set.train.labels().size() << " training and " << total
              << " test images, Approach I, k = " << rank << "\n\n";
    print_row("", 0, "tc-SVD (Dct)", "t-SVD (Fft)");
    print_row("correct", 0, dct.correct, fft.correct);
    print_row("accuracy %", 2, 100 * dct.correct / total, 100 * fft.correct / total);
    std::map<int, double> sizes;
    for (const int label : set.test.labels()) {
        sizes[label] += 1;
    }
    for (const auto& [label, size] : sizes) {
        print_row("error % on " + std::to_string(label), 2, 100 * dct.wrong[label] / size,
                  100 * fft.wrong[label] / size);
    }
    print_row("fit, seconds", 3, dct.fit_seconds, fft.fit_seconds);
    print_row("predict, seconds", 3, dct.predict_seconds, fft.predict_seconds);
} catch (const std::exception& error) {
    std::cerr << "mnist: " << error.what() << '\n';
    return 1;
}
