#include "../examples/support/train_and_test.hpp"
#include "case.hpp"

#include <tubal/io/model.hpp>
#include <tubal/learn/baselines/hosvd.hpp>
#include <tubal/learn/baselines/nmf.hpp>
#include <tubal/learn/cluster.hpp>
#include <tubal/learn/metrics.hpp>

#include <sys/resource.h>

namespace benchmarks {
namespace {

template <class Model, class Options>
Job fit_and_predict(const Case& c, const Options& options) {
    return [set = examples::TrainAndTest(c.data / c.input), options] {
        keep(Model(set.train.samples(), set.train.labels(), options).predict(set.test.samples()));
    };
}

template <class Scalar, class Transform>
Job model_job(const Case& c) {
    using Projection = tubal::Projection<Scalar, Transform>;
    if (c.task == "nearest") {
        return fit_and_predict<tubal::NearestClassifier<Scalar, Transform>>(
            c, tubal::ProjectionOptions{.rank = 7});
    }
    if (c.task == "residual") {
        return fit_and_predict<tubal::ResidualClassifier<Scalar, Transform>>(
            c, tubal::ResidualOptions{.rank = 3});
    }
    if (c.task == "local") {
        return fit_and_predict<tubal::LocalClassifier<Scalar, Transform>>(c, tubal::LocalOptions());
    }
    if (c.task == "projection") {
        return
            [set = c.images(), rank = c.number] { keep(Projection(set.images(), {.rank = rank})); };
    }
    if (c.task == "stream") {
        return [set = c.images(), rank = c.number] {
            const tubal::Samples all = set.images();
            tubal::Accumulator<Scalar, Transform> seen(all.height(), all.width());
            for (Index first = 0; first < all.count(); first += 1000) {
                seen.add(all.range(first, std::min<Index>(1000, all.count() - first)));
            }
            keep(Projection(seen, {.rank = rank}));
        };
    }
    if (c.task == "cluster") {
        return [set = c.images(), clusters = c.number] {
            keep(tubal::cluster<Transform>(set.images(), {.clusters = clusters}));
        };
    }
    if (c.task == "rebuild") {
        const tubal::io::Array set = c.images();
        return [set, model = Projection(set.images(), {.rank = c.number})] {
            keep(model.reconstruct(model.project(set.images())));
        };
    }
    if (c.task == "one-sided") {
        return [set = c.images(), rank = c.number] {
            keep(tubal::one_sided_features<Scalar, Transform>(set.images(), {.rank = rank}));
        };
    }
    if (c.task == "two-sided") {
        return [set = c.images(), rank = c.number] {
            keep(tubal::two_sided_features<Scalar, Transform>(
                set.images(), {.rank = rank, .second_rank = 4, .weighted = true}));
        };
    }
    if (c.task == "kmeans") {
        const tubal::io::Array set = c.images();
        return [points = tubal::one_sided_features<Scalar, Transform>(set.images(), {.rank = 4}),
                clusters = c.number] { keep(tubal::kmeans(points, {.clusters = clusters})); };
    }
    return nullptr;
}

} // namespace

Job learning_job(const Case& c) {
    const auto path = c.data / c.input;
    if (c.task == "fit" || c.task == "reload") { // what the command does
        const auto model = c.data / "model.npz";
        Job fit = [model, path] {
            const auto set = tubal::io::load_samples(path);
            tubal::io::save(model, tubal::LocalClassifier<>(set.samples(), set.labels()));
        };
        if (c.task == "fit") {
            return fit;
        }
        fit();
        return [model, set = c.images()] {
            keep(
                tubal::io::load<tubal::LocalClassifier<>>(model).predict(set.images().range(0, 1)));
        };
    }
    if (c.task == "metrics") { // of the labels, against themselves shifted by one place
        const auto set = tubal::io::load_samples(path);
        const std::vector<int> truth(set.labels().begin(), set.labels().end());
        std::vector<int> guesses = truth;
        std::ranges::rotate(guesses, guesses.begin() + 1);
        return [=] {
            keep(tubal::ConfusionMatrix(truth, guesses).balanced_accuracy());
            keep(tubal::nmi(truth, guesses) + tubal::clustering_accuracy(truth, guesses));
        };
    }
    if (c.task == "nmf") {
        return [set = c.images(), rank = c.number] {
            keep(tubal::nmf(set.images(), {.rank = rank, .max_iterations = 50, .tolerance = 0}));
        };
    }
    if (c.task == "hosvd") {
        return [set = c.images(), rank = c.number.value_or(1)] {
            keep(tubal::hosvd_features(set.images(), rank));
        };
    }
    if (c.task == "read") { // one file, as it is stored
        return [path] {
            keep(path.extension() == ".bmp" ? tubal::io::read_bmp(path)
                                            : tubal::io::ArrayFile(path).read(""));
        };
    }
    if (c.task == "load") {
        return [path] { keep(tubal::io::load_samples(path)); };
    }
    if (c.task == "capped") { // to so many megabytes of address space
        const auto bytes = static_cast<rlim_t>(c.number.value_or(500) * 1'000'000);
        if (const rlimit limit{bytes, bytes}; setrlimit(RLIMIT_AS, &limit) != 0) {
            throw std::runtime_error("the memory cannot be capped");
        }
        return [path] {
            keep(tubal::Projection<>(tubal::io::SampleSource(path).batches(), {.rank = 7}));
        };
    }
    // Models compute in double whatever their Scalar, which is only the type of their results.
    return c.in_algebra(
        [&]<class Scalar, class Transform> { return model_job<double, Transform>(c); });
}

} // namespace benchmarks
