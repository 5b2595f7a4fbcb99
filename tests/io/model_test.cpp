#include "support/catch.hpp"
#include "support/inputs.hpp"
#include "support/policies.hpp"
#include "support/scratch_folder.hpp"

#include <tubal/io/model.hpp>

using namespace testing;
using tubal::Fft;
using tubal::io::Array;
using tubal::io::FileError;
using tubal::io::ModelFile;

namespace {

using SavedProjection = tubal::Projection<double, Fft>;
using SavedNearest = tubal::NearestClassifier<double, Fft>;
using SavedResidual = tubal::ResidualClassifier<double, Fft>;
using SavedLocal = tubal::LocalClassifier<double, Fft>;
using SavedClassifier = tubal::Classifier<double, Fft>;
using SavedSvd = tubal::Svd<double, Fft>;
using SavedClasses = tubal::ClassAccumulator<double, Fft>;
using SavedAccumulator = tubal::Accumulator<double, Fft>;

MatrixXd results(const SavedProjection& model, const tubal::Samples& test) {
    return model.explained_variance().asDiagonal() * model.coefficients(test);
}
MatrixXd results(const SavedResidual& model, const tubal::Samples& test) {
    return model.residuals(test);
}
MatrixXd results(const SavedLocal& model, const tubal::Samples& test) {
    return model.residuals(test);
}
MatrixXd results(const SavedClassifier& model, const tubal::Samples& test) {
    return model.probabilities(test);
}
MatrixXd results(const SavedAccumulator& model, const tubal::Samples& test) {
    return results(SavedProjection(model, {.rank = 2}), test);
}
MatrixXd results(const SavedClasses& model, const tubal::Samples& test) {
    return SavedResidual(model).residuals(test);
}
MatrixXd results(const SavedSvd& model, const tubal::Samples& /*test*/) {
    return model.relative_error() * flattened(faces_of(model.reconstruct()));
}

MatrixXd results(const SavedNearest& model, const tubal::Samples& test) {
    return Eigen::VectorXi::Map(model.predict(test).data(), test.count()).cast<double>();
}

/// Calls action(name, model) for one model of each kind.
template <class Action>
void for_each_model(Action action) {
    const Blobs set = blobs(8, 8, {4, 7, 5}, 1, 1);
    SavedResidual residual(set.images, set.labels);
    residual.add_class(random_tensor(8, 1, 8), -5);
    SavedAccumulator seen(8, 8);
    seen.add(set.images);
    action("projection", SavedProjection(set.images, {.coefficients = 9}));
    action("nearest", SavedNearest(set.images, set.labels, {.rank = 2}));
    action("residual", residual);
    action("local", SavedLocal(set.images, set.labels, {.coefficients = 12}));
    action("classifier", SavedClassifier(set.images, set.labels,
                                         {.representation = tubal::Representation::combined,
                                          .rule = tubal::Rule::kernel_ridge,
                                          .mirror = true,
                                          .coefficients = 6}));
    action("svd", svd(tubal::Tensor<double, Fft>(set.images.view()), {.energy = 0.3}));
    action("accumulator", seen);
    SavedClasses classes(8, 8);
    classes.add(set.images, set.labels);
    classes.forget(0.5);
    action("class-accumulator", classes);
}

tubal::io::NamedArrays arrays_in(const std::filesystem::path& path) {
    const tubal::io::NpzFile file(path);
    tubal::io::NamedArrays arrays;
    for (const std::string& name : file.names()) {
        arrays.emplace(name, file.read(name));
    }
    return arrays;
}

} // namespace

TEST_CASE("a loaded model gives the same bits, and keeps its label names") {
    const ScratchFolder folder;
    const tubal::io::LabelNames names{{0, "café, \"x\""}, {2, ""}};
    const auto test = random_tensor(8, GENERATE(1, 30), 8);
    for_each_model([&]<class Model>(const std::string& kind, const Model& model) {
        CAPTURE(kind);
        tubal::io::save(folder.path() / "m", model, {names});
        const ModelFile file(folder.path() / "m");
        CHECK(file.kind() == kind);
        CHECK(file.notes().label_names == names);
        CHECK(results(file.load<Model>(), test) == results(model, test));
    });
}

