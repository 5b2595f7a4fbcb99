// The examples of the HTML reference, each between two markers. Each states what it expects.

#undef NDEBUG

#include <tubal/io/array_file.hpp>
#include <tubal/io/compressed.hpp>
#include <tubal/io/load.hpp>
#include <tubal/io/model.hpp>
#include <tubal/transform/any_transform.hpp>
#include <tubal/tubal.hpp>
#ifdef WITH_MPI
#include <tubal/mpi/mpi.hpp>
#endif

#include "../support/scratch_folder.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <cmath>
#include <filesystem>
#include <string_view>
#include <vector>

namespace {

void views() {
    {
        //! [View]
        const std::array<int, 6> memory{1, 2, 3, 4, 5, 6};
        const tubal::View view(memory.data(), 2, 1, 3, {3, 0, 1}); // two tubes of length 3
        assert(view(1, 0, 2) == 6);
        assert(view.frontals(1, 2).depth() == 2);
        //! [View]
    }
    {
        //! [TensorView]
        tubal::Tensor<> a(2, 4, 3);
        tubal::TensorView<double> right = a.laterals(2, 2);
        right = tubal::Tensor<>::constant(2, 2, 3, 7); // writes into a
        assert(a(0, 3, 0) == 7);
        //! [TensorView]
    }
    {
        //! [Indices]
        const auto a = tubal::Tensor<>::random(2, 4, 3, 1);
        const std::vector<int> chosen{3, 0};
        assert(a.laterals(chosen) == a.laterals({3, 0}));
        //! [Indices]
    }
}

void algebra() {
    {
        //! [Tensor]
        tubal::Tensor<> a(2, 3, 4);
        a(0, 1, 2) = 5;
        const tubal::Tensor<> gram = transpose(a) * a;
        assert(gram.shape() == tubal::Shape(3, 3, 4));
        //! [Tensor]
    }
    {
        //! [Spectrum]
        const auto a = tubal::Tensor<>::random(3, 3, 8, 1);
        const tubal::Spectrum s(a);
        const tubal::Tensor<> cube = (s * s * s).tensor(); // one transform each way
        assert(norm(cube - a * a * a) < 1e-9);
        //! [Spectrum]
    }
    {
        //! [Svd]
        const auto a = tubal::Tensor<>::random(6, 5, 4, 1);
        const tubal::Svd<> factors = svd(a, {.rank = 2});
        assert(factors.u().shape() == tubal::Shape(6, 2, 4));
        assert(std::abs(norm(a - factors.reconstruct()) - factors.discarded_norm()) < 1e-9);
        //! [Svd]
    }
}

void fixed_transforms() {
    {
        //! [Dct]
        tubal::Tensor<double, tubal::Dct> x(1, 1, 3);
        x.tube(0, 0) << 1, 2, 3;
        assert(norm(x * tubal::Tensor<>::identity(1, 3) - x) < 1e-12);
        //! [Dct]
    }
    {
        //! [OrthoDct]
        const auto x = tubal::Tensor<double, tubal::OrthoDct>::constant(1, 1, 4, 1);
        const tubal::Spectrum s(x); // all of a constant tube's energy is in the first slice
        assert(std::abs(s.slice(0)(0, 0) - norm(x)) < 1e-12);
        //! [OrthoDct]
    }
    {
        //! [Fft]
        tubal::Tensor<double, tubal::Fft> x(1, 1, 3);
        x.tube(0, 0) << 1, 2, 3;
        const auto square = x * x; // the circular convolution: 13, 13, 10
        assert(std::abs(square(0, 0, 2) - 10) < 1e-12);
        //! [Fft]
    }
}

void transforms_with_state() {
    {
        //! [MatrixTransform]
        const tubal::MatrixTransform running_sum(Eigen::Matrix2d{{1, 0}, {1, 1}});
        const auto one = tubal::Tensor<double, tubal::MatrixTransform>::identity(1, 2, running_sum);
        assert(std::abs(one(0, 0, 1)) < 1e-12); // M (1, 0) = (1, 1)
        //! [MatrixTransform]
    }
    {
        //! [OrthogonalMatrixTransform]
        const tubal::OrthogonalMatrixTransform haar(Eigen::Matrix2d{{1, 1}, {1, -1}});
        const auto a =
            tubal::Tensor<double, tubal::OrthogonalMatrixTransform>::random(4, 4, 2, 1, haar);
        assert(svd(a, {.energy = 0.99}).relative_error() <= 0.1);
        //! [OrthogonalMatrixTransform]
    }
    {
        //! [MultiAxis]
        const tubal::MultiAxis<> colour_by_time({3, 10});
        const tubal::Tensor<double, tubal::MultiAxis<>> video(8, 8, 30, colour_by_time);
        assert(video.transform().shape().back() == 10);
        //! [MultiAxis]
    }
    {
        //! [AnyTransform]
        const tubal::AnyTransform chosen(tubal::TransformSpec{"fft"});
        const tubal::Spectrum<double, tubal::AnyTransform> s(2, 2, 8, chosen);
        assert(s.frequencies().size() == 5);
        //! [AnyTransform]
    }
}

void utilities() {
    {
        //! [Random]
        tubal::Random random(42);
        tubal::Tensor<> noise(2, 2, 3);
        std::ranges::generate(noise, [&] { return random.normal(); });
        assert(noise(0, 0, 0) == tubal::Random(42).normal());
        //! [Random]
    }
    {
        //! [Interruption]
        const std::atomic<bool> stop = false; // in a real program, another thread sets it
        const tubal::Interruption interruption([&] { return stop.load(); });
        const auto factors = svd(tubal::Tensor<>::random(8, 8, 4, 1)); // may throw Cancelled
        assert(factors.rows() == 8);
        //! [Interruption]
    }
}

void errors() {
    //! [Cancelled]
    try {
        svd(tubal::Tensor<>::random(8, 8, 4, 1),
            {.progress = [](const tubal::Progress&) { return false; }});
        assert(false);
    } catch (const tubal::Cancelled& error) {
        assert(std::string_view(error.what()).contains("cancelled"));
    }
    //! [Cancelled]
    //! [NotConverged]
    try {
        robust_pca(tubal::Tensor<>::random(8, 8, 4, 1), {.max_iterations = 1});
        assert(false);
    } catch (const tubal::NotConverged& error) {
        assert(std::string_view(error.what()).contains("robust_pca"));
    }
    //! [NotConverged]
    //! [io-FileError]
    try {
        tubal::io::read_npy("missing.npy");
        assert(false);
    } catch (const tubal::io::FileError& error) {
        assert(std::string_view(error.what()).starts_with("missing.npy: "));
    }
    //! [io-FileError]
}

//! [data]
// 20 noisy images of 6 x 6 pixels, in two classes: a bright top half or a bright bottom half.
tubal::Tensor<> make_images() {
    auto images = tubal::Tensor<>::random(6, 20, 6, 1);
    for (tubal::Index j = 0; j < 20; ++j) {
        images.lateral(j).middleRows(j < 10 ? 0 : 3, 3).array() += 10;
    }
    return images;
}

std::vector<int> make_labels() {
    std::vector<int> labels(20, 0);
    std::fill(labels.begin() + 10, labels.end(), 1);
    return labels;
}
//! [data]

void inputs(const tubal::Tensor<>& images) {
    {
        //! [Samples]
        const tubal::Samples samples = images;
        std::vector<double> pixels(samples.pixels());
        samples.read(4, pixels.data());
        assert(pixels[1] == images(0, 4, 1));
        //! [Samples]
    }
    {
        //! [Batches]
        const tubal::Batches batches(20, 6, 6, [&](const tubal::Batches::Take& take) {
            take(images.laterals(0, 12)); // in a real program, each is read from storage here
            take(images.laterals(12, 8));
        });
        assert(tubal::Projection<>(batches, {.rank = 2}).rank() == 2);
        //! [Batches]
    }
    {
        //! [Labels]
        const tubal::Labels pets({0, 1, 1}, {{0, "cat"}, {1, "dog"}});
        assert(tubal::name_of(pets[2], pets.names()) == "dog");
        //! [Labels]
    }
    {
        //! [LabelSpan]
        const std::array<int, 3> numbers{7, 7, -1};
        const tubal::LabelSpan span = numbers;
        assert(span.size() == 3 && span.names().empty());
        //! [LabelSpan]
    }
    {
        //! [ConfusionMatrix]
        const std::vector truth{0, 0, 1, 1};
        const std::vector guesses{0, 1, 1, 1};
        const tubal::ConfusionMatrix confusion(truth, guesses);
        assert(confusion.accuracy() == 0.75 && confusion.recall(0) == 0.5);
        //! [ConfusionMatrix]
    }
}

void features(const tubal::Tensor<>& images) {
    {
        //! [Projection]
        const tubal::Projection<> pca(images, {.rank = 2});
        const tubal::Tensor<> small = pca.project(images);
        assert(small.shape() == tubal::Shape(2, 20, 6));
        assert(norm(pca.reconstruct(small) - images) < 0.1 * norm(images));
        //! [Projection]
    }
    {
        //! [Accumulator]
        tubal::Accumulator<> seen(6, 6);
        seen.add(images.laterals(0, 12));
        seen.add(images.laterals(12, 8));
        const tubal::Projection<> pca(seen, {.rank = 2});
        assert(seen.count() == 20 && pca.rank() == 2);
        //! [Accumulator]
    }
    {
        //! [TwoSidedFeatures]
        const tubal::TwoSidedFeatures<> model(images, {.rank = 3, .second_rank = 2});
        const tubal::Matrix<double> points = model.features(images.laterals(0, 5));
        assert(points.rows() == 6 && points.cols() == 5);
        //! [TwoSidedFeatures]
    }
    {
        //! [FeatureSweep]
        const tubal::FeatureSweep<> sweep(images, 4);
        for (const tubal::Index rank : {1, 2, 4}) {
            assert(sweep.one_sided({.rank = rank}).rows() == rank * 6);
        }
        //! [FeatureSweep]
    }
}

void classifiers(const tubal::Tensor<>& images, const std::vector<int>& labels) {
    {
        //! [Classifier]
        const tubal::Classifier<> model(images, labels);
        assert(model.predict(images) == labels);
        assert(model.probabilities(images)(0, 0) > 0.5);
        //! [Classifier]
    }
    {
        //! [LocalClassifier]
        const tubal::LocalClassifier<> model(images, labels, {.neighbours = 5});
        assert(model.predict(images) == labels);
        //! [LocalClassifier]
    }
    {
        //! [NearestClassifier]
        const tubal::NearestClassifier<> model(images, labels, {.rank = 2});
        assert(evaluate(model, images, labels).accuracy() == 1);
        //! [NearestClassifier]
    }
    {
        //! [ResidualClassifier]
        const tubal::ResidualClassifier<> model(images, labels, {.rank = 1});
        const tubal::Matrix<double> residuals = model.residuals(images);
        assert(residuals(0, 0) < residuals(1, 0)); // image 0 is of class 0
        //! [ResidualClassifier]
    }
    {
        //! [ClassAccumulator]
        tubal::ClassAccumulator<> seen(6, 6);
        seen.add(images, labels); // as often as batches arrive
        const tubal::ResidualClassifier<> model(seen, {.rank = 1});
        assert(model.predict(images) == labels);
        //! [ClassAccumulator]
    }
}

void array_files() {
    {
        //! [io-Array]
        const auto a = tubal::Tensor<>::random(2, 3, 4, 1);
        tubal::io::write_npy("a.npy", tubal::io::Array(a));
        const tubal::io::Array array = tubal::io::read_npy("a.npy");
        assert(array.tensor() == a);
        //! [io-Array]
    }
    {
        //! [io-ArrayFile]
        const tubal::io::ArrayFile file("a.npy"); // or a file of any other format
        assert(file.format() == tubal::io::ArrayFile::Format::npy);
        assert(file.read("").size() == 24);
        //! [io-ArrayFile]
    }
    {
        //! [io-NpzFile]
        const std::vector values{1.0, 2.0, 3.0};
        tubal::io::write_npz("x.npz", {{"x", tubal::io::Array(values.data(), {3})}});
        assert(tubal::io::NpzFile("x.npz").read("x").values() == values);
        //! [io-NpzFile]
    }
    {
        //! [io-MatFile]
        const auto a = tubal::Tensor<>::random(2, 3, 4, 1);
        tubal::io::write_mat("a.mat", {{"A", tubal::io::Array(a)}});
        assert(tubal::io::MatFile("a.mat").read("A").tensor() == a);
        //! [io-MatFile]
    }
}

void sample_files(const tubal::Tensor<>& images, const std::vector<int>& labels) {
    const tubal::Tensor<> stack = permute(images, {1, 0, 2});
    tubal::io::write_npz("set.npz", {{"images", tubal::io::Array(stack)},
                                     {"labels", tubal::io::Array(labels.data(), {20})}});
    {
        //! [io-SampleSet]
        const tubal::io::SampleSet set = tubal::io::load_samples("set.npz"); // or a folder
        const tubal::NearestClassifier<> model(set.samples(), set.labels());
        assert(model.classes().size() == 2);
        //! [io-SampleSet]
    }
    {
        //! [io-SampleSource]
        const tubal::io::SampleSource source("set.npz");
        const tubal::Projection<> pca(source.batches(), {.rank = 2});
        assert(pca.height() == source.size().height);
        //! [io-SampleSource]
    }
}

void model_files(const tubal::Tensor<>& images) {
    {
        //! [io-ModelFile]
        tubal::io::save("pca.npz", tubal::Projection<>(images, {.rank = 2}));
        const tubal::io::ModelFile file("pca.npz");
        assert(file.kind() == "projection");
        assert(file.load<tubal::Projection<>>().rank() == 2);
        //! [io-ModelFile]
    }
    {
        //! [io-FileLock]
        const tubal::io::FileLock lock("pca.npz"); // other updates wait until this one is saved
        const auto pca = tubal::io::load<tubal::Projection<>>("pca.npz");
        tubal::io::save("pca.npz", pca.truncated(1));
        //! [io-FileLock]
    }
    {
        //! [io-Compressed]
        const tubal::io::Compressed small(tubal::io::Array(images), {.error = 0.1});
        tubal::io::save("small.npz", small);
        const tubal::io::Compressed loaded(tubal::io::ModelFile("small.npz"));
        assert(norm(loaded.expand().tensor() - images) <= 0.1 * norm(images));
        //! [io-Compressed]
    }
}

#ifdef WITH_MPI
void ranks(const tubal::Tensor<>& images, const std::vector<int>& labels) {
    //! [mpi-NearestClassifier]
    MPI_Init(nullptr, nullptr);
    // Each rank gives its own images and labels, and then its own queries.
    const tubal::mpi::NearestClassifier<> model(MPI_COMM_WORLD, images, labels, {.rank = 2});
    const std::vector<int> guesses = model.predict(images);
    assert(guesses == labels);
    MPI_Finalize();
    //! [mpi-NearestClassifier]
}
#endif

} // namespace

int main() {
    const testing::ScratchFolder folder;
    std::filesystem::current_path(folder.path());
    const tubal::Tensor<> images = make_images();
    const std::vector<int> labels = make_labels();
    views();
    algebra();
    fixed_transforms();
    transforms_with_state();
    utilities();
    errors();
    inputs(images);
    features(images);
    classifiers(images, labels);
    array_files();
    sample_files(images, labels);
    model_files(images);
#ifdef WITH_MPI
    ranks(images, labels);
#endif
}
