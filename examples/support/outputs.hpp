#pragma once

#include "plot.hpp"
#include "table.hpp"

#include <CLI/CLI.hpp>

#include <filesystem>
#include <string>

namespace examples {

/// The --csv and --plots options of every experiment.
class Outputs {
public:
    void add_options(CLI::App& app) {
        const auto in_a_folder = [](const std::string& path) -> std::string {
            const auto folder = std::filesystem::absolute(path).parent_path();
            return is_directory(folder) ? "" : folder.string() + " is not a folder";
        };
        app.add_option("--csv", csv_, "Write the table of all runs to this file")
            ->check(in_a_folder);
        app.add_option("--plots", plots_, "Draw plots into this folder, with gnuplot");
    }

    void write(const Table& table) const {
        if (!csv_.empty()) {
            table.write_csv(csv_);
        }
    }

    void draw(const Plot& plot, const std::string& name) const {
        if (!plots_.empty()) {
            std::filesystem::create_directories(plots_);
            plot.write_png(std::filesystem::path(plots_) / (name + ".png"));
        }
    }

private:
    std::string csv_;
    std::string plots_;
};

} // namespace examples