// These files are a promise to users: add a folder for a new version, and never change one.
TEST_CASE("the models of format version 1 still load") {
    const std::filesystem::path folder = TUBAL_TESTS_FOLDER "/io/models-v1";
    const auto test = random_tensor(8, 30, 8);
    for_each_model([&]<class Model>(const std::string& kind, const Model& /*model*/) {
        CAPTURE(kind);
        const bool is_in_float = kind == "classifier";
        const tubal::io::Array expected =
            is_in_float ? tubal::io::read_npy(folder / "classifier-results.npy")
                        : tubal::io::NpzFile(folder / "results.npz").read(kind);
        const MatrixXd found = results(tubal::io::load<Model>(folder / (kind + ".npz")), test);
        REQUIRE(found.size() == expected.size());
        CHECK(found.reshaped().isApprox(VectorXd::Map(expected.values().data(), found.size()),
                                        is_in_float ? 1e-4 : 1e-9));
    });
}

TEST_CASE("a model with any array missing, cut or not finite is refused") {
    const ScratchFolder folder;
    for_each_model([&]<class Model>(const std::string& kind, const Model& model) {
        tubal::io::save(folder.path() / "m", model);
        const tubal::io::NamedArrays good = arrays_in(folder.path() / "m");
        for (const auto& [name, array] : good) {
            const std::vector<double> nans(array.size() + 1, std::nan(""));
            for (const Array& bad :
                 {Array(nans.data(), array.shape()), Array(nans.data(), {array.size() + 1})}) {
                CAPTURE(kind, name);
                tubal::io::NamedArrays arrays = good;
                arrays.at(name) = bad;
                if (bad.size() > 0) {
                    CHECK_FAILS(FileError, "the array " + name,
                                ModelFile("m", arrays).load<Model>());
                }
                arrays.erase(name);
                if (!name.ends_with("weight") && !name.ends_with("value_range") &&
                    !name.starts_with("rule_")) { // these are optional
                    CHECK_FAILS(FileError, name + " is missing",
                                ModelFile("m", arrays).load<Model>());
                }
            }
        }
    });
}

TEST_CASE("a file that is not the model asked for is refused") {
    const ScratchFolder folder;
    const auto path = folder.path() / "m";
    using Skew = tubal::Projection<double, SkewFft>;
    tubal::io::save(path, Skew(random_tensor(3, 5, 4), {}, {3}));
    CHECK(tubal::io::load<Skew>(path, SkewFft{3}).rank() == 3);
    CHECK_FAILS(FileError, "under another transform", tubal::io::load<Skew>(path));
    CHECK_FAILS(FileError, "the transform custom, not fft", tubal::io::load<SavedProjection>(path));
    CHECK_FAILS(FileError, "the kind projection, not local", tubal::io::load<SavedLocal>(path));

    const std::int64_t later = 3;
    tubal::io::write_npz(path, {{"tubal_version", {&later, {}}}});
    CHECK_FAILS(FileError, "m: is a model of format version 3", ModelFile(path));
    tubal::io::write_npz(path, {{"x", {&later, {}}}});
    CHECK_FAILS(FileError, "m: is not a model", ModelFile(path));
}

TEST_CASE("a transform's matrix or shape is saved with the model") {
    const ScratchFolder folder;
    const auto path = folder.path() / "model.npz";
    const tubal::Tensor<> a = random_tensor(4, 5, 6);
    const auto check = [&]<class Transform>(const Transform& transform) {
        const auto factors = svd(tubal::Tensor(a.view(), transform), {.rank = 2});
        tubal::io::save(path, factors);
        CHECK(same_bits(tubal::io::load<tubal::Svd<double, Transform>>(path).v(), factors.v()));
        const auto any = tubal::io::load<tubal::Svd<double, tubal::io::AnyTransform>>(path).v();
        CHECK(same_bits(tubal::Tensor(any.view(), transform), factors.v()));
    };
    check(tubal::learned_transform(a));
    check(tubal::MultiAxis<tubal::Fft>({2, 3}));
    CHECK_FAILS(tubal::io::FileError, "another transform",
                tubal::io::load<tubal::Svd<double, tubal::Fft>>(path));
}

TEST_CASE("two-sided features and a complex SVD are saved, in format version 2") {
    using Features = tubal::TwoSidedFeatures<double, tubal::AnyTransform>;
    const tubal::Tensor<> images = random_tensor(8, 12, 6);
    const Features features(images, {.rank = 3, .second_rank = 2, .weighted = true},
                            tubal::AnyTransform({"fft", {3, 2}}), tubal::AnyTransform());
    tubal::io::NamedArrays arrays = tubal::io::arrays_of(features);
    CHECK(arrays.at("tubal_version").values()[0] == 2);
    CHECK(ModelFile("", arrays).load<Features>().features(images) == features.features(images));
    const std::array<std::int64_t, 3> uneven{3, 2, 1};
    arrays.at("second_ranks") = Array(uneven.data(), {3});
    CHECK_THROWS_AS(ModelFile("", arrays).load<Features>(), FileError);

    using Number = std::complex<double>;
    const auto factors = svd(tubal::Tensor<Number, Fft>::random(5, 4, 6, 1), {.energy = 0.7});
    const ModelFile file("", tubal::io::arrays_of(factors));
    CHECK(file.scalar() == "complex128");
    CHECK(file.load<tubal::Svd<Number, Fft>>().reconstruct() == factors.reconstruct());
    CHECK_THROWS_AS(file.load<SavedSvd>(), FileError);
}

