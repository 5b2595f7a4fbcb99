#pragma once

// The classification experiment that the MNIST and CBCL examples share.

#include "plot.hpp"
#include "terminal.hpp"
#include "train_and_test.hpp"

#include <tubal/tubal.hpp>

#include <CLI/CLI.hpp>

#include <string>
#include <vector>

namespace examples {

struct Setting {
    std::string method; ///< "I", "II" or "local"
    std::string transform;
    tubal::Index rank; ///< 0 where the method has none

    std::string name() const { return method + ", " + transform; }
    std::string rank_text() const { return rank > 0 ? std::to_string(rank) : ""; }
};

struct Run : Setting {
    tubal::ConfusionMatrix confusion;
    double fit_seconds;
    double predict_seconds;
    tubal::Matrix<double> residuals = {}; ///< for each class and test image, if the method has them
};

class Classification {
public:
    void add_options(CLI::App& app) {
        app.add_option("-k,--rank", nearest_rank_, "The rank of Approach I")->capture_default_str();
        app.add_option("--residual-rank", residual_rank_, "The rank of Approach II")
            ->capture_default_str();
        app.add_option("--sweep", sweep_, "Run both approaches at every rank up to this one")
            ->check(CLI::PositiveNumber);
    }

    bool is_sweep() const { return sweep_ > 0; }

    /// Each method under both transforms.
    std::vector<Run> run(const TrainAndTest& set) const {
        std::vector<Run> runs;
        nearest<tubal::Dct>(set, "tc-SVD", runs);
        nearest<tubal::Fft>(set, "t-SVD", runs);
        residual<tubal::Dct>(set, "tc-SVD", runs);
        residual<tubal::Fft>(set, "t-SVD", runs);
        local<tubal::Dct>(set, "tc-SVD", runs);
        local<tubal::Fft>(set, "t-SVD", runs);
        return runs;
    }

    /// Whether the run is at the rank chosen for its method, and not only a step of the sweep.
    bool is_chosen(const Run& run) const {
        return run.rank == 0 || run.rank == (run.method == "I" ? nearest_rank_ : residual_rank_);
    }

    template <class Score>
    static Plot against_rank(const std::vector<Run>& runs, const std::string& label, Score score) {
        Plot plot("k", label);
        for (const Run& run : runs) {
            if (run.rank > 0) {
                plot.add("Approach " + run.name(), static_cast<double>(run.rank),
                         100 * std::invoke(score, run.confusion));
            }
        }
        return plot;
    }

private:
    std::vector<tubal::Index> ranks(tubal::Index chosen) const {
        std::vector<tubal::Index> result;
        for (tubal::Index rank = 1; rank <= sweep_; ++rank) {
            result.push_back(rank);
        }
        if (chosen < 1 || chosen > sweep_) {
            result.push_back(chosen);
        }
        return result;
    }

    template <class Model>
    static Run scored(const Model& model, const TrainAndTest& set, const Setting& setting,
                      double fit_seconds, const tubal::ProgressCallback& progress) {
        Stopwatch watch;
        tubal::Matrix<double> residuals = model.residuals(set.test.samples(), progress);
        std::vector<int> guesses;
        for (tubal::Index j = 0, best = 0; j < residuals.cols(); ++j) {
            residuals.col(j).minCoeff(&best);
            guesses.push_back(model.classes()[best]);
        }
        return {
            setting, {set.test.labels(), guesses}, fit_seconds, watch.lap(), std::move(residuals)};
    }

    // Both decompose once, at the highest rank, and count that time in every run's fit.

    template <class Transform>
    void nearest(const TrainAndTest& set, const std::string& name, std::vector<Run>& runs) const {
        Stopwatch watch;
        const tubal::Projection<double, Transform> projection(
            set.train.samples(), {.rank = ranks(nearest_rank_).back(),
                                  .progress = progress_line("Approach I, " + name)});
        const double shared = watch.lap();
        for (const tubal::Index rank : ranks(nearest_rank_)) {
            const auto progress =
                progress_line("Approach I, " + name + ", k = " + std::to_string(rank));
            const tubal::NearestClassifier model(projection.truncated(rank), set.train.samples(),
                                                 set.train.labels(), progress);
            const double fit = shared + watch.lap();
            const std::vector<int> guesses = model.predict(set.test.samples(), progress);
            runs.push_back({{"I", name, rank}, {set.test.labels(), guesses}, fit, watch.lap()});
        }
    }

    template <class Transform>
    void residual(const TrainAndTest& set, const std::string& name, std::vector<Run>& runs) const {
        const auto progress = progress_line("Approach II, " + name);
        Stopwatch watch;
        const tubal::ResidualClassifier<double, Transform> model(
            set.train.samples(), set.train.labels(),
            {.rank = ranks(residual_rank_).back(), .progress = progress});
        const double fit = watch.lap();
        for (const tubal::Index rank : ranks(residual_rank_)) {
            runs.push_back(scored(model.truncated(rank), set, {"II", name, rank}, fit, progress));
        }
    }

    template <class Transform>
    static void local(const TrainAndTest& set, const std::string& name, std::vector<Run>& runs) {
        const auto progress = progress_line("Local, " + name);
        Stopwatch watch;
        const tubal::LocalClassifier<double, Transform> model(
            set.train.samples(), set.train.labels(), {.progress = progress});
        runs.push_back(scored(model, set, {"local", name, 0}, watch.lap(), progress));
    }

    tubal::Index nearest_rank_ = 7;
    tubal::Index residual_rank_ = 3;
    tubal::Index sweep_ = 0;
};

} // namespace examples
