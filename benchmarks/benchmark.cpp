// Times the library's side of each case. benchmarks/run sets it beside NumPy.

#include "../examples/support/train_and_test.hpp"
#include "case.hpp"
#include "measure.hpp"

#include <tubal/io/model.hpp>

#include <exception>
#include <iostream>
#include <span>

namespace benchmarks {
namespace {

template <class Scalar, class Transform>
Job make_job(const Case& c) {
    using Tensor = tubal::Tensor<Scalar, Transform>;
    if (c.task == "product") {
        auto a = c.tensor<Tensor>();
        auto b = Case::seeded<Tensor>(a.cols(), c.sizes().size() > 3 ? c.sizes()[3] : a.rows(),
                                      a.depth());
        return [a = std::move(a), b = std::move(b)] { keep(a * b); };
    }
    if (c.task == "svd" || c.task == "rank") {
        return [a = c.tensor<Tensor>(), rank = c.number] {
            const auto factors = tubal::svd(a, {.rank = rank});
            const Tensor u = factors.u();
            keep(u);
            keep(factors.v());
        };
    }
    if (c.task == "nearest") {
        return [set = examples::TrainAndTest(c.data / c.input)] {
            const tubal::NearestClassifier<Scalar, Transform> model(
                set.train.samples(), set.train.labels(), {.rank = 7});
            keep(model.predict(set.test.samples()));
        };
    }
    if (c.task == "nearest-one") {
        auto set = examples::TrainAndTest(c.data / c.input);
        tubal::NearestClassifier<Scalar, Transform> model(set.train.samples(), set.train.labels(),
                                                          {.rank = 7});
        return [set = std::move(set), model = std::move(model)] {
            keep(model.predict(set.test.samples().range(0, 1)));
        };
    }
    if (c.task == "residual") {
        return [set = examples::TrainAndTest(c.data / c.input)] {
            const tubal::ResidualClassifier<Scalar, Transform> model(
                set.train.samples(), set.train.labels(), {.rank = 3});
            keep(model.predict(set.test.samples()));
        };
    }
    if (c.task == "local") {
        return [set = examples::TrainAndTest(c.data / c.input)] {
            const tubal::LocalClassifier<Scalar, Transform> model(set.train.samples(),
                                                                  set.train.labels());
            keep(model.predict(set.test.samples()));
        };
    }
    if (c.task == "cluster") {
        return [set = c.images(), clusters = c.number] {
            keep(tubal::cluster<Transform>(set.images(), {.clusters = clusters}));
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
        const auto points = tubal::one_sided_features<Scalar, Transform>(set.images(), {.rank = 4});
        return
            [points, clusters = c.number] { keep(tubal::kmeans(points, {.clusters = clusters})); };
    }
    throw std::invalid_argument("there is no task named " + c.task);
}

Job make_job(const Case& c) {
    if (c.task == "fit" || c.task == "reload") { // what the command does
        const auto model = c.data / "model.npz";
        Job fit = [model, path = c.data / c.input] {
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
    if (c.task == "load") {
        return [path = c.data / c.input] { keep(tubal::io::load_samples(path)); };
    }
    if (c.algebra == "dct") {
        return make_job<double, tubal::Dct>(c);
    }
    if (c.algebra == "fft") {
        return make_job<double, tubal::Fft>(c);
    }
    if (c.algebra == "dct-float") {
        return make_job<float, tubal::Dct>(c);
    }
    if (c.algebra == "fft-float") {
        return make_job<float, tubal::Fft>(c);
    }
    throw std::invalid_argument("the algebra must be dct, fft, dct-float or fft-float");
}

} // namespace
} // namespace benchmarks

int main(int argc, char** argv) try {
    const std::span arguments(argv, argc);
    if (argc < 3) {
        std::cerr << "usage: benchmark DATA_FOLDER CASE...\n"
                     "Prints each case's name, seconds and megabytes beyond its input.\n"
                     "Cases: product/dct/64x64x9, svd/fft/orl, rank7/dct-float/mnist, "
                     "nearest/dct/mnist\n";
        return 2;
    }
    for (const char* const name : arguments.subspan(2)) {
        const benchmarks::Job job =
            benchmarks::make_job(benchmarks::Case::parse(name, arguments[1]));
        const double megabytes = benchmarks::extra_megabytes(job);
        std::cout << name << ' ' << benchmarks::best_seconds(job) << ' ' << megabytes << '\n'
                  << std::flush;
    }
} catch (const std::exception& error) {
    std::cerr << "benchmark: " << error.what() << '\n';
    return 1;
}