TEST_CASE("a job that stops and resumes gives the same bits") {
    const ScratchFolder folder;
    const auto path = folder.path() / "model.npz";
    const auto a = random_tensor<tubal::Tensor<double, Fft>>(8, 30, 8);
    const auto b = random_tensor<tubal::Tensor<double, Fft>>(8, 1, 8, 2);
    SavedAccumulator seen(8, 8);
    seen.add(a);
    seen.forget(0.3);
    tubal::io::save(path, seen);
    auto resumed = tubal::io::load<SavedAccumulator>(path);
    seen.add(b);
    resumed.add(b);
    CHECK(results(resumed, a) == results(seen, a));

    SavedSvd factors = svd(a, {.energy = 0.5});
    factors.append(b);
    tubal::io::save(path, factors);
    auto loaded = tubal::io::load<SavedSvd>(path);
    CHECK(same_bits(loaded.v(), factors.v()));
    factors.append(a);
    loaded.append(a);
    CHECK(same_bits(loaded.u(), factors.u()));
}

static_assert(tubal::io::Savable<tubal::Svd<>> && !tubal::io::Savable<tubal::Tensor<>> &&
              !tubal::io::Savable<int>);
static_assert(tubal::io::Element<std::uint8_t> && !tubal::io::Element<bool> &&
              !tubal::io::Element<char>);

TEST_CASE("AnyTransform gives the two-sided features of the policy that it stands for") {
    const auto images = random_tensor(6, 20, 5);
    const tubal::FeatureOptions options{.rank = 4, .second_rank = 2};
    CHECK(tubal::two_sided_features(images, options, tubal::io::AnyTransform({"fft"})) ==
          tubal::two_sided_features(images, options, Fft()));
}

TEST_CASE("a loaded model refuses another scale, even if its file has no range") {
    const ScratchFolder folder;
    const auto large = 100 * random_tensor(8, 30, 8);
    const Blobs set = blobs(8, 8, {4, 7, 5}, 1, 1);
    tubal::io::save(folder.path() / "m", SavedNearest(set.images, set.labels));
    const std::filesystem::path first = TUBAL_TESTS_FOLDER "/io/models-v1";
    CHECK_REFUSED("Scale them alike",
                  tubal::io::load<SavedNearest>(folder.path() / "m").predict(large));
    CHECK_REFUSED("Scale them alike",
                  tubal::io::load<SavedNearest>(first / "nearest.npz").predict(large));
    CHECK_REFUSED("Scale them alike",
                  tubal::io::load<SavedLocal>(first / "local.npz").predict(large));
    CHECK_REFUSED("Scale them alike",
                  tubal::io::load<SavedResidual>(first / "residual.npz").predict(1e-4 * large));
}

TEST_CASE("a Classifier of every rule and size is loaded whole, and takes more images") {
    const ScratchFolder folder;
    using enum tubal::Rule;
    const auto [rule, count] =
        GENERATE(table<tubal::Rule, Index>({{ridge, 20}, {local, 50}, {kernel_ridge, 1100}}));
    const Blobs set = blobs(2, 3, {count, count}, 1, 1);
    const tubal::MultiAxis<> colour({3, 1});
    using Model = tubal::Classifier<float, tubal::MultiAxis<>>;
    Model model(set.images, set.labels, {tubal::Representation::standardised, rule, true, 1, 4},
                colour);
    tubal::io::save(folder.path() / "m", model);
    auto loaded = tubal::io::load<Model>(folder.path() / "m");
    CHECK(loaded.choice() == model.choice());
    CHECK(loaded.estimated_accuracy() == model.estimated_accuracy());
    const auto test = random_tensor(2, 30, 3);
    if (rule != kernel_ridge) {
        model.add_class(test, 5);
        loaded.add_class(test, 5);
    }
    CHECK(loaded.probabilities(test) == model.probabilities(test));
}
