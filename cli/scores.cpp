#include "scores.hpp"

#include "../examples/support/svg.hpp"

#include <tubal/io/png.hpp>

#include <array>
#include <map>

namespace cli {
namespace {

using examples::as_xml;
using examples::Table;

std::vector<std::string> names_of(const std::vector<int>& labels, const tubal::LabelNames& names) {
    std::vector<std::string> result;
    for (const int label : labels) {
        result.push_back(tubal::name_of(label, names));
    }
    return result;
}

Table table_of(const tubal::Matrix<Index>& counts, const std::vector<std::string>& names) {
    Table::Row header{"true \\ guessed"};
    header.insert(header.end(), names.begin(), names.end());
    Table table(header);
    for (Index i = 0; i < counts.rows(); ++i) {
        Table::Row row{names[i]};
        for (const Index count : counts.row(i)) {
            row.push_back(std::to_string(count));
        }
        table.add(std::move(row));
    }
    return table;
}

/// Blue if right and red if wrong, by the root of the row's share, so that rare errors show.
std::array<int, 3> colour_of(const tubal::Matrix<Index>& counts, const tubal::Vector<Index>& totals,
                             Index i, Index j) {
    const double depth = std::sqrt(static_cast<double>(counts(i, j)) /
                                   static_cast<double>(std::max<Index>(1, totals(i))));
    std::array<int, 3> colour = i == j ? std::array{110, 160, 220} : std::array{225, 80, 60};
    for (int& channel : colour) {
        channel = static_cast<int>(std::lround(255 + (depth * (channel - 255))));
    }
    return colour;
}

void write_png_of(const std::filesystem::path& path, const tubal::Matrix<Index>& counts) {
    const tubal::Vector<Index> totals = counts.rowwise().sum();
    const Index cell = std::clamp<Index>(800 / counts.rows(), 1, 40);
    const Index side = cell * counts.rows();
    std::vector<std::uint8_t> pixels;
    for (Index i = 0; i < side; ++i) {
        for (Index j = 0; j < side; ++j) {
            const bool is_line = cell > 4 && (i % cell == 0 || j % cell == 0);
            for (const int channel : colour_of(counts, totals, i / cell, j / cell)) {
                pixels.push_back(static_cast<std::uint8_t>(is_line ? 235 : channel));
            }
        }
    }
    tubal::io::write_png(path, {pixels.data(), {side, side, 3}});
}

/// With the names and the counts.
std::string svg_of(const tubal::Matrix<Index>& counts, const std::vector<std::string>& names) {
    const tubal::Vector<Index> totals = counts.rowwise().sum();
    constexpr Index cell = 40;
    const Index margin = 40 + (7 * std::ssize(std::ranges::max(names, {}, &std::string::size)));
    const Index side = margin + (cell * counts.rows()) + 10;
    std::string text =
        join("<text x='", margin,
             "' y='16' font-weight='bold'>guessed</text>\n<text transform='translate(16 ", margin,
             ") rotate(-90)' text-anchor='end' font-weight='bold'>true</text>\n");
    for (Index i = 0; i < counts.rows(); ++i) {
        const Index middle = margin + (cell * i) + (cell / 2) + 4;
        text += join("<text x='", margin - 6, "' y='", middle, "' text-anchor='end'>",
                     as_xml(names[i]), "</text>\n<text transform='translate(", middle, ' ',
                     margin - 6, ") rotate(-90)'>", as_xml(names[i]), "</text>\n");
        for (Index j = 0; j < counts.cols(); ++j) {
            if (const auto [red, green, blue] = colour_of(counts, totals, i, j); counts(i, j) > 0) {
                text +=
                    join("<rect x='", margin + (cell * j), "' y='", margin + (cell * i),
                         "' width='", cell - 1, "' height='", cell - 1, "' fill='rgb(", red, ',',
                         green, ',', blue, ")'/><text x='", margin + (cell * j) + (cell / 2),
                         "' y='", middle, "' text-anchor='middle'>", counts(i, j), "</text>\n");
            }
        }
    }
    return examples::svg_file(side, side, text);
}

} // namespace

std::string recall_text(const tubal::ConfusionMatrix& confusion, const tubal::Labels& truth) {
    std::map<int, Index> sizes;
    for (const int label : truth) {
        ++sizes[label];
    }
    Table table({"label", "images", "correct", "recall %"});
    for (const auto& [label, size] : sizes) {
        table.add({printable(tubal::name_of(label, truth.names())), std::to_string(size),
                   std::to_string(confusion.count(label, label)),
                   examples::fixed(100 * confusion.recall(label), 2)});
    }
    return join("balanced accuracy ", percent(confusion.balanced_accuracy()), '\n', table.text());
}

std::string confusion_text(const tubal::ConfusionMatrix& confusion, const tubal::Labels& truth,
                           const std::vector<int>& guesses) {
    const auto shown = [&](int label) { return printable(tubal::name_of(label, truth.names())); };
    if (const std::vector<int> labels = confusion.labels(); labels.size() <= 16) {
        std::vector<std::string> names(labels.size());
        std::ranges::transform(labels, names.begin(), shown);
        return table_of(confusion.matrix(), names).text();
    }
    std::set<std::tuple<Index, int, int>> errors;
    for (std::size_t j = 0; j < truth.size(); ++j) {
        if (truth[j] != guesses[j]) {
            errors.emplace(-confusion.count(truth[j], guesses[j]), truth[j], guesses[j]);
        }
    }
    Table table({"commonest errors", "guessed", "images"});
    for (int rows = 0; const auto& [count, label, guess] : errors) {
        if (++rows <= 16) {
            table.add({shown(label), shown(guess), std::to_string(-count)});
        }
    }
    return errors.empty() ? "" : table.text();
}

void write_confusion(const Arguments& arguments, const tubal::ConfusionMatrix& confusion,
                     const tubal::LabelNames& names) {
    if (arguments.confusion.empty() && arguments.picture.empty()) {
        return;
    }
    const tubal::Matrix<Index> counts = confusion.matrix();
    if (!arguments.confusion.empty()) {
        table_of(counts, names_of(confusion.labels(), names)).write_csv(arguments.confusion);
    }
    if (tubal::io::has_extension(arguments.picture, {".svg"})) {
        tubal::io::write_text(arguments.picture,
                              svg_of(counts, names_of(confusion.labels(), names)));
    } else if (!arguments.picture.empty()) {
        write_png_of(arguments.picture, counts);
    }
}

} // namespace cli
