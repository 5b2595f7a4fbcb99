// The thesis's clustering table: each method over a grid of ranks, scored against the true labels.

#include "support/clustering_scores.hpp"
#include "support/terminal.hpp"

#include <tubal/io/load.hpp>
#include <tubal/learn/baselines/hosvd.hpp>
#include <tubal/learn/baselines/nmf.hpp>
#include <tubal/tubal.hpp>

#include <set>

using namespace examples;
using tubal::Index;

namespace {

struct Grid {
    std::vector<Index> ranks{4, 8, 16, 28, 32, 48};
    std::vector<Index> second_ranks{4, 8, 24, 32};
    std::vector<Index> baseline_ranks{20, 40, 60, 120};
    Index runs = 10;
    Index restarts = 1;
};

/// Those that the images allow, ascending; if none, the highest that they do.
std::set<Index> up_to(const std::vector<Index>& ranks, Index most) {
    std::set<Index> result(ranks.begin(), ranks.end());
    result.erase(result.upper_bound(most), result.end());
    return result.empty() ? std::set{most} : result;
}

class Experiment {
public:
    Experiment(tubal::Samples samples, std::span<const int> truth, Grid grid)
        : samples_(std::move(samples)), truth_(truth),
          classes_(std::ssize(std::set(truth.begin(), truth.end()))), grid_(std::move(grid)) {}

    Index classes() const { return classes_; }
    const std::vector<ClusteringScore>& scores() const { return scores_; }

    /// Decomposes once, and counts that time in the features of every setting.
    template <class Transform>
    void run_tensor_methods(const std::string& name) {
        const std::set<Index> ranks =
            up_to(grid_.ranks, std::min(samples_.height(), samples_.count()));
        watch_.lap();
        const tubal::FeatureSweep<double, Transform> sweep(samples_, *ranks.rbegin(),
                                                           progress_line(name));
        const double shared = watch_.lap();
        for (const Index k : ranks) {
            score(name, k, 0, sweep.one_sided({.rank = k}), tubal::Distance::cosine, shared);
        }
        for (const bool weighted : {false, true}) {
            for (const Index k : ranks) {
                for (const Index k2 :
                     up_to(grid_.second_ranks, std::min(samples_.width(), samples_.count()))) {
                    score(name + (weighted ? " two-sided weighted" : " two-sided"), k, k2,
                          sweep.two_sided({.rank = k, .second_rank = k2, .weighted = weighted}),
                          tubal::Distance::cosine, shared);
                }
            }
        }
    }

    void run_baselines() {
        const std::set<Index> ranks =
            up_to(grid_.baseline_ranks, std::min(samples_.pixels(), samples_.count()));
        for (const Index k : ranks) {
            const auto factors = tubal::nmf<float>(
                samples_, {.rank = k, .progress = progress_line("NMF, k = " + std::to_string(k))});
            score("NMF", k, 0, factors.features.cast<double>(), tubal::Distance::euclidean, 0);
        }
        const tubal::Matrix<double> vectors =
            tubal::hosvd_features(samples_, *ranks.rbegin(), progress_line("HOSVD"));
        const double shared = watch_.lap();
        for (const Index k : ranks) {
            score("HOSVD", k, 0, vectors.topRows(k), tubal::Distance::euclidean, shared);
        }
    }

    /// What cluster() gives with no option set.
    void run_graph() {
        watch_.lap();
        score_runs("tc-SVD graph", 0, 0, 0, [&](std::uint64_t seed) {
            return tubal::cluster(samples_, {.clusters = classes_, .seed = seed});
        });
    }

private:
    void score(const std::string& method, Index k, Index k2, const tubal::Matrix<double>& features,
               tubal::Distance distance, double shared) {
        score_runs(method, k, k2, shared + watch_.lap(), [&](std::uint64_t seed) {
            return tubal::kmeans(features, {.clusters = classes_,
                                            .distance = distance,
                                            .restarts = grid_.restarts,
                                            .seed = seed})
                .labels;
        });
    }

    template <class Cluster>
    void score_runs(const std::string& method, Index k, Index k2, double feature_seconds,
                    Cluster cluster) {
        const std::string job = method + (k > 0 ? ", k = " + std::to_string(k) : "");
        const tubal::ProgressCallback progress = progress_line(job);
        std::vector<double> nmi;
        std::vector<double> accuracy;
        for (Index run = 0; run < grid_.runs; ++run) {
            const std::vector<int> groups = cluster(static_cast<std::uint64_t>(run));
            nmi.push_back(tubal::nmi(truth_, groups));
            accuracy.push_back(tubal::clustering_accuracy(truth_, groups));
            if (progress) {
                progress({"clustering", run + 1, grid_.runs});
            }
        }
        scores_.push_back({method, k, k2, Spread(nmi), Spread(accuracy), feature_seconds,
                           watch_.lap() / static_cast<double>(grid_.runs)});
    }

    tubal::Samples samples_;
    std::span<const int> truth_;
    Index classes_;
    Grid grid_;
    Stopwatch watch_;
    std::vector<ClusteringScore> scores_;
};

} // namespace

int main(int argc, char** argv) try {
    CLI::App app("Clusters labelled images by each method of the thesis, over a grid of ranks.",
                 "clustering");
    std::string folder;
    Index count = 0;
    Grid grid;
    app.add_option("folder", folder, "Labelled images, in any form that the tubal command reads")
        ->required();
    const auto add_counts = [&](const char* name, auto& value, const char* help) {
        return app.add_option(name, value, help)
            ->delimiter(',')
            ->check(CLI::PositiveNumber)
            ->capture_default_str();
    };
    add_counts("--ranks", grid.ranks, "The grid of k")->allow_extra_args(false);
    add_counts("--second-ranks", grid.second_ranks, "The grid of k2")->allow_extra_args(false);
    add_counts("--baseline-ranks", grid.baseline_ranks, "The grid of k for NMF and HOSVD")
        ->allow_extra_args(false);
    add_counts("--runs", grid.runs, "Seeds to average over");
    add_counts("--restarts", grid.restarts, "Restarts of k-means within one run");
    add_counts("--count", count, "Use only the first images")
        ->default_str("all, or 2000 of MNIST's test set");
    Outputs outputs;
    outputs.add_options(app);
    CLI11_PARSE(app, argc, argv);

    const tubal::io::SampleSource data(folder, {.split = tubal::io::Split::test});
    const Index usual = data.path().filename().string().starts_with("t10k") ? 2000 : data.count();
    const tubal::io::Array pixels = data.read(0, std::min(count > 0 ? count : usual, data.count()));
    const tubal::Samples samples = pixels.images();

    Experiment experiment(samples, std::span(data.labels()).first(samples.count()), grid);
    std::cout << folder << ": " << samples.count() << " images of " << samples.height() << " x "
              << samples.width() << " in " << experiment.classes()
              << " classes.\nEach method at its best ranks, over " << grid.runs << " runs:\n";
    experiment.run_tensor_methods<tubal::Dct>("tc-SVD");
    experiment.run_tensor_methods<tubal::Fft>("t-SVD");
    experiment.run_baselines();
    experiment.run_graph();
    report(experiment.scores(), outputs);
} catch (const std::exception& error) {
    std::cerr << "clustering: " << error.what() << '\n';
    return 1;
}
