// Tells two groups of subjects apart by their resting brain scans, as the thesis did on data from
// ADNI, which is not public. Each subject has a table of regions x times.

#include "support/svg.hpp"
#include "support/table.hpp"

#include <tubal/io/load.hpp>
#include <tubal/tubal.hpp>

#include <CLI/CLI.hpp>

#include <algorithm>
#include <functional>
#include <iostream>
#include <numeric>
#include <set>
#include <vector>

namespace {

using examples::fixed;
using examples::join;
using tubal::Index;
using tubal::Tensor;
using Scores = std::vector<double>;

/// From training samples and their labels, 0 or 1, to how much each test sample is like 1.
using Method =
    std::function<Scores(const tubal::Samples&, const std::vector<int>&, const tubal::Samples&)>;

/// Each region's series less its mean, at length 1: regions x subjects x times.
Tensor<> standardised(Tensor<> series) {
    for (Index n = 0; n < series.rows() * series.cols(); ++n) {
        auto course = series.tube(n % series.rows(), n / series.rows());
        course.array() -= course.mean();
        course.normalize();
    }
    return series;
}

/// The correlations between regions, or their matrix logarithm: regions x subjects x regions.
Tensor<> connectivity(const Tensor<>& series, bool takes_logarithm) {
    // Under the identity as its transform, a tensor's algebra is that of each frontal slice.
    const tubal::MatrixTransform apart(Eigen::MatrixXd::Identity(series.cols(), series.cols()));
    const Tensor x(permute(series, {2, 0, 1}), apart);
    const auto r = transpose_times(x, x);
    // With about as many regions as times, the matrices are near singular: so shrink them.
    const auto logarithm = [](double value) { return std::log((0.9 * value) + 0.1); };
    return Tensor<>(permute(takes_logarithm ? map_eigenvalues(r, logarithm) : r, {0, 2, 1}));
}

/// A column for each sample, with the rows of its image one after another.
Eigen::MatrixXd flattened(const tubal::Samples& samples) {
    Eigen::MatrixXd x(samples.pixels(), samples.count());
    for (Index j = 0; j < x.cols(); ++j) {
        samples.read(j, &x(0, j));
    }
    return x;
}

/// The baseline: ridge regression on the centred samples, with their mean squared norm as its
/// penalty.
Eigen::VectorXd ridge_weights(const tubal::Samples& train, const std::vector<int>& labels) {
    Eigen::MatrixXd x = flattened(train);
    x.colwise() -= x.rowwise().mean().eval();
    const auto points = tubal::as_tensor(x);
    const Tensor<> gram = transpose_times(points, points);
    const double penalty = trace(gram)(0, 0, 0) / static_cast<double>(x.cols());
    const Tensor<> y(Eigen::Map<const Eigen::VectorXi>(labels.data(), x.cols()));
    return (points * solve(gram + (penalty * Tensor<>::identity(x.cols(), 1)), y)).frontal(0);
}

Scores ridge(const tubal::Samples& train, const std::vector<int>& labels,
             const tubal::Samples& test) {
    const Eigen::VectorXd w = ridge_weights(train, labels);
    const Eigen::VectorXd scores =
        (flattened(test).transpose() * w).array() - (flattened(train).transpose() * w).mean();
    return {scores.begin(), scores.end()};
}

/// Approach I: how much nearer the nearest sample of 1 is than that of 0.
template <class Transform>
Scores nearest(const tubal::Samples& train, const std::vector<int>& labels,
               const tubal::Samples& test) {
    const tubal::Projection<double, Transform> basis(train,
                                                     {.rank = std::min<Index>(7, train.height())});
    const Eigen::MatrixXd known = basis.coefficients(train);
    const Eigen::MatrixXd queries = basis.coefficients(test);
    Scores scores;
    for (Index j = 0; j < queries.cols(); ++j) {
        std::array least{HUGE_VAL, HUGE_VAL};
        for (Index i = 0; i < known.cols(); ++i) {
            least[labels[i]] = std::min(least[labels[i]], (known.col(i) - queries.col(j)).norm());
        }
        scores.push_back(least[0] - least[1]);
    }
    return scores;
}

Scores first_less_second(const Eigen::MatrixXd& rows) {
    const Eigen::VectorXd gap = rows.row(0) - rows.row(1);
    return {gap.begin(), gap.end()};
}

/// Approach II: how much smaller the residual of 1 is.
template <class Transform>
Scores residual(const tubal::Samples& train, const std::vector<int>& labels,
                const tubal::Samples& test) {
    return first_less_second(
        tubal::ResidualClassifier<double, Transform>(train, labels).residuals(unscreened(test)));
}

template <class Transform>
Scores chosen(const tubal::Samples& train, const std::vector<int>& labels,
              const tubal::Samples& test) {
    return first_less_second(
        -tubal::Classifier<double, Transform>(train, labels).probabilities(unscreened(test)));
}

/// Five folds that share out each label evenly: the subjects of each.
std::vector<std::vector<Index>> folds_of(const std::vector<int>& labels) {
    std::vector<Index> order(labels.size());
    std::ranges::iota(order, 0);
    tubal::Random(0).shuffle(order);
    std::ranges::stable_sort(order, {}, [&](Index j) { return labels[j]; });
    std::vector<std::vector<Index>> folds(5);
    for (std::size_t i = 0; i < order.size(); ++i) {
        folds[i % folds.size()].push_back(order[i]);
    }
    return folds;
}

/// The mean of the folds' ROC areas, with Hanley and McNeil's (1982) 95% interval.
std::string roc_area(const Method& method, const Tensor<>& samples,
                     const std::vector<int>& labels) {
    const auto folds = folds_of(labels);
    double area = 0;
    for (const std::vector<Index>& test : folds) {
        std::vector<Index> train;
        std::vector<int> known;
        std::vector<int> truth;
        for (Index j = 0; j < samples.cols(); ++j) {
            if (std::ranges::count(test, j) == 0) {
                train.push_back(j);
                known.push_back(labels[j]);
            }
        }
        std::ranges::transform(test, std::back_inserter(truth), [&](Index j) { return labels[j]; });
        area += tubal::roc_auc(truth,
                               method(samples.laterals(train), known, samples.laterals(test)), 1) /
                static_cast<double>(folds.size());
    }
    const auto ones = static_cast<double>(std::ranges::count(labels, 1));
    const auto zeros = static_cast<double>(labels.size()) - ones;
    const double square = area * area;
    const double reach =
        1.96 *
        std::sqrt(std::max(0.0, (area - square) + ((ones - 1) * ((area / (2 - area)) - square)) +
                                    ((zeros - 1) * ((2 * square / (1 + area)) - square))) /
                  (ones * zeros));
    return join(fixed(area, 2), " (", fixed(std::max(area - reach, 0.0), 2), " to ",
                fixed(std::min(area + reach, 1.0), 2), ')');
}

/// For each region, the norm of the baseline's weights on its connections, over its mean under
/// shuffled labels. The line is what the highest region reaches in 95% of the shuffles.
void draw_regions(const std::string& path, const Tensor<>& samples, std::vector<int> labels) {
    const Index regions = samples.rows();
    const auto weights = [&] {
        return ridge_weights(samples, labels)
            .reshaped(regions, regions)
            .colwise()
            .norm()
            .transpose()
            .eval();
    };
    Eigen::VectorXd found = weights();
    Eigen::MatrixXd chance(regions, 39);
    tubal::Random random(0);
    for (auto column : chance.colwise()) {
        random.shuffle(labels);
        column = weights();
    }
    const Eigen::ArrayXd usual = chance.rowwise().mean().cwiseMax(1e-300);
    found.array() /= usual;
    Eigen::VectorXd highest = (chance.array().colwise() / usual).colwise().maxCoeff();
    std::ranges::sort(highest);
    const double limit = highest[highest.size() - 2];
    const double scale = 200 / std::max(limit, found.maxCoeff());
    std::string text = examples::svg_text(
        20, 20, "Weight of each region's connections, over that under shuffled labels");
    std::cout << "Regions above what shuffled labels give:";
    for (Index i = 0; i < regions; ++i) {
        const bool stands_out = found[i] > limit;
        text += join("<rect x='", 20 + (7 * i), "' y='", 250 - (scale * found[i]),
                     "' width='6' height='", scale * found[i], '\'',
                     examples::fill_of_group(stands_out ? 5 : 0), "/>\n");
        const auto middle = static_cast<double>(23 + (7 * i));
        text += i % 10 == 9 || i == 0 ? examples::svg_text(middle, 266, join(i + 1), "middle") : "";
        text += stands_out
                    ? examples::svg_text(middle, 246 - (scale * found[i]), join(i + 1), "middle")
                    : "";
        std::cout << (stands_out ? join(' ', i + 1) : "");
    }
    text += join("<path d='M20 ", 250 - (scale * limit), 'h', 7 * regions,
                 "' stroke='black' stroke-dasharray='4'/>\n");
    tubal::io::write_text(path,
                          examples::svg_file(std::max<Index>(440, 40 + (7 * regions)), 280, text));
    std::cout << (found.maxCoeff() > limit ? "" : " none") << ". All are drawn in " << path << '\n';
}

} // namespace

