// TCAM (Mor et al., 2022), from a long table to its scores, its loadings and a plot.

#include "../examples/support/svg.hpp"
#include "models.hpp"

#include <tubal/io/long_table.hpp>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <map>

namespace cli {
namespace {

using examples::svg_text;
using tubal::io::LongTable;

/// Each value becomes log2 of its ratio to the subject's mean up to that time.
void take_log_ratios(LongTable& table, double baseline, const std::string& path) {
    const Index early = std::ranges::upper_bound(table.times, baseline) - table.times.begin();
    if (early == 0) {
        throw UsageError(
            join("--baseline is ", baseline, ", but the first time is ", table.times[0]));
    }
    for (Index j = 0; j < table.values.cols(); ++j) {
        for (Index i = 0; i < table.values.rows(); ++i) {
            auto course = table.values.tube(i, j);
            if (!(course.minCoeff() > 0)) {
                throw tubal::io::FileError(
                    path, "has ", course.minCoeff(), " under ", table.features[i], " for subject ",
                    table.subjects[j],
                    ", but for --baseline every value must be positive. Add a pseudocount");
            }
            const double mean = course.head(early).mean();
            course = course.unaryExpr([=](double value) { return std::log2(value / mean); });
        }
    }
}

/// One side of the plot, from 0 to 1, with a round step between its ticks.
struct PlotAxis {
    double reach;
    double step;

    explicit PlotAxis(double largest)
        : reach(largest > 0 ? 1.1 * largest : 1),
          step(std::pow(10, std::floor(std::log10(reach)))) {
        step /= reach < 2 * step ? 2 : 1;
        step *= reach > 5 * step ? 2 : 1;
    }