int main(int argc, char** argv) try {
    CLI::App app("Cross-validates the thesis's classifiers on brain scans, such as those of the "
                 "CNI 2019 challenge.");
    std::string folder;
    std::string picture = "regions.svg";
    tubal::io::LoadOptions options{.array = "aal",
                                   .labels = "phenotypic.csv",
                                   .other_size = tubal::io::OtherSize::crop,
                                   .label_column = "DX"};
    app.add_option("FOLDER", folder, "With a table of regions x times for each subject")
        ->required();
    app.add_option("--array", options.array, "Part of the name of those tables")
        ->capture_default_str();
    app.add_option("--labels", options.labels,
                   "One table of all subjects, or the name of each one's own")
        ->capture_default_str();
    app.add_option("--label-column", options.label_column, "The heading of the two groups")
        ->capture_default_str();
    app.add_option("--picture", picture, "Draw the regions into this SVG file")
        ->capture_default_str();
    CLI11_PARSE(app, argc, argv);

    const auto set = tubal::io::load_samples(folder, options);
    std::vector<int> labels(set.count());
    std::ranges::transform(set.labels(), labels.begin(),
                           [&](int label) { return label == set.labels()[0] ? 1 : 0; });
    const Index ones = std::ranges::count(labels, 1);
    if (std::set(set.labels().begin(), set.labels().end()).size() != 2 ||
        std::min(ones, set.count() - ones) < 10) {
        throw tubal::io::FileError(folder, "must have two groups under ", options.label_column,
                                   ", of at least 10 subjects each");
    }
    std::cout << set.count() << " subjects, of whom " << ones << " are "
              << tubal::io::printable(tubal::name_of(set.labels()[0], set.label_names())) << "; "
              << set.size().height << " regions at " << set.size().width
              << " times\nROC areas from 5 folds, with 95% intervals. Chance is 0.5\n";

    const Tensor<> series = standardised(permute(set.array().tensor(), {1, 0, 2}));
    const std::array inputs{series, connectivity(series, false), connectivity(series, true)};
    examples::Table table({"method", "series", "correlations", "their logarithm"});
    for (const auto& [name, method] :
         std::vector<std::pair<std::string, Method>>{{"Approach I, tc-SVD", nearest<tubal::Dct>},
                                                     {"Approach I, t-SVD", nearest<tubal::Fft>},
                                                     {"Approach II, tc-SVD", residual<tubal::Dct>},
                                                     {"Approach II, t-SVD", residual<tubal::Fft>},
                                                     {"Classifier, tc-SVD", chosen<tubal::Dct>},
                                                     {"Classifier, t-SVD", chosen<tubal::Fft>},
                                                     {"ridge", ridge}}) {
        table.add({name, roc_area(method, inputs[0], labels), roc_area(method, inputs[1], labels),
                   roc_area(method, inputs[2], labels)});
    }
    table.print();
    draw_regions(picture, inputs[2], labels);
    std::cout
        << "The thesis's own scans, from ADNI, are not public, so these are not its figures.\n";
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