    double operator()(double value) const { return (1 + (value / reach)) / 2; }
};

/// The subjects on the first two components.
std::string plot_of(const LongTable& table, const tubal::Matrix<double>& scores,
                    const tubal::Vector<double>& shares) {
    constexpr double side = 440;
    const auto score = [&](Index i, Index j) { return i < scores.rows() ? scores(i, j) : 0; };
    const PlotAxis across(scores.row(0).cwiseAbs().maxCoeff());
    const PlotAxis up(scores.rows() > 1 ? scores.row(1).cwiseAbs().maxCoeff() : 0);
    const auto x = [&](double value) { return 70 + (side * across(value)); };
    const auto y = [&](double value) { return 20 + (side * (1 - up(value))); };
    const auto title = [&](Index i) {
        return join("component ", i + 1, " (", percent(i < shares.size() ? shares[i] : 0), ')');
    };
    std::string text =
        join("<path d='M70 20h", side, 'v', side, "H70zM", x(0), " 20v", side, "M70 ", y(0), 'h',
             side, "' fill='none' stroke='#bbb'/>\n", svg_text(x(0), side + 58, title(0), "middle"),
             svg_text(16, y(0), title(1), "middle", true));
    for (int tick = -5; tick <= 5; ++tick) {
        text += std::abs(tick * across.step) < across.reach
                    ? svg_text(x(tick * across.step), side + 36, join(tick * across.step), "middle")
                    : "";
        text += std::abs(tick * up.step) < up.reach
                    ? svg_text(64, y(tick * up.step) + 4, join(tick * up.step), "end")
                    : "";
    }
    std::map<std::string, int> colours;
    for (const std::string& group : table.groups) {
        colours.emplace(group, 0);
    }
    const auto dot = [](double left, double top, int colour, const std::string& name) {
        return join("<circle cx='", left, "' cy='", top, "' r='5'", examples::fill_of_group(colour),
                    "><title>", examples::as_xml(name), "</title></circle>\n");
    };
    Index longest = 0;
    for (int next = 0; auto& [group, colour] : colours) {
        colour = next++;
        text += dot(side + 90, 30 + (18 * colour), colour, group) +
                svg_text(side + 100, 34 + (18 * colour), group);
        longest = std::max(longest, std::ssize(group));
    }
    for (Index j = 0; j < scores.cols(); ++j) {
        text += dot(x(score(0, j)), y(score(1, j)), colours.empty() ? 0 : colours[table.groups[j]],
                    table.subjects[j]);
    }
    return examples::svg_file(550 + (7 * longest),
                              std::max<Index>(510, 40 + (18 * std::ssize(colours))), text);
}

/// The first few, with commas between.
std::string some_of(const std::vector<std::string>& names) {
    std::string text;
    for (std::size_t i = 0; i < std::min<std::size_t>(names.size(), 6); ++i) {
        text += (i > 0 ? ", " : "") + (i < 5 ? printable(names[i]) : "...");
    }
    return text;
}

void report(const Arguments& arguments, const LongTable& table,
            const tubal::Vector<double>& shares) {
    std::cerr << printable(arguments.data) << ": " << counted(table.subjects.size(), "subject")
              << " at " << counted(table.times.size(), "time") << ", with "
              << counted(table.features.size(), "feature") << ": " << some_of(table.features)
              << '\n';
    if (!table.text_columns.empty()) {
        std::cerr << "Left out, as they hold no numbers: " << some_of(table.text_columns) << '\n';
    }
    if (!table.fixed_features.empty()) {
        std::cerr << "These features never change within a subject, and --ignore leaves them out: "
                  << some_of(table.fixed_features) << '\n';
    }
    if (table.missed_visits + table.missing_values > 0) {
        std::cerr << "Filled in " << counted(table.missed_visits, "missed visit") << " and "
                  << counted(table.missing_values, "empty cell")
                  << ", linearly between each subject's own visits"
                  << (table.missed_visits > 0 ? ". Those who missed one: " : "")
                  << some_of(table.incomplete_subjects) << '\n';
    }
    std::cerr << counted(shares.size(), "component") << ", with " << percent(shares.sum())
              << " of the variance; the first has " << percent(shares[0]) << '\n';
}

} // namespace

void tcam(const Arguments& arguments) {
    LongTable table =
        tubal::io::read_long_table(arguments.data, {arguments.subject, arguments.time,
                                                    arguments.label_column, arguments.ignored});
    if (arguments.baseline) {
        take_log_ratios(table, *arguments.baseline, arguments.data);
    }
    // Features may well be on different scales.
    const tubal::Batches subjects = tubal::unscreened(table.values);
    const Projection model(
        subjects,
        {.energy = arguments.coefficients ? arguments.energy : arguments.energy.value_or(1),
         .coefficients = arguments.coefficients},
        chosen_transform(arguments, {}, subjects));
    const tubal::Vector<double> shares = model.explained_variance();
    if (shares.sum() == 0) {
        throw tubal::io::FileError(arguments.data,
                                   "has no two subjects that differ, so there is nothing to find");
    }
    const tubal::Matrix<double> scores = model.coefficients(subjects);
    const auto subject = [&](Index j) {
        return table.groups.empty() ? Row{table.subjects[j]}
                                    : Row{table.subjects[j], table.groups[j]};
    };
    examples::Table variance({"component", "singular_value", "share", "cumulative_share"});
    const tubal::Vector<double> sigma = model.singular_values();
    double sum = 0;
    for (Index i = 0; i < shares.size(); ++i) {
        variance.add({join(i + 1), exact_text(sigma[i]), exact_text(shares[i]),
                      exact_text(sum += shares[i])});
    }
    const std::filesystem::path folder = arguments.output;
    for (const char* const name : {"scores.csv", "loadings.csv", "variance.csv", "scores.svg"}) {
        if (std::error_code error; equivalent(folder / name, arguments.data, error)) {
            throw UsageError(arguments.data + " is an input, and would be lost");
        }
    }
    create_directories(folder);
    tubal::io::write_text(
        folder / "scores.csv",
        csv_of_columns(table.groups.empty() ? Row{"subject"} : Row{"subject", "group"}, scores,
                       subject));
    tubal::io::write_text(folder / "loadings.csv",
                          csv_of_columns({"feature"}, model.loadings().transpose(),
                                         [&](Index i) { return Row{table.features[i]}; }));
    variance.write_csv(folder / "variance.csv");
    tubal::io::write_text(folder / "scores.svg", plot_of(table, scores, shares));
    report(arguments, table, shares);
}

} // namespace cli
